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
    Executor::run(
        execution, [&](Executor executor) { run_metered(executor, job); }, true);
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
    Executor::run(
        execution,
        [&](Executor executor) {
            executor.for_pieces(
                count, piece_length(count, executor),
                [&](std::size_t begin, std::size_t end) {
                    run_metered(executor, [&](Meter& meter) {
                        answer(queries.subspan(begin, end - begin), results.subspan(begin, end - begin), meter);
                    });
                },
                1);
        },
        count <= least_piece);
}

/// Takes the lists of one piece in turn. It keeps them in blocks, so that no copy goes long without a checkpoint.
template <class Item>
class ListWriter {
public:
    /// The next list is what is appended here.
    std::vector<Item> items;

    ListWriter() = default;
    explicit ListWriter(std::size_t* lengths) noexcept : lengths_(lengths) {}

    void end_list() {
        *lengths_++ = items.size() - start_;
        if (items.size() >= block_size) blocks_.push_back(std::exchange(items, {}));
        start_ = items.size();
    }

    void move_to_end_of(std::vector<Item>& all, Executor executor) {
        blocks_.push_back(std::move(items));
        for (std::vector<Item>& block : blocks_) {
            executor.checkpoint();
            all.insert(all.end(), block.begin(), block.end());
            block = std::vector<Item>();
        }
    }

private:
    static constexpr std::size_t block_size = 8192;

    std::vector<std::vector<Item>> blocks_;
    std::size_t* lengths_ = nullptr;
    std::size_t start_ = 0;
};

/// The lists that write(begin, end, writer, meter) makes for each piece of `count` queries.
template <class Item, class Write>
Lists<Item> list_each(std::size_t count, const Execution& execution, const Write& write) {
    Lists<Item> lists{{}, std::vector<std::size_t>(count + 1)};
    Executor::run(
        execution,
        [&](Executor executor) {
            const std::size_t length = piece_length(count, executor);
            std::vector<ListWriter<Item>> pieces(piece_count(count, length));
            executor.for_pieces(
                count, length,
                [&](std::size_t begin, std::size_t end) {
                    ListWriter<Item> writer(&lists.offsets[begin + 1]);
                    run_metered(executor, [&](Meter& meter) { write(begin, end, writer, meter); });
                    pieces[begin / length] = std::move(writer);
                },
                1);
            for (std::size_t i = 0; i < count; ++i) lists.offsets[i + 1] += lists.offsets[i];
            lists.items.reserve(lists.offsets.back());
            for (ListWriter<Item>& piece : pieces) piece.move_to_end_of(lists.items, executor);
        },
        count <= least_piece);
    return lists;
}

/// The lists that append(i, items, meter) makes for each of `count` queries.
template <class Item, class Append>
Lists<Item> list_one_by_one(std::size_t count, const Execution& execution, const Append& append) {
    return list_each<Item>(count, execution, [&](std::size_t begin, std::size_t end, auto& writer, Meter& meter) {
        for (std::size_t i = begin; i < end; ++i) {
            append(i, writer.items, meter);
            writer.end_list();
        }
    });
}

}  // namespace boxen::detail
