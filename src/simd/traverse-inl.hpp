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

/// The top 32 bits of a key, as an integer that never falls when the key grows.
template <bool IsSigned, Real T>
HWY_INLINE std::uint32_t rank_of(const T& key) {
    const auto bits = static_cast<std::uint32_t>(to_bits(key) >> (8 * sizeof(T) - 32));
    constexpr std::uint32_t sign = sign_bit<float>;
    if constexpr (IsSigned) return bits > sign ? ~bits : bits | sign;
    return bits & ~sign;
}

/// A rank above a node or lane. Integers sort without the branches that floating-point comparisons tend to get.
using Ranked = std::uint64_t;

template <bool IsSigned, Real T>
HWY_INLINE Ranked ranked(const T& key, Index what) {
    return std::uint64_t{rank_of<IsSigned>(key)} << 32 | what;
}

HWY_INLINE void put_in_order(Ranked& low, Ranked& high) {
    const Ranked difference = (low ^ high) & (0 - Ranked{high < low});
    low ^= difference;
    high ^= difference;
}

/// Pushes all but the first of two or more branches, the last lowest on the stack, and gives the first.
template <bool IsSigned, Real T>
HWY_INLINE Index push_by_key(const Node<T>* nodes, const Node<T>& node, const T* keys, unsigned branches,
                             Ranked*& top) {
    const auto next = [&]() BOXEN_LANE_LAMBDA {
        const unsigned lane = take_lowest(branches);
        return ranked<IsSigned>(keys[lane], node.child[lane]);
    };
    Ranked first = next();
    Ranked* const bottom = top;
    *top = next();
    put_in_order(first, *top);
    prefetch(nodes[static_cast<Index>(*top++)]);
    while (branches != 0) {  // NOLINT(bugprone-infinite-loop): next() clears a bit
        Ranked other = next();
        put_in_order(first, other);
        prefetch(nodes[static_cast<Index>(other)]);
        for (Ranked* place = bottom; place != top; ++place) put_in_order(other, *place);
        *top++ = other;
    }
    return static_cast<Index>(first);
}

/// Walks the subtree of `start`, and returns false if the visitor stopped it. A visitor has
///   reach(node, keys) -> bits   the lanes that may matter;
///   take(node, bits, keys)      given the items among them; false to stop.
/// If it `is_ordered`, `reach` gives each lane a key, lower keys go first, and it also has
///   horizon                     the highest key that still matters;
///   outranks(rank, node)        true if a branch within the horizon cannot matter all the same, as when it can at
///                               best tie and all its indices are higher. That keeps a heap of equal boxes cheap.
template <Real T, class Visitor>
HWY_INLINE bool traverse(const Node<T>* nodes, Index start, Visitor& visitor) {
    Ranked stack[max_depth * (node_width - 1)];
    Ranked* top = stack;
    alignas(64) T keys[node_width];
    const Node<T>* node = nodes + start;

    // Goes down one of the branches, or back to one put off. False if none is left.
    const auto advance = [&](unsigned branches, bool has_taken) BOXEN_LANE_LAMBDA {
        if constexpr (Visitor::is_ordered) {
            constexpr bool is_signed = Visitor::has_signed_keys;
            if (HWY_LIKELY(branches != 0)) {
                node = nodes + ((branches & (branches - 1)) == 0
                                    ? node->child[hwy::Num0BitsBelowLS1Bit_Nonzero32(branches)]
                                    : push_by_key<is_signed>(nodes, *node, keys, branches, top));
                return true;
            }
            while (top != stack) {
                const auto rank = static_cast<std::uint32_t>(*--top >> 32);
                node = nodes + static_cast<Index>(*top);
                if (rank <= rank_of<is_signed>(visitor.horizon) && !(has_taken && visitor.outranks(rank, *node)))
                    return true;
            }
            return false;
        } else {
            for (; (branches & (branches - 1)) != 0; ++top) {
                *top = node->child[take_lowest(branches)];
                prefetch(nodes[*top]);
            }
            if (branches == 0 && top == stack) return false;
            node = nodes + (branches != 0 ? node->child[take_lowest(branches)] : *--top);
            return true;
        }
    };
    while (true) {
        // A loop of its own, free of calls, so that the filter stays in registers.
        unsigned reached = 0;
        while (HWY_LIKELY(((reached = visitor.reach(*node, keys)) & node->items) == 0)) {
            if (!advance(reached & node->branches, false)) return true;
        }
        if (!visitor.take(*node, reached & node->items, keys)) return false;
        if (!advance(reached & node->branches, true)) return true;
    }
}

/// The lane with the lowest key, of a set that is not empty.
template <bool IsSigned, Real T>
HWY_INLINE unsigned nearest_lane(unsigned lanes, const T* keys) {
    Ranked nearest = ~Ranked{0};
    do {
        const unsigned lane = take_lowest(lanes);
        nearest = std::min(nearest, ranked<IsSigned>(keys[lane], lane));
    } while (lanes != 0);
    return static_cast<unsigned>(nearest);
}

template <Real T>
HWY_INLINE unsigned lanes_up_to(const Node<T>& node, const T* keys, T horizon) {
    return lane_bits(node.boxes,
                     [&](auto slice) BOXEN_LANE_LAMBDA { return hn::Le(slice.load(keys), slice.splat(horizon)); });
}

/// The bounds of a node that is not the root.
template <Real T>
HWY_INLINE Box<T> bounds_in_parent(const Node<T>* nodes, const Node<T>& node) {
    return nodes[node.parent / node_width].boxes.get(node.parent % node_width);
}

/// The part of a visitor that follows a line's filter from near to far, and no farther than it must.
template <Real T, class F>
struct AlongLine {
    static constexpr bool is_ordered = true;
    static constexpr bool has_signed_keys = F::has_signed_keys;

    F& filter;
    T horizon = endless<T>();  // a box with a higher key is entered too late

    HWY_INLINE unsigned reach(const Node<T>& node, T* keys) const {
        return lane_bits(node.boxes, [&](auto slice) BOXEN_LANE_LAMBDA {
            const auto reached = filter.maybe(slice);
            slice.store(filter.key(slice), keys);
            return reached;
        });
    }

    HWY_INLINE void end_at(T t) { horizon = filter.end_at(t); }

    [[nodiscard]] HWY_INLINE bool outranks(std::uint32_t /*rank*/, const Node<T>& /*node*/) const { return false; }
};

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
