// The lane filter for spheres. Its bounds are derived in core/sphere.hpp.

#if defined(BOXEN_BOXES_FILTERS_SPHERE) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_BOXES_FILTERS_SPHERE
#undef BOXEN_BOXES_FILTERS_SPHERE
#else
#define BOXEN_BOXES_FILTERS_SPHERE
#endif

#include "boxes/filters/filter-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

template <Real T>
struct Filter<T, Sphere<T>> {
    Sphere<T> sphere;
    T outer;
    T inner;

    HWY_INLINE explicit Filter(const Sphere<T>& shape)
        : sphere(shape), outer(square_above(shape.radius)), inner(square_below(shape.radius)) {}

    [[nodiscard]] HWY_INLINE bool meets_nothing() const { return !is_valid(sphere); }

    template <class Boxes>
    [[nodiscard]] HWY_INLINE auto maybe(Boxes boxes) const {
        return hn::Le(squared_distance(boxes, sphere.center), boxes.splat(outer));
    }

    template <class Boxes>
    [[nodiscard]] HWY_INLINE auto sure(Boxes boxes) const {
        return hn::Lt(squared_distance(boxes, sphere.center), boxes.splat(inner));
    }
};

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
