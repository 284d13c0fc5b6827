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
#include "bvh/traverse/rays/line_batch-inl.hpp"
#include "bvh/traverse/rays/line_walk-inl.hpp"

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

/// The items of walk_along, by their places.
template <Real T>
struct FirstBox {
    /// A line that needs more of the exact stage is among many equal boxes, which `collect` can pass over.
    static constexpr unsigned most_settled = 4;
    /// With fewer, every place stays below the flag.
    static constexpr Index most_nodes = leaf_of(item_flag);
    static constexpr ItemsAs items_as = ItemsAs::places;

    BoxBatchLeaves<T> leaves;
    const Line<T>& line;
    FusedSlabs<T>& slabs;
    Meter& meter;
    BestHit<T> best{line.t_max, line.t_max};
    unsigned settled = 0;

    HWY_INLINE static void prefetch_item(Index /*item*/) {}

    HWY_INLINE bool visit(Place place) {
        const unsigned lane = lane_of(place);
        T low[node_width], high[node_width];
        const unsigned sure = lane_bits(leaves.bvh.node(leaf_of(place)).boxes, [&](auto slice) BOXEN_LANE_LAMBDA {
            slice.store(slabs.key(slice), low);
            slice.store(slabs.late_key(slice), high);
            return slabs.sure(slice);
        });
        if (HWY_LIKELY(has_bit(sure, lane) && high[lane] < best.low)) {
            best = {low[lane], high[lane], place};
        } else {
            best.settle(leaves, line, 0, leaf_of(place), {1U << lane, sure}, nullptr, meter);
            if (++settled > most_settled) return false;
        }
        slabs.end_at(best.high);
        return true;
    }
};

/// The place of the first box, or nowhere.
template <Real T>
HWY_INLINE Place first_place(BvhView<T> bvh, const Line<T>& line, Meter& meter, Coherence& coherence) {
    if (FusedSlabs<T> slabs(opaque(line)); HWY_LIKELY(slabs.is_usable && bvh.node_count() < FirstBox<T>::most_nodes)) {
        FirstBox<T> first{{bvh}, line, slabs, meter};
        coherence.note(walk_along(bvh, slabs, first, coherence.is_high(), meter));
        if (HWY_LIKELY(first.settled <= first.most_settled)) return first.best.place;
    }
    Closest<T> closest;
    collect(bvh, line, closest, meter, coherence);
    return closest.place;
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
