// What waits on the stack of a line or a point.

#if defined(BOXEN_BVH_TRAVERSE_STACK) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_BVH_TRAVERSE_STACK
#undef BOXEN_BVH_TRAVERSE_STACK
#else
#define BOXEN_BVH_TRAVERSE_STACK
#endif

#include "bvh/traverse/slice-inl.hpp"
#include "bvh/view.hpp"
#include "simd/numbers-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

/// A lane that waits is a key and a target. A key is a time or a squared distance, which is not negative, as the bits
/// of a float, which order as the numbers do. Its last three bits are not part of it.
using StackKey = std::int32_t;
/// A node or, with this flag, an item.
using StackTarget = std::uint32_t;
inline constexpr StackTarget item_flag = StackTarget{1} << 31;

template <Real T>
HWY_INLINE StackKey stack_key(T time) {
    return static_cast<StackKey>(to_bits(static_cast<float>(time)) & 0x7FFF'FFFF);
}

/// No lane that is entered by that time has a higher key.
template <Real T>
HWY_INLINE StackKey highest_key(T time) {
    return stack_key(time) | StackKey{node_width - 1};
}

/// What waits of a node's items.
enum class ItemsAs { nothing, indices, places };

template <ItemsAs Items, Real T>
HWY_INLINE StackTarget target_in(const Node<T>& node, unsigned lane) {
    return node.child[lane] | (Items == ItemsAs::indices ? StackTarget{node.items} >> lane << 31 : 0);
}

#if BOXEN_WIDE_TARGET

using NodeIntegers = hn::FixedTag<std::int32_t, node_width>;

/// The lanes of a set, moved down. Highway's own copies its table to the stack at each call, in version 1.0.3.
HWY_INLINE auto packing_of(unsigned set) {
    static constexpr auto table = [] {
        std::array<std::array<std::uint8_t, node_width>, 256> lanes{};
        for (unsigned i = 0; i < 256 * node_width; ++i) {
            const unsigned own = i / node_width, lane = i % node_width;
            if (has_bit(own, lane))
                lanes[own][static_cast<unsigned>(std::popcount(own % (1U << lane)))] = static_cast<std::uint8_t>(lane);
        }
        return lanes;
    }();
    const auto bytes = hn::LoadU(hn::Rebind<std::uint8_t, NodeIntegers>{}, table[set].data());
    return hn::IndicesFromVec(NodeIntegers{}, hn::PromoteTo(NodeIntegers{}, bytes));
}

/// The greatest first: a bitonic network.
HWY_INLINE hn::Vec<NodeIntegers> sorted_descending(hn::Vec<NodeIntegers> v) {
    using V = hn::Vec<NodeIntegers>;
    const auto by_ones = [](V x) BOXEN_LANE_LAMBDA {
        const V other = hn::Shuffle2301(x);
        return hn::OddEven(hn::Min(x, other), hn::Max(x, other));
    };
    const auto by_twos = [](V x, V other) BOXEN_LANE_LAMBDA {
        const hn::Repartition<std::int64_t, NodeIntegers> pairs;
        return hn::BitCast(NodeIntegers{},
                           hn::OddEven(hn::BitCast(pairs, hn::Min(x, other)), hn::BitCast(pairs, hn::Max(x, other))));
    };
    v = by_ones(v);
    v = by_ones(by_twos(v, hn::Shuffle0123(v)));
    const V reversed = hn::Reverse(NodeIntegers{}, v);
    v = hn::OddEvenBlocks(hn::Min(v, reversed), hn::Max(v, reversed));
    return by_ones(by_twos(v, hn::Shuffle1032(v)));
}

/// Writes the lanes of a node, the earliest last or, if `IsReversed`, the latest. It may write eight.
template <ItemsAs Items, bool IsReversed, Real T>
HWY_INLINE void write_sorted(const Node<T>& node, unsigned lanes, const T* times, StackKey* keys,
                             StackTarget* targets) {
    constexpr NodeIntegers integers{};
    const auto splat = [&](std::uint32_t value)
                           BOXEN_LANE_LAMBDA { return hn::Set(integers, static_cast<std::int32_t>(value)); };
    const hn::CappedTag<T, node_width> tag;
    const auto keys_from = [&](std::size_t lane)
                               BOXEN_LANE_LAMBDA { return converted<float>(hn::LoadU(tag, times + lane)); };
    hn::Vec<NodeIntegers> own;
    if constexpr (hn::MaxLanes(tag) == node_width) {
        own = hn::BitCast(integers, keys_from(0));
    } else {
        own = hn::BitCast(integers,
                          hn::Combine(hn::FixedTag<float, node_width>{}, keys_from(node_width / 2), keys_from(0)));
    }
    alignas(32) static constexpr std::int32_t numbers[node_width] = {0, 1, 2, 3, 4, 5, 6, 7},
                                              to_top[node_width] = {31, 30, 29, 28, 27, 26, 25, 24};
    const auto top_bits = [&](unsigned set) BOXEN_LANE_LAMBDA {
        return hn::And(hn::Shl(splat(set), hn::Load(integers, to_top)), splat(item_flag));
    };
    auto children = hn::Load(integers, reinterpret_cast<const std::int32_t*>(node.child));
    if constexpr (Items == ItemsAs::indices) children = hn::Or(children, top_bits(node.items));
    const auto digits = splat(~item_flag - (node_width - 1));
    own = hn::Or(IsReversed ? hn::AndNot(own, digits) : hn::And(own, digits), hn::Load(integers, numbers));
    own = sorted_descending(hn::Or(own, top_bits(~lanes)));
    hn::StoreU(own, integers, keys);
    hn::StoreU(hn::TableLookupLanes(children, hn::IndicesFromVec(integers, hn::And(own, splat(node_width - 1)))),
               integers, reinterpret_cast<std::int32_t*>(targets));
}

/// Keeps those of the entries 1 to `top` whose keys are at most the limit, and gives the new top. It may write seven
/// more.
HWY_INLINE unsigned drop_beyond(StackKey limit, unsigned top, StackKey* keys, StackTarget* targets) {
    constexpr NodeIntegers integers{};
    auto* const numbers = reinterpret_cast<std::int32_t*>(targets);
    unsigned kept = 1;
    unsigned first = 1;
    do {
        const auto some_keys = hn::LoadU(integers, keys + first), some_targets = hn::LoadU(integers, numbers + first);
        const unsigned stays = bits_of(
            integers, hn::AndNot(hn::Gt(some_keys, hn::Set(integers, limit)), hn::FirstN(integers, top + 1 - first)));
        hn::StoreU(hn::TableLookupLanes(some_keys, packing_of(stays)), integers, keys + kept);
        hn::StoreU(hn::TableLookupLanes(some_targets, packing_of(stays)), integers, numbers + kept);
        kept += static_cast<unsigned>(std::popcount(stays));
        first += node_width;
    } while (first <= top);
    return kept - 1;
}

#endif

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
