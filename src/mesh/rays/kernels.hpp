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
    using Keep = HitTest<MeshHit<T>>;

    /// `accept` may be null.
    std::optional<MeshHit<T>> (*first_hit)(const MeshView<T>& mesh, const Line<T>& line, const Accept<T>* accept,
                                           Meter& meter, Coherence& coherence);
    std::optional<MeshHit<T>> (*first_kept_hit)(const MeshView<T>& mesh, const Line<T>& line, Keep keep, Meter& meter,
                                                Coherence& coherence);
    bool (*any_hit)(const MeshView<T>& mesh, const Line<T>& line, Meter& meter, Coherence& coherence);
    bool (*any_kept_hit)(const MeshView<T>& mesh, const Line<T>& line, Keep keep, Meter& meter);
    /// Appends them, sorted.
    void (*all_hits)(const MeshView<T>& mesh, const Line<T>& line, Listed listed, std::vector<MeshHit<T>>& out,
                     Meter& meter);
    void (*first_hits)(const MeshView<T>& mesh, Lines<T> lines, std::span<std::optional<MeshHit<T>>> hits,
                       Meter& meter);
    void (*any_hits)(const MeshView<T>& mesh, Lines<T> lines, std::span<bool> hits, Meter& meter);
};

const KernelPair<MeshRayKernels>* look_up(const KernelPair<MeshRayKernels>*);

}  // namespace boxen::detail
