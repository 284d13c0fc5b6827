#pragma once

// Second stage of sign_of: arithmetic in double that notices whether anything was rounded. Ties mostly come from grids,
// whose numbers have few digits, so it settles them without big integers.

#include "boxen/exact/floats.hpp"

namespace boxen::detail::inline BOXEN_ABI {

// Doubles are admitted between 2^-116 and 2^128. Like all floats, they are then multiples of 2^-168. So up to degree 6
// values are multiples of 2^-1008 and sums of terms below 2^774: nothing overflows or underflows, and the two tests
// below are all there is to check.
struct Unrounded {
    double value;
    bool is_exact;
};

// Subtracting the larger operand from a rounded sum is exact (Dekker, 1971), so the sum is exact if that gives the
// other operand back.
BOXEN_HOT Unrounded operator+(Unrounded a, Unrounded b) noexcept {
    const double sum = pin(a.value + b.value);
    return {sum, a.is_exact && b.is_exact && pin(sum - a.value) == b.value && pin(sum - b.value) == a.value};
}

BOXEN_HOT Unrounded operator-(Unrounded a, Unrounded b) noexcept {
    return a + Unrounded{pin(-b.value), b.is_exact};
}

// A product has no more significant bits than its factors together, and zero or a power of two adds none.
BOXEN_HOT Unrounded operator*(Unrounded a, Unrounded b) noexcept {
    const auto significant_bits = [](double x) {
        const int count = 53 - std::countr_zero(to_bits(x) | std::uint64_t{1} << 52);
        return count == 1 ? 0 : count;
    };
    return {pin(a.value * b.value),
            a.is_exact && b.is_exact && significant_bits(a.value) + significant_bits(b.value) <= 53};
}

BOXEN_HOT Unrounded absolute(Unrounded a) noexcept {
    return {pin(absolute(a.value)), a.is_exact};
}

template <Real T>
struct AsUnrounded {
    BOXEN_HOT Unrounded operator()(const T& x) const noexcept {
        const double value = widen(x);
        const double size = absolute(value);
        return {value, std::same_as<T, float> || size == 0 || (size >= 0x1p-116 && size <= 0x1p128)};
    }

    BOXEN_HOT Unrounded operator()(const T& a, const T& b) const noexcept { return (*this)(a) - (*this)(b); }
};

}  // namespace boxen::detail::inline BOXEN_ABI
