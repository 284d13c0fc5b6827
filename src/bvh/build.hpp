#pragma once

#include <algorithm>

#include "base/executor.hpp"
#include "bvh/split.hpp"

namespace boxen::detail {

template <Real T>
using Items = Buffer<Item<T>>;

/// No tree that is built of this many items is deeper.
constexpr unsigned built_depth(Index count) noexcept {
    return static_cast<unsigned>(std::bit_width(count)) + 24;
}

/// A tree over the items, which it reorders; no nodes for no items. It is the same for any executor.
/// Items fill the low lanes of their node.
template <Real T>
Nodes<T> build_tree(std::span<Item<T>> items, Sample sample, Executor executor);

/// Calls f(node, lane) for each used lane of a new tree.
template <Real T, class F>
void for_each_lane(const Nodes<T>& nodes, Executor executor, const F& f) {
    executor.for_pieces(nodes.size(), 1024, [&](std::size_t begin, std::size_t end) {
        for (auto node = static_cast<Index>(begin); node < end; ++node) {
            for (unsigned lanes = nodes[node].used(); lanes != 0;) f(node, take_lowest(lanes));
        }
    });
}

/// An item for each box_at(index) that is not empty.
template <Real T, class BoxAt>
Items<T> make_items(std::size_t count, const BoxAt& box_at, Executor executor) {
    constexpr std::size_t grain = 16384;
    Items<T> items(count);
    std::vector<std::size_t> ends(piece_count(count, grain));
    executor.for_pieces(count, grain, [&](std::size_t begin, std::size_t end) {
        std::size_t filled = begin;
        for (std::size_t i = begin; i < end; ++i) {
            const Box<T> box = box_at(i);
            if (!box.is_empty()) items[filled++] = Item<T>::from(box, static_cast<Index>(i));
        }
        ends[begin / grain] = filled;
    });
    Item<T>* out = items.data();
    for (std::size_t piece = 0; piece < ends.size(); ++piece) {
        Item<T>* const first = items.data() + piece * grain;
        Item<T>* const last = items.data() + ends[piece];
        out = out == first ? last : std::copy(first, last, out);
    }
    items.resize(static_cast<std::size_t>(out - items.data()));
    return items;
}

}  // namespace boxen::detail
