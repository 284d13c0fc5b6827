// The lane filter for oriented boxes, and the part of it that capsules share. Its bounds are derived in slab_set.hpp.

#if defined(BOXEN_BOXES_FILTERS_ORIENTED_BOX) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_BOXES_FILTERS_ORIENTED_BOX
#undef BOXEN_BOXES_FILTERS_ORIENTED_BOX
#else
#define BOXEN_BOXES_FILTERS_ORIENTED_BOX
#endif

#include "boxes/filters/box-inl.hpp"
#include "boxes/filters/slab_set.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

template <Real T, unsigned Directions, unsigned Faces>
struct SlabFilter {
    static constexpr bool is_costly = true;

    SlabSet<T, Directions, Faces> slabs;
    Filter<T, Box<T>> bounds;

    template <class S>
    HWY_INLINE explicit SlabFilter(const S& shape) : slabs(slabs_of(shape)), bounds(slabs.bounds) {}

    [[nodiscard]] HWY_INLINE bool meets_nothing() const { return bounds.meets_nothing(); }

    template <class Boxes>
    [[nodiscard]] HWY_INLINE auto maybe(Boxes boxes) const {
        const auto is_near = bounds.maybe(boxes);
        if (hn::AllFalse(typename Boxes::Tag{}, is_near)) return is_near;
        return hn::And(maybe_within_bounds(boxes), is_near);
    }

    template <class Boxes>
    [[nodiscard]] HWY_INLINE auto maybe_within_bounds(Boxes boxes) const {
        return hn::Not(hn::Gt(excess(boxes), boxes.splat(slabs.error)));
    }

    /// The greatest over the slabs.
    template <class Boxes>
    [[nodiscard]] HWY_INLINE auto excess(Boxes boxes) const {
        const auto low = [&](int axis) BOXEN_LANE_LAMBDA {
            const auto cut = hn::Max(boxes.min(static_cast<unsigned>(axis)), boxes.splat(slabs.bounds.min[axis]));
            return hn::Sub(cut, boxes.splat(slabs.anchor[axis]));
        };
        const auto high = [&](int axis) BOXEN_LANE_LAMBDA {
            const auto cut = hn::Min(boxes.max(static_cast<unsigned>(axis)), boxes.splat(slabs.bounds.max[axis]));
            return hn::Sub(cut, boxes.splat(slabs.anchor[axis]));
        };
        auto most = boxes.splat(-inf<T>());
        const auto test = [&](const Slab<T>& slab, int zero_axis) BOXEN_LANE_LAMBDA {
            auto middle = boxes.splat(0);
            auto reach = boxes.splat(slab.width);
            BOXEN_UNROLL
            for (int axis = 0; axis < 3; ++axis) {
                if (axis == zero_axis) continue;
                middle = hn::MulAdd(boxes.splat(slab.normal[axis]), hn::Add(high(axis), low(axis)), middle);
                reach = hn::MulAdd(boxes.splat(slab.size[axis]), hn::Sub(high(axis), low(axis)), reach);
            }
            most = hn::Max(most, hn::Sub(hn::Abs(middle), reach));
        };
        for (const Slab<T>& slab : slabs.of_faces) test(slab, no_axis);
        for (const auto& three : slabs.of_edges) {
            test(three[0], 0);
            test(three[1], 1);
            test(three[2], 2);
        }
        return most;
    }
};

template <Real T>
struct Filter<T, OrientedBox<T>> : SlabFilter<T, 3, 3> {
    Vec3<T> reach;  // short of the true one by more than a difference is rounded

    HWY_INLINE explicit Filter(const OrientedBox<T>& box) : SlabFilter<T, 3, 3>(box) {
        for (int axis = 0; axis < 3; ++axis) reach[axis] = reach_above(box, axis) - this->slabs.error;
    }

    template <class Boxes>
    [[nodiscard]] HWY_INLINE auto sure(Boxes boxes) const {
        auto hits = hn::Lt(this->excess(boxes), boxes.splat(-this->slabs.error));
        BOXEN_UNROLL
        for (unsigned axis = 0; axis < 3; ++axis) {
            const auto center = boxes.splat(this->slabs.anchor[axis]);
            const auto gap = hn::Max(hn::Sub(boxes.min(axis), center), hn::Sub(center, boxes.max(axis)));
            hits = hn::And(hits, hn::Lt(gap, boxes.splat(reach[axis])));
        }
        return hits;
    }
};

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
