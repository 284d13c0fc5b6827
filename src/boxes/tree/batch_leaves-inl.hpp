// The leaves of a BoxTree for packets and streams, as bvh/traverse/rays/chunk-inl.hpp describes them.

#if defined(BOXEN_BOXES_TREE_BATCH_LEAVES) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_BOXES_TREE_BATCH_LEAVES
#undef BOXEN_BOXES_TREE_BATCH_LEAVES
#else
#define BOXEN_BOXES_TREE_BATCH_LEAVES
#endif

#include "boxes/filters/grid_ties-inl.hpp"
#include "bvh/traverse/rays/packet-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

template <Real T>
struct BoxBatchLeaves {
    /// The filter's margin covers a box's.
    static constexpr double time_tolerance = 0;

    BvhView<T> bvh;

#if BOXEN_WIDE_TARGET
    struct ForPacket {
        Leaf<T> leaf;
        unsigned falling;

        template <class V, class F>
        HWY_INLINE void test(unsigned lane, const LineVectors<V>& lines, const F& f) const {
            const auto corner = [&](unsigned rows) BOXEN_LANE_LAMBDA {
                return xyz_of([&](unsigned axis) BOXEN_LANE_LAMBDA {
                    return hn::Set(hn::DFromV<V>{}, leaf.boxes().rows[axis + 3 * (rows >> axis & 1)][lane]);
                });
            };
            TimedBoxes<V> timed(corner(falling), corner(falling ^ 7), lines);
            f(timed.verdicts(), timed.face());
        }
    };

    [[nodiscard]] HWY_INLINE ForPacket for_packet(Index group, const PacketSlabs<T>& packet) const {
        return {bvh.node(group), packet.falling};
    }

    template <class V>
    [[nodiscard]] HWY_INLINE TimedVerdicts<V> for_line(Index group, std::size_t first, const LineVectors<V>& line,
                                                       unsigned falling) const {
        const Slice<T, node_width> boxes{bvh.node(group).boxes, first};
        const auto corner = [&](unsigned rows) BOXEN_LANE_LAMBDA {
            return xyz_of([&](unsigned axis) BOXEN_LANE_LAMBDA { return boxes.first_met(rows, axis); });
        };
        return TimedBoxes<V>(corner(falling), corner(falling ^ 7), line).verdicts();
    }
#endif

    HWY_INLINE bool offer_hits(const Line<T>& line, Index group, Verdicts candidates, Closest<T>& closest,
                               Meter& meter) const {
        const Leaf<T> leaf = bvh.node(group);
        unsigned lanes = candidates.maybe;
        if (const unsigned unsure = lanes & ~candidates.sure; unsure != 0)
            lanes ^= ExactStage<T, Line<T>>{line, meter}.misses(leaf.boxes(), unsure);
        bool has_taken = false;
        while (lanes != 0) {
            const unsigned lane = take_lowest(lanes);
            has_taken |=
                closest.offer({entry_time(leaf.boxes().get(lane), line), leaf.item(lane)}, place_of(group, lane));
        }
        return has_taken;
    }

    [[nodiscard]] HWY_INLINE T time_at(const Line<T>& line, Place place) const {
        return entry_time(bvh.box_at(place), line);
    }

    [[nodiscard]] HWY_INLINE Index item_at(Place place) const {
        return bvh.item_at(place);
    }
};

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
