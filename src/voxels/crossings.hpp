#pragma once

#include "mesh/solid/kernels.hpp"
#include "voxels/cells.hpp"

namespace boxen::detail {

/// Marks the cells whose lowest corner is inside a mesh whose edges cancel: where its winding number is not 0 or, if
/// `by_parity`, odd. The mesh is not placed.
template <Real T>
void fill_by_crossings(const WeightedMesh<T>& mesh, bool by_parity, const Walls<T>& walls,
                       std::span<std::uint64_t> words, const Execution& execution);

}  // namespace boxen::detail
