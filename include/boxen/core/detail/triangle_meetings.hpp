#pragma once

// A closed triangle against points, lines, triangles and frusta, all of them valid.

#include "boxen/core/box_line.hpp"
#include "boxen/core/detail/vector_terms.hpp"
#include "boxen/core/frustum.hpp"
#include "boxen/core/triangle.hpp"

namespace boxen::detail::inline BOXEN_ABI {

/// The ordinary ways to lie in a triangle's plane, which need no arithmetic.
template <Real T>
BOXEN_HOT bool is_plainly_in_plane(const Triangle<T>& t, const Vec3<T>& point) noexcept {
    const auto is_level = [&](int axis) {
        return t.a[axis] == point[axis] && t.b[axis] == point[axis] && t.c[axis] == point[axis];
    };
    return is_level(0) || is_level(1) || is_level(2) || point == t.a || point == t.b || point == t.c;
}

/// side_of, for points that often are in the plane.
template <Real T>
BOXEN_HOST_DEVICE int side_of_near(const Triangle<T>& t, const Vec3<T>& point) noexcept {
    const auto height = [&](auto n) { return triple_product(n, Arrow{t.b, t.a}, Arrow{t.c, t.a}, Arrow{point, t.a}); };
    const auto estimate = height(AsEstimate<T>{});
    if (estimate.has_sure_sign()) return estimate.value > 0 ? 1 : -1;
    return is_plainly_in_plane(t, point) ? 0 : sign_near_zero<T>(height);
}

/// The cheap tests come first, as they nearly always settle the matter.
template <Real T>
BOXEN_HOT bool lies_on(const Triangle<T>& t, const Vec3<T>& point) noexcept {
    const Box<T> dot{point, point};
    return bounds_overlap(dot, hull(t)) && side_of_near(t, point) == 0 && intersects(dot, t);
}

/// The side on which a line passes the edge from p to q.
template <Real T>
BOXEN_HOST_DEVICE int side_of_edge(const Line<T>& line, const Vec3<T>& p, const Vec3<T>& q) noexcept {
    const bool is_segment = line.tail == line.origin;
    if (p == line.origin || q == line.origin || (is_segment && (p == line.head || q == line.head))) return 0;
    return handedness(Arrow{p, line.origin}, Arrow{q, p}, Arrow{line.head, line.tail});
}

/// True if form(point - anchor), for a linear form, has the sign `side` all along the line.
template <Real T, class Form>
BOXEN_HOST_DEVICE bool stays_on_side(const Line<T>& line, const Vec3<T>& anchor, int side, const Form& form) noexcept {
    const auto slope = [&](auto n) { return form(n, Arrow{line.head, line.tail}); };
    const int heading = side * sign_of<T>(slope);
    const T end = heading > 0 ? line.t_min : heading < 0 ? line.t_max : 0;
    return is_finite(end) && sign_of<T>([&](auto n) {
                                 return form(n, Arrow{line.origin, anchor}) + n(end) * slope(n);
                             }) == side;
}

// For a line in one plane with the triangle. They meet if they do as seen along each axis, and there only the bounds,
// an edge or the line itself can part them. A triangle seen edge-on has edges running both ways.
template <Real T>
BOXEN_HOST_DEVICE bool meets_in_plane(const Triangle<T>& t, const Line<T>& line) noexcept {
    if (!intersects(hull(t), line)) return false;
    for (int axis = 0; axis < 3; ++axis) {
        const auto side = [&](const Vec3<T>& p) {
            return sign_of<T>([&](auto n) {
                return cross_term(n, Arrow{line.head, line.tail}, Arrow{p, line.origin}, axis);
            });
        };
        if (const int first = side(t.a); first != 0 && side(t.b) == first && side(t.c) == first) return false;
        const int winding = turn(t.a, t.b, t.c, axis);
        const auto is_outside = [&](const Vec3<T>& p, const Vec3<T>& q) {
            return stays_on_side(line, p, winding < 0 ? 1 : -1, [&](auto n, Arrow<T> v) {
                return cross_term(n, Arrow{q, p}, v, axis);
            });
        };
        if (is_outside(t.a, t.b) || is_outside(t.b, t.c) || is_outside(t.c, t.a)) return false;
        if (winding != 0) break;  // this view loses nothing
    }
    return true;
}

enum class Course { beside, through, in_plane };

/// Of the endless line, which moves. It is in one plane with the triangle if it is with each edge.
template <Real T>
BOXEN_HOST_DEVICE Course course_of(const Line<T>& line, const Triangle<T>& t) noexcept {
    const int ab = side_of_edge(line, t.a, t.b);
    const int bc = side_of_edge(line, t.b, t.c);
    if (ab * bc < 0) return Course::beside;
    const int ca = side_of_edge(line, t.c, t.a);
    if (ab * ca < 0 || bc * ca < 0) return Course::beside;
    return ab == 0 && bc == 0 && ca == 0 ? Course::in_plane : Course::through;
}

template <Real T>
BOXEN_HOST_DEVICE bool meets_line(const Triangle<T>& t, const Line<T>& line) noexcept {
    if (line.head == line.tail) return lies_on(t, line.origin);
    const Course course = course_of(line, t);
    if (course != Course::through) return course == Course::in_plane && meets_in_plane(t, line);
    const auto height = [&](auto n, Arrow<T> v) { return triple_product(n, Arrow{t.b, t.a}, Arrow{t.c, t.a}, v); };
    return !stays_on_side(line, t.a, 1, height) && !stays_on_side(line, t.a, -1, height);
}

/// The segment from p to q, whose ends are on those sides of the triangle's plane.
template <Real T>
BOXEN_HOST_DEVICE bool meets_edge(const Triangle<T>& t, const Vec3<T>& p, const Vec3<T>& q, int p_side,
                                  int q_side) noexcept {
    if (p_side * q_side > 0) return false;
    const Line<T> edge{p, q, p, 0, 1};
    return p_side == q_side ? meets_line(t, edge) : course_of(edge, t) == Course::through;
}

/// The sides of one triangle's plane on which the corners of another lie.
struct CornerSides {
    int a;
    int b;
    int c;

    [[nodiscard]] BOXEN_HOT bool are_all_on_one_side() const noexcept { return a != 0 && a == b && a == c; }
};

template <Real T>
BOXEN_HOT CornerSides sides_of(const Triangle<T>& t, const Triangle<T>& other) noexcept {
    return {side_of_near(t, other.a), side_of_near(t, other.b), side_of_near(t, other.c)};
}

/// If two triangles meet, an edge of one meets the other.
template <Real T>
BOXEN_OUTLINED bool triangles_meet(const Triangle<T>& s, const Triangle<T>& t) noexcept {
    const CornerSides of_t = sides_of(s, t);
    if (of_t.are_all_on_one_side()) return false;
    const CornerSides of_s = sides_of(t, s);
    if (of_s.are_all_on_one_side()) return false;
    const auto an_edge_meets = [](const Triangle<T>& face, const Triangle<T>& other, CornerSides sides) {
        return meets_edge(face, other.a, other.b, sides.a, sides.b) ||
               meets_edge(face, other.b, other.c, sides.b, sides.c) ||
               meets_edge(face, other.c, other.a, sides.c, sides.a);
    };
    return an_edge_meets(s, t, of_t) || an_edge_meets(t, s, of_s);
}

/// One bit for each corner whose value on the plane has that sign.
template <Real T>
BOXEN_HOST_DEVICE unsigned corners_on_side(const Triangle<T>& t, const Plane<T>& plane, int side) noexcept {
    const auto is_on_side = [&](const Vec3<T>& p) {
        return unsigned{sign_of<T>([&](auto n) { return plane_value(n, plane, p); }) == side};
    };
    return is_on_side(t.a) | is_on_side(t.b) << 1 | is_on_side(t.c) << 2;
}

// The weights of the corners in a common point form a cone. It has one wall for each weight and one for each plane that
// cuts the triangle. Unless it is empty, two of the walls meet in one of its edges, which no other wall cuts off.
template <Real T>
BOXEN_OUTLINED bool meets_frustum(const Triangle<T>& t, const Frustum<T>& frustum) noexcept {
    const Plane<T>* cutting[6];
    int walls = 3;
    unsigned outside = 0;
    for (const Plane<T>& plane : frustum.planes) {
        const unsigned behind = corners_on_side(t, plane, -1);
        if (behind == 7) return false;
        if (behind != 0) cutting[walls++ - 3] = &plane;
        outside |= behind;
    }
    if (outside != 7) return true;
    const auto wall = [&](auto n, int i) {
        return vector_of([&](int corner) {
            const Vec3<T>& p = corner == 0 ? t.a : corner == 1 ? t.b : t.c;
            return plane_value(n, i < 3 ? Plane<T>{{}, i == corner ? T{1} : T{0}} : *cutting[i - 3], p);
        });
    };
    for (int i = 3; i < walls; ++i) {
        for (int j = 0; j < i; ++j) {
            bool has_side[3] = {};
            for (int k = 0; k < walls && !(has_side[0] && has_side[2]); ++k) {
                const auto volume = [&](auto n) { return dot_term(cross_term(wall(n, i), wall(n, j)), wall(n, k)); };
                if (k != i && k != j) has_side[1 + sign_of<T>(volume)] = true;
            }
            if (has_side[0] != has_side[2]) return true;
        }
    }
    return false;
}

}  // namespace boxen::detail::inline BOXEN_ABI
