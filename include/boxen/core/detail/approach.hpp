#pragma once

// The nearest point of a triangle. Exact signs tell whether it is a corner, or within an edge or the face, and only
// that feature's formula is rounded.
//
// Each number is a ratio of two terms. They are estimated in double, and used if the error bound of each is within an
// eighth of the tolerance. The few roundings that follow are far below another quarter, and rounding to float takes at
// most the other half. Else the terms are worked out exactly.

#include "boxen/core/distance.hpp"
#include "boxen/core/triangle.hpp"
#include "boxen/exact/rounding.hpp"

namespace boxen::detail::inline BOXEN_ABI {

/// The point (1 - u - v) a + u b + v c.
template <Real T>
struct SurfacePoint {
    T u;
    T v;
    Vec3<T> point;
};

/// A valid point and a valid triangle.
template <Real T>
class Approach {
public:
    // The point q of a convex shape is nearest if dot(point - q, corner - q) <= 0 for each corner. That holds for a
    // collapsed triangle too, whose normal is zero: it gets a corner or an edge, and never the face.
    BOXEN_HOT Approach(const Triangle<T>& t, const Vec3<T>& point) noexcept : corners_{t.a, t.b, t.c}, point_(point) {
        unsigned outside = 0;  // the edges that the point is not strictly within
        BOXEN_UNROLL
        for (int i = 0; i < 3; ++i)
            outside |= unsigned{sign_of<T>([&](auto n) { return share(n, i, next_axis(i)); }) <= 0} << i;
        for (; outside != 0 && dimension_ == 2; outside &= outside - 1) {
            const int i = std::countr_zero(outside);
            const int j = next_axis(i);
            const bool leans_on = leans(i, j);
            if (leans_on && leans(j, i)) {
                // Both triangles of an edge take its ends in one order, so that they report the same.
                comes_before(corners_[i], corners_[j]) ? choose(1, i, j) : choose(1, j, i);
            } else if (const int end = leans_on ? j : i; !leans(end, next_axis(j))) {
                choose(0, end, end);
            }
        }
    }

    [[nodiscard]] BOXEN_HOT T distance() const noexcept { return narrow<T>(wide_distance()); }

    /// Before it is rounded to T.
    [[nodiscard]] BOXEN_HOT double wide_distance() const noexcept {
        if (const Box<T> box = bounds(); is_aligned(box)) return span(clamp(point_, box), point_);
        return dimension_ == 1 ? distance_to_edge() : distance_to_face();
    }

    /// `reported` is what distance() gave.
    [[nodiscard]] BOXEN_HOST_DEVICE SurfacePoint<T> nearest(T reported) const noexcept {
        double weights[3] = {};
        if (dimension_ == 2) {
            const auto whole = [&](auto n) {
                return dot_of_crosses(n, side(0, 1), side(0, 2), side(0, 1), side(0, 2));
            };
            weights[1] = fraction([&](auto n) { return share(n, 2, 0); }, whole);
            weights[2] = minimum(fraction([&](auto n) { return share(n, 0, 1); }, whole), pin(1 - weights[1]));
        } else {
            const Arrow<T> edge = side(first_, second_);
            if (dimension_ == 1) {
                weights[second_] = fraction([&](auto n) { return dot_term(n, edge, from(first_)); },
                                            [&](auto n) { return dot_term(n, edge, edge); });
            }
            weights[first_] = pin(1 - weights[second_]);
        }
        const Box<T> box = bounds();
        const T u = narrow<T>(weights[1]);
        return {u, minimum(narrow<T>(weights[2]), pin(1 - u)),
                clamp(reported == 0 || is_aligned(box) ? point_ : blend(weights), box)};
    }

private:
    struct Filtered {
        double value;
        bool is_sharp;
    };

    BOXEN_HOT void choose(int dimension, int first, int second) noexcept {
        dimension_ = dimension;
        first_ = first;
        second_ = second;
    }

    [[nodiscard]] BOXEN_HOT Arrow<T> side(int i, int j) const noexcept { return {corners_[j], corners_[i]}; }
    [[nodiscard]] BOXEN_HOT Arrow<T> from(int i) const noexcept { return {point_, corners_[i]}; }

    /// True if a small step from corner i towards corner j comes nearer.
    [[nodiscard]] BOXEN_HOT bool leans(int i, int j) const noexcept {
        return sign_of<T>([&](auto n) { return dot_term(n, side(i, j), from(i)); }) > 0;
    }

    /// The weight of the corner opposite the edge from i to j, times the normal's square.
    template <class N>
    [[nodiscard]] BOXEN_HOT auto share(N n, int i, int j) const noexcept {
        return dot_of_crosses(n, side(i, j), from(i), side(0, 1), side(0, 2));
    }

    [[nodiscard]] BOXEN_HOT static bool comes_before(const Vec3<T>& p, const Vec3<T>& q) noexcept {
        return p.x != q.x ? p.x < q.x : p.y != q.y ? p.y < q.y : p.z < q.z;
    }

    [[nodiscard]] BOXEN_HOT Box<T> bounds() const noexcept {
        return hull(Triangle<T>{corners_[first_], corners_[second_], corners_[dimension_ == 2 ? 2 : first_]});
    }

    /// True if the feature lies along the axes. Its nearest point is then that of its bounds, with no rounding.
    [[nodiscard]] BOXEN_HOT bool is_aligned(const Box<T>& box) const noexcept {
        return int{box.min.x != box.max.x} + int{box.min.y != box.max.y} + int{box.min.z != box.max.z} == dimension_;
    }

    [[nodiscard]] BOXEN_HOT static double span(const Vec3<T>& p, const Vec3<T>& q) noexcept {
        return norm(pin(widen(p.x) - widen(q.x)), pin(widen(p.y) - widen(q.y)), pin(widen(p.z) - widen(q.z)));
    }

    /// |p x q|, whose error is at most the sum of those of its components.
    [[nodiscard]] BOXEN_HOT static Filtered cross_length(Arrow<T> p, Arrow<T> q) noexcept {
        const AsEstimate<T> n;
        const auto x = cross_term(n, p, q, 0), y = cross_term(n, p, q, 1), z = cross_term(n, p, q, 2);
        const double size = norm(x.value, y.value, z.value);
        return {size, (x + y + z).is_sharp(double{distance_tolerance<T>}, size)};
    }

    // Magnitudes are kept above tiny / u, so the edge of a sharp cross product is too long to lose digits by underflow.
    [[nodiscard]] BOXEN_HOST_DEVICE double distance_to_edge() const noexcept {
        const Arrow<T> edge = side(first_, second_);
        const Arrow<T> offset = from(first_);
        const Filtered area = cross_length(edge, offset);
        const double base = span(edge.to, edge.from);
        if (area.is_sharp && is_finite(base)) return divide(area.value, base);
        const AsExact n;
        return root_of_quotient(dot_of_crosses(n, edge, offset, edge, offset).limbs(), dot_term(n, edge, edge).limbs());
    }

    [[nodiscard]] BOXEN_HOST_DEVICE double distance_to_face() const noexcept {
        const Arrow<T> ab = side(0, 1);
        const Arrow<T> ac = side(0, 2);
        const Filtered base = cross_length(ab, ac);
        const auto volume = triple_product(AsEstimate<T>{}, ab, ac, from(0));
        if (base.is_sharp && volume.is_sharp(double{distance_tolerance<T>}, absolute(volume.value)))
            return divide(absolute(volume.value), base.value);
        const AsExact n;
        const auto exact = triple_product(n, ab, ac, from(0));
        return root_of_quotient((exact * exact).limbs(), dot_of_crosses(n, ab, ac, ab, ac).limbs());
    }

    /// A ratio that is truly from 0 to 1.
    template <class Part, class Whole>
    [[nodiscard]] BOXEN_HOT static double fraction(const Part& part, const Whole& whole) noexcept {
        return minimum(maximum(ratio_of<T>(part, whole, weight_tolerance<T>, 0.5), 0.0), 1.0);
    }

    /// By steps from a corner, so that far coordinates are rounded once; in halves, so that no step overflows.
    [[nodiscard]] BOXEN_HOST_DEVICE Vec3<T> blend(const double (&weights)[3]) const noexcept {
        Vec3<T> result;
        for (int axis = 0; axis < 3; ++axis) {
            const auto half = [&](int i) { return pin(widen(corners_[i][axis]) / 2); };
            const auto step = [&](int i) { return pin(weights[i] * pin(half(i) - half(first_))); };
            const double offset = dimension_ == 1 ? step(second_) : pin(step(1) + step(2));
            result[axis] = narrow<T>(2 * pin(half(first_) + offset));
        }
        return result;
    }

    Vec3<T> corners_[3];
    Vec3<T> point_;
    int dimension_ = 2;  // of the feature, which has the corners below and, if it is the face, the third
    int first_ = 0;
    int second_ = 1;
};

}  // namespace boxen::detail::inline BOXEN_ABI
