#pragma once

#include "bvh/placement.hpp"
#include "bvh/view.hpp"
#include "mesh/storage/triangle_lanes.hpp"
#include "simd/prefetch.hpp"

namespace boxen::detail {

static_assert(triangle_width == node_width);

/// A mesh as queries see it. The triangles of a leaf have its index, so that both can be fetched at once.
template <Real T>
struct MeshView {
    BvhView<T> bvh;
    const TriangleLanes<T>* triangles = nullptr;

    [[nodiscard]] BOXEN_HOT const TriangleLanes<T>& triangles_of(Leaf<T> leaf) const noexcept {
        return triangles[bvh.index_of(leaf)];
    }

    BOXEN_HOT void prefetch_leaf(Index index) const noexcept { prefetch(triangles[index]); }

    [[nodiscard]] BOXEN_HOT Triangle<T> triangle_at(Place place) const noexcept {
        return triangles[leaf_of(place)].get(lane_of(place));
    }
};

/// A mesh where a placement puts it, with every valid triangle still finite. With none, it stays where it is.
template <Real T>
struct PlacedMesh {
    MeshView<T> own;
    const Placement<T>* placement = nullptr;

    template <class Shape>
    [[nodiscard]] BOXEN_HOT Shape in_world(const Shape& shape) const noexcept {
        return placement != nullptr ? (*placement)(shape) : shape;
    }

    [[nodiscard]] BOXEN_HOT Triangle<T> triangle_at(Place place) const noexcept {
        return in_world(own.triangle_at(place));
    }
};

}  // namespace boxen::detail
