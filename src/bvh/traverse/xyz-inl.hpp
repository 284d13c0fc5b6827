// Points and directions in vector lanes.

#if defined(BOXEN_BVH_TRAVERSE_XYZ) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_BVH_TRAVERSE_XYZ
#undef BOXEN_BVH_TRAVERSE_XYZ
#else
#define BOXEN_BVH_TRAVERSE_XYZ
#endif

#include "simd/numbers-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

#include "boxen/core/detail/xyz-inl.hpp"

template <class F, class... Numbers>
HWY_INLINE auto on_each_axis(const F& f, const Xyz<Numbers>&... v) {
    return Xyz<decltype(f(v.x...))>{f(v.x...), f(v.y...), f(v.z...)};
}

/// From of_axis(0), of_axis(1) and of_axis(2).
template <class F>
HWY_INLINE auto xyz_of(const F& of_axis) {
    return Xyz<decltype(of_axis(0U))>{of_axis(0U), of_axis(1U), of_axis(2U)};
}

template <class Number>
HWY_INLINE Xyz<Number> operator-(const Xyz<Number>& a, const Xyz<Number>& b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
}

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
