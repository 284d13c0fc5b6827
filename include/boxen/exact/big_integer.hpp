#pragma once

// Last stage of sign_of: sums and products of inputs as big integers, which neither round, overflow nor underflow.
// They live on the stack, and work grows with the digits in use, not with the capacity.

#include "boxen/exact/floats.hpp"

namespace boxen::detail::inline BOXEN_ABI {

/// The number sign * sum of limbs[i] * 2^(32 (low + i)) over i < size. The top limb is not zero.
struct Limbs {
    int sign;
    int low;
    int size;
    const std::uint32_t* limbs;

    [[nodiscard]] BOXEN_HOST_DEVICE int high() const noexcept { return low + size; }
    [[nodiscard]] BOXEN_HOST_DEVICE std::uint64_t at(int place) const noexcept {
        return place >= low && place < high() ? limbs[place - low] : 0;
    }
};

BOXEN_HOST_DEVICE inline Limbs trimmed(Limbs x) noexcept {
    while (x.size > 0 && x.limbs[x.size - 1] == 0) --x.size;
    return x.size > 0 ? x : Limbs{0, 0, 0, x.limbs};
}

/// Writes three limbs, or two for a float.
template <Real T>
BOXEN_HOST_DEVICE Limbs decode(T x, std::uint32_t* out) noexcept {
    constexpr int fraction = digits<T> - 1;
    constexpr std::uint64_t unit = std::uint64_t{1} << fraction;
    const Bits<T> size = to_bits(x) & ~sign_bit<T>;
    const int biased = static_cast<int>(size >> fraction);
    const std::uint64_t mantissa = (size & (unit - 1)) | (biased > 0 ? unit : 0);
    const int exponent = (biased > 0 ? biased : 1) - (std::numeric_limits<T>::max_exponent - 1) - fraction;
    const int shift = exponent & 31;
    out[0] = static_cast<std::uint32_t>(mantissa << shift);
    out[1] = static_cast<std::uint32_t>(mantissa >> (32 - shift));
    if constexpr (std::same_as<T, double>) out[2] = static_cast<std::uint32_t>(mantissa >> 32 >> (32 - shift));
    return trimmed({size != to_bits(x) ? -1 : 1, exponent >> 5, std::same_as<T, double> ? 3 : 2, out});
}

BOXEN_HOST_DEVICE inline bool is_smaller_in_size(const Limbs& a, const Limbs& b) noexcept {
    if (a.high() != b.high()) return a.high() < b.high();
    for (int place = a.high() - 1; place >= b.low; --place) {
        if (a.at(place) != b.at(place)) return a.at(place) < b.at(place);
    }
    return false;
}

BOXEN_APART inline Limbs add(Limbs a, Limbs b, std::uint32_t* out) noexcept {
    if (a.sign == 0 || (b.sign != 0 && is_smaller_in_size(a, b))) {
        const Limbs smaller = a;
        a = b;
        b = smaller;
    }
    const int low = b.sign != 0 && b.low < a.low ? b.low : a.low;
    const std::int64_t factor = a.sign * b.sign;
    std::int64_t carry = 0;
    for (int place = low; place <= a.high(); ++place) {
        carry += static_cast<std::int64_t>(a.at(place)) + factor * static_cast<std::int64_t>(b.at(place));
        out[place - low] = static_cast<std::uint32_t>(carry);
        carry >>= 32;
    }
    return trimmed({a.sign, low, a.high() + 1 - low, out});
}

BOXEN_APART inline Limbs multiply(const Limbs& a, const Limbs& b, std::uint32_t* out) noexcept {
    if (a.sign == 0 || b.sign == 0) return {0, 0, 0, out};
    for (int i = 0; i < a.size; ++i) {
        std::uint64_t carry = 0;
        for (int j = 0; j < b.size; ++j) {
            carry += std::uint64_t{a.limbs[i]} * b.limbs[j] + (i > 0 ? out[i + j] : 0);
            out[i + j] = static_cast<std::uint32_t>(carry);
            carry >>= 32;
        }
        out[i + b.size] = static_cast<std::uint32_t>(carry);
    }
    return trimmed({a.sign * b.sign, a.low + b.low, a.size + b.size, out});
}

// A number of some Reach lies within that many limbs on either side of 1, and a product adds the reaches. Any bit
// pattern of a float decodes between 2^-160 and 2^160 and is below 2^129; one of a double between 2^-1088 and 2^1088,
// and below 2^1025. That leaves at least 31 bits a factor for the growth of sums. A sum writes one limb more. So a
// product of three floats takes 124 bytes, and of three doubles 820.
template <Real T>
inline constexpr int reach_of = std::same_as<T, float> ? 5 : 34;

template <int Degree, int Reach>
class Exact {
public:
    static_assert(Degree <= 6, "Estimate and Unrounded are derived up to degree 6");

    /// `compute(storage)` writes the limbs and describes them.
    template <class Compute>
    BOXEN_HOST_DEVICE explicit Exact(const Compute& compute) noexcept {
        number_ = compute(storage_);
    }
    Exact(const Exact&) = delete;
    Exact& operator=(const Exact&) = delete;

    [[nodiscard]] BOXEN_HOST_DEVICE const Limbs& limbs() const noexcept { return number_; }
    [[nodiscard]] BOXEN_HOST_DEVICE int sign() const noexcept { return number_.sign; }

private:
    std::uint32_t storage_[2 * static_cast<unsigned>(Reach) + 1];
    Limbs number_;
};

template <int A, int R, int B, int S>
BOXEN_APART auto operator+(const Exact<A, R>& a, const Exact<B, S>& b) noexcept {
    return Exact<higher<A, B>, higher<R, S>>([&](std::uint32_t* out) { return add(a.limbs(), b.limbs(), out); });
}

template <int A, int R, int B, int S>
BOXEN_APART auto operator-(const Exact<A, R>& a, const Exact<B, S>& b) noexcept {
    Limbs negated = b.limbs();
    negated.sign = -negated.sign;
    return Exact<higher<A, B>, higher<R, S>>([&](std::uint32_t* out) { return add(a.limbs(), negated, out); });
}

template <int A, int R, int B, int S>
BOXEN_APART auto operator*(const Exact<A, R>& a, const Exact<B, S>& b) noexcept {
    return Exact<A + B, R + S>([&](std::uint32_t* out) { return multiply(a.limbs(), b.limbs(), out); });
}

template <int A, int R>
BOXEN_HOST_DEVICE Exact<A, R> absolute(const Exact<A, R>& a) noexcept {
    Limbs size = a.limbs();
    size.sign *= size.sign;
    return Exact<A, R>([&](std::uint32_t* out) { return add(size, {0, 0, 0, out}, out); });
}

struct AsExact {
    template <Real T>
    BOXEN_APART Exact<1, reach_of<T>> operator()(const T& x) const noexcept {
        return Exact<1, reach_of<T>>([&](std::uint32_t* out) { return decode(x, out); });
    }

    template <Real T>
    BOXEN_APART Exact<1, reach_of<T>> operator()(const T& a, const T& b) const noexcept {
        return (*this)(a) - (*this)(b);
    }
};

}  // namespace boxen::detail::inline BOXEN_ABI
