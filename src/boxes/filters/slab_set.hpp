#pragma once

// An oriented box or a capsule as the slabs that hold it, in the form that a lane filter reads.

#include "boxen/core/capsule.hpp"
#include "boxen/core/oriented_box.hpp"

namespace boxen::detail {

/// A box around all points within `reach` of one from low to high.
template <Real T>
Box<T> bounds_around(const Vec3<T>& low, const Vec3<T>& high, const Vec3<T>& reach) noexcept {
    Box<T> box;
    for (int axis = 0; axis < 3; ++axis) {
        box.min[axis] = kept_outward(step(low[axis] - reach[axis], false), false);
        box.max[axis] = kept_outward(step(high[axis] + reach[axis], true), true);
    }
    return box;
}

/// Of a valid capsule.
template <Real T>
Box<T> bounds_around(const Capsule<T>& capsule) noexcept {
    const Box<T> ends = Box<T>::from_corners(capsule.a, capsule.b);
    return bounds_around(ends.min, ends.max, {capsule.radius, capsule.radius, capsule.radius});
}

/// The points with 2 |dot(normal, p - anchor)| <= width. It holds all space if the axis is zero.
template <Real T>
struct Slab {
    Vec3<T> normal;
    Vec3<T> size;  // of each component
    T width = stored_infinity<T>;
};

// A box is first cut down to the shape's bounds, which changes no answer. With p twice its centre, from the anchor, and
// h its size, it is outside a slab by the excess |dot(normal, p)| - dot(size, h) - width.
//
// Let S be the sum over the axes of how far the bounds reach from the anchor. Then |p| + h sums to at most 2 S, as does
// the width, since no component of a normal is above 1.
// Rounding. Each component is within 5 u of a true axis, which makes 20 u S. p and h add 8 u S, the width 10 u S, and
// the seven steps of the excess 28 u S. The error of 128 u S covers all.
// Underflow. Under 40 steps add `tiny` each.
// Overflow. No value is above 8 S. If that overflows, the error is infinite, and fails every comparison.
template <Real T, unsigned Directions, unsigned Faces>
struct SlabSet {
    Box<T> bounds;  // empty if the shape is not valid
    Vec3<T> anchor;
    T error = stored_infinity<T>;
    Slab<T> of_edges[Directions][3];  // each square to a direction and to a coordinate axis
    std::array<Slab<T>, Faces> of_faces;

    SlabSet() = default;
    SlabSet(const Box<T>& around, const Vec3<T>& middle) noexcept : bounds(around), anchor(middle) {
        T size = 0;
        for (int axis = 0; axis < 3; ++axis)
            size += maximum(bounds.max[axis] - anchor[axis], anchor[axis] - bounds.min[axis]);
        error = 8 * size * (16 * roundoff<T>)+64 * tiny<T>;
    }

    /// The slab along an axis. reach_along(normal) gives half its width.
    template <class Reach>
    BOXEN_HOT void fit(Slab<T>& slab, const CrossAxis<T>& axis, const Reach& reach_along) noexcept {
        const auto term = axis.term(AsEstimate<T>{});
        if (!(term.x.has_sure_sign() || term.y.has_sure_sign() || term.z.has_sure_sign()) && axis.is_zero()) return;
        const double longest = maximum(term.x.magnitude, maximum(term.y.magnitude, term.z.magnitude));
        if (!is_finite(longest)) error = inf<T>();
        slab.normal = narrow<T>(value_of(term) / longest);
        slab.size = {absolute(slab.normal.x), absolute(slab.normal.y), absolute(slab.normal.z)};
        slab.width = narrow<T>(2 * reach_along(widen(slab.normal)));
    }

    template <class Reach>
    void fit_edges(const Edges<T>& edges, const Reach& reach_along) noexcept {
        for (int k = 0; k < int{Directions}; ++k) {
            BOXEN_UNROLL
            for (int axis = 0; axis < 3; ++axis)
                fit(of_edges[k][axis], {&edges, &coordinate_edges<T>(), k, axis}, reach_along);
        }
    }
};

/// A box meets the shape if it reaches every slab, and its true bounds.
template <Real T>
SlabSet<T, 3, 3> slabs_of(const OrientedBox<T>& box) noexcept;

/// A box that misses a slab misses the shape.
template <Real T>
SlabSet<T, 1, 0> slabs_of(const Capsule<T>& capsule) noexcept;

}  // namespace boxen::detail
