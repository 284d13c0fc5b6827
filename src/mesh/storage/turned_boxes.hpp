#pragma once

// Where a mesh gets turned boxes, and how they are fitted. The mesh is of Ordinary size.

#include "base/executor.hpp"
#include "mesh/storage/data.hpp"

namespace boxen::detail {

/// Around a whole mesh that is not empty. Made at the first call.
template <Real T>
const TurnedBox<T>& turned_box_of(const MeshData<T>& mesh);

/// For the nodes of a new tree where they pay, which it marks.
template <Real T>
Buffer<TurnedLanes<T>> choose_turned_lanes(std::span<Node<T>> nodes, const TriangleLeaf<T>* leaves, Executor executor);

/// For the nodes that are marked, of which there are so many.
template <Real T>
Buffer<TurnedLanes<T>> refit_turned_lanes(std::span<const Node<T>> nodes, const TriangleLeaf<T>* leaves,
                                          std::size_t count, Executor executor);

}  // namespace boxen::detail
