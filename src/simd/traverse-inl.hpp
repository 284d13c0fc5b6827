// The walk down a tree for queries that want every match.

// Included once for each Highway target.
#if defined(BOXEN_SIMD_TRAVERSE) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_SIMD_TRAVERSE
#undef BOXEN_SIMD_TRAVERSE
#else
#define BOXEN_SIMD_TRAVERSE
#endif

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include "simd/lanes-inl.hpp"
#include "tree/node.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

template <class Object>
HWY_INLINE void prefetch(const Object& object) {
    BOXEN_UNROLL
    for (std::size_t offset = 0; offset < sizeof object; offset += 64) {
        hwy::Prefetch(reinterpret_cast<const char*>(&object) + offset);
    }
}

/// Walks the subtree of `start` in any order, and returns false if the visitor stopped it. A visitor has
///   reach(node) -> bits   the lanes that may matter;
///   take(node, bits)      given the items among them; false to stop.
template <Real T, class Visitor>
HWY_INLINE bool traverse(const Node<T>* nodes, Index start, Visitor& visitor) {
    // Oldest first while few are pending, so that nodes have time to arrive; else newest first, which bounds their
    // number.
    constexpr unsigned few = 12;
    constexpr unsigned capacity = std::bit_ceil(few + (max_depth + 1) * node_width);
    Index pending[capacity];
    unsigned first = 0;
    unsigned end = 0;
    const Node<T>* node = nodes + start;

    // Goes on to one of the branches, or to one put off. False if none is left.
    const auto advance = [&](unsigned branches) BOXEN_LANE_LAMBDA {
        while (branches != 0) {
            const Index child = node->child[take_lowest(branches)];
            prefetch(nodes[child]);
            pending[end++ % capacity] = child;
        }
        if (first == end) return false;
        node = nodes + pending[(end - first > few ? --end : first++) % capacity];
        return true;
    };
    while (true) {
        // A loop of its own, free of calls, so that the filter stays in registers.
        unsigned reached = 0;
        while (HWY_LIKELY(((reached = visitor.reach(*node)) & node->items) == 0)) {
            if (!advance(reached & node->branches)) return true;
        }
        if (!visitor.take(*node, reached & node->items)) return false;
        if (!advance(reached & node->branches)) return true;
    }
}

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
