#pragma once

// Many queries in one call. One thread takes them all as one piece, unless it has progress to tell.

#include <algorithm>
#include <utility>

#include "base/errors.hpp"
#include "base/meter.hpp"
#include "boxen/lists.hpp"

namespace boxen::detail {

/// No more than this many queries are not worth a second thread.
inline constexpr std::size_t least_piece = 256;

/// Runs job(meter) as a batch of one.
template <class MeteredJob>
void run_alone(const Execution& execution, const MeteredJob& job) {
    Executor::run_alone(execution, [&](Executor executor) { run_metered(executor, job); });
}

inline std::size_t piece_length(std::size_t count, Executor executor) noexcept {
    const std::size_t alone = executor.is_polled() ? std::max<std::size_t>(count / 128, 4096) : count;
    return least_piece * (1 + (executor.is_alone() ? alone : std::min<std::size_t>(count / 64, 4096)) / least_piece);
}

/// Calls answer(queries, results, meter) for each piece of both.
template <class Queries, class Result, class Answer>
void answer_each(const char* call, Queries queries, std::span<Result> results, const Execution& execution,
                 const Answer& answer) {
    const std::size_t count = queries.size();
    require_length(call, count, "places for its results", results.size());
    const auto job = [&](Executor executor) {
        const auto answer_piece = [&](std::size_t begin, std::size_t end) {
            run_metered(executor, [&](Meter& meter) {
                answer(queries.subspan(begin, end - begin), results.subspan(begin, end - begin), meter);
            });
        };
        executor.for_pieces(count, piece_length(count, executor), 1, answer_piece);
    };
    Executor::run(execution, job, count <= least_piece);
}

/// The lists that append(i, items, meter) makes for each of `count` queries.
template <class Item, class Append>
Lists<Item> list_each(std::size_t count, const Execution& execution, const Append& append) {
    constexpr std::size_t block_size = 8192;  // so that no copy goes long without a checkpoint
    Lists<Item> lists{{}, std::vector<std::size_t>(count + 1)};
    const auto job = [&](Executor executor) {
        const std::size_t length = piece_length(count, executor);
        std::vector<std::vector<std::vector<Item>>> pieces(piece_count(count, length));
        const auto write_blocks = [&](std::size_t begin, std::size_t end) {
            run_metered(executor, [&](Meter& meter) {
                std::vector<Item> block;
                for (std::size_t i = begin; i < end; ++i) {
                    const std::size_t start = block.size();
                    append(i, block, meter);
                    lists.offsets[i + 1] = block.size() - start;
                    if (block.size() >= block_size || i + 1 == end)
                        pieces[begin / length].push_back(std::exchange(block, {}));
                }
            });
        };
        executor.for_pieces(count, length, 1, write_blocks);
        for (std::size_t i = 0; i < count; ++i) lists.offsets[i + 1] += lists.offsets[i];
        lists.items.reserve(lists.offsets.back());
        for (auto& piece : pieces) {
            for (std::vector<Item>& block : piece) {
                executor.checkpoint();
                lists.items.insert(lists.items.end(), block.begin(), block.end());
                block = std::vector<Item>();
            }
        }
    };
    Executor::run(execution, job, count <= least_piece);
    return lists;
}

}  // namespace boxen::detail
