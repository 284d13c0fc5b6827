#pragma once

#include "tree/store.hpp"

namespace boxen::detail {

using IndexPair = std::pair<Index, Index>;

/// The pairs between two trees, or within the first if there is no second, in any order.
template <Real T>
void visit_pairs(const TreeStore<T>& first, const TreeStore<T>* second, PairSink sink);

/// The same pairs, sorted.
template <Real T>
std::vector<IndexPair> sorted_pairs(const TreeStore<T>& first, const TreeStore<T>* second, unsigned threads);

}  // namespace boxen::detail
