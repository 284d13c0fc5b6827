#pragma once

#include <bit>
#include <cstdint>
#include <limits>
#include <type_traits>

// Floating-point numbers seen through their bits, which no compiler flag or flush-to-zero mode changes.
namespace boxen::test {

template <class T>
using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;

template <class T>
inline constexpr T infinity = std::numeric_limits<T>::infinity();
template <class T>
inline constexpr T not_a_number = std::numeric_limits<T>::quiet_NaN();
template <class T>
inline constexpr T largest = std::numeric_limits<T>::max();
template <class T>
inline constexpr T least_normal = std::numeric_limits<T>::min();
template <class T>
inline constexpr T least_positive = std::numeric_limits<T>::denorm_min();

/// The place of x among the values of its type: 0 for both zeros, and neighbours differ by 1.
template <class T>
constexpr std::int64_t ordinal(T x) {
    constexpr Bits<T> sign_bit = Bits<T>{1} << (8 * sizeof(T) - 1);
    const auto bits = std::bit_cast<Bits<T>>(x);
    const auto magnitude = static_cast<std::int64_t>(bits & ~sign_bit);
    return (bits & sign_bit) != 0 ? -magnitude : magnitude;
}

/// The inverse of ordinal(); beyond the infinities it gives them.
template <class T>
constexpr T from_ordinal(std::int64_t place) {
    const std::int64_t magnitude = place < 0 ? -place : place;
    const T x = magnitude > ordinal(infinity<T>) ? infinity<T> : std::bit_cast<T>(static_cast<Bits<T>>(magnitude));
    return place < 0 ? -x : x;
}

/// x moved up by that many representable numbers.
template <class T>
constexpr T stepped(T x, int steps) {
    return from_ordinal<T>(ordinal(x) + steps);
}

template <class T>
constexpr bool magnitude_below(T x, T limit) {
    return -ordinal(limit) < ordinal(x) && ordinal(x) < ordinal(limit);
}

template <class T>
constexpr bool is_finite_number(T x) {
    return magnitude_below(x, infinity<T>);
}

template <class T>
constexpr bool is_not_a_number(T x) {
    return ordinal(x) > ordinal(infinity<T>) || ordinal(x) < -ordinal(infinity<T>);
}

template <class T>
constexpr bool is_subnormal_number(T x) {
    return ordinal(x) != 0 && magnitude_below(x, least_normal<T>);
}

}  // namespace boxen::test
