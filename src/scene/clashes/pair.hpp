#pragma once

#include "scene/clashes/part.hpp"

namespace boxen::detail {

/// Its indices are left 0. Neither number is negative.
template <Real T>
std::optional<Clash<T>> clash_between(const Part<T>& a, const Part<T>& b, T clearance, std::optional<T> tolerance,
                                      Meter& meter);

/// For parts whose surfaces do not meet: a point of one that lies within the other.
template <Real T>
std::optional<Vec3<T>> buried_point(const Part<T>& a, const Part<T>& b, Meter& meter);

}  // namespace boxen::detail
