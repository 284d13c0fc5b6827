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

HWY_INLINE void prefetch(const void* memory, std::size_t bytes) {
    BOXEN_UNROLL
    for (std::size_t offset = 0; offset < bytes; offset += 64) hwy::Prefetch(static_cast<const char*>(memory) + offset);
}

template <Real T>
HWY_INLINE void prefetch(const Node<T>& node) {
    prefetch(&node, sizeof node);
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
        prefetch(nodes[node.child[lane]]);
        return ranked<IsSigned>(keys[lane], node.child[lane]);
    };
    Ranked first = next();
    Ranked* const bottom = top;
    *top = next();
    put_in_order(first, *top++);
    while (branches != 0) {
        Ranked other = next();
        put_in_order(first, other);
        for (Ranked* place = bottom; place != top; ++place) put_in_order(other, *place);
        *top++ = other;
    }
    return static_cast<Index>(first);
}

/// Walks the subtree of `start`, and returns false if the visitor stopped it. A visitor has
///   reach(node, keys) -> bits   the lanes that may matter;
///   take(node, bits, keys)      given the items among them; false to stop;
/// and, if it `is_ordered`, `reach` gives each lane a key, lower keys go first, and it also has
///   skips(rank, node)           true if a branch put off earlier no longer matters.
template <Real T, class Visitor>
HWY_INLINE bool traverse(const Node<T>* nodes, Index start, Visitor& visitor) {
    Ranked stack[max_depth * (node_width - 1)];
    Ranked* top = stack;
    alignas(64) T keys[node_width];
    for (Index current = start;;) {
        const Node<T>& node = nodes[current];
        const unsigned reached = visitor.reach(node, keys);
        unsigned branches = reached & node.branches;
        if (HWY_UNLIKELY((reached & node.items) != 0) && !visitor.take(node, reached & node.items, keys)) return false;
        if (HWY_LIKELY(branches != 0)) {
            if constexpr (Visitor::is_ordered) {
                current = (branches & (branches - 1)) == 0
                              ? node.child[hwy::Num0BitsBelowLS1Bit_Nonzero64(branches)]
                              : push_by_key<Visitor::has_signed_keys>(nodes, node, keys, branches, top);
            } else {
                for (current = node.child[take_lowest(branches)]; branches != 0; ++top) {
                    *top = node.child[take_lowest(branches)];
                    prefetch(nodes[*top]);
                }
            }
            continue;
        }
        if constexpr (Visitor::is_ordered) {
            while (top != stack &&
                   visitor.skips(static_cast<std::uint32_t>(top[-1] >> 32), nodes[static_cast<Index>(top[-1])]))
                --top;
        }
        if (top == stack) return true;
        current = static_cast<Index>(*--top);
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

    [[nodiscard]] HWY_INLINE bool skips(std::uint32_t rank, const Node<T>& /*node*/) const {
        return rank > rank_of<has_signed_keys>(horizon);
    }
};

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
