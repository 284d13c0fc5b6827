// Lines against the instances of a Scene. Boxes are passed in each mesh's own space, and triangles decided in the
// world.

#include "scene/instances/kernels.hpp"
#include "simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "scene/instances/ray_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "bvh/traverse/rays/line_batch-inl.hpp"
#include "mesh/rays/batch_leaves-inl.hpp"
#include "mesh/rays/reports-inl.hpp"
#include "mesh/storage/placed-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {
namespace {

/// A PlacedMesh that has a placement, with the members of a MeshView.
template <Real T>
struct PlacedView : MeshView<T> {
    const Placement<T>* placement = nullptr;

    [[nodiscard]] HWY_INLINE TriangleLanes<T> triangles_of(Leaf<T> leaf) const {
        TriangleLanes<T> placed;
        place(*placement, MeshView<T>::triangles_of(leaf), placed);
        return placed;
    }

    [[nodiscard]] HWY_INLINE Triangle<T> triangle_at(Place at) const {
        return (*placement)(MeshView<T>::triangle_at(at));
    }
};

template <Real T>
HWY_INLINE PlacedView<T> view_of(const Instance<T>& instance) {
    return {instance.placed().own, instance.placed().placement};
}

template <Real T>
HWY_INLINE SceneHit<T> scene_hit(Index instance, const MeshHit<T>& hit) {
    return {instance, hit.index, hit.t, hit.u, hit.v, hit.point, hit.normal};
}

/// One line's search. It is the leaves and the collector at both levels.
template <Real T>
class LineSearch {
public:
    HWY_INLINE LineSearch(const SceneData<T>& scene, const Line<T>& line, const HitTest<SceneHit<T>>* keep,
                          Wanted wanted, Meter& meter)
        : scene_(scene), line_(line), keep_(keep), wanted_(wanted), meter_(meter), filter_(line) {}

    /// True if there is a hit.
    HWY_NOINLINE bool run() {
        if (!filter_.meets_nothing()) walk_in_world(scene_.tree.view(), nullptr);
        return has_hit();
    }

    [[nodiscard]] HWY_INLINE SceneHit<T> hit() const { return hit_at(winner_, best_.best, best_.place); }

    template <class Search>
    HWY_INLINE bool take(Search& search, Leaf<T> leaf, unsigned lanes, const T* keys) {
        if (entered_ == nowhere) {
            do {
                const unsigned lane = nearest_lane<true>(lanes, keys);
                enter(leaf.item(lane));
                if (has_hit()) search.metric.limit_to(TriangleTimes<T>::farthest(best_.best.value));
                lanes = (lanes ^ 1U << lane) & lanes_up_to(keys, search.metric.horizon);
            } while (lanes != 0 && !is_done());
        } else if (take_triangles(leaf, lanes)) {
            search.metric.limit_to(TriangleTimes<T>::farthest(best_.best.value));
        }
        return !is_done();
    }

private:
    [[nodiscard]] HWY_INLINE bool has_hit() const { return winner_ != nowhere; }
    [[nodiscard]] HWY_INLINE bool is_done() const { return wanted_ == Wanted::any_hit && has_hit(); }

    [[nodiscard]] HWY_NOINLINE SceneHit<T> hit_at(Index instance, Rank<T> rank, Place at) const {
        return scene_hit(instance, mesh_hit(line_, scene_.instances[instance].placed().triangle_at(at), rank));
    }

    template <class Metric>
    HWY_INLINE void walk(BvhView<T> bvh, Metric metric) {
        if (has_hit()) metric.limit_to(TriangleTimes<T>::farthest(best_.best.value));
        Coherence none;
        walk_near_to_far(bvh, metric, *this, *this, meter_, none);
    }

    HWY_NOINLINE void walk_in_world(BvhView<T> bvh, const Placement<T>* placement) {
        walk(bvh, InWorld<T, AlongLine<T, NotInPlane<T>>>{{filter_}, placement});
    }

    HWY_NOINLINE void enter(Index instance) {
        entered_ = instance;
        const PlacedMesh<T> mesh = scene_.instances[instance].placed();
        if (FusedSlabs<T> local(line_, scene_.instances[instance].frame()); HWY_LIKELY(local.is_usable)) {
            walk(mesh.own.bvh, AlongLine<T, FusedSlabs<T>>{local});
        } else {
            walk_in_world(mesh.own.bvh, mesh.placement);
        }
        entered_ = nowhere;
    }

    /// True if one is the best so far.
    HWY_INLINE bool take_triangles(Leaf<T> leaf, unsigned lanes) {
        const TriangleLanes<T> triangles = view_of(scene_.instances[entered_]).triangles_of(leaf);
        const Verdicts verdicts = LineTriangleFilter<T>(line_).verdicts(triangles);
        return (lanes & verdicts.maybe) != 0 && offer(leaf, triangles, {lanes & verdicts.maybe, verdicts.sure});
    }

    HWY_NOINLINE bool offer(Leaf<T> leaf, const TriangleLanes<T>& triangles, Verdicts candidates) {
        const auto if_kept = [&](Rank<T> rank, Place at) {
            SceneHit<T> hit = hit_at(entered_, rank, at);
            scene_.instances[entered_].keep_outside(hit.normal);
            return (*keep_)(hit) ? std::optional(rank.value) : std::nullopt;
        };
        const Accept<T> accept = if_kept;
        // A tie with another instance is won by any index, or by none.
        Closest<T> closest{keep_ != nullptr ? &accept : nullptr, best_.best};
        if (entered_ != winner_) closest.best.index = entered_ < winner_ ? nowhere : 0;
        const BvhView<T> bvh = scene_.instances[entered_].placed().own.bvh;
        if (!TriangleTimes<T>{line_, meter_}.offer_hits(bvh, leaf, triangles, candidates, closest)) return false;
        best_ = {nullptr, closest.best, closest.place};
        winner_ = entered_;
        return true;
    }

    const SceneData<T>& scene_;
    const Line<T>& line_;
    const HitTest<SceneHit<T>>* keep_;
    Wanted wanted_;
    Meter& meter_;
    NotInPlane<T> filter_;
    Index entered_ = nowhere;  // the instance that is being walked
    Index winner_ = nowhere;
    Closest<T> best_;
};

template <Real T>
HWY_NOINLINE std::optional<SceneHit<T>> first_hit(const SceneData<T>& scene, const Line<T>& line,
                                                  const HitTest<SceneHit<T>>* keep, Meter& meter) {
    LineSearch<T> search(scene, line, keep, Wanted::first_hit, meter);
    return search.run() ? std::optional(search.hit()) : std::nullopt;
}

template <Real T>
HWY_NOINLINE bool any_hit(const SceneData<T>& scene, const Line<T>& line, const HitTest<SceneHit<T>>* keep,
                          Meter& meter) {
    return LineSearch<T>(scene, line, keep, Wanted::any_hit, meter).run();
}

/// The Nested leaves of bvh/traverse/rays/chunk-inl.hpp.
template <Real T>
struct InstanceLeaves {
    using Inner = TriangleBatchLeaves<T, PlacedView<T>>;
    static constexpr double time_tolerance = Inner::time_tolerance;

    BvhView<T> bvh;
    const Instance<T>* instances;

    [[nodiscard]] HWY_INLINE Inner inner(Index instance) const { return {view_of(instances[instance])}; }
    [[nodiscard]] HWY_INLINE const LocalFrame<T>& frame(Index instance) const { return instances[instance].frame(); }
    [[nodiscard]] HWY_INLINE FusedSlabs<T> filter_in(Index instance, const Line<T>& line) const {
        return FusedSlabs<T>(line, frame(instance));
    }
};

template <Real T>
struct InstanceReports : TriangleReports<T, PlacedView<T>> {
    using Inner = TriangleReports<T, PlacedView<T>>;

    struct OfInstance : Inner {
        Index instance;

        [[nodiscard]] HWY_INLINE SceneHit<T> hit_at(const Line<T>& line, Place place) const {
            return scene_hit(instance, Inner::hit_at(line, place));
        }
    };

    const Instance<T>* instances;

    [[nodiscard]] HWY_INLINE OfInstance of_instance(Index instance) const {
        return {{view_of(instances[instance])}, instance};
    }
};

template <Real T>
void first_hits(const SceneData<T>& scene, Lines<T> lines, std::span<std::optional<SceneHit<T>>> hits, Meter& meter) {
    const InstanceLeaves<T> leaves{scene.tree.view(), scene.instances.data()};
    cast_lines(leaves, InstanceReports<T>{{}, leaves.instances}, lines, hits, meter,
               [&](const Line<T>& line, Coherence& /*unused*/)
                   BOXEN_LANE_LAMBDA { return first_hit<T>(scene, line, nullptr, meter); });
}

template <Real T>
void any_hits(const SceneData<T>& scene, Lines<T> lines, std::span<bool> hits, Meter& meter) {
    const InstanceLeaves<T> leaves{scene.tree.view(), scene.instances.data()};
    cast_lines(leaves, InstanceReports<T>{{}, leaves.instances}, lines, hits, meter,
               [&](const Line<T>& line, Coherence& /*unused*/)
                   BOXEN_LANE_LAMBDA { return any_hit<T>(scene, line, nullptr, meter); });
}

template <Real T>
constexpr SceneRayKernels<T> kernels_for{first_hit<T>, any_hit<T>, first_hits<T>, any_hits<T>};

BOXEN_KERNEL_TABLE(SceneRayKernels)

}  // namespace
}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
BOXEN_EXPORT_KERNELS(SceneRayKernels)
#endif
