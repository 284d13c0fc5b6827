#pragma once

// A capsule that moves among the triangles of one mesh or several.

#include <vector>

#include "boxen/core/detail/moving_capsule.hpp"
#include "boxen/detail/surface.hpp"
#include "mesh/shapes/kernels.hpp"

namespace boxen::detail {

template <Real T>
class CapsuleSweep {
public:
    struct Found {
        Index instance;
        MeshContact<T> contact;
    };

    CapsuleSweep(const Capsule<T>& capsule, const Vec3<T>& displacement) noexcept;

    /// A box that reaches each triangle no later than the time that it is given. Empty if nothing can stop the capsule.
    [[nodiscard]] const Swept<T>& reach() const noexcept { return reach_; }

    /// Meets the kept triangles of a mesh that the box reaches by the least time so far, and gives that time.
    std::optional<T> offer(PlacedMesh<T> mesh, Index instance, const IndexTest* keep, Meter& meter);

    /// Once it has been offered all that the box reaches by the least time.
    [[nodiscard]] std::optional<Found> contact() const;

private:
    struct Obstacle {
        std::pair<Index, Index> id;  // instance and index
        Triangle<T> triangle;
    };

    struct Stop {
        T t;
        Obstacle obstacle;

        bool operator<(const Stop& other) const noexcept {
            return t != other.t ? t < other.t : obstacle.id < other.obstacle.id;
        }
    };

    MovingCapsule<T> capsule_;
    Swept<T> reach_;
    std::vector<Obstacle> close_;
    std::optional<Stop> first_;
};

}  // namespace boxen::detail
