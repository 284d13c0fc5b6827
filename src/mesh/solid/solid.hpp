#pragma once

// The one solid that a mesh stands for: the winding rule, once each face has the weight that mends its orientation.
//
// Faces are joined into patches (patches.hpp), and patches into shells that face outward (shells.hpp). Then each shell
// is judged by those around it (nesting.hpp).

#include "mesh/solid/cuts.hpp"
#include "mesh/solid/edges.hpp"
#include "mesh/solid/inside.hpp"

namespace boxen::detail {

template <Real T>
struct Solid {
    /// How often each face counts, negative if it is turned. Empty if each counts once.
    std::vector<std::int8_t> weights;
    UnmatchedEdges<T> open_edges;                 // by those weights
    std::unique_ptr<const Boundary<T>> boundary;  // of those; null if there are none
    std::vector<Index> seeds;                     // the largest face of each patch, sorted
    bool has_sheet = false;                       // a patch that bounds nothing
    /// With one, 1 or -1 for each face of a sheet, so that they run alike, and else 0.
    std::vector<std::int8_t> sheet_ways;
    Box<T> bounds;
    Hairline hairline;

    Solid(const MeshData<T>& mesh, const Execution& execution);

    [[nodiscard]] WeightedMesh<T> weighted(PlacedMesh<T> mesh) const noexcept {
        return {mesh, weights.empty() ? nullptr : weights.data()};
    }
    [[nodiscard]] InsideTest<T> test(const MeshData<T>& mesh) const noexcept {
        return {mesh, weighted({mesh.view}), boundary.get(), bounds};
    }
    /// How often a face counts in a curve on the surface: by its weight, or once if it is of a sheet.
    [[nodiscard]] int weight_in_curves(Index face) const noexcept {
        return weights.empty() ? 1 : weights[face] + (has_sheet ? sheet_ways[face] : 0);
    }
    [[nodiscard]] std::size_t memory_bytes() const noexcept;
};

/// Made at the first call.
template <Real T>
const Solid<T>& solid_of(const MeshData<T>& mesh, const Execution& execution) {
    return mesh.solid.get([&] { return Solid<T>(mesh, execution); });
}

/// A face turned so that its front is that of its weight.
template <Real T>
Triangle<T> as_weighted(const Triangle<T>& face, int weight) noexcept {
    return weight < 0 ? Triangle<T>{face.a, face.c, face.b} : face;
}

}  // namespace boxen::detail
