#pragma once

// A convex shape can pass through a hole into the solid of an open mesh, and meet none of its triangles.

#include "mesh/solid/inside.hpp"

namespace boxen::detail {

/// The part of one of the caller's shapes that lies in a box.
struct ShapeCell {
    Index shape;
    Boxd box;
    bool is_tried = false;  // at some point. Else it gets a sample, however many cells there are.
};

/// nearest(shape, point) gives the shape's point that is nearest to another.
using NearestOnShape = FunctionRef<Vec3d(Index, const Vec3d&)>;

/// Convex shapes that meet no triangle of the mesh.
template <Real T>
struct ClearShapes {
    NearestOnShape nearest;
    FunctionRef<bool(Index, const Triangle<T>&)> meets;
    /// Adds a cell around each corner of a shape.
    FunctionRef<void(Index, std::vector<ShapeCell>&)> add_corners;
};

template <Real T>
struct ShapePoint {
    Index shape;
    Vec3<T> point;
};

template <Real T>
struct HoleSearches {
    /// Searches the cells for a point that is inside, and more than `clearance` from every triangle. That must cover
    /// the error of `nearest`.
    static std::optional<ShapePoint<T>> of_shapes(const InsideTest<T>& test, const ClearShapes<T>& shapes,
                                                  std::vector<ShapeCell> cells, T clearance, Meter& meter);
    static std::optional<ShapePoint<T>> of_triangles(const InsideTest<T>& test,
                                                     FunctionRef<Triangle<T>(Index)> triangle, NearestOnShape nearest,
                                                     std::vector<ShapeCell> cells, T clearance, Meter& meter);
};

}  // namespace boxen::detail
