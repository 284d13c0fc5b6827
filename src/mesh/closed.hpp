#pragma once

#include "mesh/ray_triangle.hpp"

namespace boxen::detail {

/// The number of edges, matched by position, that an odd number of the valid triangles use.
template <Real T>
std::size_t count_open_edges(std::span<const PackedTriangle<T>> triangles);

}  // namespace boxen::detail
