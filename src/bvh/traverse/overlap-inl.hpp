// The walk down a tree for queries that want every match.

#if defined(BOXEN_BVH_TRAVERSE_OVERLAP) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_BVH_TRAVERSE_OVERLAP
#undef BOXEN_BVH_TRAVERSE_OVERLAP
#else
#define BOXEN_BVH_TRAVERSE_OVERLAP
#endif

#include "bvh/traverse/slice-inl.hpp"
#include "bvh/view.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

/// Gives the sink the items in those lanes. False if it stops.
template <Real T>
HWY_INLINE bool give_items(Leaf<T> leaf, unsigned lanes, IndexSink sink) {
    Index found[node_width];
    std::size_t count = 0;
    while (lanes != 0) found[count++] = leaf.item(take_lowest(lanes));
    return count == 0 || sink({found, count});
}

/// A filter may have narrow(node, lanes), which gives fewer of the lanes that have passed.
template <Real T, class F>
HWY_INLINE unsigned reached_lanes(const Node<T>& node, const F& filter) {
    const unsigned lanes = maybe_bits(node.boxes, filter);
    if constexpr (requires { filter.narrow(node, lanes); }) {
        return filter.narrow(node, lanes);
    } else {
        return lanes;
    }
}

/// Walks the subtree of `start` in any order, through the lanes that pass the filter's `maybe`. take(leaf, lanes) is
/// given the items among them, and decides what they are. If it returns false, the walk stops and does so too.
template <Real T, class F, class Take>
HWY_INLINE bool walk_overlap(BvhView<T> bvh, const Node<T>& start, const F& filter, Meter& meter, const Take& take) {
    // Oldest first while few are pending, so that nodes have time to arrive; else newest first, which bounds their
    // number.
    constexpr unsigned few = 12;
    constexpr unsigned capacity = std::bit_ceil(few + (max_depth + 1) * node_width);
    Index pending[capacity];
    unsigned first = 0;
    unsigned end = 0;
    unsigned visited = 0;
    const Node<T>* node = &start;

    // Goes on to one of the branches, or to one put off. False if none is left.
    const auto advance = [&](unsigned branches) BOXEN_LANE_LAMBDA {
        ++visited;
        while (branches != 0) {
            const Index child = node->child[take_lowest(branches)];
            prefetch(bvh.node(child));
            pending[end++ % capacity] = child;
        }
        BOXEN_ASSERT(end - first <= capacity);
        if (first == end) return false;
        node = &bvh.node(pending[(end - first > few ? --end : first++) % capacity]);
        return true;
    };
    for (bool has_more = true; has_more; meter.add_nodes(std::exchange(visited, 0))) {
        // A loop of its own, free of calls, so that the filter stays in registers.
        unsigned reached = 0;
        while (HWY_LIKELY(((reached = reached_lanes(*node, filter)) & node->items) == 0)) {
            if (!advance(reached & node->branches)) {
                meter.add_nodes(visited);
                return true;
            }
        }
        if (!take(*node, reached & node->items)) return false;
        has_more = advance(reached & node->branches);
    }
    return true;
}

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
