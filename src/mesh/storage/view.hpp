#pragma once

#include "bvh/placement.hpp"
#include "bvh/view.hpp"
#include "mesh/storage/triangle_lanes.hpp"
#include "mesh/storage/turned_lanes.hpp"
#include "simd/prefetch.hpp"

namespace boxen::detail {

/// A mesh as queries see it. The items of its tree are leaves, but a node's `lowest` is the index of a triangle. A
/// Place here is a lane of a leaf.
template <Real T>
struct MeshView {
    BvhView<T> bvh;
    const TriangleLeaf<T>* leaves = nullptr;
    const TurnedLanes<T>* turned = nullptr;  // null if no node has any
    bool is_ordinary = true;                 // no coordinate is beyond Ordinary::large

    [[nodiscard]] BOXEN_HOT Place place(const TriangleLeaf<T>& leaf, unsigned lane) const noexcept {
        return place_of(static_cast<Index>(&leaf - leaves), lane);
    }

    [[nodiscard]] BOXEN_HOT Index item_at(Place place) const noexcept {
        return leaves[leaf_of(place)].item(lane_of(place));
    }

    [[nodiscard]] BOXEN_HOT Triangle<T> triangle_at(Place place) const noexcept {
        return leaves[leaf_of(place)].get(lane_of(place));
    }

    /// Of a lane that is no branch.
    [[nodiscard]] BOXEN_HOT const TriangleLeaf<T>& leaf_in(Leaf<T> node, unsigned lane) const noexcept {
        return leaves[node.item(lane)];
    }

    /// Asks for a leaf or a node, without a branch.
    BOXEN_HOT void prefetch(bool is_leaf, Index number) const noexcept {
        const std::uintptr_t node = reinterpret_cast<std::uintptr_t>(&bvh.root()) + number * sizeof(Node<T>);
        const std::uintptr_t leaf = reinterpret_cast<std::uintptr_t>(leaves) + number * sizeof(TriangleLeaf<T>);
        const std::uintptr_t chosen = node ^ ((node ^ leaf) & (0 - std::uintptr_t{is_leaf}));
        prefetch_span<1>(std::bit_cast<const TriangleLeaf<T>*>(chosen));
    }

    /// The lowest index of the triangles in or below a lane.
    [[nodiscard]] BOXEN_HOT Index lowest_in(const Node<T>& node, unsigned lane) const noexcept {
        return node.is_branch(lane) ? bvh.child(node, lane).lowest : leaf_in(node, lane).lowest();
    }
};

/// A mesh where a placement puts it, with every valid triangle still finite. With none, it stays where it is.
template <Real T>
struct PlacedMesh {
    MeshView<T> own;
    const Placement<T>* placement = nullptr;

    [[nodiscard]] BOXEN_HOT const Placement<T>& placement_or_identity() const noexcept {
        static constexpr Placement<T> identity{};
        return placement != nullptr ? *placement : identity;
    }

    template <class Shape>
    [[nodiscard]] BOXEN_HOT Shape in_world(const Shape& shape) const noexcept {
        return placement != nullptr ? (*placement)(shape) : shape;
    }

    [[nodiscard]] BOXEN_HOT Triangle<T> triangle_at(Place place) const noexcept {
        return in_world(own.triangle_at(place));
    }
};

}  // namespace boxen::detail
