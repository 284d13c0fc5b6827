#pragma once

#include "boxen/core/line.hpp"
#include "bvh/ordinary.hpp"

namespace boxen::detail {

/// A batch is cast this many lines at a time.
inline constexpr std::size_t chunk_length = 256;

/// The lines of a chunk, side by side. A line is ordinary if it is valid, starts at +0 or later, and is of Ordinary
/// sizes.
template <Real T>
struct alignas(64) LineLanes {
    /// One vector longer, so that rows do not share their cache sets.
    using Row = T[chunk_length + 16];
    /// In place of the set of falling axes, for a line that is not ordinary.
    static constexpr T not_ordinary = 8;

    Row origin[3];
    Row direction[3];  // rounded, for a segment
    Row head[3];       // of segments only
    Row inverse[3];    // +inf on a parallel axis
    Row t_min;
    Row t_max;
    Row length;   // of the direction's longest component
    Row falling;  // a set of axes, as a number
    bool are_segments;
};

}  // namespace boxen::detail
