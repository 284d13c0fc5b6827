#pragma once

// The triangles that the line along z through a point crosses.
//
// The line is moved by (e, e^2) in x and y, for an e too small to matter otherwise (simulation of simplicity:
// Edelsbrunner and Mücke, 1990). It then meets no edge or vertex, and both triangles of an edge agree on its side.

#include "boxen/core/detail/triangle_meetings.hpp"

namespace boxen::detail::inline BOXEN_ABI {

/// True if the moved line through `point` is left of the edge from p to q, which differ in x or y.
template <Real T>
BOXEN_HOT bool is_left_of(const Vec3<T>& p, const Vec3<T>& q, const Vec3<T>& point) noexcept {
    const int side = turn(p, q, point, 2);
    return side != 0 ? side > 0 : p.y != q.y ? p.y > q.y : q.x > p.x;
}

/// Winds the triangle counter-clockwise as seen from +z. False if it is seen edge-on, and then no line crosses it.
template <Real T>
BOXEN_HOT bool face_upward(Triangle<T>& t) noexcept {
    const int winding = turn(t.a, t.b, t.c, 2);
    if (winding < 0) t = {t.a, t.c, t.b};
    return winding != 0;
}

/// If the triangle crosses the moved line above the point: 1 if it faces up, and -1 if down. Else 0.
template <Real T>
BOXEN_HOST_DEVICE int crossing_above(const Triangle<T>& triangle, const Vec3<T>& point) noexcept {
    Triangle<T> t = triangle;
    const bool crosses = face_upward(t) && is_left_of(t.a, t.b, point) && is_left_of(t.b, t.c, point) &&
                         is_left_of(t.c, t.a, point) && side_of(t, point) < 0;
    return !crosses ? 0 : t.b == triangle.b ? 1 : -1;
}

/// A ray from a point along an axis, to higher coordinates or to lower ones.
struct AxisRay {
    int axis = 2;
    bool rises = true;

    template <Real T>
    [[nodiscard]] BOXEN_HOT Box<T> path_from(const Vec3<T>& point) const noexcept {
        Box<T> path{point, point};
        (rises ? path.max : path.min)[axis] = rises ? inf<T>() : -inf<T>();
        return path;
    }

    /// A turn of space that takes the ray to +z. If the ray falls, it reverses two axes.
    template <Real T>
    [[nodiscard]] BOXEN_HOT Vec3<T> upright(const Vec3<T>& v) const noexcept {
        const int i = next_axis(axis);
        return rises ? Vec3<T>{v[i], v[next_axis(i)], v[axis]} : Vec3<T>{v[i], -v[next_axis(i)], -v[axis]};
    }
};

/// 1 if the ray leaves the triangle by its front, -1 if by its back, and 0 if it passes by.
template <Real T>
BOXEN_HOST_DEVICE int crossing_on(AxisRay ray, const Triangle<T>& t, const Vec3<T>& point) noexcept {
    return crossing_above(Triangle<T>{ray.upright(t.a), ray.upright(t.b), ray.upright(t.c)}, ray.upright(point));
}

}  // namespace boxen::detail::inline BOXEN_ABI
