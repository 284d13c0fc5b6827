#pragma once

// Triangles are sorted along a Morton curve, only until runs of a few dozen remain. Each run is dealt into leaves by
// surface area, and so is the tree above those.

#include "bvh/build/build.hpp"
#include "mesh/storage/kernels.hpp"

namespace boxen::detail {

/// What the build of a tree needs of its leaves.
template <Real T>
struct LeafSummaries {
    Items<T> bounds;
    Buffer<Index> lowest;  // index in each
};

/// Fills the leaves and the place of each triangle, which is nowhere for one that is not valid. It is the same for any
/// executor, and counts as 0.2 of the call.
template <Real T>
LeafSummaries<T> make_leaves(IndexedTriangles<T> triangles, Buffer<TriangleLeaf<T>>& leaves, Buffer<Place>& places,
                             Executor executor);

}  // namespace boxen::detail
