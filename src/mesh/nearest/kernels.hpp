#pragma once

// The vector code for the nearest triangle.

#include "base/ranking.hpp"
#include "boxen/detail/query.hpp"
#include "bvh/traverse/collectors.hpp"
#include "mesh/storage/view.hpp"
#include "simd/kernel_table.hpp"

namespace boxen::detail {

template <Real T>
struct MeshPointKernels {
    void (*nearest_each)(MeshView<T> mesh, std::span<const Vec3<T>> points, T max_distance,
                         std::span<std::optional<MeshPoint<T>>> found, Meter& meter);
    std::optional<MeshPoint<T>> (*nearest_placed)(PlacedMesh<T> mesh, const Vec3<T>& point, T max_distance,
                                                  const IndexTest* keep, Meter& meter);
    /// The same triangle and its distance, without the work of a point. Its index is not valid if there is none.
    Rank<double> (*nearest_triangle)(PlacedMesh<T> mesh, const Vec3<T>& point, Meter& meter);
    /// Asks for the distance of every item whose box is within the least of them and `max_distance`. The point is
    /// valid.
    void (*near_items)(BvhView<T> bvh, const Vec3<T>& point, T max_distance, ValueAt<T> distance_at, Meter& meter);
};

const KernelPair<MeshPointKernels>* look_up(const KernelPair<MeshPointKernels>*);

}  // namespace boxen::detail
