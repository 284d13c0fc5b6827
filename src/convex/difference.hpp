#pragma once

// The Minkowski difference of two cores, b - a, in rounded numbers. They meet where it holds the origin, and are as far
// apart as it is from that.
//
// Its unit is the greatest of the shapes' own and that of the way between their anchors, so no coordinate is above 6.
// The shapes' corners are off by 3 u each, and the way and two sums add 2 + 4 + 6 u, so a vertex is within 32 u of the
// true one. Nothing depends on where the origin of space is.

#include "convex/data.hpp"

namespace boxen::detail {

struct DifferenceVertex {
    Vec3d at;
    Index a;  // the corners that make it
    Index b;
};

struct MinkowskiDifference {
    /// A length that counts as none. It is 2^11 u, far above the error of a vertex or of a height along a unit vector.
    static constexpr double slack = 0x1p-42;

    const ConvexData& a;
    const ConvexData& b;
    double unit;
    double scale_a;
    double scale_b;
    Vec3d shift;

    /// Both are valid.
    MinkowskiDifference(const ConvexData& first, const ConvexData& second) noexcept
        : a(first),
          b(second),
          unit(maximum(maximum(a.unit, b.unit), unit_for(longest_coordinate(b.anchor - a.anchor)))) {
        const double scale = 1 / unit;
        scale_a = a.unit * scale;
        scale_b = b.unit * scale;
        shift = (b.anchor - a.anchor) * scale;
    }

    [[nodiscard]] BOXEN_HOT DifferenceVertex vertex(std::size_t in_a, std::size_t in_b) const noexcept {
        return {shift + (b.corner(in_b) * scale_b - a.corner(in_a) * scale_a), static_cast<Index>(in_a),
                static_cast<Index>(in_b)};
    }

    [[nodiscard]] BOXEN_HOT DifferenceVertex farthest(const Vec3d& direction) const {
        return vertex(a.farthest(-direction), b.farthest(direction));
    }

    /// Both radii, shrunk as the unit is.
    [[nodiscard]] double radii() const noexcept {
        return a.radius * ConvexData::shrink + b.radius * ConvexData::shrink;
    }

    /// The distance of the shapes, if that of their cores is this.
    [[nodiscard]] double in_world(double distance) const noexcept {
        return (distance * unit - radii()) / ConvexData::shrink;
    }

    /// What that may be off by, with the slack of each step that finds it, and with underflow.
    [[nodiscard]] double error() const noexcept {
        return (16 * slack * unit + slack * radii()) / ConvexData::shrink + 64 * tiny<double>;
    }
};

}  // namespace boxen::detail
