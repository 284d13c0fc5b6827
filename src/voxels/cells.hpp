#pragma once

#include "boxen/grid.hpp"

namespace boxen::detail {

using Counts = std::array<std::size_t, 3>;

/// Throws for a count of zero, or one past the limits of Grid.
std::size_t checked_cell_count(const Counts& counts);

/// Throws std::out_of_range unless the cell exists.
void require_cell(const Counts& counts, const Counts& cell);

/// Wall i of those that cut [low, high] into `count` parts. It never falls as i grows, and the outer walls are exact.
template <Real T>
T wall(T low, T high, std::size_t count, std::size_t i) noexcept {
    if (i == 0 || i == count) return i == 0 ? low : high;
    // Scaling by a power of two keeps the widest doubles from overflowing.
    const double scale = greater(absolute(low), absolute(high)) > 0x1p900 ? 0x1p-32 : 1;
    const double offset = (high * scale - low * scale) * static_cast<double>(i) / static_cast<double>(count);
    return clamp(narrow<T>((low * scale + offset) / scale), low, high);
}

}  // namespace boxen::detail
