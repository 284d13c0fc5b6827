#pragma once

// The filter for one box against a frustum: several planes a step, in the vector types that GCC and Clang have on
// every CPU, and with no branch, since which plane culls a box cannot be predicted.

#include "boxen/core/frustum.hpp"
#include "boxen/core/overlap.hpp"

namespace boxen::detail::inline BOXEN_ABI {

// nvcc's device pass reads host code too, and fails on vector types.
#if (defined(__GNUC__) || defined(__clang__)) && !defined(__CUDA_ARCH__)

// A plane's greatest value over the box is v = offset + the sum of max(n min, n max). Let M be the box's largest
// coordinate in size, and N the normal's 1-norm. In any order, fused or not, the error is under 4.01 u (N M +
// |offset|). As |offset| <= |v| + N M, that is under 8.1 u N M + 4.1 u |v|, so the sign is sure if |v| > 16 u N M,
// which also covers the rounding of that bound. Underflow adds `tiny` in each of seven steps. Numbers below 2^60 cannot
// overflow, and larger ones are left to the exact stage.
template <Real T>
BOXEN_HOT Verdict reach_verdict(const Box<T>& box, const Frustum<T>& frustum) noexcept {
    typedef T Lanes __attribute__((vector_size(16)));  // NOLINT(modernize-use-using): GCC drops it from an alias
    constexpr std::size_t width = sizeof(Lanes) / sizeof(T);
    constexpr T tame = 0x1p60F;
    const auto largest_of = [](Lanes a, Lanes b) { return a > b ? a : b; };
    const T size = maximum(maximum(maximum(-box.min.x, box.max.x), maximum(-box.min.y, box.max.y)),
                           maximum(-box.min.z, box.max.z));
    const T error = pin(size * (16 * roundoff<T>)+tiny<T>);
    auto behind = Lanes{} != Lanes{};
    auto reaches = ~behind;
    BOXEN_UNROLL
    for (std::size_t first = 0; first < 6; first += width) {
        const Plane<T>* const planes = &frustum.planes[first + width > 6 ? 6 - width : first];
        const auto column = [&](auto of) {
            if constexpr (width == 2) {
                return Lanes{of(planes[0]), of(planes[1])};
            } else {
                return Lanes{of(planes[0]), of(planes[1]), of(planes[2]), of(planes[3])};
            }
        };
        const Lanes offset = column([](const Plane<T>& plane) { return plane.offset; });
        Lanes value = offset;
        Lanes norm{};
        BOXEN_UNROLL
        for (int axis = 0; axis < 3; ++axis) {
            const Lanes normal = column([&](const Plane<T>& plane) { return plane.normal[axis]; });
            value += largest_of(normal * box.min[axis], normal * box.max[axis]);
            norm += largest_of(normal, -normal);
        }
        const Lanes bound = norm * error + 8 * tiny<T>;
        const auto is_tame = norm + largest_of(offset, -offset) < tame;
        behind |= (value < -bound) & is_tame;
        reaches &= (value > bound) & is_tame;
    }
    struct Halves {
        std::uint64_t low, high;
    };
    const auto any = __builtin_bit_cast(Halves, behind);
    const auto all = __builtin_bit_cast(Halves, reaches);
    const bool is_behind = (any.low | any.high) != 0;
    const bool is_reached = (all.low & all.high) == ~std::uint64_t{0};
    const bool is_ordered = all_at_most(box.min, box.max);
    if (is_behind == is_reached || !(size < tame) || !is_ordered) [[unlikely]] {
        return Verdict::unsure;
    }
    return static_cast<Verdict>(is_reached);
}

#else

template <Real T>
BOXEN_HOST_DEVICE Verdict reach_verdict(const Box<T>& /*box*/, const Frustum<T>& /*frustum*/) noexcept {
    return Verdict::unsure;
}

#endif

}  // namespace boxen::detail::inline BOXEN_ABI
