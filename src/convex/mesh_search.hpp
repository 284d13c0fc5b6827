#pragma once

// A valid convex shape against the triangles of a mesh.

#include "base/meter.hpp"
#include "convex/placed_box.hpp"
#include "mesh/storage/view.hpp"

namespace boxen::detail {

/// Keeps its memory from one search to the next.
template <Real T>
class ConvexSearch {
public:
    explicit ConvexSearch(Meter& meter) noexcept : meter_(meter) {}

    /// A triangle that meets the shape.
    std::optional<Triangle<T>> any_meeting(const PlacedMesh<T>& mesh, const ConvexData& convex);
    /// From the shape to the nearest triangle, if that is within the limit; of equals, the lowest. None meets it.
    std::optional<Separationd> nearest(const PlacedMesh<T>& mesh, const ConvexData& convex, double limit);

private:
    /// The height of a point of the mesh above a plane that has the shape behind it.
    struct Height {
        Vec3d along;  // in the mesh's own space
        double offset = -inf<double>();
    };

    /// Is given `part_` as a triangle. It may lower the horizon, and returns false to stop.
    using Take = FunctionRef<bool(const Triangle<T>&, Index)>;

    void walk(const PlacedMesh<T>& mesh, const ConvexData& convex, double horizon, const Take& take);
    bool visit(const Node<T>& node, const Height& height);
    bool visit(const TriangleLeaf<T>& leaf, const Height& height);
    /// None if the box is beyond the horizon.
    std::optional<Height> height_for(const TurnedBox<T>& own);
    [[nodiscard]] double gap_of_bounds(const Box<T>& placed) const noexcept;

    Meter& meter_;
    ConvexData part_;
    const PlacedMesh<T>* mesh_ = nullptr;
    const ConvexData* convex_ = nullptr;
    const Take* take_ = nullptr;
    Boxd bounds_;  // of the shape
    double horizon_ = 0;
};

}  // namespace boxen::detail
