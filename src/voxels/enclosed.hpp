#pragma once

#include <span>

#include "base/executor.hpp"
#include "voxels/cells.hpp"

namespace boxen::detail {

/// Marks the cells that cannot be reached from outside the grid through the faces of unmarked cells. `scratch` is as
/// long as `words`.
void fill_enclosed(const Counts& counts, std::span<std::uint64_t> words, std::span<std::uint64_t> scratch,
                   Executor executor);

}  // namespace boxen::detail
