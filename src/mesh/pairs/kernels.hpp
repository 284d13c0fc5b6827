#pragma once

// The vector code for two meshes.

#include "bvh/traverse/pair_search.hpp"
#include "mesh/pairs/fans.hpp"
#include "simd/kernel_table.hpp"

namespace boxen::detail {

/// Two meshes, or one twice.
template <Real T>
struct MeshPair {
    PlacedMesh<T> first;
    PlacedMesh<T> second;
    const Fans<T>* fans = nullptr;  // of the one mesh, in a search within it

    [[nodiscard]] BOXEN_HOT const PlacedMesh<T>& side(bool is_first) const noexcept {
        return is_first ? first : second;
    }
};

template <Real T>
class NearestPair;

template <Real T>
struct MeshPairKernels {
    /// The triangles that meet or, in one tree, that share more than their common vertices or edge.
    void (*pairs)(const MeshPair<T>& meshes, const PairSearch<T>& search, std::span<const PairTask> tasks,
                  Meter& meter);
    /// Offers all pairs that may be nearest. Neither mesh is empty.
    void (*nearest)(const MeshPair<T>& meshes, NearestPair<T>& nearest, Meter& meter);
};

const KernelPair<MeshPairKernels>* look_up(const KernelPair<MeshPairKernels>*);

}  // namespace boxen::detail
