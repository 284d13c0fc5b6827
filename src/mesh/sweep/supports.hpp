#pragma once

// The planes that a capsule rests on. They only steer a slide, whose every step is swept exactly, so plain arithmetic
// will do.

#include <vector>

#include "mesh/sweep/level.hpp"

namespace boxen::detail {

/// A plane with the obstacle behind it, and the capsule in front.
template <Real T>
struct Support {
    Obstacle<T> obstacle;
    Vec3d point;
    Vec3d normal;
    double room;  // up to the capsule; negative if that is sunk
    double gap;   // the room that a sweep would leave
};

/// Fills the list with a plane for each surface within a few gaps of the capsule, and for the obstacle that it has just
/// met, if any. An inner edge has none of its own.
template <Real T>
void find_supports(const Level<T>& level, const Capsule<T>& capsule, const Obstacle<T>* met,
                   std::vector<Support<T>>& supports);

}  // namespace boxen::detail
