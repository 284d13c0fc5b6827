#pragma once

// The vector code that writes the leaves of a mesh.

#include "bvh/build/split.hpp"
#include "mesh/storage/faces.hpp"
#include "mesh/storage/triangle_lanes.hpp"
#include "simd/kernel_table.hpp"

namespace boxen::detail {

/// A triangle's index in the low half, and its code along a Curve in the high one.
using CurveKey = std::uint64_t;

/// A Morton curve of eight levels through a cube. Each level has a bit for each axis and, ahead of those, one that is
/// set for a triangle larger than twice its cell (Vinkler, Bittner and Havran, "Extended Morton Codes for High
/// Performance Bounding Volume Hierarchy Construction", 2017). It only shapes the tree, so any numbers will do.
template <Real T>
struct Curve {
    Vec3<T> corner;  // halved, as all lengths here are, so that none overflows
    T scale;         // to the finest cells

    explicit Curve(const Box<T>& bounds) noexcept : corner(bounds.min / 2) {
        const Vec3<T> size = bounds.max / 2 - corner;
        scale = minimum(256 / maximum(size.x, maximum(size.y, size.z)), largest<T>);
    }
};

/// The most triangles that are dealt into leaves together.
inline constexpr unsigned longest_run = 32;

/// Where the next leaves go.
template <Real T>
struct LeafArrays {
    TriangleLeaf<T>* leaves;
    Item<T>* bounds;  // of each leaf
    Index* lowest;    // index in each leaf
    Place* places;    // of each triangle
};

template <Real T>
struct MeshLeafKernels {
    /// Gives each key its code. One of a triangle that is not valid is dropped; it returns how many stay.
    std::size_t (*encode)(IndexedTriangles<T> triangles, const Curve<T>& curve, std::span<CurveKey> keys);
    /// Deals each run of keys into the fewest leaves, from `first_leaf` on. `starts` ends with the end of the last.
    void (*fill)(IndexedTriangles<T> triangles, const CurveKey* keys, std::span<const Index> starts, Index first_leaf,
                 LeafArrays<T> out);
    /// Writes the same leaves on other vertices. False if a triangle is not valid.
    bool (*move)(IndexedTriangles<T> triangles, std::span<const TriangleLeaf<T>> from, TriangleLeaf<T>* to,
                 Item<T>* bounds);
};

const KernelPair<MeshLeafKernels>* look_up(const KernelPair<MeshLeafKernels>*);

}  // namespace boxen::detail
