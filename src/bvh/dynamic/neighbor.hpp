#pragma once

// Beside what a new box goes into a tree. The tree must have an item.

#include "bvh/build/units.hpp"
#include "bvh/view.hpp"

namespace boxen::detail {

/// The lane beside which the box adds about the least area, found in a bounded number of steps.
template <Real T>
Place cheapest_neighbor(BvhView<T> bvh, const Box<T>& box, const Units<T>& units) noexcept;

/// An item, or any lane of a node that has room, at most 10 levels down.
template <Real T>
Place shallow_neighbor(BvhView<T> bvh) noexcept;

}  // namespace boxen::detail
