// Lines against the instances of a Scene. Each is walked in its mesh's own space, and only the triangles that a widened
// line meets there are placed, and decided in the world.

#include "scene/instances/kernels.hpp"
#include "simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "scene/instances/ray_kernels.cpp"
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
HWY_INLINE SceneHit<T> scene_hit(Index instance, const MeshHit<T>& hit) {
    return {instance, hit.index, hit.t, hit.u, hit.v, hit.point, hit.normal};
}

/// The Nested leaves of bvh/traverse/rays/chunk-inl.hpp.
template <Real T>
struct InstanceLeaves {
    using Inner = TriangleBatchLeaves<T, true>;
    static constexpr double time_tolerance = Inner::time_tolerance;

    BvhView<T> bvh;
    const Instance<T>* instances;

    explicit InstanceLeaves(const SceneData<T>& scene) : bvh(scene.tree.view()), instances(scene.instances.data()) {}

    [[nodiscard]] HWY_INLINE Inner inner(Index instance) const {
        return {{instances[instance].view(), &instances[instance].placement()}};
    }

    [[nodiscard]] HWY_INLINE const LocalFrame<T>& frame(Index instance) const { return instances[instance].frame(); }

    template <Wanted What>
    HWY_NOINLINE BestHit<T> find(const Line<T>& line, Meter& meter, Coherence& coherence,
                                 const KeepHit<T>* keep = nullptr) const;
};

/// One line's search. It is the items of walk_along for the scene's tree, and the leaves and collector of the general
/// walk.
template <Wanted What, Real T>
class SceneSearch {
public:
    static constexpr ItemsAs items_as = ItemsAs::indices;

    HWY_INLINE SceneSearch(const InstanceLeaves<T>& leaves, const Line<T>& line, const KeepHit<T>* keep, Meter& meter)
        : search_{leaves, line, keep, meter}, in_world_(line, true) {}

    HWY_INLINE BestHit<T> run(Coherence& coherence) {
        const BvhView<T> bvh = search_.leaves.bvh;
        if (HWY_UNLIKELY(!in_world_.slabs.is_usable)) in_world_.slabs.admit_parallel(search_.line, bvh.bounds());
        if (HWY_LIKELY(in_world_.slabs.is_usable)) {
            coherence.note(walk_along(bvh, in_world_.slabs, *this, coherence.is_high(), search_.meter));
        } else {
            run_general();
        }
        return search_.best;
    }

    HWY_INLINE void prefetch_item(Index instance) const { prefetch(search_.leaves.frame(instance)); }

    HWY_INLINE bool visit(Index instance) {
        enter(instance);
        if constexpr (What == Wanted::first_hit) in_world_.slabs.end_at(search_.horizon());
        return !search_.is_done(What);
    }

    template <class Walk>
    HWY_INLINE bool take(Walk& walk, Leaf<T> node, unsigned lanes, const T* keys) {
        do {
            const unsigned lane = nearest_lane<true>(lanes, keys);
            enter(node.item(lane));
            if (search_.best.place != nowhere) walk.metric.limit_to(search_.horizon());
            lanes = (lanes ^ 1U << lane) & lanes_up_to(keys, walk.metric.horizon);
        } while (lanes != 0 && !search_.is_done(What));
        return !search_.is_done(What);
    }

private:
    struct InstanceAlong : LeavesAlong<T, true> {
        SceneSearch& scene;
        Index instance;

        HWY_INLINE bool visit(Index group) {
            unsigned survivors = 0;
            const auto note = [&](std::size_t first, unsigned maybe) BOXEN_LANE_LAMBDA {
                survivors |= maybe << first;
                return false;
            };
            opaque(this->line).test(this->mesh.leaves[group], note, [](auto... /*verdicts*/) BOXEN_LANE_LAMBDA {});
            if (HWY_LIKELY(survivors == 0) || !scene.weigh(instance, group, survivors)) return true;
            this->line.slabs.end_at(scene.search_.horizon());
            return !scene.search_.is_done(What);
        }
    };

    HWY_NOINLINE void run_general() {
        NotInPlane<T> filter(search_.line);
        if (filter.meets_nothing()) return;
        AlongLine<T, NotInPlane<T>> metric{filter};
        Coherence none;
        walk_near_to_far(search_.leaves.bvh, metric, *this, *this, search_.meter, none);
    }

    HWY_NOINLINE void enter(Index instance) {
        const Instance<T>& entered = search_.leaves.instances[instance];
        FilteredLine<T, true> line(search_.line, entered.frame());
        if (HWY_UNLIKELY(!line.slabs.is_usable))
            return GeneralSearch<T, InstanceLeaves<T>>::run(search_, What, instance, false);
        line.slabs.end_at(search_.horizon());
        InstanceAlong items{{entered.view(), line}, *this, instance};
        walk_along(entered.view().bvh, line.slabs, items, false, search_.meter);
    }

    HWY_NOINLINE bool weigh(Index instance, Index group, unsigned lanes) {
        const auto mesh = search_.leaves.inner(instance);
        TriangleLanes<T> room;
        return search_.template take<What>(in_world_, mesh.triangles_of(group, room), instance, group,
                                           lanes & mesh.used(group), search_.keep == nullptr);
    }

    TriangleSearch<T, InstanceLeaves<T>> search_;
    FilteredLine<T> in_world_;
};

template <Real T>
template <Wanted What>
BestHit<T> InstanceLeaves<T>::find(const Line<T>& line, Meter& meter, Coherence& coherence,
                                   const KeepHit<T>* keep) const {
    return SceneSearch<What, T>(*this, line, keep, meter).run(coherence);
}

template <Wanted What, Real T>
HWY_INLINE BestHit<T> find_kept(const InstanceLeaves<T>& leaves, const Line<T>& line, const HitTest<SceneHit<T>>* keep,
                                Meter& meter) {
    bool is_found = false;
    const auto is_kept = [&](Index instance, Rank<T> /*rank*/, Place at) HWY_ATTR {
        if (What == Wanted::any_hit && is_found) return true;
        SceneHit<T> hit = scene_hit(instance, leaves.inner(instance).hit_at(line, at));
        leaves.instances[instance].keep_outside(hit.normal);
        return is_found = (*keep)(hit);
    };
    const KeepHit<T> keep_hit = is_kept;
    return leaves.template find<What>(line, meter, coherence_of_single_calls(), keep != nullptr ? &keep_hit : nullptr);
}

template <Real T>
HWY_NOINLINE std::optional<SceneHit<T>> first_hit(const SceneData<T>& scene, const Line<T>& line,
                                                  const HitTest<SceneHit<T>>* keep, Meter& meter) {
    const InstanceLeaves<T> leaves(scene);
    const BestHit<T> best = find_kept<Wanted::first_hit>(leaves, line, keep, meter);
    if (best.place == nowhere) return std::nullopt;
    return scene_hit(best.instance, leaves.inner(best.instance).hit_at(line, best.place));
}

template <Real T>
HWY_NOINLINE bool any_hit(const SceneData<T>& scene, const Line<T>& line, const HitTest<SceneHit<T>>* keep,
                          Meter& meter) {
    return find_kept<Wanted::any_hit>(InstanceLeaves<T>(scene), line, keep, meter).place != nowhere;
}

template <Real T>
struct InstanceReports : TriangleReports<T, true> {
    using Inner = TriangleReports<T, true>;

    struct OfInstance : Inner {
        Index instance;

        [[nodiscard]] HWY_INLINE SceneHit<T> hit_at(const Line<T>& line, Place at) const {
            return scene_hit(instance, Inner::hit_at(line, at));
        }
    };

    const Instance<T>* instances;

    [[nodiscard]] HWY_INLINE OfInstance of_instance(Index instance) const {
        return {{{instances[instance].view(), &instances[instance].placement()}}, instance};
    }
};

template <Real T>
void first_hits(const SceneData<T>& scene, Lines<T> lines, std::span<std::optional<SceneHit<T>>> hits, Meter& meter) {
    cast_lines(InstanceLeaves<T>(scene), InstanceReports<T>{{}, scene.instances.data()}, lines, hits, meter,
               [&](const Line<T>& line, Coherence& /*unused*/)
                   BOXEN_LANE_LAMBDA { return first_hit<T>(scene, line, nullptr, meter); });
}

template <Real T>
void any_hits(const SceneData<T>& scene, Lines<T> lines, std::span<bool> hits, Meter& meter) {
    cast_lines(InstanceLeaves<T>(scene), InstanceReports<T>{{}, scene.instances.data()}, lines, hits, meter,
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
