// Lines against the triangles of a Mesh.

#include "mesh/rays/kernels.hpp"
#include "mesh/storage/exact_stages.hpp"
#include "simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mesh/rays/ray_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "bvh/traverse/rays/line_batch-inl.hpp"
#include "mesh/rays/batch_leaves-inl.hpp"
#include "mesh/rays/reports-inl.hpp"
#include "mesh/rays/search-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {
namespace {

template <Real T>
using Leaves = TriangleBatchLeaves<T, false>;

/// The same, made only when they are wanted.
template <Real T>
struct OneMesh {
    const MeshView<T>& mesh;

    [[nodiscard]] HWY_INLINE Leaves<T> inner(Index /*instance*/) const { return {{mesh}}; }
};

template <Wanted What, Real T>
struct MeshAlong : LeavesAlong<T, false> {
    TriangleSearch<T, OneMesh<T>>& search;
    unsigned most_settled;

    HWY_INLINE bool visit(Index group) {
        const TriangleLeaf<T>& leaf = this->mesh.leaves[group];
        if (HWY_LIKELY(
                !search.template take<What>(opaque(this->line), leaf, 0, group, leaf.used(), search.keep == nullptr)))
            return true;
        if constexpr (What == Wanted::first_hit) this->line.slabs.end_at(search.horizon());
        return !search.is_done(What) && search.settled <= most_settled;
    }
};

/// True if the line does not move on an axis on which the bounds are flat.
template <Real T>
bool runs_along(const Line<T>& line, const Box<T>& bounds) {
    const auto on = [&](int axis) {
        return line.head[axis] == line.tail[axis] && bounds.min[axis] == bounds.max[axis];
    };
    return on(0) || on(1) || on(2);
}

template <Real T>
HWY_NOINLINE void admit_parallel(FusedSlabs<T>& slabs, const MeshView<T>& mesh, const Line<T>& line) {
    if (const Box<T> bounds = mesh.bvh.bounds(); !runs_along(line, bounds)) slabs.admit_parallel(line, bounds);
}

template <Wanted What, Real T>
HWY_INLINE Place find(const MeshView<T>& mesh, const Line<T>& line, const KeepHit<T>* keep, Meter& meter,
                      Coherence& coherence) {
    TriangleSearch<T, OneMesh<T>> search{{mesh}, line, keep, meter};
    FilteredLine<T> filtered(opaque(line), mesh.is_ordinary);
    unsigned most_settled = ~0U;
    if (HWY_UNLIKELY(!filtered.slabs.is_usable)) {
        admit_parallel(filtered.slabs, mesh, line);
        // Such a line may be among ties, which the general search passes over. It would ask `keep` again.
        if (keep == nullptr) most_settled = 4;
    }
    if (HWY_LIKELY(filtered.slabs.is_usable)) {
        MeshAlong<What, T> items{{mesh, filtered}, search, most_settled};
        coherence.note(walk_along(mesh.bvh, filtered.slabs, items, coherence.is_high(), meter));
        if (HWY_LIKELY(search.settled <= most_settled) || search.is_done(What)) return search.best.place;
    }
    GeneralSearch<T, OneMesh<T>>::run(search, What, 0, mesh.is_ordinary);
    return search.best.place;
}

template <Real T>
HWY_NOINLINE std::optional<MeshHit<T>> first_hit(const MeshView<T>& mesh, const Line<T>& line, const KeepHit<T>* keep,
                                                 Meter& meter, Coherence& coherence) {
    const Place place = find<Wanted::first_hit>(mesh, line, keep, meter, coherence);
    if (place == nowhere) return std::nullopt;
    return report_hit(opaque(line), mesh.triangle_at(place), mesh.item_at(place));
}

template <Real T>
HWY_NOINLINE bool any_hit(const MeshView<T>& mesh, const Line<T>& line, const KeepHit<T>* keep, Meter& meter,
                          Coherence& coherence) {
    return find<Wanted::any_hit>(mesh, line, keep, meter, coherence) != nowhere;
}

template <Real T>
void first_hits(const MeshView<T>& mesh, Lines<T> lines, std::span<std::optional<MeshHit<T>>> hits, Meter& meter) {
    cast_lines(Leaves<T>{{mesh}}, TriangleReports<T, false>{{mesh}}, lines, hits, meter,
               [&](const Line<T>& line, Coherence& coherence)
                   BOXEN_LANE_LAMBDA { return first_hit<T>(mesh, line, nullptr, meter, coherence); });
}

template <Real T>
void any_hits(const MeshView<T>& mesh, Lines<T> lines, std::span<bool> hits, Meter& meter) {
    cast_lines(Leaves<T>{{mesh}}, TriangleReports<T, false>{{mesh}}, lines, hits, meter,
               [&](const Line<T>& line, Coherence& coherence)
                   BOXEN_LANE_LAMBDA { return any_hit<T>(mesh, line, nullptr, meter, coherence); });
}

template <Real T>
constexpr MeshRayKernels<T> kernels_for{first_hit<T>, any_hit<T>, first_hits<T>, any_hits<T>};

BOXEN_KERNEL_TABLE(MeshRayKernels)

}  // namespace
}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
BOXEN_EXPORT_KERNELS(MeshRayKernels)
#endif
