// The one walk down a tree.

// Included once for each Highway target.
#if defined(BOXEN_SIMD_TRAVERSE) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_SIMD_TRAVERSE
#undef BOXEN_SIMD_TRAVERSE
#else
#define BOXEN_SIMD_TRAVERSE
#endif

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include "simd/line_filter-inl.hpp"
#include "tree/node.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

template <Real T>
HWY_INLINE void prefetch(const Node<T>& node) {
    BOXEN_UNROLL
    for (std::size_t offset = 0; offset < sizeof node; offset += 64) {
        hwy::Prefetch(reinterpret_cast<const char*>(&node) + offset);
    }
}

/// Walks the subtree of `start`, and returns false if the visitor stopped it. A visitor has
///   reach(node, keys) -> bits   the lanes that may matter;
///   take(node, bits, keys)      given the items among them; false to stop;
/// and, if it `is_ordered`, `reach` gives each lane a key, lower keys go first, and it also has
///   skips(key, node)            true if a branch put off earlier no longer matters.
template <Real T, class Visitor>
HWY_INLINE bool traverse(const Node<T>* nodes, Index start, Visitor& visitor) {
    struct Pending {
        Index node;
        T key;
    };
    Pending stack[max_depth * (node_width - 1)];
    Pending* top = stack;
    alignas(64) T keys[node_width];
    for (Index current = start;;) {
        const Node<T>& node = nodes[current];
        const unsigned reached = visitor.reach(node, keys);
        if ((reached & node.items) != 0 && !visitor.take(node, reached & node.items, keys)) return false;
        if (unsigned branches = reached & node.branches; branches != 0) {
            unsigned next = take_lowest(branches);
            for (Pending* const bottom = top; branches != 0; ++top) {
                unsigned lane = take_lowest(branches);
                prefetch(nodes[node.child[lane]]);
                Pending* place = top;
                if constexpr (Visitor::is_ordered) {
                    const unsigned nearer = keys[lane] < keys[next] ? lane : next;
                    lane ^= next ^ nearer;
                    next = nearer;
                    for (; place != bottom && place[-1].key <= keys[lane]; --place) *place = place[-1];
                    place->key = keys[lane];
                }
                place->node = node.child[lane];
            }
            current = node.child[next];
            continue;
        }
        if constexpr (Visitor::is_ordered) {
            while (top != stack && visitor.skips(top[-1].key, nodes[top[-1].node])) --top;
        }
        if (top == stack) return true;
        current = (--top)->node;
    }
}

/// Removes the lane with the lowest key from a set that is not empty.
template <Real T>
HWY_INLINE unsigned take_nearest(unsigned& lanes, const T* keys) {
    unsigned rest = lanes;
    unsigned nearest = take_lowest(rest);
    while (rest != 0) {
        const unsigned lane = take_lowest(rest);
        nearest = keys[lane] < keys[nearest] ? lane : nearest;
    }
    lanes ^= 1U << nearest;
    return nearest;
}

/// The bounds of a node that is not the root.
template <Real T>
HWY_INLINE Box<T> bounds_in_parent(const Node<T>* nodes, const Node<T>& node) {
    return nodes[node.parent / node_width].boxes.get(node.parent % node_width);
}

/// The part of a visitor that follows a line, near to far, and no farther than it must.
template <Real T>
struct AlongLine {
    static constexpr bool is_ordered = true;

    Filter<T, Line<T>> filter;
    T horizon = endless<T>();  // a box with a higher key is entered after the end

    HWY_INLINE explicit AlongLine(const Line<T>& line) : filter(line) {}

    HWY_INLINE unsigned reach(const Node<T>& node, T* keys) const {
        return lane_bits(node.boxes, [&](auto slice) BOXEN_LANE_LAMBDA {
            slice.store(last_in(slice, filter.slabs), keys);
            return filter.maybe(slice);
        });
    }

    /// Boxes entered at t itself are still reached: the filter's margin covers the error of a reported time too.
    HWY_INLINE void end_at(T t) {
        filter.slabs.t_max = lesser(filter.slabs.t_max, t);
        horizon = above(t, filter.slabs.slack, filter.slabs.is_forward);
    }

    [[nodiscard]] HWY_INLINE bool skips(T key, const Node<T>& /*node*/) const { return key > horizon; }
};

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
