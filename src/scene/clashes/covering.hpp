#pragma once

// Shows that all of a polygon is near a surface. What is near to one triangle is convex, so each sample rules out a
// convex piece, and the rest is cut off and sampled in turn.

#include "mesh/solid/cuts.hpp"

namespace boxen::detail {

/// The triangle that is nearest to a sample. What is within the limit of it is covered. The limit is above the
/// distance.
struct Witness {
    Triangled triangle;
    double distance;
    double limit;
};

/// A piece for whose sample there is no witness is dropped. So is what is left after the most samples.
void cover_polygon(Polygon polygon, std::size_t most_samples,
                   FunctionRef<std::optional<Witness>(const Vec3d&)> witness_at);

}  // namespace boxen::detail
