#pragma once

// The vector code for shapes, still or moving, against the boxes of a mesh or a scene.

#include "boxen/detail/query.hpp"
#include "bvh/traverse/collectors.hpp"
#include "mesh/storage/view.hpp"
#include "simd/kernel_table.hpp"

namespace boxen::detail {

/// Takes some triangles of a leaf, and returns false to stop.
template <Real T>
using TakeTriangles = FunctionRef<bool(const TriangleLeaf<T>&, unsigned)>;

/// Walks whose items take so long that a call for each costs little. Shapes are those that triangles can be tested
/// against.
template <Real T>
struct MeshShapeKernels {
    /// Gives at least the items whose boxes meet the shape, until `take` returns false.
    void (*visit_items)(BvhView<T> bvh, const Shape<T>& shape, FunctionRef<bool(Index)> take, Meter& meter);
    /// The same for triangles. Given a region, it may leave out those that do not meet that.
    void (*visit)(const PlacedMesh<T>& mesh, const Shape<T>& shape, const Box<T>* region, TakeTriangles<T> take,
                  Meter& meter);
    /// Asks for the time of every item whose box the moving one reaches by the least time, or by the limit.
    void (*sweep_items)(BvhView<T> bvh, const Swept<T>& swept, T limit, ValueAt<T> time_at, Meter& meter);
    /// The same for the triangles that it may meet.
    void (*sweep)(const PlacedMesh<T>& mesh, const Swept<T>& swept, T limit, ValueAt<T> time_at, Meter& meter);
};

const KernelPair<MeshShapeKernels>* look_up(const KernelPair<MeshShapeKernels>*);

}  // namespace boxen::detail
