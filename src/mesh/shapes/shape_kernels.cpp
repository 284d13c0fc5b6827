// Shapes against the boxes of a mesh, placed or not, and of a scene.

#include "mesh/shapes/kernels.hpp"
#include "simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mesh/shapes/shape_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "boxes/filters/all-inl.hpp"
#include "bvh/traverse/near_to_far-inl.hpp"
#include "bvh/traverse/overlap-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {
namespace {

/// Any shape's filter, behind a call. The scalar tests of triangles take far longer, so one walk serves all.
template <Real T>
struct AnyFilter {
    FunctionRef<unsigned(const BoxLanes<T, node_width>&)> maybe_lanes;
};

template <Real T>
HWY_NOINLINE void visit_through(BvhView<T> bvh, const Placement<T>* placement, AnyFilter<T> filter, TakeItems<T> take,
                                Meter& meter) {
    const auto maybe_placed = [&](const BoxLanes<T, node_width>& boxes) HWY_ATTR {
        BoxLanes<T, node_width> room;
        return filter.maybe_lanes(in_world(placement, boxes, room));
    };
    walk_overlap(bvh, bvh.root(), placement != nullptr ? AnyFilter<T>{maybe_placed} : filter, meter, take);
}

template <Real T>
void visit(BvhView<T> bvh, const Placement<T>* placement, const Shape<T>& shape, TakeItems<T> take, Meter& meter) {
    const auto visit_as = [&]<class S>(const S& which) HWY_ATTR {
        if constexpr (std::same_as<S, Box<T>> || std::same_as<S, Line<T>> ||
                      requires { boxen::intersects(Triangle<T>{}, which); }) {
            const Filter<T, S> filter(which);
            if (filter.meets_nothing()) return;
            const auto maybe = [&](const BoxLanes<T, node_width>& boxes) HWY_ATTR { return maybe_bits(boxes, filter); };
            visit_through(bvh, placement, AnyFilter<T>{maybe}, take, meter);
        }
    };
    std::visit(visit_as, shape);
}

template <Real T>
void sweep(BvhView<T> bvh, const Placement<T>* placement, const Swept<T>& swept, T limit, ValueAt<T> time_at,
           Meter& meter) {
    Filter<T, Swept<T>> filter(swept);
    if (filter.meets_nothing()) return;
    InWorld<T, AlongLine<T, Filter<T, Swept<T>>>> metric{{filter}, placement};
    metric.limit_to(limit);
    CalledLeaves<T> leaves{bvh, time_at, 0};
    Closest<T> closest;
    Coherence none;
    walk_near_to_far(bvh, metric, leaves, closest, meter, none);
}

template <Real T>
constexpr MeshShapeKernels<T> kernels_for{visit<T>, sweep<T>};

BOXEN_KERNEL_TABLE(MeshShapeKernels)

}  // namespace
}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
BOXEN_EXPORT_KERNELS(MeshShapeKernels)
#endif
