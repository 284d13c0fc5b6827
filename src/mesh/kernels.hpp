#pragma once

// The vector code behind Mesh.

#include "base/batch.hpp"
#include "boxen/mesh.hpp"
#include "mesh/view.hpp"
#include "simd/kernel_table.hpp"
#include "walks/coherence.hpp"
#include "walks/collectors.hpp"

namespace boxen::detail {

template <Real T>
struct MeshRayKernels {
    /// `accept` may be null.
    std::optional<MeshHit<T>> (*first_hit)(const MeshView<T>& mesh, const Line<T>& line, const Accept<T>* accept,
                                           Meter& meter, Coherence& coherence);
    std::optional<MeshHit<T>> (*first_kept_hit)(const MeshView<T>& mesh, const Line<T>& line, HitTest<T> keep,
                                                Meter& meter, Coherence& coherence);
    bool (*any_hit)(const MeshView<T>& mesh, const Line<T>& line, Meter& meter, Coherence& coherence);
    bool (*any_kept_hit)(const MeshView<T>& mesh, const Line<T>& line, HitTest<T> keep, Meter& meter);
    /// Appends them, sorted.
    void (*all_hits)(const MeshView<T>& mesh, const Line<T>& line, Listed listed, std::vector<MeshHit<T>>& out,
                     Meter& meter);
    void (*first_hits)(const MeshView<T>& mesh, Lines<T> lines, std::span<std::optional<MeshHit<T>>> hits,
                       Meter& meter);
    void (*any_hits)(const MeshView<T>& mesh, Lines<T> lines, std::span<bool> hits, Meter& meter);
    void (*all_hits_each)(const MeshView<T>& mesh, Lines<T> lines, Listed listed, ListWriter<MeshHit<T>>& writer,
                          Meter& meter);
};

template <Real T>
struct MeshShapeKernels {
    /// Appends them in any order.
    void (*find)(MeshView<T> mesh, const Box<T>& box, std::vector<Index>& out, Meter& meter);
    void (*contains_each)(MeshView<T> mesh, std::span<const Vec3<T>> points, std::span<bool> inside, Meter& meter);
};

const KernelPair<MeshRayKernels>* look_up(const KernelPair<MeshRayKernels>*);
const KernelPair<MeshShapeKernels>* look_up(const KernelPair<MeshShapeKernels>*);

}  // namespace boxen::detail
