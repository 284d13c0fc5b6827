#pragma once

#include <cmath>

#include "boxen/core/box.hpp"

namespace boxen::detail {

/// The largest size of a coordinate in a box that is not empty.
template <Real T>
double largest_coordinate(const Box<T>& box) noexcept {
    double size = 0;
    for (int axis = 0; axis < 3; ++axis) size = maximum(size, widen(maximum(-box.min[axis], box.max[axis])));
    return size;
}

/// A power of two that brings those coordinates within 1, so that their products stay in range.
template <Real T>
double unit_scale(const Box<T>& box) noexcept {
    const double size = largest_coordinate(box);
    return size < 0x1p-1000 ? 0x1p1000 : std::ldexp(0.5, -std::ilogb(size));
}

}  // namespace boxen::detail
