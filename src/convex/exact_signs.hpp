#pragma once

// The exact stage for two valid convex shapes with finite radii.

#include "convex/data.hpp"

namespace boxen::detail {

bool meet_exactly(const ConvexData& a, const ConvexData& b) noexcept;

/// The sign of their distance, which is negative unless the least of moves can part them. `normal` is a guess at the
/// direction from a to b.
int sign_of_separation(const ConvexData& a, const ConvexData& b, const Vec3d& normal);

}  // namespace boxen::detail
