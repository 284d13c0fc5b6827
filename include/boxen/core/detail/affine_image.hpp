#pragma once

// The smallest box around the image of a box under an affine map.

#include "boxen/core/plane.hpp"
#include "boxen/exact/rounding.hpp"

namespace boxen::detail::inline BOXEN_ABI {

/// Each coordinate of the image is the value of one of these planes.
template <Real T>
using AffineRows = Plane<T>[3];

template <Real T>
BOXEN_OUTLINED Box<T> exact_affine_image(const Box<T>& box, const AffineRows<T>& rows) noexcept {
    if (box.is_empty() || !is_valid(rows[0]) || !is_valid(rows[1]) || !is_valid(rows[2])) return {};
    Box<T> image = Box<T>::everything();
    for (int axis = 0; axis < 3; ++axis) {
        for (const bool upward : std::array<bool, 2>{false, true}) {
            const Vec3<T> corner = extreme_corner(box, rows[axis].normal, upward ? 1 : -1);
            if (!is_valid(corner)) continue;
            (upward ? image.max : image.min)[axis] =
                directed_value_of<T>([&](auto n) { return plane_value(n, rows[axis], corner); }, upward);
        }
    }
    return image;
}

// nvcc's device pass reads host code too, and fails on vector constants.
#if (defined(__GNUC__) || defined(__clang__)) && (defined(__SSE2__) || defined(__aarch64__)) && !defined(__CUDA_ARCH__)

/// A max and the negative of a min, side by side. Both are rounded up.
using BoundPair = double __attribute__((vector_size(16)));
using PairBits = std::int64_t __attribute__((vector_size(16)));

BOXEN_HOT PairBits bits_of_pair(BoundPair x) noexcept {
    return __builtin_bit_cast(PairBits, pin(x));
}

BOXEN_HOT BoundPair pair_of_bits(PairBits bits) noexcept {
    return pin(__builtin_bit_cast(BoundPair, bits));
}

template <class Mask>
BOXEN_HOT PairBits where(Mask mask) noexcept {
    return bits_of_pair(__builtin_bit_cast(BoundPair, mask));
}

BOXEN_HOT BoundPair absolute(BoundPair x) noexcept {
    return pair_of_bits(bits_of_pair(x) & INT64_MAX);
}

/// Makes `sum` the rounded sum of itself and the addend, and gives what that lost (Knuth's two-sum).
BOXEN_HOT BoundPair add_and_lose(BoundPair& sum, BoundPair addend) noexcept {
    const BoundPair before = sum;
    sum = pin(before + addend);
    const BoundPair added = pin(sum - before);
    return pin(pin(before - pin(sum - added)) + pin(addend - added));
}

/// What the rounded product of a and b has lost (Dekker, 1971).
BOXEN_HOT BoundPair lost_from_product(BoundPair a, BoundPair b, BoundPair product) noexcept {
    const auto top_of = [](BoundPair x) {
        const BoundPair grown = pin(x * 0x1.0000002p27);
        return pin(grown - pin(grown - x));
    };
    const BoundPair a_top = top_of(a), b_top = top_of(b), a_rest = pin(a - a_top), b_rest = pin(b - b_top);
    const BoundPair most = pin(pin(pin(a_top * b_top) - product) + pin(a_top * b_rest));
    return pin(pin(most + pin(a_rest * b_top)) + pin(a_rest * b_rest));
}

// In float, the three products of a bound are exact. Their sum errs by under 2.01 u of their sizes, and not at all if
// only one is not 0. What adding the offset loses is kept. If the way from the nearest float to that total is above the
// error, it tells on which side of that float the true value lies, less than an ulp away.
//
// No step underflows. It gives false for an input that is not finite, and for a bound that a float cannot hold.
BOXEN_HOT bool quick_affine_image(const Boxf& box, const AffineRows<float>& rows, Boxf& image) noexcept {
    using FloatPair = float __attribute__((vector_size(8)));
    constexpr std::int64_t ulp = 1 << 29;
    static constexpr double margins[2] = {0, 0x1p-51};
    const auto both_ways = [](const float& x) {
        return pair_of_bits(bits_of_pair(BoundPair{widen(x), widen(x)}) ^ PairBits{0, INT64_MIN});
    };
    if (box.is_empty()) return false;
    const BoundPair zero = pin(BoundPair{});
    const BoundPair low[3] = {both_ways(box.min.x), both_ways(box.min.y), both_ways(box.min.z)};
    const BoundPair high[3] = {both_ways(box.max.x), both_ways(box.max.y), both_ways(box.max.z)};
    PairBits is_unsure{};
    BoundPair total{};
    BOXEN_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
        const Planef& row = rows[axis];
        const auto term = [&](int k) BOXEN_HOT_LAMBDA {
            const double factor = widen(row.normal[k]);
            const BoundPair a = pin(low[k] * factor), b = pin(high[k] * factor);
            return pin(a > b ? a : b);
        };
        const auto is_used = [&](int k) { return int{to_bits(row.normal[k]) << 1 != 0}; };
        const BoundPair x = term(0), y = term(1), z = term(2);
        const BoundPair error =
            (absolute(x) + absolute(y) + absolute(z)) * margins[(is_used(0) + is_used(1) + is_used(2)) / 2];
        BoundPair sum = pin(pin(x + y) + z);
        const BoundPair lost = add_and_lose(sum, both_ways(row.offset));
        const BoundPair nearest = pair_of_bits((bits_of_pair(sum) + ulp / 2) & -ulp);
        const BoundPair rest = pin(pin(sum - nearest) + lost);
        const BoundPair bound =
            pair_of_bits(bits_of_pair(nearest) + (where(rest > zero) & ((where(sum < zero) & -ulp) | ulp)));
        const FloatPair narrowed = __builtin_convertvector(bound, FloatPair);
        const float upper = pin(narrowed[0]), minus_lower = pin(narrowed[1]);
        is_unsure |= where(absolute(rest) < pin(error)) | where(BoundPair{widen(upper), widen(minus_lower)} != bound);
        total = pin(total + sum);
        image.max[axis] = upper + pin(0.0F);
        image.min[axis] = pin(0.0F) - minus_lower;
    }
    return (is_unsure[0] | is_unsure[1]) == 0 && is_finite(total[0] + total[1]);
}

// In double, what each step loses is kept apart, exactly. With `loss` the total size of those parts, their rounded sum
// errs by under 6.01 u loss. It is added to the sum once more. If what that loses is above the error, it tells on which
// side of the result the true value lies, less than an ulp away.
//
// No step underflows if each input is 0 or above 2^-400. An input that is not finite, or an overflow, gives a bound
// that is not finite. Those cases give false.
BOXEN_HOT bool quick_affine_image(const Boxd& box, const AffineRows<double>& rows, Boxd& image) noexcept {
    const BoundPair zero = pin(BoundPair{});
    const auto is_faint = [&](BoundPair x) { return where(absolute(x) < 0x1p-400) & where(x != zero); };
    PairBits is_unsure{};
    BoundPair ends[3][2];  // for a factor that is not negative, and for one that is
    BOXEN_UNROLL
    for (int k = 0; k < 3; ++k) {
        const double low = -pin(box.min[k]), high = pin(box.max[k]);
        ends[k][0] = pin(BoundPair{high, low});
        ends[k][1] = pin(BoundPair{low, high});
        is_unsure |= where(ends[k][0] < -ends[k][1]) | is_faint(ends[k][0]);
    }
    BoundPair total{};
    BOXEN_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
        const Planed& row = rows[axis];
        BoundPair sum = pin(BoundPair{pin(row.offset), -pin(row.offset)});
        BoundPair lost{}, loss{};
        is_unsure |= is_faint(BoundPair{row.normal.x, row.normal.y}) | is_faint(BoundPair{row.normal.z, row.offset});
        BOXEN_UNROLL
        for (int k = 0; k < 3; ++k) {
            const double size = absolute(pin(row.normal[k]));
            const BoundPair factor{size, size}, end = ends[k][to_bits(row.normal[k]) / sign_bit<double>];
            const BoundPair product = pin(factor * end);
            const auto keep = [&](BoundPair part) {
                lost = pin(lost + part);
                loss = pin(loss + absolute(part));
            };
            keep(lost_from_product(factor, end, product));
            keep(add_and_lose(sum, product));
        }
        const BoundPair rest = add_and_lose(sum, lost);
        is_unsure |= where(absolute(rest) < pin(loss * 0x1p-50));
        const BoundPair bound = pair_of_bits(bits_of_pair(sum) + (where(rest > zero) & (where(sum < zero) | 1)));
        total = pin(pin(total + loss) + pin(absolute(bound) + absolute(sum)));
        image.max[axis] = pin(bound[0] + zero[0]);
        image.min[axis] = pin(zero[1] - bound[1]);
    }
    return (is_unsure[0] | is_unsure[1]) == 0 && is_finite(total[0] + total[1]);
}

#else

template <Real T>
BOXEN_HOST_DEVICE bool quick_affine_image(const Box<T>& /*box*/, const AffineRows<T>& /*rows*/,
                                          Box<T>& /*image*/) noexcept {
    return false;
}

#endif

/// Empty if the box is, or a row is not valid.
template <Real T>
BOXEN_HOT Box<T> affine_image(const Box<T>& box, const AffineRows<T>& rows) noexcept {
    Box<T> image;
    return quick_affine_image(box, rows, image) ? image : exact_affine_image(box, rows);
}

}  // namespace boxen::detail::inline BOXEN_ABI
