#pragma once

#include "mesh/data.hpp"

namespace boxen::detail {

/// The number of edges, matched by position, that an odd number of the valid triangles use. The executor is alone.
template <Real T>
std::size_t count_open_edges(const MeshData<T>& mesh, Executor executor);

}  // namespace boxen::detail
