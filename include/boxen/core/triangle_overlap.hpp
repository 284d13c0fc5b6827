#pragma once

// Whether a triangle shares a point with another shape. Each answer is exact, and the triangle is closed: a line in its
// plane can meet it, and a collapsed one is the segment or point that it covers.

#include "boxen/core/capsule.hpp"
#include "boxen/core/detail/triangle_meetings.hpp"
#include "boxen/core/oriented_box.hpp"

namespace boxen {
inline namespace BOXEN_ABI {

/// The point is not rounded to the triangle's type.
template <Real T, Real U = T>
[[nodiscard]] BOXEN_HOST_DEVICE bool intersects(const Triangle<T>& triangle, const Vec3<U>& point) noexcept {
    using namespace detail;
    if (!is_valid(triangle) || !is_valid(point)) return false;
    if constexpr (std::same_as<T, U>) {
        return lies_on(triangle, point);
    } else {
        return lies_on(Triangled{widen(triangle.a), widen(triangle.b), widen(triangle.c)}, widen(point));
    }
}

template <Real T, detail::LineOf<T> Shape>
[[nodiscard]] BOXEN_HOST_DEVICE bool intersects(const Triangle<T>& triangle, const Shape& line) noexcept {
    using namespace detail;
    return is_valid(triangle) && is_valid(as_line(line)) && meets_line(triangle, as_line(line));
}

template <Real T, std::same_as<Plane<T>> Shape>
[[nodiscard]] BOXEN_HOST_DEVICE bool intersects(const Triangle<T>& triangle, const Shape& plane) noexcept {
    return is_valid(triangle) && is_valid(plane) && detail::corners_on_side(triangle, plane, 1) != 7 &&
           detail::corners_on_side(triangle, plane, -1) != 7;
}

template <Real T, std::same_as<Capsule<T>> Shape>
[[nodiscard]] BOXEN_HOST_DEVICE bool intersects(const Triangle<T>& triangle, const Shape& capsule) noexcept {
    using namespace detail;
    if (is_beside(hull(triangle), capsule) || !is_valid(triangle) || !is_valid(capsule)) return false;
    return !is_finite(capsule.radius) || Gjk(hull_of(triangle.a, triangle.b, triangle.c), hull_of(capsule.a, capsule.b))
                                             .is_within({widen(capsule.radius)});
}

template <Real T, std::same_as<Sphere<T>> Shape>
[[nodiscard]] BOXEN_HOST_DEVICE bool intersects(const Triangle<T>& triangle, const Shape& sphere) noexcept {
    return intersects(triangle, Capsule<T>{sphere.center, sphere.center, sphere.radius});
}

template <Real T, std::same_as<Triangle<T>> Shape>
[[nodiscard]] BOXEN_HOT bool intersects(const Triangle<T>& a, const Shape& b) noexcept {
    using namespace detail;
    return bounds_overlap(hull(a), hull(b)) && is_valid(a) && is_valid(b) && triangles_meet(a, b);
}

template <Real T, std::same_as<OrientedBox<T>> Shape>
[[nodiscard]] BOXEN_HOST_DEVICE bool intersects(const Triangle<T>& triangle, const Shape& box) noexcept {
    using namespace detail;
    if (is_beside(hull(triangle), box) || !is_valid(triangle) || !is_valid(box)) return false;
    if (contains(box, triangle.a)) return true;
    const Edges<T> own{{triangle.b, triangle.c, triangle.a}, {triangle.a, triangle.b, triangle.c}};
    const Edges<T> edges = edges_of(box);
    const Edges<T>* const sets[] = {&edges, &own, &coordinate_edges<T>()};
    return !any_cross_axis(sets, has_volume(box) ? 2 : 3, [&](const CrossAxis<T>& axis) {
        const int side = side_along(axis, box, triangle.a);
        return side != 0 && side_along(axis, box, triangle.b) == side && side_along(axis, box, triangle.c) == side;
    });
}

template <Real T, std::same_as<Frustum<T>> Shape>
[[nodiscard]] BOXEN_HOST_DEVICE bool intersects(const Triangle<T>& triangle, const Shape& frustum) noexcept {
    return is_valid(triangle) && is_valid(frustum) && detail::meets_frustum(triangle, frustum);
}

}  // namespace BOXEN_ABI
}  // namespace boxen
