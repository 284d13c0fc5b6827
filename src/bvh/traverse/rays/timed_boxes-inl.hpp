// Ordinary lines against boxes of Ordinary size, with bounds on the times. For wide targets.

#if defined(BOXEN_BVH_TRAVERSE_RAYS_TIMED_BOXES) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_BVH_TRAVERSE_RAYS_TIMED_BOXES
#undef BOXEN_BVH_TRAVERSE_RAYS_TIMED_BOXES
#else
#define BOXEN_BVH_TRAVERSE_RAYS_TIMED_BOXES
#endif

#include "bvh/traverse/rays/line_lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

#if BOXEN_WIDE_TARGET

// A line reaches a bound b at t = (b - o) / d, which is estimated as (b - o) * inverse.
//
// Rounding. As in core/detail/slabs.hpp, an estimate is within 4.01 u of t, and never of the other sign. A reported
// time is within 4 ulp, so 8 u, of t, and `raised` and `lowered` round at most twice: slab_margin, 16 u, covers the
// three. Underflow. An origin is 0 or above tiny / u, so b - o is flushed only for a subnormal b. The product and a
// reported time add `tiny` each, and 4 tiny covers both. Overflow. Times stay below 2 large / least, unless the bound
// is infinite. Parallel axes. There the inverse is +inf, so the line enters at -inf and leaves at +inf if it lies
// between the bounds, and enters at +inf or leaves at -inf if not. In the plane of a bound the time is NaN, and is
// passed over.
template <class V>
HWY_INLINE V raised(V time, double margin = slab_margin<hn::TFromV<V>>) {
    return hn::MulAdd(time, constant<V>(1 + margin), constant<V>(4 * tiny<hn::TFromV<V>>));
}

template <class V>
HWY_INLINE V lowered(V time) {
    return hn::MulSub(time, constant<V>(1 - slab_margin<hn::TFromV<V>>), constant<V>(4 * tiny<hn::TFromV<V>>));
}

template <class V>
HWY_INLINE Xyz<V> times_to(const Xyz<V>& bounds, const Xyz<V>& origin, const Xyz<V>& inverse) {
    return on_each_axis([](V b, V o, V i) BOXEN_LANE_LAMBDA { return (b - o) * i; }, bounds, origin, inverse);
}

template <class V>
HWY_INLINE V latest(const Xyz<V>& times, V start) {
    return maximum(times.z, maximum(times.y, maximum(times.x, start)));
}

template <class V>
HWY_INLINE V earliest(const Xyz<V>& times, V end) {
    return minimum(times.z, minimum(times.y, minimum(times.x, end)));
}

/// Where a line surely enters: on the face of one axis (0 to 2) at `bound`, or at its start (3). Entrances of one line
/// with the same face report the same time. The axis is NaN if that is not sure.
template <class V>
struct EntryFace {
    V axis;
    V bound;
};

/// `first` holds the bounds that the lines meet first, and `last` the others.
template <class V>
class TimedBoxes {
public:
    HWY_INLINE TimedBoxes(const Xyz<V>& first, const Xyz<V>& last, const LineVectors<V>& lines)
        : first_(first),
          in_(times_to(first, lines.origin, lines.inverse)),
          out_(times_to(last, lines.origin, lines.inverse)),
          t_min_(lines.t_min),
          t_max_(lines.t_max) {}

    /// `sure` lanes meet the box within the line's range.
    [[nodiscard]] HWY_INLINE TimedVerdicts<V> verdicts() const {
        const V entry = latest(in_, t_min_);
        // Each entry is compared with the other axes' exits, so flat boxes pass too.
        const auto in_time = [&](V in, V out, V other_out) BOXEN_LANE_LAMBDA {
            return hn::Lt(raised(maximum(in, t_min_)), minimum(out, minimum(other_out, t_max_)));
        };
        const auto sure = hn::And(hn::And(in_time(in_.x, out_.y, out_.z), in_time(in_.y, out_.z, out_.x)),
                                  in_time(in_.z, out_.x, out_.y));
        return {hn::Le(entry, raised(earliest(out_, t_max_))), sure, sure, lowered(entry), raised(entry)};
    }

    [[nodiscard]] HWY_INLINE EntryFace<V> face() const {
        const V below = lowered(lowered(latest(in_, t_min_)));
        const auto x = hn::Ge(in_.x, below), y = hn::Ge(in_.y, below), z = hn::Ge(in_.z, below);
        // The start has a margin of its own: the report treats a time just past it apart.
        const auto start = hn::Ge(raised(raised(t_min_)), below);
        const auto several = hn::Or(hn::Or(hn::And(x, y), hn::And(z, start)), hn::And(hn::Or(x, y), hn::Or(z, start)));
        const auto pick = [&](V on_x, V on_y, V on_z, V at_start) BOXEN_LANE_LAMBDA {
            return hn::IfThenElse(x, on_x, hn::IfThenElse(y, on_y, hn::IfThenElse(z, on_z, at_start)));
        };
        const V axis = pick(constant<V>(0), constant<V>(1), constant<V>(2), constant<V>(3));
        return {hn::IfThenElse(several, hn::NaN(hn::DFromV<V>{}), axis), pick(first_.x, first_.y, first_.z, t_min_)};
    }

private:
    Xyz<V> first_;
    Xyz<V> in_;
    Xyz<V> out_;
    V t_min_;
    V t_max_;
};

#endif

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
