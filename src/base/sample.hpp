#pragma once

#include <cstdint>

#include "boxen/exact/config.hpp"

namespace boxen::detail {

/// An index in the k-th stride, at a place that varies so that no lattice can alias with it.
BOXEN_HOT std::size_t sampled_index(std::size_t k, std::size_t stride) noexcept {
    const std::uint32_t jitter = static_cast<std::uint32_t>(k + 1) * 0x9E3779B9;
    return k * stride + static_cast<std::size_t>(std::uint64_t{jitter} * stride >> 32);
}

/// Visits one index from each whole stride of [0, count).
template <class Visit>
BOXEN_HOT void for_sampled_indices(std::size_t count, std::size_t stride, const Visit& visit) {
    for (std::size_t k = 0; (k + 1) * stride <= count; ++k) visit(sampled_index(k, stride));
}

/// Mixes a number into a fraction in [0, 1).
BOXEN_HOT float scrambled_fraction(std::uint32_t number) noexcept {
    number *= 0x9E3779B9;
    number = (number ^ number >> 15) * 0x85EBCA6B;
    return static_cast<float>((number ^ number >> 13) >> 8) * 0x1p-24F;
}

}  // namespace boxen::detail
