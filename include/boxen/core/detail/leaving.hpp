#pragma once

// Where a ray starts that leaves a triangle.

#include "boxen/core/detail/piercing.hpp"

namespace boxen::detail::inline BOXEN_ABI {

/// A triangle's plane, with its normal estimated once for all that is asked of it.
template <Real T>
class TrianglePlane {
public:
    BOXEN_HOST_DEVICE explicit TrianglePlane(const Triangle<T>& t) noexcept
        : t_(t), normal_{slope(AsEstimate<T>{}, 0), slope(AsEstimate<T>{}, 1), slope(AsEstimate<T>{}, 2)} {}

    /// The sign of the normal's dot product with the arrow.
    [[nodiscard]] BOXEN_HOT int side(Arrow<T> arrow) const noexcept {
        if (const auto dot = estimated_dot(arrow); dot.has_sure_sign()) return dot.value > 0 ? 1 : -1;
        return handedness(Arrow{t_.b, t_.a}, Arrow{t_.c, t_.a}, arrow);
    }

    /// Of a triangle with an area: an axis on which its normal is about longest, and the normal's sign there.
    [[nodiscard]] BOXEN_HOST_DEVICE std::pair<int, int> steepest_axis() const noexcept {
        const auto& [x, y, z] = normal_;
        Vec3d normal{x.value, y.value, z.value};
        const auto longest = [&] {
            const int longer = absolute(normal.y) > absolute(normal.x) ? 1 : 0;
            return absolute(normal.z) > absolute(normal[longer]) ? 2 : longer;
        };
        if (const auto all = x + y + z; !all.is_trusted() || !(8 * all.error() < absolute(normal[longest()]))) {
            normal = ExactPiercing<T>::normal(t_);
        }
        return {longest(), normal[longest()] > 0 ? 1 : -1};
    }

    /// Where the line through the point along that axis meets the plane, to about the rounding of the coordinates.
    [[nodiscard]] BOXEN_HOST_DEVICE T coordinate(const Vec3<T>& point, int axis) const noexcept {
        const auto rise = estimated_dot(Arrow{t_.a, point});
        const auto run = normal_[static_cast<std::size_t>(axis)];
        if (rise.is_trusted() && rise.error() <= absolute(rise.value) / 16 && run.error() <= absolute(run.value) / 16) {
            const double offset = divide(rise.value, run.value);
            const double error = pin(absolute(offset) * pin(divide(rise.error(), absolute(rise.value)) +
                                                            divide(run.error(), absolute(run.value))));
            const double size = maximum(absolute(point.x), maximum(absolute(point.y), absolute(point.z)));
            if (error <= size * roundoff<T>) return narrow<T>(point[axis] + offset);
        }
        const AsExact n;
        const auto height = triple_product(n, Arrow{t_.b, t_.a}, Arrow{t_.c, t_.a}, Arrow{t_.a, point});
        return narrow<T>(quotient((n(point[axis]) * slope(n, axis) + height).limbs(), slope(n, axis).limbs()));
    }

private:
    template <class N>
    [[nodiscard]] BOXEN_HOT auto slope(N n, int axis) const noexcept {
        return cross_term(n, Arrow{t_.b, t_.a}, Arrow{t_.c, t_.a}, axis);
    }

    [[nodiscard]] BOXEN_HOT auto estimated_dot(Arrow<T> r) const noexcept {
        const AsEstimate<T> n;
        return normal_[0] * n(r.to.x, r.from.x) + normal_[1] * n(r.to.y, r.from.y) + normal_[2] * n(r.to.z, r.from.z);
    }

    const Triangle<T>& t_;
    std::array<decltype(cross_term(AsEstimate<T>{}, std::declval<Arrow<T>>(), std::declval<Arrow<T>>(), 0)), 3> normal_;
};

/// `point`, moved if need be just across the triangle's plane to the side that `direction` goes to. It stays as it is
/// if a ray along the direction cannot hit the triangle from anywhere. Only the coordinate on the steepest axis
/// changes, so it moves under twice its distance from the plane, and a few ulps of its largest coordinate or
/// `least_move`.
template <Real T>
BOXEN_HOST_DEVICE Vec3<T> origin_leaving(const Triangle<T>& triangle, const Vec3<T>& point,
                                         const Vec3<T>& direction) noexcept {
    if (!is_valid(triangle) || !is_valid(point) || !is_valid(direction)) return point;
    const TrianglePlane plane(triangle);
    const int side = plane.side(Arrow{direction, Vec3<T>{}});
    if (side == 0) return point;
    const auto [steepest, normal_sign] = plane.steepest_axis();
    const auto axis = steepest;  // Clang 14 cannot capture a structured binding
    const bool upward = normal_sign == side;
    const T level = triangle.a[axis];
    const bool is_level = triangle.b[axis] == level && triangle.c[axis] == level;
    Vec3<T> origin = point;
    const auto is_across = [&](T coordinate) {
        origin[axis] = coordinate;
        if (is_level) return upward ? coordinate > level : coordinate < level;
        return plane.side(Arrow{origin, triangle.a}) == side;
    };
    if (is_across(point[axis])) return point;

    // A plane at 0 is left by far less than the triangle's rounding, but not by a subnormal number, which is slow.
    const Box<T> bounds = hull(triangle);
    const Vec3<T> half = pin_each(bounds.max / 2) - pin_each(bounds.min / 2);
    const T size = maximum(half.x, maximum(half.y, half.z));
    const T least_move = maximum(minimum(size, T{1}) * roundoff<T> * roundoff<T>, tiny<T>);
    const auto next_after = [&](T x) {
        const T next = kept_outward(step(x, upward), upward);
        return upward ? maximum(next, x + least_move) : minimum(next, x - least_move);
    };
    if (is_across(next_after(point[axis]))) return origin;
    const T on_plane = is_level ? level : clamp(plane.coordinate(point, axis), -largest<T>, largest<T>);
    origin[axis] = is_across(on_plane) ? on_plane : step_until(next_after(on_plane), upward, is_across);
    return origin;
}

}  // namespace boxen::detail::inline BOXEN_ABI
