// Lane filters for planes and frusta.

// Included once for each Highway target.
#if defined(BOXEN_SIMD_PLANE_FILTER) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_SIMD_PLANE_FILTER
#undef BOXEN_SIMD_PLANE_FILTER
#else
#define BOXEN_SIMD_PLANE_FILTER
#endif

#include <hwy/highway.h>

#include "simd/half_space-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

template <Real T>
struct Filter<T, Plane<T>> : HalfSpaces<T, false, 2> {
    bool is_void;

    HWY_INLINE explicit Filter(const Plane<T>& plane) : is_void(!is_valid(plane)) {
        this->add(HalfSpace<T, false>::side_of(plane, 1));
        this->add(HalfSpace<T, false>::side_of(plane, -1));
    }

    [[nodiscard]] HWY_INLINE bool meets_nothing() const { return is_void; }
};

template <Real T>
struct Filter<T, Culling<T>> : HalfSpaces<T, false, 6> {
    static constexpr bool is_dense = true;

    bool is_void;

    HWY_INLINE explicit Filter(const Culling<T>& culling) : is_void(!is_valid(culling.frustum)) {
        for (const Plane<T>& plane : culling.frustum.planes) this->add(HalfSpace<T, false>::side_of(plane, 1));
    }

    [[nodiscard]] HWY_INLINE bool meets_nothing() const { return is_void; }
};

/// A box that reaches every plane meets the frustum if no more than one plane cuts it.
template <Real T>
struct Filter<T, Frustum<T>> : Filter<T, Culling<T>> {
    HalfSpaces<T, false, 6> outsides;

    HWY_INLINE explicit Filter(const Frustum<T>& frustum) : Filter<T, Culling<T>>({frustum}) {
        for (const Plane<T>& plane : frustum.planes) outsides.add(HalfSpace<T, false>::side_of(plane, -1));
    }

    template <class Boxes>
    [[nodiscard]] HWY_INLINE auto sure(Boxes boxes) const {
        auto cut_once = boxes.no_lane();
        auto cut_twice = boxes.no_lane();
        for (const auto& outside : outsides.each) {
            const auto is_cut = hn::Not(outside.is_surely(boxes, -1));
            cut_twice = hn::Or(cut_twice, hn::And(cut_once, is_cut));
            cut_once = hn::Or(cut_once, is_cut);
        }
        return hn::AndNot(cut_twice, Filter<T, Culling<T>>::sure(boxes));
    }
};

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
