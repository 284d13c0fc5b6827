#pragma once

#include "mesh/data.hpp"

namespace boxen::detail {

/// The edges of a mesh's valid triangles, matched by position, that are used more often one way than the other.
template <Real T>
struct UnmatchedEdges {
    struct Edge {
        Index from;
        Index to;
        Index excess;  // of the uses this way

        [[nodiscard]] bool is_open() const noexcept { return excess % 2 != 0; }
    };

    std::vector<Vec3<T>> points;
    std::vector<Edge> edges;
};

/// Also tells the mesh whether it is closed.
template <Real T>
UnmatchedEdges<T> unmatched_edges(const MeshData<T>& mesh, const Execution& execution);

}  // namespace boxen::detail
