#pragma once

#include <bit>
#include <concepts>

#include "base/assert.hpp"
#include "boxen/exact/config.hpp"

namespace boxen::detail {

/// Removes the lowest bit of a set that is not empty, and gives its position.
template <std::unsigned_integral Set>
BOXEN_HOT unsigned take_lowest(Set& bits) noexcept {
    BOXEN_ASSERT(bits != 0);
    const auto position = static_cast<unsigned>(std::countr_zero(bits));
    bits &= bits - 1;
    return position;
}

BOXEN_HOT constexpr bool has_bit(unsigned bits, unsigned position) noexcept {
    return (bits >> position & 1) != 0;
}

}  // namespace boxen::detail
