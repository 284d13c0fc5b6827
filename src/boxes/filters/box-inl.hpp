// Lane filters for boxes and points. They only compare, so they are never unsure.

// Included once for each Highway target.
#if defined(BOXEN_BOXES_FILTERS_BOX) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_BOXES_FILTERS_BOX
#undef BOXEN_BOXES_FILTERS_BOX
#else
#define BOXEN_BOXES_FILTERS_BOX
#endif

#include <hwy/highway.h>

#include "boxes/filters/filter-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

template <Real T>
struct Filter<T, Box<T>> {
    static constexpr bool is_exact = true;

    Box<T> reach;  // finite, so that it stops short of an empty lane's infinities
    bool is_void;

    HWY_INLINE explicit Filter(const Box<T>& box) : reach(box), is_void(box.is_empty()) {
        for (int axis = 0; axis < 3; ++axis) {
            reach.min[axis] = maximum(reach.min[axis], -largest<T>);
            reach.max[axis] = minimum(reach.max[axis], largest<T>);
        }
    }

    [[nodiscard]] HWY_INLINE bool meets_nothing() const { return is_void; }

    template <class Boxes>
    [[nodiscard]] HWY_INLINE auto maybe(Boxes boxes) const {
        return overlap(boxes, reach);
    }

    template <class Boxes>
    [[nodiscard]] HWY_INLINE auto sure(Boxes boxes) const {
        return maybe(boxes);
    }

    template <class Boxes>
    [[nodiscard]] HWY_INLINE static auto overlap(Boxes boxes, const Box<T>& box) {
        const auto on = [&](std::size_t axis) BOXEN_LANE_LAMBDA {
            return hn::And(hn::Le(boxes.min(axis), boxes.splat(box.max[axis])),
                           hn::Ge(boxes.max(axis), boxes.splat(box.min[axis])));
        };
        return hn::And(hn::And(on(0), on(1)), on(2));
    }
};

/// An empty lane runs from inf to -inf, so it fails every strict comparison.
template <Real T>
struct Filter<T, Interior<T>> {
    static constexpr bool is_exact = true;

    Box<T> box;

    HWY_INLINE explicit Filter(const Interior<T>& interior) : box(interior.box) {}

    [[nodiscard]] HWY_INLINE bool meets_nothing() const { return box.is_empty(); }

    template <class Boxes>
    [[nodiscard]] HWY_INLINE auto maybe(Boxes boxes) const {
        return overlap(boxes, box);
    }

    template <class Boxes>
    [[nodiscard]] HWY_INLINE auto sure(Boxes boxes) const {
        return maybe(boxes);
    }

    template <class Boxes>
    [[nodiscard]] HWY_INLINE static auto overlap(Boxes boxes, const Box<T>& box) {
        const auto on = [&](std::size_t axis) BOXEN_LANE_LAMBDA {
            return hn::And(hn::Lt(boxes.min(axis), boxes.splat(box.max[axis])),
                           hn::Gt(boxes.max(axis), boxes.splat(box.min[axis])));
        };
        return hn::And(hn::And(on(0), on(1)), on(2));
    }
};

/// A box holds a point if its min is at most the point rounded down, and its max at least the point rounded up.
template <Real T>
struct Filter<T, Vec3d> : Filter<T, Box<T>> {
    HWY_INLINE explicit Filter(const Vec3d& point) : Filter<T, Box<T>>(Box<T>::from(Boxd::from_point(point))) {
        // Not cut to finite numbers: only an infinite bound holds a point beyond the largest T.
        const Box<T> around = Box<T>::from(Boxd::from_point(point));
        this->reach = {around.max, around.min};
    }
};

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
