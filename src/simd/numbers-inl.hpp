// The steps of boxen/exact/numbers.hpp for vectors. With those, arithmetic is written once for a Number of either kind.

#if defined(BOXEN_SIMD_NUMBERS) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_SIMD_NUMBERS
#undef BOXEN_SIMD_NUMBERS
#else
#define BOXEN_SIMD_NUMBERS
#endif

#include "boxen/exact/numbers.hpp"
#include "simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

using detail::absolute, detail::at_most, detail::below, detail::below_infinity, detail::clamp, detail::constant,
    detail::converted, detail::divide, detail::if_below, detail::only_in, detail::square_root;

/// The library is compiled to fuse and reorder nothing.
template <class Number>
HWY_INLINE Number pin(Number x) {
    return x;
}

template <Vector V>
HWY_INLINE V constant(double value) {
    return hn::Set(hn::DFromV<V>{}, static_cast<hn::TFromV<V>>(value));
}

/// A Number of at most eight F.
#if BOXEN_WIDE_TARGET
template <Real F>
using Numbers = hn::Vec<hn::CappedTag<F, 8>>;
#else
template <Real F>
using Numbers = F;
#endif
template <Real F>
inline constexpr std::size_t numbers_width = sizeof(Numbers<F>) / sizeof(F);
using Doubles = Numbers<double>;
inline constexpr std::size_t doubles_width = numbers_width<double>;

template <Real F, class Number = Numbers<F>>
HWY_INLINE Number loaded(const F* from) {
    if constexpr (Real<Number>) {
        return *from;
    } else {
        return hn::LoadU(hn::DFromV<Number>{}, from);
    }
}

template <Real F, class Number>
HWY_INLINE void store_at(F* to, Number x) {
    if constexpr (Real<Number>) {
        *to = x;
    } else {
        hn::StoreU(x, hn::DFromV<Number>{}, to);
    }
}

template <Vector V>
HWY_INLINE V if_below(V a, V b, V yes, V no) {
    return hn::IfThenElse(hn::Lt(a, b), yes, no);
}

template <Vector V>
HWY_INLINE V only_in(unsigned lanes, V x) {
    return hn::IfThenElseZero(mask_of(hn::DFromV<V>{}, lanes), x);
}

template <Vector V>
HWY_INLINE V clamp(V x, V low, V high) {
    return minimum(high, maximum(low, x));
}

template <Vector V>
HWY_INLINE V absolute(V x) {
    return hn::Abs(x);
}

template <Vector V>
HWY_INLINE V divide(V dividend, V divisor) {
    return hn::Div(dividend, divisor);
}

template <Vector V>
HWY_INLINE V square_root(V x) {
    return hn::Sqrt(x);
}

/// Rounding the root in double first changes nothing.
HWY_INLINE float square_root(float x) {
    return static_cast<float>(detail::square_root(double{x}));
}

/// In as many lanes.
template <Real T, Vector V>
HWY_INLINE auto converted(V x) {
    if constexpr (std::same_as<hn::TFromV<V>, T>) {
        return x;
    } else if constexpr (std::same_as<T, double>) {
        return hn::PromoteTo(hn::Rebind<T, hn::DFromV<V>>{}, x);
    } else {
        return hn::DemoteTo(hn::Rebind<T, hn::DFromV<V>>{}, x);
    }
}

template <Vector V>
HWY_INLINE unsigned at_most(V a, V b) {
    return bits_of(hn::DFromV<V>{}, hn::Le(a, b));
}

template <Vector V>
HWY_INLINE unsigned below(V a, V b) {
    return bits_of(hn::DFromV<V>{}, hn::Lt(a, b));
}

template <Vector V>
HWY_INLINE unsigned below_infinity(V size) {
    return at_most(size, constant<V>(largest<double>));
}

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
