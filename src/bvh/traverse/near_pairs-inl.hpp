// The nearest items of two trees, by walking both from near to far. Recursion is no deeper than three trees.

#if defined(BOXEN_BVH_TRAVERSE_NEAR_PAIRS) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_BVH_TRAVERSE_NEAR_PAIRS
#undef BOXEN_BVH_TRAVERSE_NEAR_PAIRS
#else
#define BOXEN_BVH_TRAVERSE_NEAR_PAIRS
#endif

#include "base/meter.hpp"
#include "bvh/traverse/keys-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

/// A lane of one tree, as the other sees it.
template <Real T, class Probe>
struct NearLane {
    Probe probe;
    const Node<T>* branch;  // null for an item
    Index lowest;           // of the indices below
};

/// Leaves have
///   Probe, probe_of(is_first, box or place) whose `bounds` say which of two to open;
///   bvh(is_first), horizon()                the greatest gap that still matters;
///   bound(is_first, boxes, probe, gaps)     no item in a lane is nearer to one in the other tree's probe;
///   is_tied(), outranks(first, second)      true if only indices matter now; and if no such or higher ones do;
///   take(is_first, leaf, lanes, item)       items against one of the other tree;
///   best_of(is_first)                       an item of the best pair so far.
template <Real T, class Leaves>
class NearPairWalk {
public:
    using Lane = NearLane<T, typename Leaves::Probe>;

    NearPairWalk(Leaves& leaves, Meter& meter) : leaves_(leaves), meter_(meter) {}

    void run(const Lane& second) { walk(true, leaves_.bvh(true).root(), second); }

private:
    static constexpr int most_turns = 32;

    HWY_INLINE static T extent_of(const Lane& lane) {
        const Box<T>& box = lane.probe.bounds;
        return (box.max.x - box.min.x) + (box.max.y - box.min.y) + (box.max.z - box.min.z);
    }

    HWY_INLINE Index lowest_of(bool is_first, const Node<T>& node, unsigned lane) const {
        return node.is_branch(lane) ? leaves_.bvh(is_first).child(node, lane).lowest : node.child[lane];
    }

    HWY_INLINE unsigned next_lane(bool is_first, const Node<T>& node, unsigned lanes, const T* gaps) const {
        if (!leaves_.is_tied()) return nearest_lane<false>(lanes, gaps);
        std::uint64_t least = ~std::uint64_t{0};
        while (lanes != 0) {
            const unsigned lane = take_lowest(lanes);
            least = std::min(least, std::uint64_t{lowest_of(is_first, node, lane)} * node_width + lane);
        }
        return static_cast<unsigned>(least % node_width);
    }

    /// Large boxes are far nearer than what they hold, so they order a walk badly, and its best pair would improve by
    /// many small steps. So each item of a new best pair searches the whole other tree, in turn, while that helps.
    HWY_NOINLINE void slide() {
        is_sliding_ = true;
        T before = inf<T>();
        for (int turn = 0; turn < most_turns && leaves_.horizon() < before && !leaves_.is_tied(); ++turn) {
            before = leaves_.horizon();
            for (const bool is_first : {false, true})
                walk(is_first, leaves_.bvh(is_first).root(), leaves_.best_of(!is_first));
        }
        is_sliding_ = false;
    }

    void walk(bool is_first, const Node<T>& node, const Lane& other) {
        meter_.add_nodes(1);
        T gaps[node_width];
        leaves_.bound(is_first, node.boxes, other.probe, gaps);
        const auto near_lanes = [&]() BOXEN_LANE_LAMBDA { return lanes_up_to(gaps, leaves_.horizon()); };
        unsigned lanes = node.used() & near_lanes();
        if (other.branch == nullptr && (lanes & node.items) != 0) {
            const T before = leaves_.horizon();
            leaves_.take(is_first, node, lanes & node.items, other);
            if (!is_sliding_ && leaves_.horizon() < before) slide();
            lanes &= node.branches;
        }
        while ((lanes &= near_lanes()) != 0) {
            const unsigned lane = next_lane(is_first, node, lanes, gaps);
            lanes ^= 1U << lane;
            const Index lowest = lowest_of(is_first, node, lane);
            if (is_first ? leaves_.outranks(lowest, other.lowest) : leaves_.outranks(other.lowest, lowest)) continue;
            const BvhView<T> bvh = leaves_.bvh(is_first);
            const Lane own =
                node.is_branch(lane)
                    ? Lane{leaves_.probe_of(is_first, node.boxes.get(lane)), &bvh.child(node, lane), lowest}
                    : Lane{leaves_.probe_of(is_first, bvh.place(node, lane)), nullptr, lowest};
            if (other.branch == nullptr || (own.branch != nullptr && extent_of(own) > extent_of(other))) {
                walk(is_first, *own.branch, other);
            } else {
                walk(!is_first, *other.branch, own);
            }
        }
    }

    Leaves& leaves_;
    Meter& meter_;
    bool is_sliding_ = false;
};

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
