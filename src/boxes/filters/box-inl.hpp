// Lane filters for boxes and points. They only compare, so they are never unsure.

#if defined(BOXEN_BOXES_FILTERS_BOX) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_BOXES_FILTERS_BOX
#undef BOXEN_BOXES_FILTERS_BOX
#else
#define BOXEN_BOXES_FILTERS_BOX
#endif

#include "boxes/filters/filter-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

template <Real T, bool IsStrict>
struct BoxOverlap {
    static constexpr bool is_exact = true;

    Box<T> reach;
    bool is_void;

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
            const auto low = boxes.splat(box.min[axis]), high = boxes.splat(box.max[axis]);
            return IsStrict ? hn::And(hn::Lt(boxes.min(axis), high), hn::Gt(boxes.max(axis), low))
                            : hn::And(hn::Le(boxes.min(axis), high), hn::Ge(boxes.max(axis), low));
        };
        return hn::And(hn::And(on(0), on(1)), on(2));
    }
};

template <Real T>
struct Filter<T, Box<T>> : BoxOverlap<T, false> {
    HWY_INLINE explicit Filter(const Box<T>& box) : BoxOverlap<T, false>{box, box.is_empty()} {
        // Finite, so that it stops short of an empty lane's infinities.
        for (int axis = 0; axis < 3; ++axis) {
            this->reach.min[axis] = maximum(box.min[axis], -largest<T>);
            this->reach.max[axis] = minimum(box.max[axis], largest<T>);
        }
    }
};

/// An empty lane runs from inf to -inf, so it fails every strict comparison.
template <Real T>
struct Filter<T, Interior<T>> : BoxOverlap<T, true> {
    HWY_INLINE explicit Filter(const Interior<T>& shape) : BoxOverlap<T, true>{shape.box, shape.box.is_empty()} {}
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
