#pragma once

#include "base/bits.hpp"
#include "boxen/core/box.hpp"

/// Before a loop over the lanes of a short vector. GCC would unroll it first, and then fail to vectorise it.
#if defined(__GNUC__) && !defined(__clang__)
#define BOXEN_LANEWISE _Pragma("GCC unroll 1")
#else
#define BOXEN_LANEWISE
#endif

namespace boxen::detail {

/// Boxes side by side, one row for each of min.x, min.y, min.z, max.x, max.y and max.z. No lane holds a NaN: an empty
/// box is stored as (+inf, -inf), which is neutral in a merge.
template <Real T, std::size_t Width>
struct alignas(64) BoxLanes {
    T rows[6][Width];

    /// Empty lanes come back as they are stored.
    [[nodiscard]] BOXEN_HOT Box<T> get(std::size_t lane) const noexcept {
        return {{rows[0][lane], rows[1][lane], rows[2][lane]}, {rows[3][lane], rows[4][lane], rows[5][lane]}};
    }

    /// The box must not be empty.
    BOXEN_HOT void set(std::size_t lane, const Box<T>& box) noexcept {
        BOXEN_ASSERT(lane < Width && !box.is_empty());
        BOXEN_UNROLL
        for (std::size_t axis = 0; axis < 3; ++axis) {
            rows[axis][lane] = box.min[axis];
            rows[axis + 3][lane] = box.max[axis];
        }
    }

    BOXEN_HOT void clear(std::size_t lane) noexcept {
        for (std::size_t row = 0; row < 6; ++row) rows[row][lane] = row < 3 ? inf<T>() : -inf<T>();
    }

    BOXEN_HOT constexpr void clear() noexcept {
        for (std::size_t row = 0; row < 6; ++row) {
            for (T& bound : rows[row]) bound = row < 3 ? inf<T>() : -inf<T>();
        }
    }

    [[nodiscard]] BOXEN_HOT Box<T> bounds() const noexcept {
        Box<T> box;
        BOXEN_UNROLL
        for (std::size_t axis = 0; axis < 3; ++axis) {
            box.min[axis] = fold<Width>(rows[axis], minimum<T>);
            box.max[axis] = fold<Width>(rows[axis + 3], maximum<T>);
        }
        return box;
    }

private:
    // Halving, which compilers turn into vector steps.
    template <std::size_t Count, class Pick>
    BOXEN_HOT static T fold(const T* values, const Pick& pick) noexcept {
        if constexpr (Count == 1) {
            return values[0];
        } else {
            T half[Count / 2];
            for (std::size_t i = 0; i < Count / 2; ++i) half[i] = pick(values[i], values[i + Count / 2]);
            return fold<Count / 2>(half, pick);
        }
    }
};

/// What a lane filter says, as sets of lanes.
struct Verdicts {
    unsigned maybe;  ///< at least those that pass
    unsigned sure;   ///< at most those that pass
};

/// [falling][axis]: the byte where the row starts that a line meets first, given the set of axes on which it falls.
template <std::size_t RowBytes>
inline constexpr auto first_rows = [] {
    std::array<std::array<std::size_t, 4>, 8> table{};
    for (std::size_t falling = 0; falling < 8; ++falling) {
        for (std::size_t axis = 0; axis < 3; ++axis)
            table[falling][axis] = (axis + 3 * (falling >> axis & 1)) * RowBytes;
    }
    return table;
}();

/// One vector of floats on the widest target.
inline constexpr std::size_t block_width = 16;
inline constexpr std::size_t blocks_per_word = 64 / block_width;

template <Real T>
using Block = BoxLanes<T, block_width>;

}  // namespace boxen::detail
