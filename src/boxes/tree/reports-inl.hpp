// A BoxTree's hits, as bvh/traverse/rays/reports-inl.hpp describes them.

#if defined(BOXEN_BOXES_TREE_REPORTS) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_BOXES_TREE_REPORTS
#undef BOXEN_BOXES_TREE_REPORTS
#else
#define BOXEN_BOXES_TREE_REPORTS
#endif

#include "boxes/box_hit.hpp"
#include "bvh/traverse/rays/reports-inl.hpp"
#include "bvh/traverse/rays/timed_boxes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

template <Real T>
struct BoxReports {
    BvhView<T> bvh;

    [[nodiscard]] HWY_INLINE Index item_at(Place place) const { return bvh.item_at(place); }

    [[nodiscard]] HWY_NOINLINE BoxHit<T> hit_at(const Line<T>& line, Place place) const {
        return hit_on(bvh.item_at(place), bvh.box_at(place), line);
    }

#if BOXEN_WIDE_TARGET
    static constexpr std::size_t item_size = 6;
    static constexpr std::size_t number_count = 7;

    [[nodiscard]] HWY_INLINE std::array<T, item_size> numbers_of(Place place) const {
        const auto [low, high] = bvh.box_at(place);
        return {low.x, low.y, low.z, high.x, high.y, high.z};
    }

    // The steps are those of entry_hit in core/detail/line_hits.hpp, which callers compile and so cannot be shared, for
    // its usual case and for a line that starts at 0 within the box. Ordinary sizes rule out its overflows.
    template <class V, class Item>
    HWY_INLINE static unsigned in_lanes(const ExactLines<V>& lines, const Item& item, V* out) {
        using Wide = decltype(converted<double>(V{}));
        const auto wide = [](V x) BOXEN_LANE_LAMBDA { return converted<double>(x); };
        Xyz<V> low{item(0), item(1), item(2)}, high{item(3), item(4), item(5)};
        const Wide zero = constant<Wide>(0), start = wide(lines.t_min);
        auto speed = on_each_axis([&](V head, V tail) BOXEN_LANE_LAMBDA { return wide(head) - wide(tail); }, lines.head,
                                  lines.tail);
        auto met = on_each_axis([](V head, V tail, V min, V max)
                                    BOXEN_LANE_LAMBDA { return hn::IfThenElse(hn::Gt(head, tail), min, max); },
                                lines.head, lines.tail, low, high);
        const auto time_to = [&](V bound, V origin, Wide along) BOXEN_LANE_LAMBDA {
            return hn::IfThenElse(hn::Eq(along, zero), constant<Wide>(-largest<double>),
                                  (wide(bound) - wide(origin)) / along);
        };
        Xyz<Wide> times = on_each_axis(time_to, met, lines.origin, speed);
        const Wide entry = maximum(maximum(times.x, times.y), times.z);
        const Wide second = maximum(minimum(times.x, times.y), minimum(maximum(times.x, times.y), times.z));
        const Wide clear = entry * constant<Wide>(1 - 16 * roundoff<double>) - constant<Wide>(4 * tiny<double>);
        const V t = minimum(maximum(converted<T>(entry), lines.t_min), lines.t_max);
        // A time just past a start that is not 0 is left to the scalar routine.
        const unsigned enters = below(maximum(second, start), clear) & below(raised(raised(lines.t_min)), t);
        const unsigned is_inside = below(entry, zero) & at_most(start, zero);

        const Wide time = maximum(entry, zero);
        const auto place = [&](V origin, Wide along, Wide own_time, V bound, V min, V max, V& point,
                               V& normal) BOXEN_LANE_LAMBDA {
            const Wide face_normal = hn::IfThenElse(hn::Gt(along, zero), constant<Wide>(-1), constant<Wide>(1));
            normal = converted<T>(hn::IfThenElseZero(hn::Gt(own_time, maximum(clear, zero)), face_normal));
            // From inside, an axis that the line does not move along keeps the origin's sign of zero.
            const Wide position = hn::IfThenElse(hn::And(hn::Eq(along, zero), hn::Eq(time, zero)), wide(origin),
                                                 wide(origin) + time * along);
            point = hn::IfThenElse(hn::Eq(normal, constant<V>(0)), clamp(converted<T>(position), min, max), bound);
        };
        out[0] = t;
        place(lines.origin.x, speed.x, times.x, met.x, low.x, high.x, out[1], out[4]);
        place(lines.origin.y, speed.y, times.y, met.y, low.y, high.y, out[2], out[5]);
        place(lines.origin.z, speed.z, times.z, met.z, low.z, high.z, out[3], out[6]);
        return enters | is_inside;
    }
#endif
};

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
