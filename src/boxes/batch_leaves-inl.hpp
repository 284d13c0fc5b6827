// The leaves of a BoxTree for packets and streams, as walks/stretch-inl.hpp describes them.

// Included once for each Highway target.
#if defined(BOXEN_BOXES_BATCH_LEAVES) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_BOXES_BATCH_LEAVES
#undef BOXEN_BOXES_BATCH_LEAVES
#else
#define BOXEN_BOXES_BATCH_LEAVES
#endif

#include <hwy/highway.h>

#include "filters/grid_ties-inl.hpp"
#include "walks/packet-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

template <Real T>
struct BoxBatchLeaves {
    /// The filter's margin covers a box's.
    static constexpr double time_tolerance = 0;

    BvhView<T> bvh;

#if BOXEN_WIDE_TARGET
    struct ForPacket {
        const Node<T>& node;
        unsigned falling;

        template <class V, class F>
        HWY_INLINE void test(unsigned lane, const LineVectors<V>& lines, const F& f) const {
            const auto corner = [&](unsigned rows) BOXEN_LANE_LAMBDA {
                return xyz_of([&](unsigned axis) BOXEN_LANE_LAMBDA {
                    return hn::Set(hn::DFromV<V>{}, node.boxes.rows[axis + 3 * (rows >> axis & 1)][lane]);
                });
            };
            TimedBoxes<V> timed(corner(falling), corner(falling ^ 7), lines);
            f(timed.verdicts(), timed.face());
        }
    };

    [[nodiscard]] HWY_INLINE static ForPacket for_packet(const Node<T>& node, const PacketSlabs<T>& packet) {
        return {node, packet.falling};
    }

    template <class Boxes, class V>
    [[nodiscard]] HWY_INLINE static TimedVerdicts<V> for_line(const Node<T>& /*node*/, Boxes boxes,
                                                              const LineVectors<V>& line, unsigned falling) {
        const auto corner = [&](unsigned rows) BOXEN_LANE_LAMBDA {
            return xyz_of([&](unsigned axis) BOXEN_LANE_LAMBDA { return boxes.first_met(rows, axis); });
        };
        return TimedBoxes<V>(corner(falling), corner(falling ^ 7), line).verdicts();
    }

    HWY_INLINE static void prefetch_items(const Node<T>& /*node*/) {}

    [[nodiscard]] HWY_INLINE Closest<T> closest_in(const Line<T>& line, const Node<T>& node, Verdicts candidates,
                                                   Meter& meter) const {
        unsigned lanes = candidates.maybe;
        if (const unsigned unsure = lanes & ~candidates.sure; unsure != 0)
            lanes ^= ExactStage<T, Line<T>>{line, meter}.misses(node.boxes, unsure);
        Closest<T> closest;
        while (lanes != 0) {
            const unsigned lane = take_lowest(lanes);
            closest.offer({entry_time(node.boxes.get(lane), line), node.child[lane]}, bvh.place(node, lane));
        }
        return closest;
    }

    [[nodiscard]] HWY_INLINE T time_at(const Line<T>& line, Place place) const {
        return entry_time(bvh.box_at(place), line);
    }
#endif
};

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
