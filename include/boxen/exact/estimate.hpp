#pragma once

// First stage of sign_of: plain arithmetic in double, with an error bound that follows from the expression itself.

#include "boxen/exact/numbers.hpp"

namespace boxen::detail::inline BOXEN_ABI {

#include "boxen/exact/estimate-inl.hpp"

template <Real T, int K>
BOXEN_HOT Estimate<T, K> absolute(Estimate<T, K> a) noexcept {
    return {pin(absolute(a.value)), a.magnitude};
}

/// Turns an input, or the difference of two, into an Estimate.
template <Real T>
struct AsEstimate {
    BOXEN_HOT Estimate<T, 0> operator()(const T& x) const noexcept {
        const double value = widen(x);
        return {value, clear_of_underflow<T>(absolute(value))};
    }

    BOXEN_HOT Estimate<T, 1> operator()(const T& a, const T& b) const noexcept { return estimated_difference<T>(a, b); }
};

}  // namespace boxen::detail::inline BOXEN_ABI
