// A metric tells a near-to-far walk how far each box of a node is. It has
//   reach(boxes, keys) -> bits  the lanes that may matter, with a key for each that is not NaN;
//   narrow(node, lanes, keys)  optional: fewer of those, or higher keys;
//   has_signed_keys            false if none is negative;
//   horizon                    the highest key that still matters;
//   limit_to(value)            lowers it to the highest key of a box that could report that value or less;
//   key_below(value)           about the lowest key of a box that reports that value. It is only a hint.

#if defined(BOXEN_BVH_TRAVERSE_METRICS) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_BVH_TRAVERSE_METRICS
#undef BOXEN_BVH_TRAVERSE_METRICS
#else
#define BOXEN_BVH_TRAVERSE_METRICS
#endif

#include "bvh/node.hpp"
#include "bvh/traverse/placed-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

/// Follows a line's filter from its start, and no farther than it must. Keys are times.
template <Real T, class F>
struct AlongLine {
    static constexpr bool has_signed_keys = F::has_signed_keys;

    F& filter;
    T horizon = inf<T>();

    HWY_INLINE unsigned reach(const BoxLanes<T, node_width>& boxes, T* keys) const {
        return lane_bits(boxes, [&](auto slice) BOXEN_LANE_LAMBDA {
            const auto reached = filter.maybe(slice);
            slice.store(filter.key(slice), keys);
            return reached;
        });
    }

    HWY_INLINE void limit_to(T t) { horizon = filter.end_at(t); }
    [[nodiscard]] HWY_INLINE T key_below(T t) const { return filter.key_below(t); }
};

/// Values are distances from a finite point, and keys their squares.
template <Real T>
struct FromPoint {
    static constexpr bool has_signed_keys = false;

    Vec3<T> point;
    T horizon = inf<T>();

    HWY_INLINE unsigned reach(const BoxLanes<T, node_width>& boxes, T* keys) const {
        return lane_bits(boxes, [&](auto slice) BOXEN_LANE_LAMBDA {
            const auto squared = squared_distance(slice, point);
            slice.store(squared, keys);
            return hn::Le(squared, slice.splat(horizon));
        });
    }

    /// A reported distance is within 4 u, so a box that is truly 8 u farther reports more.
    HWY_INLINE void limit_to(T distance) { horizon = square_above(distance * (1 + 8 * roundoff<T>)); }
    [[nodiscard]] HWY_INLINE T key_below(T distance) const { return square_below(distance); }
};

/// Another metric, for the boxes as a placement puts them, if there is one.
template <Real T, class Metric>
struct InWorld : Metric {
    const Placement<T>* placement;

    HWY_INLINE unsigned reach(const BoxLanes<T, node_width>& boxes, T* keys) const {
        BoxLanes<T, node_width> room;
        return Metric::reach(in_world(placement, boxes, room), keys);
    }
};

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
