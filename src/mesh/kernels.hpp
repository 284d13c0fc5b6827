#pragma once

// The vector code behind Mesh.

#include "base/batch.hpp"
#include "boxen/containers/query.hpp"
#include "mesh/view.hpp"
#include "simd/kernel_table.hpp"
#include "walks/coherence.hpp"

namespace boxen::detail {

template <Real T>
struct MeshRayKernels {
    std::optional<MeshHit<T>> (*first_hit)(MeshView<T> mesh, const Line<T>& line, Meter& meter, Coherence& coherence);
    bool (*any_hit)(MeshView<T> mesh, const Line<T>& line, Meter& meter, Coherence& coherence);
    /// Appends them in any order.
    void (*all_hits)(MeshView<T> mesh, const Line<T>& line, std::vector<MeshHit<T>>& out, Meter& meter);
    void (*first_hits)(MeshView<T> mesh, Lines<T> lines, std::span<std::optional<MeshHit<T>>> hits, Meter& meter);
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
