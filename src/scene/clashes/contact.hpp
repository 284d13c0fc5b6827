#pragma once

#include "scene/clashes/probe.hpp"

namespace boxen::detail {

/// A point of each surface, within the tolerance of the other, if a quick look finds two. Where faces coincide but for
/// rounding, that spares exact tests which would all take their slowest path.
template <Real T>
std::optional<std::array<Vec3<T>, 2>> plain_contact(const Part<T>& a, const Part<T>& b, const Gauge& gauge,
                                                    Meter& meter);

}  // namespace boxen::detail
