#pragma once

#include "boxen/core/box.hpp"

namespace boxen::detail {

/// The sizes within which the fast filters neither overflow nor lose much to underflow.
template <Real T>
struct Ordinary {
    static constexpr bool is_float = std::same_as<T, float>;

    /// The most for a coordinate or a component of a direction.
    static constexpr T large = static_cast<T>(is_float ? 0x1p38 : 0x1p330);
    /// The least for the longest component of a direction. u small^3 is at least 64 tiny.
    static constexpr T small = static_cast<T>(is_float ? 0x1p-32 : 0x1p-320);
    /// The least for a component of an origin or a direction, unless it is 0. It is above tiny / u.
    static constexpr T least = static_cast<T>(is_float ? 0x1p-80 : 0x1p-640);

    /// True for an empty box too.
    [[nodiscard]] static bool holds(const Box<T>& box) noexcept {
        return box.is_empty() || boxen::contains(Box<T>{{-large, -large, -large}, {large, large, large}}, box);
    }
};

}  // namespace boxen::detail
