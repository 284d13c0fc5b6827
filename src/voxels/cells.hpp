#pragma once

#include <atomic>
#include <span>
#include <vector>

#include "boxen/grid.hpp"

namespace boxen::detail {

using Counts = std::array<std::size_t, 3>;

/// Throws for a count of zero, or one past the limits of Grid.
std::uint64_t checked_cell_count(const Counts& counts);

/// The words that hold a bit for each cell. Also throws std::length_error if a std::size_t cannot count their bits.
std::size_t checked_word_count(const Counts& counts);

/// Throws std::out_of_range unless the cell exists.
void require_cell(const Counts& counts, const Counts& cell);

/// The cells from `begin` up to `end` on one axis.
struct Run {
    std::size_t begin;
    std::size_t end;

    [[nodiscard]] std::size_t size() const noexcept { return end - begin; }
};

using CellBlock = std::array<Run, 3>;

/// The first of the run for which a predicate that is true up to some point is false.
template <class Predicate>
BOXEN_HOT std::size_t first_not(Run run, const Predicate& holds) {
    while (run.begin < run.end) {
        const std::size_t middle = run.begin + run.size() / 2;
        holds(middle) ? run.begin = middle + 1 : run.end = middle;
    }
    return run.begin;
}

/// The axis with the most cells.
inline std::size_t longest_axis(const CellBlock& block) noexcept {
    const std::size_t longest = block[1].size() > block[0].size() ? 1 : 0;
    return block[2].size() > block[longest].size() ? 2 : longest;
}

/// Leaves the block its lower half on the axis, and gives the upper.
inline CellBlock split_off_half(CellBlock& block, std::size_t axis) noexcept {
    CellBlock upper = block;
    block[axis].end = upper[axis].begin = block[axis].begin + block[axis].size() / 2;
    return upper;
}

/// The bit of a cell among those of Voxels::words(), for counts that checked_word_count accepts.
inline std::size_t number_of(const Counts& counts, std::size_t i, std::size_t j, std::size_t k) noexcept {
    return (i * counts[1] + j) * counts[2] + k;
}

/// Wall i of those that cut [low, high] into `count` parts. It never falls as i grows, and the outer walls are exact.
template <Real T>
T wall(T low, T high, std::size_t count, std::size_t i) noexcept {
    if (i == 0 || i == count) return i == 0 ? low : high;
    // Scaling by a power of two keeps the widest doubles from overflowing.
    const double scale = maximum(absolute(low), absolute(high)) > 0x1p900 ? 0x1p-32 : 1;
    const double offset = (high * scale - low * scale) * static_cast<double>(i) / static_cast<double>(count);
    return clamp(narrow<T>((low * scale + offset) / scale), low, high);
}

/// All those of a grid.
template <Real T>
struct Walls {
    Counts counts;
    std::vector<T> at[3];

    explicit Walls(const Grid<T>& grid) : counts(grid.counts()) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            at[axis].resize(counts[axis] + 1);
            for (std::size_t i = 0; i <= counts[axis]; ++i)
                at[axis][i] = wall(grid.box().min[axis], grid.box().max[axis], counts[axis], i);
        }
    }

    [[nodiscard]] Run cells_meeting(const Box<T>& box, std::size_t axis) const {
        const std::vector<T>& walls = at[axis];
        const std::size_t begin =
            first_not({0, counts[axis]}, [&](std::size_t i) { return walls[i + 1] < box.min[axis]; });
        return {begin, first_not({begin, counts[axis]}, [&](std::size_t i) { return walls[i] <= box.max[axis]; })};
    }
};

/// Calls f(word, bits) for the cells with those numbers, until it returns false.
template <class F>
bool for_bits_of(Run cells, std::span<std::uint64_t> words, const F& f) {
    for (std::size_t cell = cells.begin; cell < cells.end; cell += 64 - cell % 64) {
        const std::uint64_t run = ~std::uint64_t{0} >> (64 - std::min<std::size_t>(cells.end - cell, 64));
        if (!f(std::atomic_ref(words[cell / 64]), run << cell % 64)) return false;
    }
    return true;
}

inline constexpr auto mark_bits = [](auto word, std::uint64_t bits) {
    word.fetch_or(bits, std::memory_order_relaxed);
    return true;
};

}  // namespace boxen::detail
