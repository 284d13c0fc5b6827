#pragma once

// From exact values back to floating point, for the numbers that the library reports.

#include "boxen/exact/sign.hpp"

namespace boxen::detail::inline BOXEN_ABI {

/// The relative error of a t that is reported on a triangle.
template <Real T>
inline constexpr T time_tolerance = static_cast<T>(std::same_as<T, float> ? 0x1p-23 : 0x1p-40);

/// The relative error of a distance to one.
template <Real T>
inline constexpr T distance_tolerance = time_tolerance<T>;

/// The absolute error of a reported u or v.
template <Real T>
inline constexpr double weight_tolerance = std::same_as<T, float> ? 0x1p-23 : 0x1p-32;

/// A size of about bits * 2^exponent. The top bit is set, and the lowest also stands for all that was cut off.
struct LeadingBits {
    std::uint64_t bits;
    int exponent;
};

/// x must not be zero.
BOXEN_HOST_DEVICE inline LeadingBits leading_bits(const Limbs& x) noexcept {
    const int top = x.high() - 1;
    const std::uint64_t upper = x.at(top) << 32 | x.at(top - 1);
    const int shift = std::countl_zero(upper);
    const std::uint64_t third = x.at(top - 2) << shift;
    bool cut = static_cast<std::uint32_t>(third) != 0;
    for (int place = x.low; place < top - 2; ++place) cut = cut || x.at(place) != 0;
    return {upper << shift | third >> 32 | (cut ? 1U : 0U), 32 * (top - 1) - shift};
}

/// Both operands are rounded to 53 bits and divided, so the relative error is under 3.01 u, as in plain arithmetic,
/// but only the result can overflow or underflow. The divisor must not be zero.
BOXEN_HOST_DEVICE inline double quotient(const Limbs& dividend, const Limbs& divisor) noexcept {
    if (dividend.sign == 0) return 0;
    const LeadingBits a = leading_bits(dividend);
    const LeadingBits b = leading_bits(divisor);
    const double ratio = divide(static_cast<double>(a.bits), static_cast<double>(b.bits));
    return pin(::ldexp(dividend.sign == divisor.sign ? ratio : -ratio, a.exponent - b.exponent));
}

/// The square root of that quotient, of numbers that are not negative, with a relative error under 2.51 u.
BOXEN_HOST_DEVICE inline double root_of_quotient(const Limbs& dividend, const Limbs& divisor) noexcept {
    if (dividend.sign == 0) return 0;
    const LeadingBits a = leading_bits(dividend);
    const LeadingBits b = leading_bits(divisor);
    const int exponent = a.exponent - b.exponent;
    const double ratio = divide(static_cast<double>(a.bits), static_cast<double>(b.bits));
    return pin(::ldexp(pin(square_root(pin(ratio * (1 + (exponent & 1))))), exponent >> 1));
}

template <class Top, class Bottom>
BOXEN_OUTLINED double exact_ratio_of(const Top& top, const Bottom& bottom) noexcept {
    return quotient(top(AsExact{}).limbs(), bottom(AsExact{}).limbs());
}

/// The ratio of two polynomials, of which the second is not zero. Either errs by an eighth of the tolerance, so the
/// result is within 0.26 tolerance (|ratio| + floor) and 3.01 u. That leaves half of 2^-23 for rounding to float.
template <Real T, class Top, class Bottom>
BOXEN_HOT double ratio_of(const Top& top, const Bottom& bottom, double tolerance, double floor = 0) noexcept {
    const auto a = top(AsEstimate<T>{});
    const auto b = bottom(AsEstimate<T>{});
    const double size = absolute(b.value);
    const bool is_sharp =
        b.is_sharp(tolerance, size) && a.is_sharp(tolerance, pin(absolute(a.value) + pin(floor * size)));
    return is_sharp ? divide(a.value, b.value) : exact_ratio_of(top, bottom);
}

/// The nearest double that is not below x (not above, if `upward` is false).
BOXEN_HOST_DEVICE inline double directed(const Limbs& x, bool upward) noexcept {
    if (x.sign == 0) return 0;
    const auto [bits, exponent] = leading_bits(x);
    const int biased = exponent + 63 + 1023;
    const int dropped = biased > 0 ? 11 : 12 - biased;
    std::uint64_t size = dropped < 64 ? bits >> dropped : 0;
    bool cut = dropped >= 64 || size << dropped != bits;
    if (biased >= 0x7FF) {
        size = infinity_bits<double> - 1;
        cut = true;
    } else if (biased > 0) {
        size += static_cast<std::uint64_t>(biased - 1) << 52;
    }
    if (cut && upward == (x.sign > 0)) ++size;
    return from_bits<double>(size | (x.sign < 0 ? sign_bit<double> : 0));
}

/// The nearest T that is not below the polynomial's exact value (not above, if `upward` is false).
template <Real T, class Polynomial>
BOXEN_HOST_DEVICE T directed_value_of(const Polynomial& polynomial, bool upward) noexcept {
    if constexpr (std::same_as<T, float>) {
        // Twice the error also covers the rounding of the two ends, which is at most u times the magnitude.
        const auto estimate = polynomial(AsEstimate<T>{});
        const T low = round_toward<T>(pin(estimate.value - 2 * estimate.error()), upward);
        if (low == round_toward<T>(pin(estimate.value + 2 * estimate.error()), upward)) return low;
    }
    const Unrounded plain = polynomial(AsUnrounded<T>{});
    return round_toward<T>(plain.is_exact ? plain.value : directed(polynomial(AsExact{}).limbs(), upward), upward);
}

}  // namespace boxen::detail::inline BOXEN_ABI
