#pragma once

// How the builder divides a set of boxes in two.

#include <span>

#include "bvh/build/units.hpp"

namespace boxen::detail {

/// A box while a tree is built. Its max is negated, so that one vector minimum merges two boxes.
template <Real T>
struct alignas(8 * sizeof(T)) Item {
    T values[8];  // min, index, -max, 0

    /// The index is kept as the bits of an ordinary number, which arithmetic can pass over at full speed.
    static constexpr Bits<T> index_tag = Bits<T>{1} << (8 * sizeof(T) - 2);

    [[nodiscard]] BOXEN_HOT static Item from(const Box<T>& box, Index index) noexcept {
        return {
            {box.min.x, box.min.y, box.min.z, from_bits<T>(index_tag | index), -box.max.x, -box.max.y, -box.max.z, 0}};
    }

    [[nodiscard]] BOXEN_HOT static Item nothing() noexcept {
        const T none = inf<T>();
        return {{none, none, none, none, none, none, none, none}};
    }

    [[nodiscard]] BOXEN_HOT Index index() const noexcept { return static_cast<Index>(to_bits(values[3]) ^ index_tag); }

    [[nodiscard]] BOXEN_HOT Box<T> box() const noexcept {
        return {{values[0], values[1], values[2]}, {-values[4], -values[5], -values[6]}};
    }

    [[nodiscard]] BOXEN_HOT T edge(std::size_t axis) const noexcept { return -(values[axis] + values[axis + 4]); }

    /// The index of a merged item means nothing.
    BOXEN_HOT void merge(const Item& other) noexcept {
        BOXEN_LANEWISE
        for (std::size_t i = 0; i < 4; ++i) {
            const T low = minimum(values[i], other.values[i]);
            const T high = minimum(values[i + 4], other.values[i + 4]);
            values[i] = low;
            values[i + 4] = high;
        }
    }
};

/// A large set is judged by about 2^n of its items. More take longer, but do not overlook a few large ones.
enum class Sample : unsigned { small = 8, large = 12 };

template <Real T>
struct Shaping {
    Sample sample;
    Units<T> units = {};
};

/// Reorders more than node_width items into two parts of about the least surface area, and gives the size of the first.
/// Neither is empty.
template <Real T>
std::size_t split_by_area(std::span<Item<T>> items, const Shaping<T>& shaping);

/// The same into halves, which always shortens the way down.
template <Real T>
std::size_t split_in_half(std::span<Item<T>> items, const Units<T>& units);

}  // namespace boxen::detail
