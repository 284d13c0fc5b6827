#pragma once

#include "bvh/traverse/pair_search.hpp"

namespace boxen::detail {

/// A tree, and a number above all its indices.
template <Real T>
struct PairSide {
    BvhView<T> bvh;
    std::size_t index_end;
};

/// Runs the pair walk on some tasks, with the leaves of its choice.
template <Real T>
using RunPairTasks = FunctionRef<void(const PairSearch<T>&, std::span<const PairTask>, Meter&)>;

/// The pairs between two trees, or within the first if `is_one_tree`, sorted.
template <Real T>
std::vector<IndexPair> sorted_pairs(PairSide<T> first, PairSide<T> second, bool is_one_tree, RunPairTasks<T> run,
                                    const Execution& execution);

}  // namespace boxen::detail
