#pragma once

// The vector code for lines against a mesh.

#include "base/batch.hpp"
#include "boxen/detail/surface.hpp"
#include "bvh/traverse/coherence.hpp"
#include "bvh/traverse/collectors.hpp"
#include "mesh/storage/view.hpp"
#include "simd/kernel_table.hpp"

namespace boxen::detail {

template <Real T>
struct MeshRayKernels {
    /// Among the hits that are kept. With no `keep`, all are.
    std::optional<MeshHit<T>> (*first_hit)(const MeshView<T>& mesh, const Line<T>& line, const KeepHit<T>* keep,
                                           Meter& meter, Coherence& coherence);
    bool (*any_hit)(const MeshView<T>& mesh, const Line<T>& line, const KeepHit<T>* keep, Meter& meter,
                    Coherence& coherence);
    void (*first_hits)(const MeshView<T>& mesh, Lines<T> lines, std::span<std::optional<MeshHit<T>>> hits,
                       Meter& meter);
    void (*any_hits)(const MeshView<T>& mesh, Lines<T> lines, std::span<bool> hits, Meter& meter);
};

const KernelPair<MeshRayKernels>* look_up(const KernelPair<MeshRayKernels>*);

}  // namespace boxen::detail
