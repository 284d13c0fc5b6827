#pragma once

#include <cstdint>

#include "boxen/detail/config.hpp"

namespace boxen::detail {

/// Visits one index from each whole stretch of [0, count), at a place that varies so that no lattice can alias with it.
template <class Visit>
BOXEN_HOT void for_sampled_indices(std::size_t count, std::size_t stretch, const Visit& visit) {
    std::uint32_t jitter = 0;
    for (std::size_t first = 0; first + stretch <= count; first += stretch) {
        jitter += 0x9E3779B9;
        visit(first + static_cast<std::size_t>(std::uint64_t{jitter} * stretch >> 32));
    }
}

/// Mixes a number into a fraction in [0, 1).
BOXEN_HOT float scrambled_fraction(std::uint32_t number) noexcept {
    number *= 0x9E3779B9;
    number = (number ^ number >> 15) * 0x85EBCA6B;
    return static_cast<float>((number ^ number >> 13) >> 8) * 0x1p-24F;
}

}  // namespace boxen::detail
