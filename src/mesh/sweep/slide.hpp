#pragma once

#include "mesh/sweep/level.hpp"

namespace boxen::detail {

template <Real T>
Slide<T, Touch<T>> slide_through(const Level<T>& level, const Capsule<T>& capsule, const Vec3<T>& displacement);

}  // namespace boxen::detail
