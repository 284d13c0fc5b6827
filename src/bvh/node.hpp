#pragma once

#include "base/buffer.hpp"
#include "boxen/results.hpp"
#include "bvh/box_lanes.hpp"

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

constexpr Index leaf_of(Place place) noexcept {
    return place / node_width;
}

constexpr unsigned lane_of(Place place) noexcept {
    return place % node_width;
}

/// Each lane holds the bounds of one of the caller's things (an item), the exact bounds of a child node (a branch), or
/// nothing. Any node may mix the three, so a change touches only one path to the root. A node holds only what queries
/// need.
template <Real T>
struct Node {
    BoxLanes<T, node_width> boxes;
    Index child[node_width];  // an item's index, or a branch's node
    std::uint8_t items;       // bit sets of lanes
    std::uint8_t branches;
    Index count;   // of the items below
    Index lowest;  // no item below has a lower index
    Index turned;  // which of a mesh's TurnedLanes also bound its lanes, or nowhere

    [[nodiscard]] unsigned used() const noexcept { return items | branches; }
    [[nodiscard]] bool is_branch(unsigned lane) const noexcept { return has_bit(branches, lane); }

    constexpr void clear() noexcept {
        boxes.clear();
        for (Index& target : child) target = 0;
        items = branches = 0;
        count = 0;
        lowest = turned = nowhere;
    }

    /// Copies all but the boxes.
    void link_as(const Node& other) noexcept {
        std::copy_n(other.child, node_width, child);
        items = other.items;
        branches = other.branches;
        count = other.count;
        lowest = other.lowest;
        turned = other.turned;
    }

    void fill(unsigned lane, const Box<T>& box, Index target, bool is_node) noexcept {
        boxes.set(lane, box);
        child[lane] = target;
        mark(lane, is_node);
    }

    void mark(unsigned lane, bool is_node) noexcept {
        items = static_cast<std::uint8_t>((items & ~(1U << lane)) | unsigned{!is_node} << lane);
        branches = static_cast<std::uint8_t>((branches & ~(1U << lane)) | unsigned{is_node} << lane);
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
