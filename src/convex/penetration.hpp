#pragma once

#include "convex/descent.hpp"

namespace boxen::detail {

/// The shortest way from the origin out of a difference.
struct Penetration {
    Vec3d outward;  // of unit length
    double depth;   // the height of the difference along that, which may be a little below 0
    Simplex face;   // where it usually comes out
};

/// For a difference that holds the origin, or comes within its slack of it. `start` is any simplex of its vertices.
Penetration find_penetration(const MinkowskiDifference& difference, const Simplex& start);

}  // namespace boxen::detail
