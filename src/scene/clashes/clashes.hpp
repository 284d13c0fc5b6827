#pragma once

#include "scene/instances/data.hpp"

namespace boxen::detail {

/// The clearance and the tolerance are 0 or more.
template <Real T>
std::vector<Clash<T>> find_clashes(const SceneData<T>& scene, const ClashOptions<T>& options,
                                   const Execution& execution);

/// True if they overlap or touch.
template <Real T>
bool solids_meet(const Instance<T>& a, const Instance<T>& b, const Execution& execution);

}  // namespace boxen::detail
