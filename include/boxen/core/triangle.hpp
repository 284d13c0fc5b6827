#pragma once

#include "boxen/core/detail/orientation.hpp"
#include "boxen/core/overlap.hpp"

namespace boxen {

/// A solid triangle. A collapsed one is the segment or point that it covers.
template <Real T>
struct Triangle {
    Vec3<T> a;
    Vec3<T> b;
    Vec3<T> c;

    BOXEN_INLINE constexpr bool operator==(const Triangle&) const = default;
};

template <Real T>
Triangle(Vec3<T>, Vec3<T>, Vec3<T>) -> Triangle<T>;

using Trianglef = Triangle<float>;
using Triangled = Triangle<double>;

namespace detail::inline BOXEN_ABI {

/// The bounds of a valid triangle.
template <Real T>
BOXEN_HOT constexpr Box<T> hull(const Triangle<T>& t) noexcept {
    Box<T> box;
    BOXEN_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
        box.min[axis] = minimum(t.a[axis], minimum(t.b[axis], t.c[axis]));
        box.max[axis] = maximum(t.a[axis], maximum(t.b[axis], t.c[axis]));
    }
    return box;
}

/// The signs of the normal (b - a) x (c - a).
struct Facing {
    int along[3];
};

template <Real T>
BOXEN_HOST_DEVICE Facing facing(const Triangle<T>& t) noexcept {
    return {{turn(t.a, t.b, t.c, 0), turn(t.a, t.b, t.c, 1), turn(t.a, t.b, t.c, 2)}};
}

/// The sign of dot(normal, point - a).
template <Real T>
BOXEN_HOT int side_of(const Triangle<T>& t, const Vec3<T>& point) noexcept {
    return handedness(Arrow{t.b, t.a}, Arrow{t.c, t.a}, Arrow{point, t.a});
}

/// True if, seen along the axis, the whole box lies outside the edge from p to q. The inside is to its left.
template <Real T>
BOXEN_HOT bool edge_separates(const Box<T>& box, const Vec3<T>& p, const Vec3<T>& q, int axis) noexcept {
    const int i = next_axis(axis);
    const int j = next_axis(i);
    Vec3<T> leftmost;
    leftmost[i] = q[j] > p[j] ? box.min[i] : box.max[i];
    leftmost[j] = q[i] > p[i] ? box.max[j] : box.min[j];
    return turn(p, q, leftmost, axis) < 0;
}

// The separating axes beyond the box's own, for a finite box that meets the triangle's bounds: the triangle's plane,
// and its edges in each of the three views (Schwarz and Seidel, 2010). A triangle seen edge-on has edges running both
// ways, so either winding tests both sides.
template <Real T>
BOXEN_HOST_DEVICE bool no_axis_separates(const Box<T>& box, const Triangle<T>& t, const Facing& normal) noexcept {
    Vec3<T> front;
    Vec3<T> back;
    BOXEN_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
        front[axis] = normal.along[axis] > 0 ? box.max[axis] : box.min[axis];
        back[axis] = normal.along[axis] > 0 ? box.min[axis] : box.max[axis];
    }
    if (side_of(t, front) < 0 || side_of(t, back) > 0) return false;
    BOXEN_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
        const Vec3<T>& b = normal.along[axis] < 0 ? t.c : t.b;
        const Vec3<T>& c = normal.along[axis] < 0 ? t.b : t.c;
        if (edge_separates(box, t.a, b, axis) || edge_separates(box, b, c, axis) || edge_separates(box, c, t.a, axis)) {
            return false;
        }
    }
    return true;
}

template <Real T>
BOXEN_OUTLINED bool meets_within_bounds(const Box<T>& box, const Triangle<T>& t) noexcept {
    return is_valid(t) && !box.is_empty() && no_axis_separates(intersection(box, hull(t)), t, facing(t));
}

}  // namespace detail::inline BOXEN_ABI

inline namespace BOXEN_ABI {

/// True if every vertex is finite. Any other triangle meets nothing.
template <Real T>
[[nodiscard]] constexpr bool is_valid(const Triangle<T>& triangle) noexcept {
    return is_valid(triangle.a) && is_valid(triangle.b) && is_valid(triangle.c);
}

/// Empty if the triangle is not valid.
template <Real T>
[[nodiscard]] constexpr Box<T> bounds_of(const Triangle<T>& triangle) noexcept {
    return is_valid(triangle) ? detail::hull(triangle) : Box<T>{};
}

/// True if the triangle and the box share a point. Exact.
template <Real T>
[[nodiscard]] BOXEN_HOT bool intersects(const Box<T>& box, const Triangle<T>& triangle) noexcept {
    return detail::bounds_overlap(box, detail::hull(triangle)) && detail::meets_within_bounds(box, triangle);
}

}  // namespace BOXEN_ABI
}  // namespace boxen
