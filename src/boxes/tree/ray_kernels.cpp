// Lines against the boxes of a BoxTree.

#include "boxes/box_hit.hpp"
#include "boxes/kernels.hpp"
#include "simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "boxes/tree/ray_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "boxes/tree/batch_leaves-inl.hpp"
#include "boxes/tree/leaves-inl.hpp"
#include "boxes/tree/reports-inl.hpp"
#include "bvh/traverse/lane_collectors-inl.hpp"
#include "bvh/traverse/rays/line_batch-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

template void visit_shape(BvhView<float>, const Line<float>&, IndexSink, Meter&);
template void visit_shape(BvhView<double>, const Line<double>&, IndexSink, Meter&);

namespace {

template <Real T>
HWY_NOINLINE void collect(BvhView<T> bvh, const Line<T>& line, Closest<T>& closest, Meter& meter,
                          Coherence& coherence) {
    with_filter<T>(line, [&]<class F>(F& filter) BOXEN_LANE_LAMBDA {
        AlongLine<T, F> metric{filter};
        BoxEntrances<T, F> leaves{filter, line, meter};
        walk_near_to_far(bvh, metric, leaves, closest, meter, coherence);
    });
}

/// The place of the first box, or nowhere.
template <Real T>
HWY_INLINE Place first_place(BvhView<T> bvh, const Line<T>& line, Meter& meter, Coherence& coherence) {
    FusedSlabs<T> filter(opaque(line));
    if (HWY_UNLIKELY(!filter.is_usable)) {
        Closest<T> closest;
        collect(bvh, line, closest, meter, coherence);
        return closest.place;
    }
    AlongLine<T, FusedSlabs<T>> metric{filter};
    BoxEntrances<T, FusedSlabs<T>> leaves{filter, line, meter};
    DeferredClosest<T> closest;
    walk_near_to_far(bvh, metric, leaves, closest, meter, coherence);
    return closest.winner(bvh, leaves);
}

template <Real T>
HWY_NOINLINE std::optional<BoxHit<T>> first_hit(BvhView<T> bvh, const Line<T>& line, Meter& meter,
                                                Coherence& coherence) {
    const Place place = first_place(bvh, line, meter, coherence);
    if (place == nowhere) return std::nullopt;
    return BoxReports<T>{bvh}.hit_at(line, place);
}

template <Real T>
void first_hits(BvhView<T> bvh, Lines<T> lines, std::span<std::optional<BoxHit<T>>> hits, Meter& meter) {
    cast_lines(BoxBatchLeaves<T>{bvh}, BoxReports<T>{bvh}, lines, hits, meter,
               [&](const Line<T>& line, Coherence& coherence)
                   BOXEN_LANE_LAMBDA { return first_hit(bvh, line, meter, coherence); });
}

template <Real T>
void any_hits(BvhView<T> bvh, Lines<T> lines, std::span<bool> hits, Meter& meter) {
    cast_lines(BoxBatchLeaves<T>{bvh}, BoxReports<T>{bvh}, lines, hits, meter,
               [&](const Line<T>& line, Coherence& /*coherence*/) BOXEN_LANE_LAMBDA {
                   bool is_found = false;
                   visit_shape(
                       bvh, line, [&](std::span<const Index> /*indices*/) { return !(is_found = true); }, meter);
                   return is_found;
               });
}

template <Real T>
constexpr TreeRayKernels<T> kernels_for{first_hit<T>, collect<T>, first_hits<T>, any_hits<T>};

BOXEN_KERNEL_TABLE(TreeRayKernels)

}  // namespace
}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
BOXEN_EXPORT_KERNELS(TreeRayKernels)
#endif
