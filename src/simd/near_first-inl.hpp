// The walk down a tree for queries that want the nearest match.

// Included once for each Highway target.
#if defined(BOXEN_SIMD_NEAR_FIRST) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_SIMD_NEAR_FIRST
#undef BOXEN_SIMD_NEAR_FIRST
#else
#define BOXEN_SIMD_NEAR_FIRST
#endif

#include <hwy/highway.h>

#include "simd/habit.hpp"
#include "simd/traverse-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

/// A key as an integer that never falls when the key grows.
template <bool IsSigned, Real T>
HWY_INLINE std::uint64_t rank_of(const T& key) {
    const std::uint64_t bits = std::uint64_t{to_bits(key)} << (64 - 8 * sizeof(T));
    constexpr std::uint64_t sign = sign_bit<double>;
    if constexpr (IsSigned) return bits > sign ? ~bits : bits | sign;
    return bits & ~sign;
}

/// The lane with about the lowest key, of a set that is not empty. Calls also(lane) for each.
/// Integers compare without the branches that floating-point numbers tend to get.
template <bool IsSigned, Real T, class Also>
HWY_INLINE unsigned nearest_lane(unsigned lanes, const T* keys, const Also& also) {
    const auto next = [&]() BOXEN_LANE_LAMBDA {
        const unsigned lane = take_lowest(lanes);
        also(lane);
        return (rank_of<IsSigned>(keys[lane]) & ~std::uint64_t{node_width - 1}) | lane;
    };
    std::uint64_t nearest = next();
    while (lanes != 0) nearest = std::min(nearest, next());  // NOLINT(bugprone-infinite-loop): next() clears a bit
    return static_cast<unsigned>(nearest % node_width);
}

template <bool IsSigned, Real T>
HWY_INLINE unsigned nearest_lane(unsigned lanes, const T* keys) {
    return nearest_lane<IsSigned>(lanes, keys, [](unsigned /*lane*/) {});
}

template <Real T>
HWY_INLINE unsigned lanes_up_to(const Node<T>& node, const T* keys, T horizon) {
    return lane_bits(node.boxes,
                     [&](auto slice) BOXEN_LANE_LAMBDA { return hn::Le(slice.load(keys), slice.splat(horizon)); });
}

/// The lowest of value_of(slice) in a set of lanes.
template <Real T, class ValueOf>
HWY_INLINE T lowest_in(const Node<T>& node, unsigned lanes, const ValueOf& value_of) {
    const typename Slice<T, node_width>::Tag tag;
    const auto none = hn::Set(tag, endless<T>());
    auto lowest = none;
    for (std::size_t lane = 0; lane < node_width; lane += hn::Lanes(tag)) {
        const std::uint8_t bytes[8] = {static_cast<std::uint8_t>(lanes >> lane)};
        const auto own =
            hn::IfThenElse(hn::LoadMaskBits(tag, bytes), value_of(Slice<T, node_width>{node.boxes, lane}), none);
        lowest = lane == 0 ? own : hn::Min(lowest, own);
    }
    const T result = hn::GetLane(hn::MinOfLanes(tag, lowest));
    // These targets never give more than the largest number. Too high a result is safe for every caller.
    constexpr bool stops_at_largest = (HWY_TARGET & (HWY_EMU128 | HWY_RVV)) != 0;
    return stops_at_largest && result == largest<T> ? endless<T>() : result;
}

template <Real T>
HWY_INLINE T lowest_key(const Node<T>& node, unsigned lanes, const T* keys) {
    return lowest_in(node, lanes, [&](auto slice) BOXEN_LANE_LAMBDA { return slice.load(keys); });
}

/// A node with branches still to visit. Most never are, so they are not sorted.
template <Real T>
struct alignas(sizeof(T) * node_width) Fork {
    T keys[node_width];
    const Node<T>* node;
    unsigned lanes;
};

/// The lane of the nearest of several branches. Off the habit, their nodes are likely far from the cache, so it asks
/// for them all.
template <bool IsSigned, Real T>
HWY_INLINE unsigned nearest_branch(const Node<T>* nodes, const Node<T>& node, const T* keys, unsigned branches,
                                   bool is_habitual) {
    if (is_habitual) {
        const unsigned nearest = branches & lanes_up_to(node, keys, lowest_key(node, branches, keys));
        return static_cast<unsigned>(std::countr_zero(nearest));
    }
    const auto fetch = [&](unsigned lane) BOXEN_LANE_LAMBDA { prefetch(nodes[node.child[lane]]); };
    return nearest_lane<IsSigned>(branches, keys, fetch);
}

/// Walks a tree from low keys to high. A visitor has
///   reach(node, keys) -> bits   the lanes that may matter, with a key for each that is not NaN;
///   take(node, bits, keys)      given the items among them; false to stop;
///   horizon                     the highest key that still matters;
///   outranks(key, node)         asked after a take: true if a branch cannot matter though it is within the horizon,
///                               as when it can at best tie and its indices are higher. That keeps equal boxes cheap;
///   expect(node, lane)          a chance to prefetch its own data for that branch.
template <Real T, class Visitor>
HWY_INLINE void traverse_near_first(const Node<T>* nodes, Visitor& visitor, Habit& habit) {
    Fork<T> forks[max_depth + 1];
    Fork<T>* top = forks;  // holds the keys of `node`
    const Node<T>* node = nodes;
    const bool is_habitual = habit.is_strong();

    // Goes down the nearest of the branches or, with none, of those put off last. Gives its key; null if none is left.
    const auto advance = [&](unsigned branches) BOXEN_LANE_LAMBDA {
        while (HWY_UNLIKELY(branches == 0)) {
            if (top == forks) return static_cast<const T*>(nullptr);
            --top;
            branches = top->lanes & lanes_up_to(*top->node, top->keys, visitor.horizon);
            if (branches != 0) node = top->node;
        }
        const T* const keys = top->keys;
        auto lane = static_cast<unsigned>(std::countr_zero(branches));
        if ((branches & (branches - 1)) != 0) {
            lane = nearest_branch<Visitor::has_signed_keys>(nodes, *node, keys, branches, is_habitual);
            top->node = node;
            top->lanes = branches ^ 1U << lane;
            ++top;
        }
        if (is_habitual) {
            node = &guessed_child(nodes, *node, lane);
        } else {
            visitor.expect(*node, lane);
            node = nodes + node->child[lane];
        }
        return keys + lane;
    };
    while (true) {
        // A loop of its own, free of calls, so that the filter stays in registers.
        unsigned reached = 0;
        while (HWY_LIKELY(((reached = visitor.reach(*node, top->keys)) & node->items) == 0)) {
            if (advance(reached & node->branches) == nullptr) return habit.note(node);
        }
        if (!visitor.take(*node, reached & node->items, top->keys)) return habit.note(node);
        for (unsigned branches = reached & node->branches;; branches = 0) {
            const T* const key = advance(branches);
            if (key == nullptr) return habit.note(node);
            if (!visitor.outranks(*key, *node)) break;
        }
    }
}

/// The bounds of a node that is not the root.
template <Real T>
HWY_INLINE Box<T> bounds_in_parent(const Node<T>* nodes, const Node<T>& node) {
    return nodes[node.parent / node_width].boxes.get(node.parent % node_width);
}

/// The defaults of a visitor.
template <Real T>
struct NearFirst {
    T horizon = endless<T>();

    [[nodiscard]] HWY_INLINE bool outranks(T /*key*/, const Node<T>& /*node*/) const { return false; }
    HWY_INLINE void expect(const Node<T>& /*node*/, unsigned /*lane*/) const {}
};

/// The part of a visitor that follows a line's filter from near to far, and no farther than it must.
template <Real T, class F>
struct AlongLine : NearFirst<T> {
    static constexpr bool has_signed_keys = F::has_signed_keys;

    F& filter;

    HWY_INLINE explicit AlongLine(F& line_filter) : filter(line_filter) {}

    HWY_INLINE unsigned reach(const Node<T>& node, T* keys) const {
        return lane_bits(node.boxes, [&](auto slice) BOXEN_LANE_LAMBDA {
            const auto reached = filter.maybe(slice);
            slice.store(filter.key(slice), keys);
            return reached;
        });
    }

    HWY_INLINE void end_at(T t) { this->horizon = filter.end_at(t); }
};

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
