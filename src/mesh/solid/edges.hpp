#pragma once

#include "boxen/core/segment.hpp"
#include "mesh/storage/data.hpp"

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

    template <class Test>
    [[nodiscard]] std::vector<Segment<T>> segments_where(const Test& test) const {
        std::vector<Segment<T>> segments;
        for (const Edge& edge : edges) {
            if (test(edge)) segments.push_back({points[edge.from], points[edge.to]});
        }
        return segments;
    }
};

/// Also tells the mesh whether it is closed.
template <Real T>
UnmatchedEdges<T> unmatched_edges(const MeshData<T>& mesh, const Execution& execution);

/// The valid triangles whose corners an earlier one has too, ascending.
template <Real T>
std::vector<Index> repeated_faces(const MeshData<T>& mesh);

/// Worked out at the first call.
template <Real T>
const Shells& shells_of(const MeshData<T>& mesh, const Execution& execution);

}  // namespace boxen::detail
