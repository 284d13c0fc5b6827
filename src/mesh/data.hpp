#pragma once

#include <atomic>

#include "base/executor.hpp"
#include "mesh/view.hpp"

namespace boxen::detail {

template <Real T>
struct MeshData {
    Nodes<T> nodes;
    Buffer<TriangleLanes<T>> triangles;                   // of each node; unset for one without items
    std::vector<Place> places;                            // of each triangle; nowhere for one that is not valid
    std::vector<std::pair<Index, Triangle<T>>> invalid;   // those, by index
    mutable std::atomic<std::ptrdiff_t> open_edges = -1;  // until first asked; threads that race agree
    MeshView<T> view;

    MeshData() = default;
    /// `corners` holds three of Index a face. Throws for a face cut short, or an index that no vertex has.
    MeshData(std::span<const Vec3<T>> vertices, std::span<const std::byte> corners, const Execution& execution);

    [[nodiscard]] Triangle<T> triangle(Index index) const noexcept;
};

}  // namespace boxen::detail
