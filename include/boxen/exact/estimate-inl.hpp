// Estimate, over the Number of numbers.hpp. It has no guard and no namespace: estimate.hpp includes it for doubles, and
// vector code once more for each instruction set, since a function cannot call one compiled for a wider set.

// A value computed from inputs of type T, with |value| <= magnitude and, to first order in u = 2^-53,
//     |value - exact| <= K u magnitude.
// By induction:
//   an input                has K = 0;
//   a difference of inputs  is rounded once: K = 1;
//   |a|                     keeps the K and m of a;
//   a + b                   inherits Ka u ma + Kb u mb and adds u (ma + mb): K = max(Ka, Kb) + 1, m = ma + mb;
//   a * b                   inherits (Ka + Kb) u ma mb and adds u ma mb:     K = Ka + Kb + 1,     m = ma mb.
// Terms in u^2, and the roundings of the magnitude and of the bound, sum to under 4 K^2 u^2 m, within one more u m.
//
// Underflow. Up to degree 6, values made of floats are multiples of 2^-894, so none underflows. With doubles, every
// magnitude is kept at or above tiny / u, so that an underflow's error, at most tiny, is within the u m of its step.
// Overflow. A product of six differences of floats is below 2^774, so no sum of them reaches it. With doubles, rounding
// is monotonic, so a value overflows only if its magnitude does; the magnitude then stays infinite, and the estimate is
// not trusted.
// Flags. Each result is pinned, so nothing is fused or reordered.
template <Real T, int K, class Number = double>
struct Estimate {
    Number value;
    Number magnitude;

    [[nodiscard]] BOXEN_HOT Number error() const noexcept {
        return pin(constant<Number>((K + 1) * roundoff<double>) * magnitude);
    }

    /// The lanes whose error is within a quarter of tolerance * |scale|.
    [[nodiscard]] BOXEN_HOT unsigned within(double tolerance, Number scale) const noexcept {
        return (std::same_as<T, float> ? ~0U : below_infinity(magnitude)) &
               at_most(error(), constant<Number>(tolerance / 4) * absolute(scale));
    }

    // The rest are for a single number.

    [[nodiscard]] BOXEN_HOT bool is_trusted() const noexcept { return std::same_as<T, float> || is_finite(magnitude); }

    /// True if `value` has the sign of the exact result, and that is not zero.
    [[nodiscard]] BOXEN_HOT bool has_sure_sign() const noexcept { return is_trusted() && absolute(value) > error(); }

    /// True if the error is under an eighth of `tolerance` times `size`.
    [[nodiscard]] BOXEN_HOT bool is_sharp(double tolerance, double size) const noexcept {
        return is_trusted() && is_finite(size) && error() < pin(tolerance / 8 * size);
    }
};

template <Real T, class Number>
BOXEN_HOT Number clear_of_underflow(Number magnitude) noexcept {
    if constexpr (std::same_as<T, float>) {
        return magnitude;
    } else {
        return pin(magnitude + constant<Number>(tiny<double> / roundoff<double>));
    }
}

/// a - b, of two inputs.
template <Real T, class Input>
BOXEN_HOT auto estimated_difference(Input a, Input b) noexcept {
    auto value = pin(converted<double>(a) - converted<double>(b));
    return Estimate<T, 1, decltype(value)>{value, clear_of_underflow<T>(absolute(value))};
}

template <Real T, int A, int B, class Number>
BOXEN_HOT Estimate<T, higher<A, B> + 1, Number> operator+(const Estimate<T, A, Number>& a,
                                                          const Estimate<T, B, Number>& b) noexcept {
    return {pin(a.value + b.value), pin(a.magnitude + b.magnitude)};
}

template <Real T, int A, int B, class Number>
BOXEN_HOT Estimate<T, higher<A, B> + 1, Number> operator-(const Estimate<T, A, Number>& a,
                                                          const Estimate<T, B, Number>& b) noexcept {
    return {pin(a.value - b.value), pin(a.magnitude + b.magnitude)};
}

template <Real T, int A, int B, class Number>
BOXEN_HOT Estimate<T, A + B + 1, Number> operator*(const Estimate<T, A, Number>& a,
                                                   const Estimate<T, B, Number>& b) noexcept {
    return {pin(a.value * b.value), clear_of_underflow<T>(pin(a.magnitude * b.magnitude))};
}
