// Boxes against the triangles of a Mesh.

#include "mesh/kernels.hpp"
#include "mesh/shape_leaves.hpp"
#include "simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mesh/shape_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "filters/box-inl.hpp"
#include "walks/overlap-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {
namespace {

template <Real T>
void find(MeshView<T> mesh, const Box<T>& box, std::vector<Index>& out, Meter& meter) {
    const auto take = [&](const Node<T>& node, unsigned lanes) BOXEN_LANE_LAMBDA {
        meter.add_exact_tests(std::popcount(lanes));
        for (lanes = triangles_meeting(box, mesh.triangles_of(node), lanes); lanes != 0;) {
            out.push_back(node.child[take_lowest(lanes)]);
        }
        return true;
    };
    with_filter<T>(box, [&](const auto& filter)
                            BOXEN_LANE_LAMBDA { walk_overlap(mesh.bvh, mesh.bvh.root(), filter, meter, take); });
}

template <Real T>
constexpr MeshShapeKernels<T> kernels_for{find<T>};

BOXEN_KERNEL_TABLE(MeshShapeKernels)

}  // namespace
}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
BOXEN_EXPORT_KERNELS(MeshShapeKernels)
#endif
