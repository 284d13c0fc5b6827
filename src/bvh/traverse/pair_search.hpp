#pragma once

// What the pair walk is given. It is the same for every target.

#include <utility>
#include <vector>

#include "base/meter.hpp"
#include "bvh/view.hpp"

namespace boxen::detail {

using IndexPair = std::pair<Index, Index>;

/// The pairs between two subtrees, or within one if `second` is nowhere.
struct PairTask {
    Index first;
    Index second;

    static PairTask whole(bool is_one_tree) noexcept { return {0, is_one_tree ? nowhere : 0}; }
};

template <Real T>
struct PairSearch {
    BvhView<T> first;
    BvhView<T> second;
    bool is_one_tree;
    /// Takes pairs a few at a time, and returns false to stop.
    FunctionRef<bool(std::span<const IndexPair>)> sink;
    /// Takes the tasks with fewer than `small_task` items, instead of running them.
    std::vector<PairTask>* put_off = nullptr;
    Index small_task = 0;
};

}  // namespace boxen::detail
