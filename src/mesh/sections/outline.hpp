#pragma once

#include "mesh/sections/polylines.hpp"

namespace boxen::detail {

/// Replaces the loops by the outline of what they fill by the non-zero rule, seen from the normal's side. So parts that
/// overlap or abut give their union. Open polylines stay, and a loop that is then a hole in nothing stays one.
Polylines outline_of(const Polylines& polylines, const Vec3d& normal, Meter& meter);

}  // namespace boxen::detail
