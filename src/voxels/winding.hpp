#pragma once

#include <span>

#include "mesh/solid/inside.hpp"
#include "voxels/cells.hpp"

namespace boxen::detail {

/// Given the cells that the mesh meets, also marks those whose centre is inside.
template <Real T>
void fill_by_winding(const InsideTest<T>& test, const Grid<T>& grid, std::span<std::uint64_t> words, Executor executor);

}  // namespace boxen::detail
