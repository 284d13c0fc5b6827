#pragma once

#include "boxen/core/vec3.hpp"
#include "boxen/detail/query.hpp"

namespace boxen::detail {

/// The tangent plane of a function at a point.
struct Slope {
    Vec3d point;
    double value = 0;
    Vec3d gradient;
};

/// Climbs a function that has ridges, as a depth has, by a bounded number of calls. No step is longer than `span`.
/// The function may be asked at one point and answer for another.
Slope ascend(Slope start, double span, FunctionRef<Slope(const Vec3d&)> slope_at);

}  // namespace boxen::detail
