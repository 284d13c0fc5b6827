#include "base/radix_sort.hpp"

namespace boxen::detail {

void sort_indices(std::span<std::uint32_t> indices, std::size_t end) {
    radix_sort(indices, static_cast<unsigned>(std::bit_width(end)), [](std::uint32_t index) { return index; });
}

}  // namespace boxen::detail
