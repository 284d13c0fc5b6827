// The queries of a BoxTree by shape, by distance, for a moving box and for pairs.

#include "base/radix_sort.hpp"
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
HWY_INLINE void visit_metered(BvhView<T> bvh, const Shape<T>& shape, IndexSink sink, Meter& meter) {
    std::visit([&](const auto& which) { visit_shape(bvh, which, sink, meter); }, shape);
}

template <Real T>
void visit(BvhView<T> bvh, const Shape<T>& shape, IndexSink sink) {
    Meter meter;
    visit_metered(bvh, shape, sink, meter);
}

template <Real T>
void find_each(BvhView<T> bvh, std::size_t index_end, ShapeAt<T> shape_at, std::size_t begin, std::size_t end,
               ListWriter<Index>& writer, Meter& meter) {
    for (std::size_t i = begin; i < end; ++i) {
        const std::size_t start = writer.items.size();
        visit_metered(bvh, shape_at(i).shape, AppendTo{writer.items}, meter);
        sort_indices(std::span(writer.items).subspan(start), index_end);
        writer.end_list();
    }
}

template <Real T>
HWY_NOINLINE void nearest(BvhView<T> bvh, const NearestQuery<T>& query, std::vector<Neighbor<T>>& out, Meter& meter,
                          Coherence& coherence) {
    query.answer(bvh.item_count(), out, meter, [&](KClosest<T>& closest) HWY_ATTR {
        FromPoint<T> metric{query.point};
        BoxDistances<T> leaves{query.point};
        walk_near_to_far(bvh, metric, leaves, closest, meter, coherence);
    });
}

template <Real T>
void nearest_each(BvhView<T> bvh, std::span<const Vec3<T>> points, std::size_t k, ListWriter<Neighbor<T>>& writer,
                  Meter& meter) {
    Coherence coherence;
    for (const Vec3<T>& point : points) {
        nearest<T>(bvh, {point, k}, writer.items, meter, coherence);
        writer.end_list();
    }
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
constexpr TreeKernels<T> kernels_for{visit<T>, find_each<T>,     nearest<T>,           nearest_each<T>,
                                     sweep<T>, pairs<T, Box<T>>, pairs<T, Interior<T>>};

BOXEN_KERNEL_TABLE(TreeKernels)

}  // namespace
}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
BOXEN_EXPORT_KERNELS(TreeKernels)
#endif
