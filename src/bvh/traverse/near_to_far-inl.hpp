// The walk down a tree for queries that want the nearest matches. A metric (metrics-inl.hpp) orders the boxes, leaves
// say what the items are worth, and a collector (collectors.hpp) keeps the best. Leaves have
//   screen(leaf, lanes) -> Verdicts             the vector stage, for the items that the metric has reached;
//   evaluate(leaf, lane, is_sure) -> optional   the item's reported value; none if it is no match;
//   farthest(value)                             the most that the box may report of an item that reports this value;
// and may have
//   least_value(boxes)                          no item within a node's boxes reports less, so ties are passed over;
//   expects_ties                                if true, the lowest index goes first of branches equally near.

#if defined(BOXEN_BVH_TRAVERSE_NEAR_TO_FAR) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_BVH_TRAVERSE_NEAR_TO_FAR
#undef BOXEN_BVH_TRAVERSE_NEAR_TO_FAR
#else
#define BOXEN_BVH_TRAVERSE_NEAR_TO_FAR
#endif

#include "bvh/traverse/coherence.hpp"
#include "bvh/traverse/collectors.hpp"
#include "bvh/traverse/keys-inl.hpp"
#include "bvh/traverse/metrics-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

template <class Leaves>
concept ExpectsTies = Leaves::expects_ties;

/// What a walk works with. A collector that has take(search, node, lanes, keys) is given the items that are reached as
/// they are, and returns false to stop.
template <Real T, class Metric, class Leaves, class Collector>
struct Search {
    BvhView<T> bvh;
    Metric& metric;
    Leaves& leaves;
    Collector& collector;

    HWY_INLINE unsigned reach(const Node<T>& node, T* keys) const {
        const unsigned lanes = metric.reach(node.boxes, keys);
        if constexpr (requires { metric.narrow(node, lanes, keys); }) {
            return metric.narrow(node, lanes, keys);
        } else {
            return lanes;
        }
    }

    HWY_INLINE bool take(const Node<T>& node, unsigned lanes, const T* keys) {
        if constexpr (requires { collector.take(*this, node, lanes, keys); }) {
            return collector.take(*this, node, lanes, keys);
        } else {
            offer(node, leaves.screen(node, lanes), keys);
            return true;
        }
    }

    /// Evaluates the candidates from near to far, as long as they can matter.
    HWY_INLINE void offer(const Node<T>& node, Verdicts candidates, const T* keys) {
        for (unsigned lanes = candidates.maybe; lanes != 0;) {
            const unsigned lane = nearest_lane<Metric::has_signed_keys>(lanes, keys);
            lanes ^= 1U << lane;
            const std::optional<T> value = leaves.evaluate(node, lane, has_bit(candidates.sure, lane));
            if (!value || !collector.offer({*value, node.child[lane]}, bvh.place(node, lane))) continue;
            metric.limit_to(leaves.farthest(collector.bound().value));
            lanes &= lanes_up_to(keys, metric.horizon);
        }
    }

    /// True if a branch within the horizon can at best tie, and its indices are higher.
    [[nodiscard]] HWY_INLINE bool outranks(T key, const Node<T>& node) const {
        if constexpr (requires { leaves.least_value(node.boxes), collector.bound(); }) {
            const Rank<T> bound = collector.bound();
            return key >= metric.key_below(bound.value) && node.lowest > bound.index &&
                   bound < Rank<T>{leaves.least_value(node.boxes), node.lowest};
        } else {
            return false;
        }
    }

    /// Some branches of a node, less those with higher indices if all of it can at best tie.
    [[nodiscard]] HWY_INLINE unsigned contenders(const Node<T>& node, unsigned branches) const {
        if constexpr (requires { leaves.least_value(node.boxes), collector.bound(); }) {
            const Rank<T> bound = collector.bound();
            for (unsigned left = leaves.least_value(node.boxes) >= bound.value ? branches : 0; left != 0;) {
                const unsigned lane = take_lowest(left);
                branches ^= unsigned{bvh.child(node, lane).lowest > bound.index} << lane;
            }
        }
        return branches;
    }
};

/// Leaves that the caller evaluates, all that tie included. Values are not negative, and within the
/// tolerance of the true ones, relatively.
template <Real T>
struct CalledLeaves {
    BvhView<T> bvh;
    ValueAt<T> value_at;
    T tolerance;

    [[nodiscard]] HWY_INLINE static Verdicts screen(const Node<T>& /*node*/, unsigned lanes) { return {lanes, 0}; }

    [[nodiscard]] HWY_INLINE std::optional<T> evaluate(const Node<T>& node, unsigned lane, bool /*is_sure*/) const {
        return value_at(bvh.place(node, lane));
    }

    [[nodiscard]] HWY_INLINE T farthest(T value) const { return value * (1 + 2 * tolerance); }
};

/// A node with branches still to visit. Most never are, so they are not sorted.
template <Real T>
struct alignas(sizeof(T) * node_width) StackEntry {
    T keys[node_width];
    const Node<T>* node;
    unsigned lanes;
};

/// The lane of the nearest of several branches. Without coherence their nodes are likely far from the cache, so it asks
/// for them all.
template <bool IsSigned, Real T>
HWY_INLINE unsigned nearest_branch(BvhView<T> bvh, const Node<T>& node, const T* keys, unsigned branches,
                                   bool is_coherent) {
    if (is_coherent) {
        const unsigned nearest = branches & lanes_up_to(keys, lowest_key(branches, keys));
        BOXEN_ASSERT(nearest != 0);
        return static_cast<unsigned>(std::countr_zero(nearest));
    }
    const auto fetch = [&](unsigned lane) BOXEN_LANE_LAMBDA { prefetch(bvh.child(node, lane)); };
    return nearest_lane<IsSigned>(branches, keys, fetch);
}

/// The same; of several that are as near, the one with the lowest index below it.
template <Real T>
HWY_INLINE unsigned first_ranked_branch(BvhView<T> bvh, const Node<T>& node, const T* keys, unsigned branches) {
    unsigned nearest = branches & lanes_up_to(keys, lowest_key(branches, keys));
    BOXEN_ASSERT(nearest != 0);
    unsigned lane = take_lowest(nearest);
    while (nearest != 0) {
        const unsigned other = take_lowest(nearest);
        if (bvh.child(node, other).lowest < bvh.child(node, lane).lowest) lane = other;
    }
    return lane;
}

template <Real T, class Metric, class Leaves, class Collector>
HWY_INLINE void walk_near_to_far(BvhView<T> bvh, Metric& metric, Leaves& leaves, Collector& collector, Meter& meter,
                                 Coherence& coherence) {
    Search<T, Metric, Leaves, Collector> search{bvh, metric, leaves, collector};
    StackEntry<T> stack[max_depth + 1];
    StackEntry<T>* top = stack;  // holds the keys of `node`
    const Node<T>* node = &bvh.root();
    const bool is_coherent = coherence.is_high();
    unsigned visited = 1;

    // Goes down the nearest of the branches or, with none, of those put off last. Gives its key; null if none is left.
    const auto advance = [&](unsigned branches) BOXEN_LANE_LAMBDA {
        while (HWY_UNLIKELY(branches == 0)) {
            if (top == stack) return static_cast<const T*>(nullptr);
            --top;
            branches = top->lanes & lanes_up_to(top->keys, metric.horizon);
            if (branches != 0) node = top->node;
        }
        const T* const keys = top->keys;
        auto lane = static_cast<unsigned>(std::countr_zero(branches));
        if ((branches & (branches - 1)) != 0) {
            if constexpr (ExpectsTies<Leaves> && requires { collector.bound(); }) {
                lane = first_ranked_branch(bvh, *node, keys, branches);
            } else {
                lane = nearest_branch<Metric::has_signed_keys>(bvh, *node, keys, branches, is_coherent);
            }
            top->node = node;
            top->lanes = branches ^ 1U << lane;
            ++top;
            BOXEN_ASSERT(top <= stack + max_depth);
        }
        node = &bvh.node(is_coherent ? predicted_child(*node, lane) : node->child[lane]);
        ++visited;
        return keys + lane;
    };
    const auto finish = [&]() BOXEN_LANE_LAMBDA {
        coherence.note(bvh.index_of(*node));
        meter.add_nodes(visited);
    };
    while (true) {
        // A loop of its own, free of calls, so that the filter stays in registers.
        unsigned reached = 0;
        while (HWY_LIKELY(((reached = search.reach(*node, top->keys)) & node->items) == 0)) {
            if (advance(reached & node->branches) == nullptr) return finish();
        }
        if (!search.take(*node, reached & node->items, top->keys)) return finish();
        if (HWY_UNLIKELY(visited >= 256)) meter.add_nodes(std::exchange(visited, 0));
        for (unsigned branches = reached & node->branches;; branches = 0) {
            const T* const key = advance(branches);
            if (key == nullptr) return finish();
            if (!search.outranks(*key, *node)) break;
            if (top != stack) top[-1].lanes = search.contenders(*top[-1].node, top[-1].lanes);
        }
    }
}

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
