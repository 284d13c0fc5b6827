// Steps on vector lanes that Highway lacks, or that differ by target.

#if defined(BOXEN_SIMD_LANES) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_SIMD_LANES
#undef BOXEN_SIMD_LANES
#else
#define BOXEN_SIMD_LANES
#endif

#include <hwy/highway.h>

#include "base/bits.hpp"
#include "boxen/exact/floats.hpp"
#include "simd/prefetch.hpp"

#ifndef BOXEN_LANE_LAMBDA
/// A lambda does not inherit the target of the function around it.
#if HWY_COMPILER_MSVC
#define BOXEN_LANE_LAMBDA
#else
#define BOXEN_LANE_LAMBDA HWY_ATTR __attribute__((always_inline))
#endif

/// True on the targets with eight lanes of float or more, a fused multiply-add, and vectors that a struct can hold.
#define BOXEN_WIDE_TARGET (HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2 && HWY_NATIVE_FMA)
#endif

// Few x86 processors lack SSE4, so in their fallback the compiler chooses what to inline. That compiles sooner.
// Highway compiles this target last.
#if HWY_ARCH_X86 && HWY_TARGET > HWY_SSE4 && HWY_TARGET == HWY_STATIC_TARGET && HWY_TARGETS != HWY_STATIC_TARGET
#undef HWY_INLINE
#define HWY_INLINE inline
#undef BOXEN_LANE_LAMBDA
#define BOXEN_LANE_LAMBDA HWY_ATTR
#endif

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class Tag>
HWY_INLINE unsigned bits_of(Tag tag, hn::Mask<Tag> mask) {
    std::uint8_t bytes[8] = {};
    hn::StoreMaskBits(tag, mask, bytes);
    return bytes[0] | unsigned{bytes[1]} << 8;
}

template <class Tag>
HWY_INLINE hn::Mask<Tag> mask_of(Tag tag, unsigned bits) {
    const std::uint8_t bytes[8] = {static_cast<std::uint8_t>(bits), static_cast<std::uint8_t>(bits >> 8)};
    return hn::LoadMaskBits(tag, bytes);
}

template <class V>
concept Vector = !Real<V>;

using detail::maximum, detail::minimum;

/// As for single numbers, it passes over a NaN in `value`, on every target. `so_far` is never one.
template <Vector V>
HWY_INLINE V maximum(V value, V so_far) {
#if HWY_ARCH_X86 && HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128
    return hn::Max(value, so_far);
#else
    return hn::IfThenElse(hn::Gt(value, so_far), value, so_far);
#endif
}

template <Vector V>
HWY_INLINE V minimum(V value, V so_far) {
#if HWY_ARCH_X86 && HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128
    return hn::Min(value, so_far);
#else
    return hn::IfThenElse(hn::Lt(value, so_far), value, so_far);
#endif
}

template <class V>
constexpr bool orders_as_integers = sizeof(hn::TFromV<V>) == 4 ? BOXEN_WIDE_TARGET : false;

/// The greater, if one of them is +0 or more; else some negative number. Neither is NaN. Floats then order as their
/// bits, and integers compare sooner.
template <class V>
HWY_INLINE V maximum_if_positive(V a, V b) {
    if constexpr (orders_as_integers<V>) {
        const hn::RebindToSigned<hn::DFromV<V>> integers;
        return hn::BitCast(hn::DFromV<V>{}, hn::Max(hn::BitCast(integers, a), hn::BitCast(integers, b)));
    } else {
        return hn::Max(a, b);
    }
}

/// The lesser, if both are +0 or more; else one that is not.
template <class V>
HWY_INLINE V minimum_if_positive(V a, V b) {
    if constexpr (orders_as_integers<V>) {
        const hn::RebindToSigned<hn::DFromV<V>> integers;
        return hn::BitCast(hn::DFromV<V>{}, hn::Min(hn::BitCast(integers, a), hn::BitCast(integers, b)));
    } else {
        return hn::Min(a, b);
    }
}

/// The lowest lane. Where that is the largest number, it may give infinity.
template <class Tag>
HWY_INLINE auto lowest_of(Tag tag, hn::Vec<Tag> values) {
    using T = hn::TFromD<Tag>;
    const T result = hn::GetLane(hn::MinOfLanes(tag, values));
    // These targets never give more than the largest number.
    constexpr bool stops_at_largest = (HWY_TARGET & (HWY_EMU128 | HWY_RVV)) != 0;
    return stops_at_largest && result == largest<T> ? inf<T>() : result;
}

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
