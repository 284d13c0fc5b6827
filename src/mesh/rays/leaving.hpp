#pragma once

// Where a ray starts that leaves a triangle among others.
//
// The core moves the point just across the triangle's plane. At an edge or a vertex that may leave it on or behind a
// neighbour, so there it also moves towards the middle, until it is on the middle's side of every plane nearby.

#include "boxen/core/triangle.hpp"
#include "boxen/detail/function_ref.hpp"
#include "boxen/lists.hpp"

namespace boxen::detail {

template <Real T>
using TakeTriangle = FunctionRef<void(const Triangle<T>&, Index)>;

/// Calls take(triangle, index) for at least those whose bounds meet the box.
template <Real T>
using TrianglesNear = FunctionRef<void(const Box<T>&, TakeTriangle<T>)>;

template <Real T>
Vec3<T> origin_in_view(const Triangle<T>& triangle, const Vec3<T>& point, const Vec3<T>& direction,
                       TrianglesNear<T> triangles_near);

}  // namespace boxen::detail
