#pragma once

// The exact stages for two valid triangles.

#include "boxen/core/triangle_overlap.hpp"

namespace boxen::detail::inline BOXEN_ABI {

template <Real T>
struct TrianglePairs {
    BOXEN_HOST_DEVICE static bool has_area(const Triangle<T>& t) noexcept;
    BOXEN_HOST_DEVICE static bool meet(const Triangle<T>& s, const Triangle<T>& t) noexcept;
    /// True if both have an area, and they share more than their common vertices or edge.
    BOXEN_HOST_DEVICE static bool share_more(const Triangle<T>& s, const Triangle<T>& t) noexcept;
    /// True if each passes through the other, so that they share inner points and no plane.
    BOXEN_HOST_DEVICE static bool cross(Triangle<T> s, Triangle<T> t, CornerSides of_s, CornerSides of_t) noexcept;
    /// The nearest points, one on each. Where the triangles meet, both are one, within the bounds of both.
    BOXEN_HOST_DEVICE static std::array<Vec3<T>, 2> closest_points(const Triangle<T>& s, const Triangle<T>& t,
                                                                   bool do_meet) noexcept;
};

template <Real T>
BOXEN_HOST_DEVICE void rotate_corners(Triangle<T>& t) noexcept {
    t = {t.b, t.c, t.a};
}

template <Real T>
BOXEN_HOST_DEVICE bool is_corner_of(const Triangle<T>& t, const Vec3<T>& point) noexcept {
    return point == t.a || point == t.b || point == t.c;
}

/// Turns a triangle with corners on both sides of a plane until no other corner is on the side of `a`. Gives that side.
template <Real T>
BOXEN_HOST_DEVICE int put_lone_corner_first(Triangle<T>& t, CornerSides sides) noexcept {
    while (sides.a == 0 || sides.a == sides.b || sides.a == sides.c) {
        rotate_corners(t);
        sides = {sides.b, sides.c, sides.a};
    }
    return sides.a;
}

BOXEN_HOST_DEVICE inline bool are_on_both_sides(CornerSides sides) noexcept {
    return sides.a * sides.b < 0 || sides.b * sides.c < 0 || sides.c * sides.a < 0;
}

template <Real T>
BOXEN_HOST_DEVICE bool TrianglePairs<T>::has_area(const Triangle<T>& t) noexcept {
    const Box<T> box = hull(t);
    for (int axis = 0; axis < 3; ++axis) {
        const int i = next_axis(axis), k = next_axis(i);
        if (box.min[i] != box.max[i] && box.min[k] != box.max[k] && turn(t.a, t.b, t.c, axis) != 0) return true;
    }
    return false;
}

template <Real T>
BOXEN_HOST_DEVICE bool TrianglePairs<T>::meet(const Triangle<T>& s, const Triangle<T>& t) noexcept {
    return bounds_overlap(hull(s), hull(t)) &&
           (is_corner_of(t, s.a) || is_corner_of(t, s.b) || is_corner_of(t, s.c) || triangles_meet(s, t));
}

template <Real T>
BOXEN_HOST_DEVICE bool TrianglePairs<T>::share_more(const Triangle<T>& first, const Triangle<T>& second) noexcept {
    if (!has_area(first) || !has_area(second)) return false;
    Triangle<T> s = first, t = second;
    const int common = int{is_corner_of(t, s.a)} + int{is_corner_of(t, s.b)} + int{is_corner_of(t, s.c)};
    if (common % 3 == 0) return common == 3 || triangles_meet(s, t);
    // The corner that is alone in being common, or in not being so, goes first.
    while (is_corner_of(second, s.a) != (common == 1)) rotate_corners(s);
    while (is_corner_of(first, t.a) != (common == 1)) rotate_corners(t);
    if (common == 1) {
        // A way from the common corner through shared points leaves one of them first, by its far edge.
        const auto far_edge_meets = [](const Triangle<T>& face, const Triangle<T>& other) {
            return meets_edge(face, other.b, other.c, side_of_near(face, other.b), side_of_near(face, other.c));
        };
        return far_edge_meets(s, t) || far_edge_meets(t, s);
    }
    if (side_of_near(s, t.a) != 0) return false;
    for (int axis = 0;; ++axis) {
        if (const int side = turn(s.b, s.c, s.a, axis); side != 0) return turn(s.b, s.c, t.a, axis) == side;
    }
}

// Each cuts an interval from the line that their planes share, between its two edges from the lone corner. With the
// corners in the order of Guigue and Devillers (2003), each determinant compares the start of one with the other's end.
template <Real T>
BOXEN_HOST_DEVICE bool TrianglePairs<T>::cross(Triangle<T> s, Triangle<T> t, CornerSides of_s,
                                               CornerSides of_t) noexcept {
    if (!are_on_both_sides(of_s) || !are_on_both_sides(of_t)) return false;
    const int side_of_s = put_lone_corner_first(s, of_s);
    if (put_lone_corner_first(t, of_t) < 0) s = {s.a, s.c, s.b};
    if (side_of_s < 0) t = {t.a, t.c, t.b};
    return side_of_near(Triangle<T>{s.a, s.b, t.a}, t.b) * side_of_near(Triangle<T>{s.a, s.c, t.c}, t.a) > 0;
}

template <Real T>
BOXEN_HOST_DEVICE std::array<Vec3<T>, 2> TrianglePairs<T>::closest_points(const Triangle<T>& s, const Triangle<T>& t,
                                                                          bool do_meet) noexcept {
    const Hull<3> ours = hull_of(s.a, s.b, s.c), theirs = hull_of(t.a, t.b, t.c);
    const auto points = Gjk(ours, theirs).settle().points(weight_tolerance<T>);
    const Vec3<T> on_t = closest_point(hull(t), narrow<T>(points[do_meet ? 0 : 1]));
    return {closest_point(hull(s), do_meet ? on_t : narrow<T>(points[0])), on_t};
}

}  // namespace boxen::detail::inline BOXEN_ABI
