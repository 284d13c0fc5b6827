#pragma once

#include <numeric>

#include "boxen/lists.hpp"

namespace boxen::detail {

/// A counting sort. produce(add) is run twice, and calls add(group, item) for the same items each time.
template <class Item, class Produce>
Lists<Item> grouped(std::size_t group_count, const Produce& produce) {
    Lists<Item> lists{{}, std::vector<std::size_t>(group_count + 2)};
    produce([&](std::size_t group, const Item& /*item*/) { ++lists.offsets[group + 2]; });
    std::partial_sum(lists.offsets.begin(), lists.offsets.end(), lists.offsets.begin());
    lists.items.resize(lists.offsets.back());
    produce([&](std::size_t group, const Item& item) { lists.items[lists.offsets[group + 1]++] = item; });
    lists.offsets.pop_back();
    return lists;
}

}  // namespace boxen::detail
