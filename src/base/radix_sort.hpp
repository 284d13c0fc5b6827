#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace boxen::detail {

/// Sorts by key(value), an integer below 2^bits, in time that grows only with the count.
template <class V, class Key>
void radix_sort(std::span<V> values, unsigned bits, const Key& key) {
    constexpr unsigned widest_digit = 11;
    if (values.size() < 128) {
        return std::sort(values.begin(), values.end(), [&](const V& a, const V& b) { return key(a) < key(b); });
    }
    const unsigned passes = std::max((bits + widest_digit - 1) / widest_digit, 1U);
    const unsigned width = (bits + passes - 1) / passes;
    const std::size_t digit_count = std::size_t{1} << width;
    std::vector<V> spare(values.size());
    std::span<V> from = values;
    std::span<V> to = spare;
    for (unsigned pass = 0; pass < passes; ++pass, std::swap(from, to)) {
        const auto digit = [key, shift = pass * width, digit_count](const V& value) {
            return key(value) >> shift & (digit_count - 1);
        };
        std::size_t starts[std::size_t{1} << widest_digit];
        std::fill_n(starts, digit_count, 0);
        for (const V& value : from) ++starts[digit(value)];
        std::exclusive_scan(starts, starts + digit_count, starts, std::size_t{0});
        for (const V& value : from) to[starts[digit(value)]++] = value;
    }
    if (from.data() != values.data()) std::copy(from.begin(), from.end(), values.begin());
}

/// Sorts indices that are all below `end`.
void sort_indices(std::span<std::uint32_t> indices, std::size_t end);

}  // namespace boxen::detail
