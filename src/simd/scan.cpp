// The scan behind every query of a BoxArray.

#include <algorithm>

#include "simd/dispatch.hpp"
#include "simd/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/scan.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "simd/filters-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {
namespace {

// Two passes over each stretch. The first has no branch, and most blocks need no more; the second finds the stretch
// still in the nearest cache.
template <Real T, class S>
HWY_NOINLINE void scan(const Block<T>* all_blocks, const S& shape, std::span<std::uint64_t> words) {
    const Filter<T, S> filter(shape);
    if (filter.meets_nothing()) return std::fill(words.begin(), words.end(), 0);
    constexpr std::size_t stretch = 64 / blocks_per_word;
    for (std::size_t first = 0; first < words.size(); first += stretch) {
        const Block<T>* const blocks = all_blocks + first * blocks_per_word;
        const std::size_t count = std::min(stretch, words.size() - first);
        std::uint16_t bits[64];
        std::uint64_t busy = 0;
        for (std::size_t i = 0; i < count * blocks_per_word; ++i) {
            bits[i] = static_cast<std::uint16_t>(maybe_bits(blocks[i], filter));
            busy |= std::uint64_t{bits[i] != 0} << i;
        }
        while (!ExactFilter<Filter<T, S>> && busy != 0) {
            const unsigned i = take_lowest(busy);
            bits[i] = static_cast<std::uint16_t>(exact_bits(blocks[i], filter, shape, bits[i]));
        }
        for (std::size_t i = 0; i < count; ++i) {
            std::uint64_t word = 0;
            for (std::size_t k = 0; k < blocks_per_word; ++k) {
                word |= std::uint64_t{bits[i * blocks_per_word + k]} << (k * block_width);
            }
            words[first + i] = word;
        }
    }
}

template <Real T>
void mask(const Block<T>* blocks, const Shape<T>& shape, std::span<std::uint64_t> words) {
    std::visit([&](const auto& which) { scan(blocks, which, words); }, shape);
}

template <Real T>
constexpr ScanKernels<T> kernels{mask<T>};

const KernelPair<ScanKernels>& scan_table() {
    static constexpr KernelPair<ScanKernels> table{kernels<float>, kernels<double>};
    return table;
}

}  // namespace
}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace boxen::detail {

HWY_EXPORT(scan_table);

const KernelPair<ScanKernels>& scan_kernels() {
    return BOXEN_DISPATCH(scan_table)();
}

}  // namespace boxen::detail
#endif
