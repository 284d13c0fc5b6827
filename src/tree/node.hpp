#pragma once

#include "box_lanes.hpp"
#include "boxen/results.hpp"
#include "buffer.hpp"

namespace boxen::detail {

inline constexpr unsigned node_width = 8;

/// No node lies deeper than this below the root, which is node 0. It bounds every stack.
inline constexpr unsigned max_depth = 72;

/// A lane of a node, as node * node_width + lane.
using Place = Index;
inline constexpr Place nowhere = ~Place{0};

constexpr Place place_of(Index node, unsigned lane) noexcept {
    return node * node_width + lane;
}

/// The sum of a box's edges: a size that only a point lacks.
template <Real T>
BOXEN_HOT T girth(const Box<T>& box) noexcept {
    return (box.max.x - box.min.x) + (box.max.y - box.min.y) + (box.max.z - box.min.z);
}

/// The credit of a new subtree. Small ones wear out first, and are cheap to build.
constexpr std::int32_t credit_for(Index count) noexcept {
    const std::int64_t changes_per_item = count <= 128 ? 1 : count <= 4096 ? 2 : 4;
    const std::int64_t credit = changes_per_item * count + 16;
    return static_cast<std::int32_t>(credit < INT32_MAX ? credit : INT32_MAX);
}

/// Each lane holds one of the caller's boxes (an item), the exact bounds of a child node (a branch), or nothing. Any
/// node may mix the three, so a change touches only one path to the root.
template <Real T>
struct Node {
    BoxLanes<T, node_width> boxes;
    Index child[node_width];  // an item's index, or a branch's node
    std::uint8_t items;       // bit sets of lanes
    std::uint8_t branches;
    Place parent;
    Index count;          // of the items below
    Index lowest;         // no item below has a lower index
    std::int32_t credit;  // changes below that may pass before this subtree is built anew
    T built_girth;        // girth of the bounds when it was built

    [[nodiscard]] unsigned used() const noexcept { return items | branches; }
    [[nodiscard]] bool is_branch(unsigned lane) const noexcept { return (branches >> lane & 1) != 0; }

    void clear() noexcept {
        boxes.clear();
        for (Index& target : child) target = 0;
        items = branches = 0;
        count = 0;
        lowest = nowhere;
    }

    void fill(unsigned lane, const Box<T>& box, Index target, bool is_node) noexcept {
        boxes.set(lane, box);
        child[lane] = target;
        items = static_cast<std::uint8_t>((items & ~(1U << lane)) | unsigned{!is_node} << lane);
        branches = static_cast<std::uint8_t>((branches & ~(1U << lane)) | unsigned{is_node} << lane);
    }

    /// Completes a new node whose lanes are filled, and gives its bounds.
    Box<T> finish(Place place, Index item_count) noexcept {
        const Box<T> bounds = boxes.bounds();
        parent = place;
        count = item_count;
        credit = credit_for(item_count);
        built_girth = girth(bounds);
        return bounds;
    }

    void vacate(unsigned lane) noexcept {
        boxes.clear(lane);
        items = static_cast<std::uint8_t>(items & ~(1U << lane));
        branches = static_cast<std::uint8_t>(branches & ~(1U << lane));
    }
};

static_assert(sizeof(Node<float>) == 4 * 64 && sizeof(Node<double>) == 7 * 64);

template <Real T>
using Nodes = Buffer<Node<T>>;

}  // namespace boxen::detail
