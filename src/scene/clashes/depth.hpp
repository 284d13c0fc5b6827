#pragma once

#include "scene/clashes/part.hpp"

namespace boxen::detail {

/// A point of a surface that is at least `depth` inside a solid, and the nearest point of that solid's surface.
template <Real T>
struct Intrusion {
    T depth = 0;
    Vec3<T> point;
    Vec3<T> exit;
};

/// Where a search starts: a triangle of the surface and, if that meets a wall of the solid, a point of both.
template <Real T>
struct Entry {
    Index triangle;
    Vec3<T> point;
    std::optional<Triangle<T>> wall;
};

/// The deepest that a search of bounded length finds, or `known` if it finds none deeper.
template <Real T>
Intrusion<T> deepest_intrusion(const Instance<T>& surface, const Entry<T>& entry, const Part<T>& solid,
                               const Intrusion<T>& known, Meter& meter);

}  // namespace boxen::detail
