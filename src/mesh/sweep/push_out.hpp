#pragma once

#include "mesh/sweep/level.hpp"

namespace boxen::detail {

template <Real T>
Vec3<T> way_out_of(const Level<T>& level, const Capsule<T>& capsule);

}  // namespace boxen::detail
