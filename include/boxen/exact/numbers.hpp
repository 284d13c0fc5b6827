#pragma once

// Steps for arithmetic that is written once, over a Number. Here a Number is a float or a double, and a set of lanes is
// one bit. src/simd has the same steps for vectors, and each gives a lane the bits that it gives a single number.

#include "boxen/exact/floats.hpp"

namespace boxen::detail::inline BOXEN_ABI {

template <Real Number>
BOXEN_HOT Number constant(double value) noexcept {
    return pin(static_cast<Number>(value));
}

/// To the nearest T.
template <Real T, Real Number>
BOXEN_HOT T converted(Number x) noexcept {
    return pin(static_cast<T>(pin(x)));
}

template <Real Number>
BOXEN_HOT unsigned at_most(Number a, Number b) noexcept {
    return pin(a) <= pin(b);
}

template <Real Number>
BOXEN_HOT unsigned below(Number a, Number b) noexcept {
    return pin(a) < pin(b);
}

/// For a size, which is not negative.
BOXEN_HOT unsigned below_infinity(double size) noexcept {
    return BOXEN_PINS_VALUES ? is_finite(size) : size <= largest<double>;
}

template <Real Number>
BOXEN_HOT Number if_below(Number a, Number b, Number yes, Number no) noexcept {
    return a < b ? yes : no;
}

/// Zero but in a set of lanes.
template <Real Number>
BOXEN_HOT Number only_in(unsigned lanes, Number x) noexcept {
    return (lanes & 1) != 0 ? x : 0;
}

}  // namespace boxen::detail::inline BOXEN_ABI
