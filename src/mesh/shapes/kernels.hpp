#pragma once

// The vector code for shapes, still or moving, against the boxes of a mesh or a scene.

#include "boxen/detail/query.hpp"
#include "bvh/traverse/collectors.hpp"
#include "mesh/storage/view.hpp"
#include "simd/kernel_table.hpp"

namespace boxen::detail {

/// Takes some items of a leaf, and returns false to stop.
template <Real T>
using TakeItems = FunctionRef<bool(Leaf<T>, unsigned)>;

/// Walks whose items take so long that a call for each costs little. The placement may be null.
template <Real T>
struct MeshShapeKernels {
    /// Gives at least the items whose boxes meet a shape that triangles can be tested against.
    void (*visit)(BvhView<T> bvh, const Placement<T>* placement, const Shape<T>& shape, TakeItems<T> take,
                  Meter& meter);
    /// Asks for the time of every item whose box the moving one reaches by the least time, or by the limit.
    void (*sweep)(BvhView<T> bvh, const Placement<T>* placement, const Swept<T>& swept, T limit, ValueAt<T> time_at,
                  Meter& meter);
};

const KernelPair<MeshShapeKernels>* look_up(const KernelPair<MeshShapeKernels>*);

}  // namespace boxen::detail
