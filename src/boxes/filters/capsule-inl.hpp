// The lane filter for capsules: their bounds and three slabs, then the distance to the segment.

#if defined(BOXEN_BOXES_FILTERS_CAPSULE) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_BOXES_FILTERS_CAPSULE
#undef BOXEN_BOXES_FILTERS_CAPSULE
#else
#define BOXEN_BOXES_FILTERS_CAPSULE
#endif

#include "boxes/filters/oriented_box-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

template <Real T>
struct Filter<T, Capsule<T>> : SlabFilter<T, 1, 0> {
    HWY_INLINE explicit Filter(const Capsule<T>& capsule) : SlabFilter<T, 1, 0>(capsule) {}

    template <class Boxes>
    [[nodiscard]] HWY_INLINE auto sure(Boxes boxes) const {
        return boxes.no_lane();
    }
};

// With a as origin, the segment is t d. Any guess P at its nearest point bounds the distance. Let Q be the box's point
// nearest to P, and G = P - Q. Then |G| is an upper bound. No point of the box is farther along G than Q, so the least
// of dot(G, t d - Q) / |G|, at t = 0 or 1, is a lower one. So only these two need an error bound.
//
// Let S be the radius plus the 1-norm of d, so that |Q| <= S + |G|. Rounding d, P and the bounds moves the shapes by
// under 4 u (S + |G|). The dot products err by 10 u |G| (S + |G|), and |G| by 4 u |G|. A verdict is only in doubt where
// |G| is near the radius, or far above it; 32 u S, and 16 u |G| in the lower bound, cover both.
// Underflow. 8 tiny keep the computed |G| above the true one, and the quotient's error under 8 sqrt(tiny).
// Overflow. If 16 S^2 overflows, so does the margin; if |G|^2 does, the lower bound is -inf or NaN. Both mean unsure.
template <Real T>
struct ExactStage<T, Capsule<T>> {
    const Capsule<T>& capsule;
    Meter& meter;
    Vec3<T> d = capsule.b - capsule.a;
    Vec3<T> inverse{1 / d.x, 1 / d.y, 1 / d.z};
    T size = capsule.radius + absolute(d.x) + absolute(d.y) + absolute(d.z);
    T margin = is_finite(16 * size * size) ? 32 * roundoff<T> * size + 8 * root_of_tiny<T> : inf<T>();

    template <std::size_t Width>
    [[nodiscard]] HWY_NOINLINE unsigned misses(const BoxLanes<T, Width>& boxes, unsigned lanes) const {
        unsigned hits = 0;
        const unsigned missed =
            lanes & lane_bits(boxes, [&](auto slice) BOXEN_LANE_LAMBDA { return decide(slice, hits); });
        const unsigned unsure = lanes & ~missed & ~hits;
        return missed | (unsure == 0 ? 0 : scalar_misses(boxes, capsule, unsure, meter));
    }

private:
    /// Gives the sure misses, and adds the sure hits.
    template <class Boxes>
    [[nodiscard]] HWY_INLINE auto decide(Boxes boxes, unsigned& hits) const {
        const auto zero = boxes.splat(0), one = boxes.splat(1);
        const auto bound = [&](unsigned row)
                               BOXEN_LANE_LAMBDA { return hn::Sub(boxes.row(row), boxes.splat(capsule.a[row % 3])); };
        const auto on_segment = [&](auto t, unsigned axis)
                                    BOXEN_LANE_LAMBDA { return hn::Mul(t, boxes.splat(d[axis])); };
        const auto on_box = [&](auto t, unsigned axis) BOXEN_LANE_LAMBDA {
            return hn::Max(hn::Min(on_segment(t, axis), bound(axis + 3)), bound(axis));
        };
        const auto gap = [&](auto t, unsigned axis)
                             BOXEN_LANE_LAMBDA { return hn::Sub(on_segment(t, axis), on_box(t, axis)); };
        const auto along_gap = [&](auto t, auto x, auto y, auto z) BOXEN_LANE_LAMBDA {
            return hn::MulAdd(gap(t, 2), z, hn::MulAdd(gap(t, 1), y, hn::Mul(gap(t, 0), x)));
        };
        const auto slope = [&](auto t) BOXEN_LANE_LAMBDA {
            return along_gap(t, boxes.splat(d.x), boxes.splat(d.y), boxes.splat(d.z));
        };

        // The slope of the squared distance rises with t, and is linear between the times when a bound is passed.
        auto before = zero, after = one, slope_before = slope(zero), slope_after = slope(one);
        BOXEN_UNROLL
        for (unsigned row = 0; row < 6; ++row) {
            const auto t = minimum(maximum(hn::Mul(bound(row), boxes.splat(inverse[row % 3])), zero), one);
            const auto here = slope(t);
            const auto falls = hn::Le(here, zero);
            before = hn::IfThenElse(falls, hn::Max(before, t), before);
            after = hn::IfThenElse(falls, after, hn::Min(after, t));
            slope_before = hn::IfThenElse(falls, hn::Max(slope_before, here), slope_before);
            slope_after = hn::IfThenElse(falls, slope_after, hn::Min(slope_after, here));
        }
        const auto share = minimum(maximum(hn::Div(slope_before, hn::Sub(slope_before, slope_after)), zero), one);
        const auto t = minimum(maximum(hn::MulAdd(share, hn::Sub(after, before), before), zero), one);

        const auto square = hn::Add(along_gap(t, gap(t, 0), gap(t, 1), gap(t, 2)), boxes.splat(8 * tiny<T>));
        const auto upper = hn::Sqrt(square);
        const auto depth = hn::Sub(hn::Min(slope(t), zero), along_gap(t, on_box(t, 0), on_box(t, 1), on_box(t, 2)));
        const auto scaled_lower = hn::NegMulAdd(square, boxes.splat(16 * roundoff<T>), depth);
        hits |= bits_of(typename Boxes::Tag{}, hn::Lt(upper, boxes.splat(capsule.radius - margin))) << boxes.first_lane;
        return hn::Gt(scaled_lower, hn::Mul(upper, boxes.splat(capsule.radius + margin)));
    }
};

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
