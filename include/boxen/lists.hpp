#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "boxen/exact/config.hpp"

namespace boxen {

/// A position in the caller's order.
using Index = std::uint32_t;

/// One list for each query of a batch, end to end: list i is items[offsets[i]] up to items[offsets[i + 1]].
template <class Item>
struct Lists {
    std::vector<Item> items;
    std::vector<std::size_t> offsets;

    [[nodiscard]] BOXEN_INLINE std::size_t size() const noexcept { return offsets.empty() ? 0 : offsets.size() - 1; }
    [[nodiscard]] BOXEN_INLINE std::span<const Item> operator[](std::size_t i) const noexcept {
        return {items.data() + offsets[i], offsets[i + 1] - offsets[i]};
    }

    BOXEN_INLINE bool operator==(const Lists&) const = default;
};

}  // namespace boxen
