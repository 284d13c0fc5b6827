#pragma once

// The triangles that a capsule moves among: those of a mesh or of a scene, less the ones that are not kept.

#include "base/meter.hpp"
#include "boxen/detail/surface.hpp"

namespace boxen::detail {

template <Real T>
struct Obstacle {
    std::pair<Index, Index> id;  // instance and index
    Triangle<T> triangle;
};

template <Real T>
struct Touch {
    Obstacle<T> obstacle;
    T t;
    Vec3<T> point;
    Vec3<T> normal;
};

template <Real T>
class CapsuleSweep;

template <Real T>
using TakeObstacle = FunctionRef<void(const Obstacle<T>&)>;

template <Real T>
struct Level {
    /// Offers it each mesh that it reaches by its least time.
    FunctionRef<void(CapsuleSweep<T>&)> offer_to;
    /// Gives at least the triangles that meet the box.
    FunctionRef<void(const Box<T>&, TakeObstacle<T>)> for_obstacles_in;
    Meter& meter;
};

/// As the caller moves it.
template <Real T>
Capsule<T> moved_by(const Capsule<T>& capsule, const Vec3<T>& displacement) noexcept {
    return {capsule.a + displacement, capsule.b + displacement, capsule.radius};
}

}  // namespace boxen::detail
