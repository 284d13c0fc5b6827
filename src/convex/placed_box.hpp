#pragma once

#include "bvh/placement.hpp"
#include "convex/data.hpp"
#include "mesh/storage/turned_lanes.hpp"

namespace boxen::detail {

/// A turned box as it lies in the world, for bounds on distances. One that is not finite bounds nothing.
struct PlacedBox {
    OrientedBoxd box;
    /// What it bounds lies within this of it, also as placing rounds that.
    double margin = 0;

    PlacedBox() noexcept = default;

    // Let R bound every number that is rounded in placing a point of the box. That errs by 4 u R on each axis, and a
    // box made of bounds is off by 2 u R, which is under 11 u R in any direction. The steps here and in a projection
    // are in double, and add under 48 u R of that type. So the margin is 16 u R in float, and 64 u R in double.
    template <Real T>
    PlacedBox(const TurnedBox<T>& own, const Placement<T>& placement, double radius = 0) noexcept {
        const Mat4<T>& matrix = placement.matrix;
        const auto column = [&](int k) { return widen(Vec3<T>{matrix(0, k), matrix(1, k), matrix(2, k)}); };
        const auto turned = [&](const Vec3<T>& v) {
            return column(0) * widen(v.x) + column(1) * widen(v.y) + column(2) * widen(v.z);
        };
        box.center = turned(own.center) + column(3);
        double size = longest_coordinate(widen(own.center));
        for (unsigned k = 0; k < 3; ++k) {
            box.half_axes[k] = turned(own.axes[k]) * widen(own.halves[k]);
            size += widen(own.halves[k]);
        }
        const double reach =
            widen(placement.stretch) * (size + widen(tiny<T> / roundoff<T>)) + placement.offset_size() + radius;
        margin =
            radius + (std::same_as<T, float> ? 0x1p-20 : 0x1p-47) * reach + 8 * (widen(tiny<T>) + root_of_tiny<double>);
    }

    /// How far it reaches from its centre along a direction, less its margin.
    [[nodiscard]] double shadow_on(const Vec3d& direction) const noexcept {
        const auto& [a, b, c] = box.half_axes;
        return absolute(dot(a, direction)) + absolute(dot(b, direction)) + absolute(dot(c, direction));
    }

    /// An upright box around what it bounds.
    [[nodiscard]] Boxd bounds() const noexcept {
        const Vec3d reach{shadow_on({1, 0, 0}) + margin, shadow_on({0, 1, 0}) + margin, shadow_on({0, 0, 1}) + margin};
        return is_valid(box) && is_valid(reach) ? Boxd{box.center - reach, box.center + reach} : Boxd::everything();
    }

    /// What they bound is at least so far apart. It tries a few directions, until that is beyond the horizon.
    [[nodiscard]] double gap_to(const PlacedBox& other, double horizon) const noexcept {
        const Vec3d way = other.box.center - box.center;
        const auto &ours = box.half_axes, &theirs = other.box.half_axes;
        double best = -inf<double>();
        const auto parts = [&](const Vec3d& direction) {
            const double gap = absolute(dot(way, direction)) - shadow_on(direction) - other.shadow_on(direction);
            if (!(gap > 0 && is_finite(gap))) return false;
            best = maximum(gap / square_root(dot(direction, direction) + 8 * tiny<double>) - (margin + other.margin),
                           best);
            return best > horizon;
        };
        static_cast<void>(parts(way) || parts(ours[2]) || parts(theirs[2]) || parts(ours[1]) || parts(theirs[1]) ||
                          parts(cross(ours[0], theirs[0])) || parts(cross(ours[0], cross(way, ours[0]))) ||
                          parts(ours[0]) || parts(theirs[0]));
        return best;
    }

    /// False only if the point is none that it bounds.
    [[nodiscard]] bool may_hold(const Vec3d& point) const noexcept {
        PlacedBox other;
        other.box.center = point;
        return gap_to(other, 0) <= 0;
    }
};

}  // namespace boxen::detail
