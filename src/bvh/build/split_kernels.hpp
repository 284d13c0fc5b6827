#pragma once

#include <algorithm>

#include "base/sample.hpp"
#include "bvh/build/split.hpp"
#include "simd/kernel_table.hpp"

namespace boxen::detail {

/// Sums of a few coordinates up to this size are finite.
template <Real T>
inline constexpr T moderate = largest<T> / 8;

/// Every item, or one from each stride of a large set.
template <Real T>
struct Sampled {
    const Item<T>* items;
    std::size_t stride;
    std::size_t size;

    BOXEN_HOT Sampled(std::span<Item<T>> all, Sample sample) noexcept
        : items(all.data()),
          stride(std::max<std::size_t>(all.size() >> static_cast<unsigned>(sample), 1)),
          size(stride == 1 ? all.size() : all.size() / stride) {}

    BOXEN_HOT const Item<T>& operator[](std::size_t k) const noexcept {
        return items[stride == 1 ? k : sampled_index(k, stride)];
    }
};

template <Real T>
struct SplitKernels {
    /// As split_by_area, but a part is empty if there is no useful cut.
    std::size_t (*cut)(std::span<Item<T>> items, const Shaping<T>& shaping);
};

const KernelPair<SplitKernels>* look_up(const KernelPair<SplitKernels>*);

}  // namespace boxen::detail
