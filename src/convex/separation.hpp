#pragma once

// Two valid convex shapes.

#include "convex/data.hpp"

namespace boxen::detail {

bool convex_shapes_meet(const ConvexData& a, const ConvexData& b);

/// The distance is 0 only where they touch.
Separationd separation_between(const ConvexData& a, const ConvexData& b);

/// The point of the core of b that is nearest to a.
Vec3d nearest_on_core(const ConvexData& a, const ConvexData& b);

/// The shapes are at least so far apart along the unit vector from a to b. That is zero where the gap is -infinity.
struct Parting {
    double gap;
    Vec3d normal;
};

/// It stops once the gap is beyond the horizon.
Parting parting_of(const ConvexData& a, const ConvexData& b, double horizon);

/// The distance keeps its sign.
template <Real T>
Separation<T> narrowed(const Separationd& found) noexcept {
    T distance = narrow<T>(found.distance);
    if (found.distance != 0 && absolute(distance) < tiny<T>) distance = found.distance < 0 ? -tiny<T> : tiny<T>;
    return {distance, narrow<T>(found.normal) + Vec3<T>{}, narrow<T>(found.point_a), narrow<T>(found.point_b)};
}

}  // namespace boxen::detail
