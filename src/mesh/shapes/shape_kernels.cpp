// Shapes against the boxes of a mesh, placed or not, and of a scene.

#include "mesh/shapes/kernels.hpp"
#include "simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mesh/shapes/shape_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "boxes/filters/all-inl.hpp"
#include "mesh/storage/walks-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {
namespace {

/// Any shape's filter, behind a call. The scalar tests of triangles take far longer, so one walk serves all.
template <Real T>
struct AnyFilter {
    FunctionRef<unsigned(const BoxLanes<T, node_width>&)> maybe_lanes;
};

template <Real T>
HWY_NOINLINE void with_any_filter(const Shape<T>& shape, FunctionRef<void(AnyFilter<T>)> walk) {
    const auto walk_as = [&]<class S>(const S& which) HWY_ATTR {
        if constexpr (std::same_as<S, Box<T>> || std::same_as<S, Line<T>> ||
                      requires { boxen::intersects(Triangle<T>{}, which); }) {
            const Filter<T, S> filter(which);
            const auto maybe = [&](const BoxLanes<T, node_width>& boxes) HWY_ATTR { return maybe_bits(boxes, filter); };
            if (!filter.meets_nothing()) walk(AnyFilter<T>{maybe});
        }
    };
    std::visit(walk_as, shape);
}

template <Real T>
void visit_items(BvhView<T> bvh, const Shape<T>& shape, FunctionRef<bool(Index)> take, Meter& meter) {
    with_any_filter<T>(shape, [&](AnyFilter<T> filter) HWY_ATTR {
        walk_overlap(bvh, bvh.root(), filter, meter, [&](Leaf<T> leaf, unsigned lanes) BOXEN_LANE_LAMBDA {
            while (lanes != 0) {
                if (!take(leaf.item(take_lowest(lanes)))) return false;
            }
            return true;
        });
    });
}

template <Real T>
void visit(const PlacedMesh<T>& mesh, const Shape<T>& shape, const Box<T>* region, TakeTriangles<T> take,
           Meter& meter) {
    with_any_filter<T>(shape, [&](AnyFilter<T> filter) HWY_ATTR { walk_triangles(mesh, filter, region, meter, take); });
}

template <Real T>
using AlongSweep = AlongLine<T, Filter<T, Swept<T>>>;

template <Real T>
void sweep_items(BvhView<T> bvh, const Swept<T>& swept, T limit, ValueAt<T> time_at, Meter& meter) {
    Filter<T, Swept<T>> filter(swept);
    if (filter.meets_nothing()) return;
    AlongSweep<T> metric{filter};
    metric.limit_to(limit);
    CalledLeaves<T> leaves{bvh, time_at, 0};
    Closest<T> closest;
    Coherence none;
    walk_near_to_far(bvh, metric, leaves, closest, meter, none);
}

template <Real T>
struct SweepOfMesh : InWorld<T, AlongSweep<T>> {
    const PlacedMesh<T>& mesh;
    const Swept<T>& swept;

    HWY_INLINE unsigned narrow(const Node<T>& node, unsigned lanes, T* /*keys*/) const {
        if (HWY_LIKELY(node.turned == nowhere)) return lanes;
        // Its rounding is within what a probe allows for.
        const Box<T> region =
            spanning(swept.box, Box<T>{swept.box.min + swept.displacement, swept.box.max + swept.displacement});
        return narrow_to(&region, mesh, node, lanes);
    }
};

template <Real T>
void sweep(const PlacedMesh<T>& mesh, const Swept<T>& swept, T limit, ValueAt<T> time_at, Meter& meter) {
    Filter<T, Swept<T>> filter(swept);
    if (filter.meets_nothing()) return;
    SweepOfMesh<T> metric{{{filter}, mesh.placement}, mesh, swept};
    metric.limit_to(limit);
    walk_triangles_by(metric, mesh.own, meter,
                      [&](const TriangleLeaf<T>& leaf, unsigned lanes, const T* keys) BOXEN_LANE_LAMBDA {
                          do {
                              const unsigned lane = nearest_lane<true>(lanes, keys);
                              if (const std::optional<T> t = time_at(mesh.own.place(leaf, lane)); t && *t < limit)
                                  metric.limit_to(limit = *t);
                              lanes = (lanes ^ 1U << lane) & lanes_up_to(keys, metric.horizon);
                          } while (lanes != 0);
                          return true;
                      });
}

template <Real T>
constexpr MeshShapeKernels<T> kernels_for{visit_items<T>, visit<T>, sweep_items<T>, sweep<T>};

BOXEN_KERNEL_TABLE(MeshShapeKernels)

}  // namespace
}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
BOXEN_EXPORT_KERNELS(MeshShapeKernels)
#endif
