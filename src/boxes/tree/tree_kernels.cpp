// The queries of a BoxTree by shape, by distance, for a moving box and for pairs.

#include "boxes/kernels.hpp"
#include "simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "boxes/tree/tree_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "boxes/filters/all-inl.hpp"
#include "boxes/tree/leaves-inl.hpp"
#include "bvh/traverse/near_to_far-inl.hpp"
#include "bvh/traverse/pairs-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {
namespace {

template <Real T>
void visit(BvhView<T> bvh, const Shape<T>& shape, IndexSink sink, Meter& meter) {
    std::visit([&](const auto& which) { visit_shape(bvh, which, sink, meter); }, shape);
}

template <Real T>
void nearest(BvhView<T> bvh, const NearestQuery<T>& query, std::vector<Neighbor<T>>& out, Meter& meter,
             Coherence& coherence) {
    query.answer(bvh.item_count(), out, meter, [&](KClosest<T>& closest) HWY_ATTR {
        FromPoint<T> metric{query.point};
        BoxDistances<T> leaves{query.point};
        walk_near_to_far(bvh, metric, leaves, closest, meter, coherence);
    });
}

template <Real T>
void sweep(BvhView<T> bvh, const Swept<T>& swept, ImpactTime<T> time_of, Meter& meter, Coherence& coherence) {
    Filter<T, Swept<T>> filter(swept);
    if (filter.meets_nothing()) return;
    AlongLine<T, Filter<T, Swept<T>>> metric{filter};
    BoxImpacts<T> leaves{time_of};
    Closest<T> closest;
    walk_near_to_far(bvh, metric, leaves, closest, meter, coherence);
}

template <Real T, class S>
void pairs(const PairSearch<T>& search, std::span<const PairTask> tasks, Meter& meter) {
    PairWalk<T, BoxPairs<T, S>>(search, {}, meter).run(tasks);
}

template <Real T>
constexpr TreeKernels<T> kernels_for{visit<T>, nearest<T>, sweep<T>, pairs<T, Box<T>>, pairs<T, Interior<T>>};

BOXEN_KERNEL_TABLE(TreeKernels)

}  // namespace
}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
BOXEN_EXPORT_KERNELS(TreeKernels)
#endif
