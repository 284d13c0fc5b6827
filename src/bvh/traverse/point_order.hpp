#pragma once

// Points that lie together take the same way down a tree. So a large batch is answered along a space-filling curve,
// which finds the nodes in the cache and the branches predicted. No answer depends on it.

#include "base/batch.hpp"
#include "boxen/core/box.hpp"
#include "simd/prefetch.hpp"

namespace boxen::detail {

/// The positions of the points, in the low halves, by their cell along a Morton curve through the bounds.
template <Real T>
std::vector<std::uint64_t> curve_order(std::span<const Vec3<T>> points, const Box<T>& bounds);

/// As answer_each, for points that are answered in any order.
template <Real T, class Result, class Answer>
void answer_along_curve(const char* call, std::span<const Vec3<T>> points, std::span<Result> results,
                        const Box<T>& bounds, const Execution& execution, const Answer& answer) {
    constexpr std::size_t least_sorted = 2048;
    constexpr std::size_t most_sorted = std::size_t{1} << 19;
    constexpr std::size_t handful = 128;
    if (points.size() < least_sorted) return answer_each(call, points, results, execution, answer);
    require_length(call, points.size(), "places for its results", results.size());
    Executor::run(execution, [&](Executor executor) {
        for (std::size_t first = 0; first < points.size(); first += most_sorted) {
            const auto order = curve_order(points.subspan(first, std::min(most_sorted, points.size() - first)), bounds);
            const auto position = [&](std::size_t i) { return first + static_cast<std::uint32_t>(order[i]); };
            executor.for_pieces(order.size(), piece_length(order.size(), executor),
                                static_cast<double>(order.size()) / static_cast<double>(points.size()),
                                [&](std::size_t begin, std::size_t end) {
                                    run_metered(executor, [&](Meter& meter) {
                                        Vec3<T> some[handful];
                                        Result answers[handful];
                                        for (; begin < end; begin += handful) {
                                            const std::size_t count = std::min(handful, end - begin);
                                            for (std::size_t i = 0; i < count; ++i)
                                                some[i] = points[position(begin + i)];
                                            for (std::size_t i = 0; i < count; ++i)
                                                prefetch(results[position(begin + i)]);
                                            answer(std::span<const Vec3<T>>(some, count),
                                                   std::span<Result>(answers, count), meter);
                                            for (std::size_t i = 0; i < count; ++i)
                                                results[position(begin + i)] = answers[i];
                                        }
                                    });
                                });
        }
    });
}

}  // namespace boxen::detail
