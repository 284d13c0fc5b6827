#pragma once

#include "bvh/traverse/pair_search.hpp"
#include "scene/instances/data.hpp"

namespace boxen::detail {

/// At least the pairs that may clash, sorted. Two instances that are each in both sets come once.
template <Real T>
std::vector<IndexPair> near_instances(const SceneData<T>& scene, const ClashOptions<T>& options,
                                      const Execution& execution);

}  // namespace boxen::detail
