#pragma once

// Floating-point steps that mean the same under every compiler flag.

#include <bit>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "boxen/exact/config.hpp"

// The C library of MinGW, and that of 32-bit x86, may take a square root on the x87, and so round it twice.
#if defined(__SSE2__) && (defined(__MINGW32__) || defined(__i386__)) && !defined(__CUDA_ARCH__)
#define BOXEN_OWN_SQUARE_ROOT 1
#include <emmintrin.h>
#else
#define BOXEN_OWN_SQUARE_ROOT 0
#endif

namespace boxen {

/// The number types of the library.
template <class T>
concept Real = std::same_as<T, float> || std::same_as<T, double>;

}  // namespace boxen

namespace boxen::detail::inline BOXEN_ABI {

template <Real T>
using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;

template <Real T>
inline constexpr int digits = std::numeric_limits<T>::digits;
template <Real T>
inline constexpr Bits<T> sign_bit = Bits<T>{1} << (8 * sizeof(T) - 1);
template <Real T>
inline constexpr Bits<T> infinity_bits = sign_bit<T> - (Bits<T>{1} << (digits<T> - 1));
template <Real T>
inline constexpr T largest = (std::numeric_limits<T>::max)();
/// Only for initialising a member. Code calls inf(), which -ffast-math cannot see through.
template <Real T>
inline constexpr T stored_infinity = __builtin_bit_cast(T, infinity_bits<T>);
template <int A, int B>
inline constexpr int higher = A + (B > A ? B - A : 0);
/// "u" in the derivations: the largest relative error of one rounding.
template <Real T>
inline constexpr T roundoff = std::numeric_limits<T>::epsilon() / 2;
/// "tiny" in the derivations: the largest absolute error of one underflow, be it gradual or flushed to zero.
template <Real T>
inline constexpr T tiny = (std::numeric_limits<T>::min)();
template <Real T>
inline constexpr T root_of_tiny = static_cast<T>(std::same_as<T, float> ? 0x1p-63 : 0x1p-511);
/// Half an ulp of the largest number: adding anything smaller to a finite number cannot overflow.
template <Real T>
inline constexpr T harmless_addend = roundoff<T> / tiny<T> * 2;

template <class V>
BOXEN_HOT void hide_in_register([[maybe_unused]] V& value) noexcept {
#if (defined(__GNUC__) || defined(__clang__)) && !defined(__CUDA_ARCH__)
    if constexpr (std::is_integral_v<V>) {
        __asm__("" : "+r"(value));
    } else {
#if defined(__SSE2__)
        __asm__("" : "+x"(value));
#elif defined(__aarch64__)
        __asm__("" : "+w"(value));
#else
        __asm__("" : "+m"(value));
#endif
    }
#endif
}

template <class V>
BOXEN_HOT void hide_from_optimiser([[maybe_unused]] V& value) noexcept {
#if defined(__CUDA_ARCH__) && defined(__CUDACC_RELAXED_CONSTEXPR__)
    // ptxas fuses across an empty asm, but not across an addition that rounds. Adding -0 changes no number.
    if constexpr (std::same_as<V, float>) value = __fadd_rn(value, -0.0F);
    if constexpr (std::same_as<V, double>) value = __dadd_rn(value, -0.0);
#elif BOXEN_PINS_VALUES
    hide_in_register(value);
#endif
}

/// The same value, rounded and opaque: the compiler can neither fuse nor reorder arithmetic across it, nor assume that
/// it is finite. On a CPU it costs no instruction.
template <class V>
BOXEN_HOT constexpr V pin(const V& value) noexcept {
    V copy = value;
    if (!std::is_constant_evaluated()) hide_from_optimiser(copy);
    return copy;
}

template <Real T>
BOXEN_HOT constexpr Bits<T> to_bits(const T& x) noexcept {
    return pin(__builtin_bit_cast(Bits<T>, x));
}

template <Real T>
BOXEN_HOT constexpr T from_bits(Bits<T> bits) noexcept {
    return __builtin_bit_cast(T, pin(bits));
}

/// Under -ffast-math, Clang warns of any function that is named infinity.
template <Real T>
BOXEN_HOT constexpr T inf() noexcept {
    return from_bits<T>(infinity_bits<T>);
}

template <Real T>
BOXEN_HOT constexpr T not_a_number() noexcept {
    return from_bits<T>(infinity_bits<T> | (infinity_bits<T> >> 1));
}

template <Real T>
BOXEN_HOT constexpr bool is_finite(const T& x) noexcept {
    return (to_bits(x) & ~sign_bit<T>) < infinity_bits<T>;
}

template <Real T>
BOXEN_HOT constexpr bool is_nan(const T& x) noexcept {
    return (to_bits(x) & ~sign_bit<T>) > infinity_bits<T>;
}

/// True if some real number lies in [low, high].
template <Real T>
BOXEN_HOT constexpr bool holds_a_real(const T& low, const T& high) noexcept {
#if BOXEN_FINITE_MATH
    return !is_nan(low) && !is_nan(high) && to_bits(low) != infinity_bits<T> &&
           to_bits(high) != (infinity_bits<T> | sign_bit<T>)&&pin(low) <= pin(high);
#else
    return (low < -largest<T> ? -largest<T> : low) <= (high > largest<T> ? largest<T> : high);
#endif
}

// These stand in for std::min, std::max, std::abs, std::fma and std::sqrt, whose inline copies the caller would share.
template <Real T>
BOXEN_HOT constexpr T minimum(T a, T b) noexcept {
    return a < b ? a : b;
}

template <Real T>
BOXEN_HOT constexpr T maximum(T a, T b) noexcept {
    return a > b ? a : b;
}

/// A NaN passes through.
template <Real T>
BOXEN_HOT constexpr T clamp(T x, T low, T high) noexcept {
    return minimum(high, maximum(low, x));
}

template <Real T>
BOXEN_HOT T absolute(T x) noexcept {
    if constexpr (std::same_as<T, float>) {
        return ::fabsf(x);
    } else {
        return ::fabs(x);
    }
}

/// a * b + c, rounded once.
template <Real T>
BOXEN_HOT T multiply_add(T a, T b, T c) noexcept {
    if constexpr (std::same_as<T, float>) {
        return ::fmaf(a, b, c);
    } else {
        return ::fma(a, b, c);
    }
}

BOXEN_HOT double square_root(double x) noexcept {
#if BOXEN_OWN_SQUARE_ROOT
    return _mm_cvtsd_f64(_mm_sqrt_sd(_mm_set_sd(x), _mm_set_sd(x)));
#else
    return ::sqrt(x);
#endif
}

template <Real T>
BOXEN_HOT constexpr double widen(const T& x) noexcept {
    if constexpr (std::same_as<T, float>) {
        return pin(static_cast<double>(pin(x)));
    } else {
        return pin(x);
    }
}

/// Hidden in the library too: under any flags, GCC 12 drops the rounding of a pair of numbers that are widened again.
template <Real T>
BOXEN_HOT constexpr T narrow(double x) noexcept {
    T rounded = static_cast<T>(pin(x));
    if (std::same_as<T, float> && !std::is_constant_evaluated()) hide_in_register(rounded);
    return pin(rounded);
}

/// A true division. The divisor is made to depend on the dividend, or -ffast-math would share one reciprocal among
/// several quotients.
BOXEN_HOT double divide(double dividend, double divisor) noexcept {
#if BOXEN_PINS_VALUES && defined(__SSE2__)
    __asm__("" : "+x"(dividend), "+x"(divisor));
#elif BOXEN_PINS_VALUES && defined(__aarch64__)
    __asm__("" : "+w"(dividend), "+w"(divisor));
#elif BOXEN_PINS_VALUES
    __asm__("" : "+m"(dividend), "+m"(divisor));
#endif
    return pin(dividend / divisor);
}

/// The number `steps` representable values above x (below, if `upward` is false), stopping at infinity.
template <Real T>
constexpr T step(T x, bool upward, Bits<T> steps = 1) noexcept {
    const Bits<T> size = to_bits(x) & ~sign_bit<T>;
    const Bits<T> sign = upward ? 0 : sign_bit<T>;
    if ((to_bits(x) & sign_bit<T>) == sign) {
        return from_bits<T>(sign | (steps < infinity_bits<T> - size ? size + steps : infinity_bits<T>));
    }
    return from_bits<T>(steps <= size ? (sign ^ sign_bit<T>) | (size - steps) : sign | (steps - size));
}

BOXEN_HOST_DEVICE inline bool flushes_subnormals() noexcept {
    const volatile float probe = tiny<float>;
    return pin(probe / 2) == 0;
}

/// A subnormal bound is moved outward to 0 or `tiny` where the CPU is set to flush it, which could move it inward.
template <Real T>
constexpr T kept_outward(T bound, bool upward) noexcept {
    const Bits<T> size = to_bits(bound) & ~sign_bit<T>;
    if (size == 0 || size >= to_bits(tiny<T>) || std::is_constant_evaluated() || !flushes_subnormals()) return bound;
    const bool is_negative = (to_bits(bound) & sign_bit<T>) != 0;
    return is_negative == upward ? T{0} : upward ? tiny<T> : -tiny<T>;
}

/// The nearest T that is not below x (not above, if `upward` is false).
template <Real T>
constexpr T round_toward(double x, bool upward) noexcept {
    x = kept_outward(x, upward);
    const T nearest = narrow<T>(x);
    const bool is_outward = upward ? widen(nearest) >= x : widen(nearest) <= x;
    return kept_outward(is_outward ? nearest : step(nearest, upward), upward);
}

/// Steps from a finite guess until `is_enough` accepts it or it is infinite. Strides double, so that even a guess
/// flushed to zero needs few.
template <Real T, class Predicate>
BOXEN_HOST_DEVICE T step_until(T guess, bool upward, const Predicate& is_enough) noexcept {
    for (int tries = 0; is_finite(guess) && !is_enough(guess); ++tries) {
        guess = step(guess, upward, Bits<T>{1} << (tries < 4 ? 0 : tries < digits<T> + 4 ? tries - 4 : digits<T>));
    }
    return kept_outward(guess, upward);
}

BOXEN_HOT double sum_of_squares(double x, double y, double z) noexcept {
    return pin(pin(pin(x * x) + pin(y * y)) + pin(z * z));
}

/// The length of (x, y, z), with no overflow or underflow on the way. Scaling by a power of two changes no rounding,
/// so the result never falls when an argument grows.
BOXEN_HOST_DEVICE inline double norm(double x, double y, double z) noexcept {
    const double sum = sum_of_squares(x, y, z);
    if (sum > 0x1p-600 && sum < 0x1p600) return pin(square_root(sum));
    const double scale = pin(sum < 1 ? 0x1p700 : 0x1p-700);
    return divide(square_root(sum_of_squares(pin(x * scale), pin(y * scale), pin(z * scale))), scale);
}

}  // namespace boxen::detail::inline BOXEN_ABI
