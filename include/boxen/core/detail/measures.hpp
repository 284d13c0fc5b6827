#pragma once

// The measures of a box that is not empty, free of overflow and underflow on the way. V is a vector of three T.

#include "boxen/exact/rounding.hpp"

namespace boxen::detail::inline BOXEN_ABI {

template <Real T>
constexpr T midpoint(T a, T b) noexcept {
    const T sum = pin(a + b);
    return is_finite(sum) ? sum / 2 : pin(a / 2) + pin(b / 2);
}

template <class V>
BOXEN_HOST_DEVICE bool is_unbounded(const V& low, const V& high, int axis) noexcept {
    return !is_finite(low[axis]) || !is_finite(high[axis]);
}

template <template <class> class V, Real T>
BOXEN_HOST_DEVICE int longest_edge(const V<T>& low, const V<T>& high) noexcept {
    int best = 0;
    for (int axis = 1; axis < 3 && !is_unbounded(low, high, best); ++axis) {
        const auto excess = [&](auto n) { return n(high[axis], low[axis]) - n(high[best], low[best]); };
        if (is_unbounded(low, high, axis) || sign_of<T>(excess) > 0) best = axis;
    }
    return best;
}

/// A finite polynomial without cancellation, over a small divisor, to a few ulp.
template <Real T, class Polynomial>
BOXEN_HOST_DEVICE T measure(const Polynomial& polynomial, double divisor = 1) noexcept {
    const auto estimate = polynomial(AsEstimate<T>{});
    if (estimate.is_trusted() && estimate.magnitude <= 2 * estimate.value) {
        return narrow<T>(divide(estimate.value, divisor));
    }
    return narrow<T>(quotient(polynomial(AsExact{}).limbs(), AsExact{}(divisor).limbs()));
}

template <template <class> class V, Real T>
BOXEN_HOST_DEVICE T mean_edge(const V<T>& low, const V<T>& high) noexcept {
    if (!is_valid(low) || !is_valid(high)) return inf<T>();
    return measure<T>([&](auto n) { return n(high.x, low.x) + n(high.y, low.y) + n(high.z, low.z); }, 3);
}

template <template <class> class V, Real T>
BOXEN_HOST_DEVICE T volume(const V<T>& low, const V<T>& high) noexcept {
    if (low.x == high.x || low.y == high.y || low.z == high.z) return 0;
    if (!is_valid(low) || !is_valid(high)) return inf<T>();
    return measure<T>([&](auto n) { return n(high.x, low.x) * n(high.y, low.y) * n(high.z, low.z); });
}

template <template <class> class V, Real T>
BOXEN_HOST_DEVICE T area(const V<T>& low, const V<T>& high) noexcept {
    if ((low.x == high.x ? 1 : 0) + (low.y == high.y ? 1 : 0) + (low.z == high.z ? 1 : 0) >= 2) return 0;
    if (!is_valid(low) || !is_valid(high)) return inf<T>();
    const auto half = [&](auto n) {
        return n(high.x, low.x) * (n(high.y, low.y) + n(high.z, low.z)) + n(high.y, low.y) * n(high.z, low.z);
    };
    return measure<T>(half, 0.5);
}

}  // namespace boxen::detail::inline BOXEN_ABI
