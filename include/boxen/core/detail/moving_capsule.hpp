#pragma once

// A capsule that moves against one triangle. Whether that stops it is exact. It then stops a little short, by a gap
// that covers the rounding of t and of the caller's new position.

#include "boxen/core/detail/piercing.hpp"
#include "boxen/core/triangle_overlap.hpp"

namespace boxen::detail::inline BOXEN_ABI {

template <Real T>
class MovingCapsule {
public:
    /// What a triangle is to the move.
    struct Encounter {
        bool is_close = false;       // it comes within the widest gap, and is not overlapped at the start
        bool is_overlapped = false;  // at the start
        std::optional<T> stop;
    };

    /// The shortest way from a triangle to the capsule's axis.
    struct Proximity {
        double distance;
        Vec3d normal;  // where the axis meets the triangle, to the side that has more of it; else zero
        Vec3d point;   // on the triangle
    };

    /// The gap is a share of the sizes that are rounded along the normal: the position, the move so far and the radius.
    /// In float it is 8 u. At least 0.6 of it is left, of which the caller's product and sum take 2 u. In double it is
    /// 128 u, since the steps below round as well: the move by u, and the distance and each term of its slope by 8 u.
    static constexpr double gap_share = std::same_as<T, float> ? 0x1p-21 : 0x1p-46;

    BOXEN_HOST_DEVICE MovingCapsule(const Capsule<T>& capsule, const Vec3<T>& displacement) noexcept
        : capsule_(capsule),
          displacement_(displacement),
          ends_(hull_of(capsule.a, capsule.b)),
          move_(widen(displacement)),
          radius_(widen(capsule.radius)),
          outer_radius_(pin(radius_ + pin(2 * gap_along({1, 1, 1}, 1)))) {}

    /// The capsule with the widest gap, unless nothing can stop it.
    [[nodiscard]] BOXEN_HOST_DEVICE std::optional<Capsule<T>> outer() const noexcept {
        if (!is_valid(capsule_) || !is_finite(radius_) || !is_valid(move_) || move_ == Vec3d{}) return std::nullopt;
        return Capsule<T>{capsule_.a, capsule_.b, round_toward<T>(outer_radius_, true)};
    }

    /// The same move of a capsule that just fails to overlap what Proximity puts at that distance.
    [[nodiscard]] BOXEN_HOST_DEVICE MovingCapsule thinned_to(double distance) const noexcept {
        MovingCapsule thinner = *this;
        thinner.radius_ = minimum(radius_, pin(distance * (1 - tolerance - 16 * roundoff<double>)));
        return thinner;
    }

    [[nodiscard]] BOXEN_HOST_DEVICE double radius() const noexcept { return radius_; }

    // The distance is convex in time. So a capsule that does not set out towards the triangle never comes nearer.
    [[nodiscard]] BOXEN_HOST_DEVICE Encounter meet(const Triangle<T>& triangle) const noexcept {
        const double clearance = clearance_of_plane(triangle, ends_, move_);
        if (clearance > radius_) return {clearance <= outer_radius_, false, std::nullopt};
        const Hull<3> corners = corners_of(triangle);
        const Hull<2> backward = hull_of(Vec3d{}, -move_);
        Gjk path(ends_, corners, backward);
        if ((is_finite(outer_radius_) && !path.is_within({outer_radius_})) || only_skims(triangle)) return {};
        const Hull<1> unmoved{};
        Gjk start(ends_, corners, unmoved);
        const bool is_overlapped = overlaps(start);
        if (!overlaps(path) || !goes_deeper(start.settle(), triangle))
            return {!is_overlapped, is_overlapped, std::nullopt};
        return {!is_overlapped, is_overlapped, stopping_time(triangle)};
    }

    // Newton's method. On a convex function it never steps past its aim.
    [[nodiscard]] BOXEN_HOST_DEVICE T stopping_time(const Triangle<T>& triangle) const noexcept {
        const Hull<3> corners = corners_of(triangle);
        double time = 0;
        while (time < 1) {
            const Hull<1> backward = hull_of(pin_each(move_ * -time));
            Gjk gjk(ends_, corners, backward);
            const double excess = gjk.settle().excess(radius_, tolerance);
            if (excess == 0) break;
            const Vec3d normal = gjk.direction(tolerance);
            const double half_speed = -rounded_dot(normal, move_ / 2);  // whole, it could overflow
            if (!(half_speed > 0)) break;
            const double room = minimum(excess, largest<double>);
            const double gap = gap_along(normal, minimum(pin(time + pin(divide(room, half_speed) / 2)), 1.0));
            const double next = pin(time + pin(divide(room - pin(0.6 * gap), half_speed) / 2));
            if (room <= gap || !(next > time)) break;
            time = minimum(next, 1.0);
        }
        return round_toward<T>(time, false);
    }

    /// True if the straight path to a capsule with these ends overlaps it.
    [[nodiscard]] BOXEN_HOST_DEVICE bool is_entered(const Triangle<T>& triangle, const Vec3<T>& a,
                                                    const Vec3<T>& b) const noexcept {
        if (!is_valid(a) || !is_valid(b)) return false;
        const Hull<4> trail = hull_of(capsule_.a, capsule_.b, a, b);
        if (clearance_of_plane(triangle, trail, {}) > radius_) return false;
        const Hull<3> corners = corners_of(triangle);
        const Hull<1> unmoved{};
        Gjk gjk(trail, corners, unmoved);
        return overlaps(gjk);
    }

    /// The same for the caller's new position. Their compiler may fuse the product and the sum.
    [[nodiscard]] BOXEN_HOST_DEVICE bool is_entered_by_rounding(const Triangle<T>& triangle, T t) const noexcept {
        const Vec3<T>& d = displacement_;
        const auto fused = [&](const Vec3<T>& p) {
            return Vec3<T>{multiply_add(d.x, t, p.x), multiply_add(d.y, t, p.y), multiply_add(d.z, t, p.z)};
        };
        const Vec3<T> a = capsule_.a + pin_each(d * t), b = capsule_.b + pin_each(d * t);
        const Vec3<T> fused_a = fused(capsule_.a), fused_b = fused(capsule_.b);
        return is_entered(triangle, a, b) || ((fused_a != a || fused_b != b) && is_entered(triangle, fused_a, fused_b));
    }

    [[nodiscard]] BOXEN_HOST_DEVICE Proximity proximity(const Triangle<T>& triangle, T t) const noexcept {
        const Hull<3> corners = corners_of(triangle);
        const Hull<1> backward = hull_of(pin_each(move_ * -widen(t)));
        Gjk gjk(ends_, corners, backward);
        Vec3d normal = gjk.settle().direction(tolerance);
        if (const int side = normal == Vec3d{} ? side_with_more(triangle) : 0; side != 0)
            normal = pin_each(normalized(ExactPiercing<T>::normal(triangle)) * static_cast<double>(side)) +
                     pin_each(Vec3d{});
        return {gjk.excess(0, tolerance), normal, gjk.points(weight_tolerance<T>)[1]};
    }

    /// The point and the normal that are reported of a stop at t.
    [[nodiscard]] BOXEN_HOST_DEVICE std::array<Vec3<T>, 2> contact(const Triangle<T>& triangle, T t) const noexcept {
        const Proximity found = proximity(triangle, t);
        return {narrow<T>(found.point), narrow<T>(normal_to_slide_on(found.normal))};
    }

    /// What is left to a surface with that normal, after that share of the move.
    [[nodiscard]] BOXEN_HOST_DEVICE double gap_along(const Vec3d& normal, double time) const noexcept {
        double gap = pin(gap_share * radius_) + 4 * double{tiny<T>};
        for (int axis = 0; axis < 3; ++axis) {
            const double lean = absolute(normal[axis]);
            const double position = maximum(absolute(ends_.points[0][axis]), absolute(ends_.points[1][axis]));
            gap = pin(gap + pin(pin(gap_share * lean * position) +
                                pin(gap_share * maximum(lean, least_lean) * pin(time * absolute(move_[axis])))));
        }
        return gap;
    }

private:
    /// Of distances and directions. In double they are worked out exactly.
    static constexpr double tolerance = std::same_as<T, float> ? 0x1p-40 : 0;
    /// Each component of a normal counts for at least this, which covers its error in float.
    static constexpr double least_lean = 0x1p-16;

    BOXEN_HOST_DEVICE static Hull<3> corners_of(const Triangle<T>& t) noexcept { return hull_of(t.a, t.b, t.c); }

    // The height of a point, and what the move adds to it, are within their errors. The least of them rounds twice
    // more, by u of what those errors are several u of. The normal's length is within the sum of its components' errors
    // and 4 u, and the quotient rounds three times.
    /// No point of the hull comes nearer to the triangle's plane than this, as it moves. It may be 0.
    template <unsigned Count>
    BOXEN_HOST_DEVICE static double clearance_of_plane(const Triangle<T>& t, const Hull<Count>& hull,
                                                       const Vec3d& move) noexcept {
        const AsEstimate<double> n;
        const Vec3d corner = widen(t.a);
        const auto normal = cross_term(vector_term(n, widen(t.b), corner), vector_term(n, widen(t.c), corner));
        const auto rise = dot_term(normal, vector_term(n, move));
        double above = largest<double>, below = largest<double>;
        for (const Vec3d& point : hull.points) {
            const auto height = dot_term(normal, vector_term(n, point, corner));
            const double error = pin(2 * pin(height.error() + rise.error()));
            if (!(height + rise).is_trusted()) return 0;
            above = minimum(above, pin(pin(height.value + minimum(rise.value, 0.0)) - error));
            below = minimum(below, pin(pin(-height.value - maximum(rise.value, 0.0)) - error));
        }
        const double size = pin(length(value_of(normal)) + one_norm_term(normal).error());
        const double clearance = pin(divide(maximum(above, below), size) * (1 - 8 * roundoff<double>));
        return is_finite(clearance) && clearance > 2 * tiny<double> ? clearance : 0;
    }

    /// Touching is no overlap, but for a point or a segment, which has no other.
    [[nodiscard]] BOXEN_HOST_DEVICE bool overlaps(Gjk<3>& gjk) const noexcept {
        return gjk.is_within({radius_}, radius_ > 0);
    }

    /// The side of the triangle's plane that the move goes to.
    [[nodiscard]] BOXEN_HOST_DEVICE int heading(const Triangle<T>& t) const noexcept {
        return handedness(Arrow{t.b, t.a}, Arrow{t.c, t.a}, Arrow{displacement_, Vec3<T>{}});
    }

    /// True for a point or a segment that moves along the triangle's plane, and does not reach across it.
    [[nodiscard]] BOXEN_HOST_DEVICE bool only_skims(const Triangle<T>& t) const noexcept {
        return radius_ == 0 && heading(t) == 0 && side_of(t, capsule_.a) * side_of(t, capsule_.b) >= 0;
    }

    /// The side of the triangle's plane that has more of the capsule, or 0.
    [[nodiscard]] BOXEN_HOST_DEVICE int side_with_more(const Triangle<T>& t) const noexcept {
        return sign_of<T>([&](auto n) {
            const auto height = [&](const Vec3<T>& p) {
                return triple_product(n, Arrow{t.b, t.a}, Arrow{t.c, t.a}, Arrow{p, t.a});
            };
            return height(capsule_.a) + height(capsule_.b);
        });
    }

    /// Where the axis meets the triangle, the way out is to the side that has more of it.
    [[nodiscard]] BOXEN_HOST_DEVICE bool goes_deeper(const Gjk<3>& start, const Triangle<T>& t) const noexcept {
        return start.compare({0}) > 0 ? start.heading(move_) < 0 : side_with_more(t) * heading(t) < 0;
    }

    // A move that is along the surface but for rounding would be stopped again after any projection onto it. So the
    // normal leans back against such a move, until sliding on it gains the gap. Along an axis nothing is rounded.
    [[nodiscard]] BOXEN_HOST_DEVICE Vec3d normal_to_slide_on(const Vec3d& normal) const noexcept {
        constexpr double most_lean = 0.125;
        const double gap = gap_along(normal, 1);
        const double closing = -rounded_dot(normal, move_);
        const Vec3d slide = move_ + pin_each(normal * closing);
        const bool is_along_axis = int{normal.x != 0} + int{normal.y != 0} + int{normal.z != 0} <= 1;
        if (is_along_axis || !is_valid(slide) || !(absolute(closing) < minimum(gap, most_lean * length(slide))))
            return normal;
        return normalized(normal - pin_each(normalized(slide) * minimum(divide(gap, length(slide)), most_lean)));
    }

    Capsule<T> capsule_;
    Vec3<T> displacement_;
    Hull<2> ends_;
    Vec3d move_;
    double radius_;
    double outer_radius_;
};

}  // namespace boxen::detail::inline BOXEN_ABI
