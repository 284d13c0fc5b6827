// Boxes and points against the triangles of a Mesh.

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

/// Calls take(node, lanes) for the triangles whose bounds meet the box.
template <Real T, class Take>
HWY_INLINE void for_triangles_near(MeshView<T> mesh, const Box<T>& box, Meter& meter, const Take& take) {
    with_filter<T>(box, [&](const auto& filter) BOXEN_LANE_LAMBDA {
        walk_overlap(mesh.bvh, mesh.bvh.root(), filter, meter,
                     [&](const Node<T>& node, unsigned lanes) BOXEN_LANE_LAMBDA {
                         meter.add_exact_tests(std::popcount(lanes));
                         return take(node, lanes);
                     });
    });
}

template <Real T>
void find(MeshView<T> mesh, const Box<T>& box, std::vector<Index>& out, Meter& meter) {
    for_triangles_near(mesh, box, meter, [&](const Node<T>& node, unsigned lanes) BOXEN_LANE_LAMBDA {
        for (lanes = triangles_meeting(box, mesh.triangles_of(node), lanes); lanes != 0;) {
            out.push_back(node.child[take_lowest(lanes)]);
        }
        return true;
    });
}

template <Real T>
HWY_INLINE bool is_inside(MeshView<T> mesh, const Vec3<T>& point, Meter& meter) {
    bool inside = false;
    const Box<T> upward{point, {point.x, point.y, endless<T>()}};
    for_triangles_near(mesh, upward, meter, [&](const Node<T>& node, unsigned lanes) BOXEN_LANE_LAMBDA {
        const Parity parity = parity_above(point, mesh.triangles_of(node), lanes);
        inside = parity == Parity::on_surface || inside != (parity == Parity::odd);
        return parity != Parity::on_surface;
    });
    return inside;
}

template <Real T>
void contains_each(MeshView<T> mesh, std::span<const Vec3<T>> points, std::span<bool> inside, Meter& meter) {
    for (std::size_t i = 0; i < points.size(); ++i)
        inside[i] = is_valid(points[i]) && is_inside(mesh, points[i], meter);
}

template <Real T>
constexpr MeshShapeKernels<T> kernels_for{find<T>, contains_each<T>};

BOXEN_KERNEL_TABLE(MeshShapeKernels)

}  // namespace
}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
BOXEN_EXPORT_KERNELS(MeshShapeKernels)
#endif
