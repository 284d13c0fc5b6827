#pragma once

#include "boxen/mesh.hpp"

namespace boxen::detail {

/// The number of edges, matched by position, that an odd number of the valid triangles use.
template <Real T>
std::size_t count_open_edges(const Mesh<T>& mesh);

}  // namespace boxen::detail
