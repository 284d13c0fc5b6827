// Lines against the triangles of a Mesh.

#include "mesh/rays/kernels.hpp"
#include "mesh/storage/exact_stages.hpp"
#include "simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mesh/rays/ray_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "boxes/filters/line-inl.hpp"
#include "bvh/traverse/lane_collectors-inl.hpp"
#include "bvh/traverse/overlap-inl.hpp"
#include "bvh/traverse/rays/line_batch-inl.hpp"
#include "mesh/rays/batch_leaves-inl.hpp"
#include "mesh/rays/reports-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {
namespace {

/// Out of line, so that it takes no registers from the usual case.
template <auto Walk, Real T, class... Rest>
HWY_NOINLINE auto walk_with_general_filter(const MeshView<T>& mesh, const Line<T>& line, Rest&... rest) {
    NotInPlane<T> filter(line);
    using Result = decltype(Walk(filter, mesh, line, rest...));
    return filter.meets_nothing() ? Result() : Walk(filter, mesh, line, rest...);
}

/// Walk(filter, mesh, line, rest...) with the line's fastest filter; nothing if the line is not valid.
template <auto Walk, Real T, class... Rest>
HWY_INLINE auto walk_with_filter(const MeshView<T>& mesh, const Line<T>& line, Rest&... rest) {
    FusedSlabs<T> filter(opaque(line));
    if (HWY_UNLIKELY(!filter.is_usable)) return walk_with_general_filter<Walk>(mesh, line, rest...);
    return Walk(filter, mesh, line, rest...);
}

struct WalkToFirst {
    template <class F, Real T>
    HWY_INLINE Closest<T> operator()(F& filter, const MeshView<T>& mesh, const Line<T>& line, Meter& meter,
                                     Coherence& coherence, const Accept<T>* accept) const {
        Closest<T> closest{accept};
        AlongLine<T, F> metric{filter};
        TriangleHits<T, F> leaves{{line, meter}, mesh, filter, &closest};
        walk_near_to_far(mesh.bvh, metric, leaves, closest, meter, coherence);
        return closest;
    }
};

struct WalkToAny {
    template <class F, Real T>
    HWY_INLINE bool operator()(F& filter, const MeshView<T>& mesh, const Line<T>& line, Meter& meter,
                               Coherence& coherence) const {
        AnyMatch<T> any;
        BackAlongLine<T, F> metric{filter};
        TriangleHits<T, F> leaves{{line, meter}, mesh, filter};
        walk_near_to_far(mesh.bvh, metric, leaves, any, meter, coherence);
        return any.is_found;
    }
};

/// Calls f for each hit in any order, until it returns false.
struct WalkToAll {
    template <class F, Real T>
    HWY_INLINE void operator()(F& filter, const MeshView<T>& mesh, const Line<T>& line, Meter& meter,
                               FunctionRef<bool(Rank<T>, Place)> f) const {
        TriangleHits<T, F> leaves{{line, meter}, mesh, filter};
        walk_overlap(mesh.bvh, mesh.bvh.root(), filter, meter, [&](Leaf<T> leaf, unsigned lanes) BOXEN_LANE_LAMBDA {
            for (auto [maybe, sure] = leaves.screen(leaf, lanes); maybe != 0;) {
                const unsigned lane = take_lowest(maybe);
                const std::optional<T> t = leaves.evaluate(leaf, lane, has_bit(sure, lane));
                if (t && !f({*t, leaf.item(lane)}, mesh.bvh.place(leaf, lane))) return false;
            }
            return true;
        });
    }
};

template <Real T>
HWY_NOINLINE std::optional<MeshHit<T>> first_hit(const MeshView<T>& mesh, const Line<T>& line, const Accept<T>* accept,
                                                 Meter& meter, Coherence& coherence) {
    Closest<T> closest = walk_with_filter<WalkToFirst{}>(mesh, line, meter, coherence, accept);
    if (!closest.best.is_result()) return std::nullopt;
    return mesh_hit(line, mesh.triangle_at(closest.place), closest.best);
}

template <Real T>
HWY_NOINLINE MeshHit<T> ranked_hit(const MeshView<T>& mesh, const Line<T>& line, Rank<T> rank, Place place) {
    return mesh_hit(line, mesh.triangle_at(place), rank);
}

template <Real T>
std::optional<MeshHit<T>> first_kept_hit(const MeshView<T>& mesh, const Line<T>& line, HitTest<MeshHit<T>> keep,
                                         Meter& meter, Coherence& coherence) {
    const auto if_kept = [&](Rank<T> rank, Place place) {
        return keep(ranked_hit(mesh, line, rank, place)) ? std::optional(rank.value) : std::nullopt;
    };
    const Accept<T> accept = if_kept;
    return first_hit(mesh, line, &accept, meter, coherence);
}

template <Real T>
HWY_NOINLINE bool any_hit(const MeshView<T>& mesh, const Line<T>& line, Meter& meter, Coherence& coherence) {
    return walk_with_filter<WalkToAny{}>(mesh, line, meter, coherence);
}

template <Real T>
HWY_NOINLINE void visit_hits(const MeshView<T>& mesh, const Line<T>& line, Meter& meter,
                             FunctionRef<bool(Rank<T>, Place)> f) {
    walk_with_filter<WalkToAll{}>(mesh, line, meter, f);
}

template <Real T>
bool any_kept_hit(const MeshView<T>& mesh, const Line<T>& line, HitTest<MeshHit<T>> keep, Meter& meter) {
    bool is_found = false;
    visit_hits<T>(mesh, line, meter, [&](Rank<T> rank, Place place) {
        is_found = keep(ranked_hit(mesh, line, rank, place));
        return !is_found;
    });
    return is_found;
}

template <Real T>
HWY_NOINLINE void all_hits(const MeshView<T>& mesh, const Line<T>& line, Listed listed, std::vector<MeshHit<T>>& out,
                           Meter& meter) {
    const std::size_t start = out.size();
    visit_hits<T>(mesh, line, meter, [&](Rank<T> rank, Place place) {
        if (listed == Listed::all_hits || ExactPiercing<T>::pierces_moved_aside(line, mesh.triangle_at(place))) {
            out.push_back(ranked_hit(mesh, line, rank, place));
        }
        return true;
    });
    sort_by_rank(std::span(out).subspan(start));
}

template <Real T>
void first_hits(const MeshView<T>& mesh, Lines<T> lines, std::span<std::optional<MeshHit<T>>> hits, Meter& meter) {
    cast_lines(TriangleBatchLeaves<T, MeshView<T>>{mesh}, TriangleReports<T>{mesh}, lines, hits, meter,
               [&](const Line<T>& line, Coherence& coherence)
                   BOXEN_LANE_LAMBDA { return first_hit<T>(mesh, line, nullptr, meter, coherence); });
}

template <Real T>
void any_hits(const MeshView<T>& mesh, Lines<T> lines, std::span<bool> hits, Meter& meter) {
    cast_lines(TriangleBatchLeaves<T, MeshView<T>>{mesh}, TriangleReports<T>{mesh}, lines, hits, meter,
               [&](const Line<T>& line, Coherence& coherence)
                   BOXEN_LANE_LAMBDA { return any_hit(mesh, line, meter, coherence); });
}

template <Real T>
constexpr MeshRayKernels<T> kernels_for{first_hit<T>, first_kept_hit<T>, any_hit<T>, any_kept_hit<T>,
                                        all_hits<T>,  first_hits<T>,     any_hits<T>};

BOXEN_KERNEL_TABLE(MeshRayKernels)

}  // namespace
}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
BOXEN_EXPORT_KERNELS(MeshRayKernels)
#endif
