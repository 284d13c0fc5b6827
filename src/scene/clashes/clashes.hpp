#pragma once

#include "scene/instances/data.hpp"

namespace boxen::detail {

/// The clearance is 0 or more.
template <Real T>
std::vector<Clash<T>> find_clashes(const SceneData<T>& scene, T clearance, const Execution& execution);

}  // namespace boxen::detail
