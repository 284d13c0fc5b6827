#pragma once

// The triangles of a fan all meet at its hub, so no box tells them apart. In a search for self-intersections they may
// share that point, and two sectors share no more if a plane through it parts their other corners.

#include <optional>

#include "base/meter.hpp"
#include "mesh/storage/view.hpp"

namespace boxen::detail {

template <Real T>
class Fans {
public:
    /// For a mesh with turned boxes. No other has a fan that is large enough to matter.
    Fans(const MeshView<T>& mesh, Meter& meter);

    /// Of some lanes of a node, those that may share more than a hub with the lane of the tree at `own`.
    [[nodiscard]] unsigned narrow(Place own, Index node, unsigned lanes) const noexcept;

private:
    /// The triangles in or below a lane, if they have a corner in common.
    struct Sector {
        Vec3<T> hub;
        Box<T> rim;  // around their other corners
    };

    static std::optional<Sector> sector_around(const Vec3<T>& hub, const MeshView<T>& mesh, const Node<T>& node,
                                               unsigned lane, Meter& meter);
    void find_below(const MeshView<T>& mesh, Index node, const std::optional<Sector>& above, Meter& meter);

    std::vector<std::optional<Sector>> sectors_;  // by place in the tree
};

}  // namespace boxen::detail
