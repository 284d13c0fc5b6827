#pragma once

// The vector code behind Scene.

#include "base/batch.hpp"
#include "mesh/storage/exact_stages.hpp"
#include "scene/instances/data.hpp"
#include "simd/kernel_table.hpp"

namespace boxen::detail {

/// Among the hits that are kept. With no `keep`, all are. The hits that they return have the normals of the placed
/// triangles, and are yet to keep their outside.
template <Real T>
struct SceneRayKernels {
    std::optional<SceneHit<T>> (*first_hit)(const SceneData<T>& scene, const Line<T>& line,
                                            const HitTest<SceneHit<T>>* keep, Meter& meter);
    bool (*any_hit)(const SceneData<T>& scene, const Line<T>& line, const HitTest<SceneHit<T>>* keep, Meter& meter);
    void (*first_hits)(const SceneData<T>& scene, Lines<T> lines, std::span<std::optional<SceneHit<T>>> hits,
                       Meter& meter);
    void (*any_hits)(const SceneData<T>& scene, Lines<T> lines, std::span<bool> hits, Meter& meter);
};

const KernelPair<SceneRayKernels>* look_up(const KernelPair<SceneRayKernels>*);

}  // namespace boxen::detail
