#pragma once

#include "boxen/core/detail/gjk.hpp"
#include "boxen/core/oriented_box.hpp"

namespace boxen {

namespace detail::inline BOXEN_ABI {

template <Real T>
BOXEN_HOST_DEVICE Hull<2> edge_hull(const OrientedBox<T>& box, unsigned k) noexcept {
    return hull_of(box.half_axes[k], -box.half_axes[k]);
}

/// The distance to a valid box from the first hull less the three others.
template <Real T, class First, class Other>
BOXEN_HOST_DEVICE T distance_from_hulls(const OrientedBox<T>& box, const First& first, const Other& a, const Other& b,
                                        const Other& c) noexcept {
    return narrow<T>(Gjk(first, hull_of(box.center), edge_hull(box, 0), edge_hull(box, 1), edge_hull(box, 2), a, b, c)
                         .settle()
                         .excess(0, double{distance_tolerance<T>}));
}

}  // namespace detail::inline BOXEN_ABI

inline namespace BOXEN_ABI {

/// The least distance between a point of each, with the error of that to a triangle. So it is 0 only where they meet,
/// or by underflow. Infinite if either is not valid.
template <Real T, std::same_as<OrientedBox<T>> Shape>
[[nodiscard]] BOXEN_HOST_DEVICE T distance(const Box<T>& box, const Shape& oriented_box) noexcept {
    using namespace detail;
    if (box.is_empty() || !is_valid(oriented_box)) return inf<T>();
    // An oriented box can reach four times as far as the largest number, so an endless side is drawn out thrice more.
    Box<T> beyond{{}, {}};
    for (int axis = 0; axis < 3; ++axis) {
        if (!is_finite(box.max[axis])) beyond.min[axis] = -largest<T>;
        if (!is_finite(box.min[axis])) beyond.max[axis] = largest<T>;
    }
    const Hull<8> more = hull_of(beyond);
    return distance_from_hulls(oriented_box, hull_of(box), more, more, more);
}

template <Real T, std::same_as<OrientedBox<T>> Shape>
[[nodiscard]] BOXEN_HOST_DEVICE T distance(const OrientedBox<T>& a, const Shape& b) noexcept {
    using namespace detail;
    if (!is_valid(a) || !is_valid(b)) return inf<T>();
    return distance_from_hulls(a, hull_of(b.center), edge_hull(b, 0), edge_hull(b, 1), edge_hull(b, 2));
}

}  // namespace BOXEN_ABI
}  // namespace boxen
