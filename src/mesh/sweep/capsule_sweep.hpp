#pragma once

// A capsule that moves among the triangles of one mesh or several.

#include <vector>

#include "boxen/core/detail/moving_capsule.hpp"
#include "mesh/shapes/kernels.hpp"
#include "mesh/sweep/level.hpp"

namespace boxen::detail {

template <Real T>
class CapsuleSweep {
public:
    /// Where the capsule is put after a share of the move. At 0 that is where it starts.
    using Landing = FunctionRef<Capsule<T>(T)>;

    CapsuleSweep(const Capsule<T>& capsule, const Vec3<T>& displacement) noexcept;

    /// The first contact. With no landing, the caller adds t * displacement to the ends. A capsule that was just lifted
    /// out of a surface may sink back by the `leeway`.
    [[nodiscard]] std::optional<Touch<T>> run(const Level<T>& level, const Landing* landing = nullptr,
                                              double leeway = 0);

    // For the level.

    /// A box that reaches each triangle no later than the time that it is given. Empty if nothing can stop the capsule.
    [[nodiscard]] const Swept<T>& reach() const noexcept { return reach_; }
    /// Meets the kept triangles of a mesh that the box reaches by the least time so far, and gives that time.
    std::optional<T> offer(PlacedMesh<T> mesh, Index instance, const IndexTest* keep, Meter& meter);

private:
    using Proximity = typename MovingCapsule<T>::Proximity;

    /// An obstacle, and how near the capsule's axis may come to it, if that is less than the radius.
    struct Barrier : Obstacle<T> {
        std::optional<double> sunk_to;
    };

    struct Stop {
        T t;
        Barrier barrier;

        bool operator<(const Stop& other) const noexcept {
            return t != other.t ? t < other.t : barrier.id < other.barrier.id;
        }
    };

    [[nodiscard]] MovingCapsule<T> against(const Barrier& barrier) const noexcept {
        return barrier.sunk_to ? capsule_.thinned_to(*barrier.sunk_to) : capsule_;
    }

    std::optional<T> meet(Barrier barrier);
    [[nodiscard]] std::optional<double> sunk_surface_of(const Triangle<T>& triangle, T t) const noexcept;
    void stop_short_of_rounding(const Landing* landing);

    MovingCapsule<T> capsule_;
    Swept<T> reach_;
    std::vector<Barrier> close_;
    std::vector<Triangle<T>> overlapped_;  // at the start
    std::vector<Proximity> sunk_;          // to those, the nearest first, in a second pass
    std::optional<Stop> first_;
};

}  // namespace boxen::detail
