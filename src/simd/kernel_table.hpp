#pragma once

// Vector code is compiled once for each instruction set, and reached through a table of functions: a struct template
// over the number type, which one unit fills with the macros of dispatch.hpp.

#include <array>
#include <atomic>
#include <tuple>
#include <utility>

#include "boxen/exact/floats.hpp"

namespace boxen::detail {

template <template <class> class Kernels>
using KernelPair = std::pair<Kernels<float>, Kernels<double>>;

/// Stands for the chosen instruction set; 0 until the first look-up.
inline std::atomic<std::size_t> target_slot = 0;
inline constexpr std::size_t target_slot_count = 32;

/// By slot; null until looked up, and always in slot 0.
template <template <class> class Kernels>
inline std::array<std::atomic<const KernelPair<Kernels>*>, target_slot_count> known_tables{};

/// The kernels for the chosen instruction set. Each table declares `look_up(const KernelPair<Kernels>*)`, whose
/// argument only picks the overload, and BOXEN_EXPORT_KERNELS defines it.
template <template <class> class Kernels, Real T>
BOXEN_HOT const Kernels<T>& kernels() {
    const KernelPair<Kernels>* table =
        known_tables<Kernels>[target_slot.load(std::memory_order_relaxed)].load(std::memory_order_relaxed);
    if (table == nullptr) [[unlikely]] {
        table = look_up(table);
        known_tables<Kernels>[target_slot] = table;
    }
    return std::get<Kernels<T>>(*table);
}

}  // namespace boxen::detail
