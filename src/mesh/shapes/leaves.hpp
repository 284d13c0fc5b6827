#pragma once

// The leaves of a Mesh for shapes. They are scalar, so they are compiled once for all targets.

#include "base/bits.hpp"
#include "mesh/shapes/kernels.hpp"
#include "mesh/storage/triangle_lanes.hpp"

namespace boxen::detail {

template <Real T>
void require_shape_for_triangles(const Shape<T>& shape) {
    if (std::holds_alternative<Interior<T>>(shape))
        throw std::invalid_argument("boxen: an Interior is a query for boxes; triangles take its box");
}

/// Gives the sink the triangles that meet the shape, or are hit by it if that is a line.
template <Real T>
void visit_triangles(PlacedMesh<T> mesh, const Shape<T>& shape, IndexSink sink, Meter& meter);

/// Calls f(triangle, index) for at least those whose boxes meet the shape, until it returns false, if it returns
/// anything.
template <Real T, class F>
void for_triangles_near(const PlacedMesh<T>& mesh, const Shape<T>& shape, Meter& meter, const F& f) {
    const auto take = [&](const TriangleLeaf<T>& leaf, unsigned lanes) {
        meter.add_exact_tests(std::popcount(lanes));
        while (lanes != 0) {
            const unsigned lane = take_lowest(lanes);
            if constexpr (std::is_void_v<std::invoke_result_t<F, Triangle<T>, Index>>) {
                f(mesh.in_world(leaf.get(lane)), leaf.item(lane));
            } else if (!f(mesh.in_world(leaf.get(lane)), leaf.item(lane))) {
                return false;
            }
        }
        return true;
    };
    kernels<MeshShapeKernels, T>().visit(mesh, shape, nullptr, take, meter);
}

}  // namespace boxen::detail
