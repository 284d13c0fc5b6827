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

/// Searches convex shapes that meet no triangle for a point that is inside. nearest(shape, point) gives the shape's
/// point that is nearest to another. What is found is the last of those, and is more than `clearance` from every
/// triangle, which must cover its error.
template <Real T>
std::optional<Vec3<T>> point_through_hole(const InsideTest<T>& test, std::vector<ShapeCell> cells,
                                          FunctionRef<Vec3d(Index, const Vec3d&)> nearest, T clearance, Meter& meter);

}  // namespace boxen::detail
