// Lane filters for rays, segments and moving boxes. Their margin is derived in core/detail/slabs.hpp.

#if defined(BOXEN_BOXES_FILTERS_LINE) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_BOXES_FILTERS_LINE
#undef BOXEN_BOXES_FILTERS_LINE
#else
#define BOXEN_BOXES_FILTERS_LINE
#endif

#include "boxes/filters/grid_ties-inl.hpp"
#include "bvh/traverse/rays/fused_slabs-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

// A time is NaN on an unusable axis, and where a parallel line lies in the plane of a bound. Either way it must not
// limit the line, so `later` and `earlier` pass over it.

template <class Boxes, Real T>
HWY_INLINE auto time_in(Boxes boxes, const Slabs<T>& slabs, unsigned axis) {
    return hn::Mul(hn::Sub(boxes.row(slabs.entry_row[axis]), boxes.splat(slabs.origin[axis])),
                   boxes.splat(slabs.inverse[axis]));
}

template <class Boxes, Real T>
HWY_INLINE auto time_out(Boxes boxes, const Slabs<T>& slabs, unsigned axis) {
    return hn::Mul(hn::Sub(boxes.row(slabs.exit_row[axis]), boxes.splat(slabs.origin[axis])),
                   boxes.splat(slabs.inverse[axis]));
}

template <class Boxes, Real T>
HWY_INLINE auto last_in(Boxes boxes, const Slabs<T>& slabs) {
    return maximum(time_in(boxes, slabs, 2),
                   maximum(time_in(boxes, slabs, 1), maximum(time_in(boxes, slabs, 0), boxes.splat(slabs.t_min))));
}

template <class Boxes, Real T>
HWY_INLINE auto first_out(Boxes boxes, const Slabs<T>& slabs) {
    return minimum(time_out(boxes, slabs, 2),
                   minimum(time_out(boxes, slabs, 1), minimum(time_out(boxes, slabs, 0), boxes.splat(slabs.t_max))));
}

/// detail::above, in lanes.
template <class Boxes, class V, Real T>
HWY_INLINE V lanes_above(Boxes boxes, V time, const Slabs<T>& slabs) {
    const V grown = hn::MulAdd(time, boxes.splat(1 + slab_margin<T>), boxes.splat(slabs.slack));
    if (HWY_LIKELY(slabs.is_forward)) return grown;
    const V shrunk = hn::MulAdd(time, boxes.splat(1 - slab_margin<T>), boxes.splat(slabs.slack));
    return hn::Max(hn::Max(grown, shrunk), boxes.splat(-largest<T> / 2));
}

template <Real T>
struct Filter<T, Line<T>> {
    using Faster = FusedSlabs<T>;

    Slabs<T> slabs;

    HWY_INLINE explicit Filter(const Line<T>& line) : slabs(make_slabs(line)) {}

    [[nodiscard]] HWY_INLINE bool meets_nothing() const { return !slabs.is_valid; }

    template <class Boxes>
    [[nodiscard]] HWY_INLINE auto maybe(Boxes boxes) const {
        return hn::Le(last_in(boxes, slabs), lanes_above(boxes, first_out(boxes, slabs), slabs));
    }

    template <class Boxes>
    [[nodiscard]] HWY_INLINE auto sure(Boxes boxes) const {
        const auto in_time = [&](unsigned axis, unsigned second, unsigned third) BOXEN_LANE_LAMBDA {
            const auto in = maximum(time_in(boxes, slabs, axis), boxes.splat(slabs.t_min));
            const auto out = minimum(time_out(boxes, slabs, second),
                                     minimum(time_out(boxes, slabs, third), boxes.splat(slabs.t_max)));
            return hn::Lt(lanes_above(boxes, in, slabs), out);
        };
        auto hits = hn::And(hn::And(in_time(0, 1, 2), in_time(1, 2, 0)), in_time(2, 0, 1));
        if (HWY_LIKELY(slabs.is_plain)) return hits;
        if (slabs.unusable_axes != 0) return boxes.no_lane();
        for (unsigned axes = slabs.parallel_axes; axes != 0;) {
            const unsigned axis = take_lowest(axes);
            const auto origin = boxes.splat(slabs.origin[axis]);
            hits = hn::And(hits, hn::And(hn::Le(boxes.min(axis), origin), hn::Ge(boxes.max(axis), origin)));
        }
        return hits;
    }

    // For a walk from near to far. Keys may be negative.
    static constexpr bool has_signed_keys = true;

    template <class Boxes>
    [[nodiscard]] HWY_INLINE auto key(Boxes boxes) const {
        return last_in(boxes, slabs);
    }

    /// Shortens the line, and gives the highest key of a box that could report an entrance at t or before.
    HWY_INLINE T end_at(T t) {
        slabs.t_max = minimum(slabs.t_max, t);
        return above(t, slabs.slack, slabs.is_forward);
    }

    /// About the lowest key of a box that reports an entrance at t or after.
    [[nodiscard]] HWY_INLINE T key_below(T t) const { return -above(-t, slabs.slack, false); }
};

/// A moving box enters each slab with its leading corner, and leaves it with the opposite one.
template <Real T>
struct Filter<T, Swept<T>> {
    Slabs<T> leading;
    Slabs<T> trailing;
    bool is_void;

    HWY_INLINE explicit Filter(const Swept<T>& swept) : is_void(swept.box.is_empty() || !is_valid(swept.displacement)) {
        Line<T> lead{swept.box.max, swept.displacement, {}, 0, 1};
        Line<T> trail{swept.box.min, swept.displacement, {}, 0, 1};
        for (int axis = 0; axis < 3; ++axis) {
            if (swept.displacement[axis] >= 0) continue;
            lead.origin[axis] = swept.box.min[axis];
            trail.origin[axis] = swept.box.max[axis];
        }
        leading = make_slabs(lead);
        trailing = make_slabs(trail);
        trailing.slack += leading.slack;
    }

    [[nodiscard]] HWY_INLINE bool meets_nothing() const { return is_void; }

    template <class Boxes>
    [[nodiscard]] HWY_INLINE auto maybe(Boxes boxes) const {
        return hn::Le(last_in(boxes, leading), lanes_above(boxes, first_out(boxes, trailing), trailing));
    }

    template <class Boxes>
    [[nodiscard]] HWY_INLINE auto sure(Boxes boxes) const {
        return boxes.no_lane();
    }

    // For a walk from near to far.
    static constexpr bool has_signed_keys = true;

    template <class Boxes>
    [[nodiscard]] HWY_INLINE auto key(Boxes boxes) const {
        return last_in(boxes, leading);
    }

    /// Shortens the move, and gives the highest key of a box that could report an impact at t or before. A reported
    /// time is within 8 u of the true one, or has underflowed, so the first `above` bounds the true time. The second
    /// bounds its estimate.
    HWY_INLINE T end_at(T t) {
        trailing.t_max = minimum(trailing.t_max, above(t, trailing.slack, true));
        return above(trailing.t_max, trailing.slack, true);
    }
};

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
