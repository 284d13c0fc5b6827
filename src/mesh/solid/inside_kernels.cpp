// The two parts of a winding number.

#include "mesh/solid/kernels.hpp"
#include "simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mesh/solid/inside_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "boxes/filters/box-inl.hpp"
#include "bvh/traverse/overlap-inl.hpp"
#include "mesh/solid/axis_triangles-inl.hpp"
#include "mesh/solid/boundary_sum-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {
namespace {

template <Real T>
Passages passages(MeshView<T> mesh, const Vec3<T>& point, AxisRay ray, Meter& meter) {
    Passages result;
    const auto take = [&](Leaf<T> leaf, unsigned lanes) BOXEN_LANE_LAMBDA {
        const TriangleLanes<T>& triangles = mesh.triangles_of(leaf);
        const AxisCrossings crossings = axis_crossings(triangles, point, ray.axis);
        const unsigned crossed = lanes & (ray.rises ? crossings.above : crossings.below);
        const unsigned leaving = ray.rises ? crossings.upward : ~crossings.upward;
        result.count += std::popcount(crossed & leaving) - std::popcount(crossed & ~leaving);
        if (const unsigned unsure = lanes & crossings.unsure; HWY_UNLIKELY(unsure != 0)) {
            meter.add_exact_tests(std::popcount(unsure));
            add_passages(point, ray, triangles, unsure, result);
        }
        return true;
    };
    walk_overlap(mesh.bvh, mesh.bvh.root(), Filter<T, Box<T>>(ray.path_from(point)), meter, take);
    return result;
}

template <Real T>
Share boundary_share(const Boundary<T>& boundary, const Vec3<T>& point, double tolerance, Meter& meter) {
    return BoundarySum<T>(boundary, point, tolerance, meter).share();
}

template <Real T>
constexpr MeshInsideKernels<T> kernels_for{passages<T>, boundary_share<T>};

BOXEN_KERNEL_TABLE(MeshInsideKernels)

}  // namespace
}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
BOXEN_EXPORT_KERNELS(MeshInsideKernels)
#endif
