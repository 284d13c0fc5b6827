#pragma once

// The one order of results: by reported value, then by index.

#include <algorithm>
#include <cstdint>
#include <span>

#include "boxen/exact/floats.hpp"

namespace boxen::detail {

/// By default it is no result, and every result ranks before it.
template <Real T>
struct Rank {
    T value = stored_infinity<T>;
    std::uint32_t index = ~std::uint32_t{0};

    [[nodiscard]] BOXEN_HOT bool is_result() const noexcept { return index != Rank{}.index; }

    [[nodiscard]] BOXEN_HOT bool operator<(const Rank& other) const noexcept {
        return value < other.value || (value == other.value && index < other.index);
    }
};

/// Orders hits, which have a `t`, and neighbours, which have a `distance`.
struct ByRank {
    template <class Result>
    BOXEN_HOT static auto rank_of(const Result& result) noexcept {
        if constexpr (requires { result.t; }) {
            return Rank<decltype(result.t)>{result.t, result.index};
        } else {
            return Rank<decltype(result.distance)>{result.distance, result.index};
        }
    }

    template <class Result>
    BOXEN_HOT bool operator()(const Result& a, const Result& b) const noexcept {
        return rank_of(a) < rank_of(b);
    }
};

/// Out of line, so that kernels share it.
template <class Result>
[[gnu::noinline]] void sort_by_rank(std::span<Result> results) noexcept {
    std::sort(results.begin(), results.end(), ByRank{});
}

}  // namespace boxen::detail
