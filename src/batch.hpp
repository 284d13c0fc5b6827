#pragma once

// Many queries in one call.

#include "boxen/results.hpp"
#include "errors.hpp"
#include "parallel.hpp"

namespace boxen::detail {

inline constexpr std::size_t queries_per_piece = 256;

/// results[i] = answer(queries[i]).
template <class Query, class Result, class Answer>
void answer_each(const char* call, std::span<const Query> queries, std::span<Result> results, unsigned threads,
                 const Answer& answer) {
    require_length(call, queries.size(), "places for its results", results.size());
    for_pieces(threads, queries.size(), queries_per_piece, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) results[i] = answer(queries[i]);
    });
}

/// The lists that append(i, items) adds, for each i below `count`.
template <class Item, class Append>
Lists<Item> list_each(std::size_t count, unsigned threads, const Append& append) {
    Lists<Item> lists{{}, std::vector<std::size_t>(count + 1)};
    std::vector<std::vector<Item>> pieces(piece_count(count, queries_per_piece));
    for_pieces(threads, count, queries_per_piece, [&](std::size_t begin, std::size_t end) {
        std::vector<Item> items;
        items.reserve(end - begin);
        for (std::size_t i = begin; i < end; ++i) {
            const std::size_t before = items.size();
            append(i, items);
            lists.offsets[i + 1] = items.size() - before;
        }
        pieces[begin / queries_per_piece] = std::move(items);
    });
    for (std::size_t i = 0; i < count; ++i) lists.offsets[i + 1] += lists.offsets[i];
    lists.items.reserve(lists.offsets.back());
    for (std::vector<Item>& piece : pieces) {
        const std::vector<Item> items = std::move(piece);
        lists.items.insert(lists.items.end(), items.begin(), items.end());
    }
    return lists;
}

}  // namespace boxen::detail
