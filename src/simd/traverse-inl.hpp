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
    Index stack[max_depth * (node_width - 1)];
    Index* top = stack;
    const Node<T>* node = nodes + start;

    // Goes down one of the branches, or back to one put off. False if none is left.
    const auto advance = [&](unsigned branches) BOXEN_LANE_LAMBDA {
        for (; (branches & (branches - 1)) != 0; ++top) {
            *top = node->child[take_lowest(branches)];
            prefetch(nodes[*top]);
        }
        if (branches == 0 && top == stack) return false;
        node = nodes + (branches != 0 ? node->child[take_lowest(branches)] : *--top);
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
