#pragma once

#include <algorithm>

#include "base/executor.hpp"
#include "bvh/build/split.hpp"

namespace boxen::detail {

template <Real T>
using Items = Buffer<Item<T>>;

/// A tree over the items, which it reorders; no nodes for no items. It is the same for any executor.
/// Items fill the low lanes of their node, and children come after their parent. It counts as 0.8 of the call, and
/// for_each_lane as the rest.
template <Real T>
Nodes<T> build_tree(std::span<Item<T>> items, const Shaping<T>& shaping, Executor executor);

/// The builder's note on how a run of items is divided.
struct Split {
    Index middle;
    Index halves[2];                           // their splits
    Index node_count;                          // of its subtree, if the part gets a node of its own
    std::uint8_t first_lanes[node_width + 1];  // [k]: the first half's share if the part spreads over k lanes
    std::uint16_t spreads;                     // bit k: with k lanes, spreading beats a node of its own
};

/// The most that a tree may have of levels, and of Units::area_of over its nodes.
struct Goal {
    unsigned levels;
    double area;
};

/// The same for at least one item, on this thread and in the caller's memory, with a split for each item. False if it
/// misses the goal, and then it writes no nodes.
template <Real T>
bool build_tree(std::span<Item<T>> items, const Shaping<T>& shaping, Goal goal, Split* splits, Nodes<T>& nodes);

/// Calls f(node, lane) for each used lane of a new tree.
template <Real T, class F>
void for_each_lane(const Nodes<T>& nodes, Executor executor, const F& f) {
    executor.for_pieces(nodes.size(), 1024, 0.2, [&](std::size_t begin, std::size_t end) {
        for (auto node = static_cast<Index>(begin); node < end; ++node) {
            for (unsigned lanes = nodes[node].used(); lanes != 0;) f(node, take_lowest(lanes));
        }
    });
}

/// At most `count` values. fill(begin, room) writes those of a piece to the start of its room, and says how many.
template <class Value, class Fill>
Buffer<Value> filled_in_pieces(std::size_t count, Executor executor, const Fill& fill) {
    constexpr std::size_t grain = 16384;
    Buffer<Value> values(count);
    std::vector<std::size_t> ends(piece_count(count, grain));
    executor.for_pieces(count, grain, [&](std::size_t begin, std::size_t end) {
        ends[begin / grain] = begin + fill(begin, std::span(values).subspan(begin, end - begin));
    });
    Value* out = values.data();
    for (std::size_t piece = 0; piece < ends.size(); ++piece) {
        Value* const first = values.data() + piece * grain;
        Value* const last = values.data() + ends[piece];
        out = out == first ? last : std::copy(first, last, out);
    }
    values.resize(static_cast<std::size_t>(out - values.data()));
    return values;
}

/// An item for each box_at(index) that is not empty.
template <Real T, class BoxAt>
Items<T> make_items(std::size_t count, const BoxAt& box_at, Executor executor) {
    return filled_in_pieces<Item<T>>(count, executor, [&](std::size_t begin, std::span<Item<T>> room) {
        std::size_t filled = 0;
        for (std::size_t i = begin; i < begin + room.size(); ++i) {
            const Box<T> box = box_at(i);
            if (!box.is_empty()) room[filled++] = Item<T>::from(box, static_cast<Index>(i));
        }
        return filled;
    });
}

}  // namespace boxen::detail
