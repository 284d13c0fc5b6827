#pragma once

#include "scene/clashes/probe.hpp"

namespace boxen::detail {

/// Two points that are at least `depth` apart: one of a surface and the nearest of the other, or the ends of a diameter
/// of a ball in both solids.
template <Real T>
struct Intrusion {
    T depth = 0;
    Vec3<T> points[2];
};

/// The depth of Clash. One that is under 1.5 tolerances may be missed.
template <Real T>
Intrusion<T> deepest_intrusion(const Part<T>& a, const Part<T>& b, const Room& room, const Gauge& gauge, Meter& meter);

}  // namespace boxen::detail
