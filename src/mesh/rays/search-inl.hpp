// The search of one line through a mesh, or through one instance after another.

#if defined(BOXEN_MESH_RAYS_SEARCH) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_MESH_RAYS_SEARCH
#undef BOXEN_MESH_RAYS_SEARCH
#else
#define BOXEN_MESH_RAYS_SEARCH
#endif

#include "boxes/filters/line-inl.hpp"
#include "bvh/traverse/rays/best_hit-inl.hpp"
#include "bvh/traverse/rays/line_walk-inl.hpp"
#include "mesh/rays/leaves-inl.hpp"
#include "mesh/rays/line_turned-inl.hpp"
#include "mesh/storage/walks-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

/// The general filter of a line, less the boxes that are flat on an axis that it does not move along. Their triangles
/// lie in one plane with it, if it meets them at all, and so are not hit.
template <Real T>
struct NotInPlane : Filter<T, Line<T>> {
    HWY_INLINE explicit NotInPlane(const Line<T>& line) : Filter<T, Line<T>>(line) {}

    template <class Boxes>
    [[nodiscard]] HWY_INLINE auto maybe(Boxes boxes) const {
        auto reached = Filter<T, Line<T>>::maybe(boxes);
        for (unsigned axes = this->slabs.parallel_axes; axes != 0;) {
            const unsigned axis = take_lowest(axes);
            reached = hn::AndNot(hn::Eq(boxes.min(axis), boxes.max(axis)), reached);
        }
        return reached;
    }
};

template <Real T, class Leaves>
struct TriangleSearch {
    Leaves leaves;
    const Line<T>& line;
    const KeepHit<T>* keep;  // with none, all are kept
    Meter& meter;
    BestHit<T> best{line.t_max, line.t_max};
    unsigned settled = 0;

    [[nodiscard]] HWY_INLINE bool is_done(Wanted what) const {
        return what == Wanted::any_hit && best.place != nowhere;
    }

    /// A triangle that ties with the best may truly lie a little farther.
    [[nodiscard]] HWY_INLINE T horizon() const {
        return best.high * (best.high < 0 ? 1 - 2 * time_tolerance<T> : 1 + 2 * time_tolerance<T>);
    }

    /// Some lanes of a leaf, in the world. False if none of them matters. Unless `trusts_bounds`, its time is exact.
    template <Wanted What>
    HWY_INLINE bool take(const FilteredLine<T>& filtered, const TriangleLanes<T>& triangles, Index instance,
                         Index group, unsigned lanes, bool trusts_bounds) {
        TimedLanes<T> timed;
        filtered.test(
            triangles, [&](std::size_t /*first*/, unsigned maybe) BOXEN_LANE_LAMBDA { return maybe != 0; },
            [&](std::size_t first, auto... verdicts) BOXEN_LANE_LAMBDA { best.compare(timed, first, verdicts...); });
        if (HWY_LIKELY(timed.matters == 0) || (timed.matters &= lanes) == 0) return false;
        if (HWY_LIKELY(trusts_bounds && best.template take_if_clear<What>(timed, group, instance))) return true;
        ++settled;
        best.settle(leaves, line, instance, group, {timed.matters, timed.sure}, keep, meter);
        return true;
    }
};

/// The items of walk_along for a mesh, but for `visit`. The line is in the mesh's own space.
template <Real T, bool IsLocal>
struct LeavesAlong {
    static constexpr ItemsAs items_as = ItemsAs::indices;

    const MeshView<T>& mesh;
    FilteredLine<T, IsLocal>& line;

    HWY_INLINE unsigned narrow(const Node<T>& node, unsigned lanes, T* keys) const {
        if (lanes == 0 || !line.is_ordinary()) return lanes;
        return meet_turned(mesh.turned[node.turned], line, line.width(), line.slabs.t_max, lanes, keys);
    }

    HWY_INLINE void prefetch_item(Index leaf) const { prefetch(mesh.leaves[leaf]); }
};

/// The walk for any line that is valid, with the boxes as they lie in the world. It can pass over ties.
template <Real T, class Leaves>
class GeneralSearch {
public:
    static constexpr bool expects_ties = !Nested<Leaves>;

    HWY_NOINLINE static void run(TriangleSearch<T, Leaves>& search, Wanted what, Index instance, bool are_ordinary) {
        NotInPlane<T> filter(search.line);
        if (filter.meets_nothing()) return;
        GeneralSearch self(search, what, instance, are_ordinary);
        const auto mesh = inner_leaves(search.leaves, instance);
        InWorld<T, AlongLine<T, NotInPlane<T>>> metric{{filter}, mesh.placement};
        if (search.best.place != nowhere) metric.limit_to(search.horizon());
        Coherence none;
        walk_near_to_far(mesh.bvh, metric, self, self, search.meter, none);
    }

    template <class Walk>
    HWY_INLINE bool take(Walk& walk, Leaf<T> node, unsigned items, const T* keys) {
        const auto mesh = inner_leaves(search_.leaves, instance_);
        const auto take_triangles = [&](const TriangleLeaf<T>& leaf, unsigned lanes, const T* /*keys*/)
                                        BOXEN_LANE_LAMBDA {
                                            if (weigh(leaf, lanes) && search_.best.place != nowhere)
                                                walk.metric.limit_to(search_.horizon());
                                            return !search_.is_done(what_);
                                        };
        return NearLeaves<T, decltype(take_triangles)>{mesh, search_.meter, take_triangles}.take(walk, node, items,
                                                                                                 keys);
    }

    [[nodiscard]] HWY_INLINE Rank<T> bound() const requires expects_ties {
        const BestHit<T>& best = search_.best;
        return best.place == nowhere ? Rank<T>{} : Rank<T>{best.high, search_.leaves.inner(0).item_at(best.place)};
    }

    [[nodiscard]] HWY_INLINE T least_value(const BoxLanes<T, node_width>& boxes) const requires expects_ties {
        return least_time(search_.line, boxes.bounds());
    }

private:
    HWY_INLINE GeneralSearch(TriangleSearch<T, Leaves>& search, Wanted what, Index instance, bool are_ordinary)
        : search_(search), line_(search.line, are_ordinary), what_(what), instance_(instance) {}

    HWY_NOINLINE bool weigh(const TriangleLeaf<T>& leaf, unsigned lanes) {
        const auto mesh = inner_leaves(search_.leaves, instance_);
        TriangleLanes<T> room;
        return search_.template take<Wanted::first_hit>(line_, in_world<T>(mesh.placement, leaf, room), instance_,
                                                        leaf_of(mesh.place(leaf, 0)), lanes, false);
    }

    TriangleSearch<T, Leaves>& search_;
    FilteredLine<T> line_;
    Wanted what_;
    Index instance_;
};

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
