// The triangles of one mesh against those of another.

#include "mesh/pairs/kernels.hpp"
#include "mesh/pairs/nearest_pair.hpp"
#include "simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mesh/pairs/pair_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "boxes/filters/box-inl.hpp"
#include "bvh/traverse/near_pairs-inl.hpp"
#include "bvh/traverse/pairs-inl.hpp"
#include "mesh/pairs/gaps-inl.hpp"
#include "mesh/pairs/triangle_pairs-inl.hpp"
#include "mesh/storage/placed-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {
namespace {

template <Real T>
struct MeetingTriangles {
    using BoxFilter = Filter<T, Box<T>>;
    using Boxes = BoxLanes<T, node_width>;
    /// A search for any pair ends at the first.
    static constexpr std::size_t most_held = 0;

    MeshPair<T> meshes;
    bool is_one_mesh;
    Meter& meter;

    HWY_INLINE const Boxes& boxes_of(bool is_of_first, const Boxes& boxes, Boxes& room) const {
        return in_world(meshes.side(is_of_first).placement, boxes, room);
    }

    HWY_INLINE unsigned confirm(Place item, bool is_of_first, Leaf<T> leaf, unsigned lanes) const {
        return lanes == 0 ? 0
                          : test(meshes.side(is_of_first).triangle_at(item), meshes.side(!is_of_first), leaf, lanes);
    }

    HWY_NOINLINE unsigned test(const Triangle<T>& triangle, const PlacedMesh<T>& mesh, Leaf<T> leaf,
                               unsigned lanes) const {
        TriangleLanes<T> room;
        const TriangleLanes<T>& others = triangles_of(mesh, leaf, room);
        const TrianglePairFilter<T> filter(triangle);
        lanes ^= is_one_mesh ? filter.template apart<true>(others, lanes) : filter.template apart<false>(others, lanes);
        meter.add_exact_tests(std::popcount(lanes));
        const auto is_pair = is_one_mesh ? TrianglePairs<T>::share_more : TrianglePairs<T>::meet;
        unsigned found = 0;
        while (lanes != 0) {
            const unsigned lane = take_lowest(lanes);
            found |= unsigned{is_pair(triangle, others.get(lane))} << lane;
        }
        return found;
    }
};

template <Real T>
void pairs(const MeshPair<T>& meshes, const PairSearch<T>& search, std::span<const PairTask> tasks, Meter& meter) {
    PairWalk<T, MeetingTriangles<T>>(search, {meshes, search.is_one_tree, meter}, meter).run(tasks);
}

template <Real T>
class NearTrianglePairs {
public:
    struct Probe : GapProbe<T> {
        Triangle<T> triangle;
    };

    NearTrianglePairs(const MeshPair<T>& meshes, NearestPair<T>& nearest, Meter& meter)
        : meshes_(meshes), nearest_(nearest), meter_(meter) {
        double reach = 0;
        for (const bool is_first : {false, true}) {
            if (const Placement<T>* const given = meshes.side(is_first).placement)
                placements_[is_first ? 0 : 1] = *given;
            reach += placement(is_first).turned_size(bvh(is_first).bounds()) + placement(is_first).offset_size();
        }
        slack_ = gap_slack<T>(reach);
    }

    [[nodiscard]] HWY_INLINE BvhView<T> bvh(bool is_first) const { return meshes_.side(is_first).own.bvh; }
    [[nodiscard]] HWY_INLINE T horizon() const { return nearest_.horizon(); }
    [[nodiscard]] HWY_INLINE bool is_tied() const { return nearest_.is_tied(); }
    [[nodiscard]] HWY_INLINE bool outranks(Index first, Index second) const { return nearest_.outranks(first, second); }

    [[nodiscard]] HWY_INLINE Probe probe_of(bool is_first, const Box<T>& box) const {
        const Placement<T>& to_world = placement(is_first);
        const auto arm = [&](int k) BOXEN_LANE_LAMBDA {
            return Vec3<T>{to_world.matrix(0, k), to_world.matrix(1, k), to_world.matrix(2, k)} *
                   ((box.max[k] - box.min[k]) / 2);
        };
        return {{to_world(box), to_world((box.min + box.max) * T{0.5}), {arm(0), arm(1), arm(2)}, {}, false}, {}};
    }

    [[nodiscard]] HWY_INLINE Probe probe_of(bool is_first, Place place) const {
        return probe_of(meshes_.side(is_first).triangle_at(place));
    }

    [[nodiscard]] HWY_INLINE NearLane<T, Probe> best_of(bool is_first) const {
        return {probe_of(nearest_.triangle(is_first)), nullptr, nearest_.index(is_first)};
    }

    [[nodiscard]] HWY_INLINE static Probe probe_of(const Triangle<T>& t) {
        const Vec3<T> center = (t.a + t.b + t.c) * (T{1} / 3);
        return {{hull(t), center, {t.a - center, t.b - center, t.c - center}, cross(t.b - t.a, t.c - t.a), true}, t};
    }

    HWY_INLINE void bound(bool is_first, const BoxLanes<T, node_width>& boxes, const Probe& other, T* gaps) const {
        BoxLanes<T, node_width> room;
        bound_gaps(other, boxes, in_world(meshes_.side(is_first).placement, boxes, room), placement(is_first), slack_,
                   gaps);
    }

    HWY_NOINLINE void take(bool is_first, Leaf<T> leaf, unsigned lanes, const NearLane<T, Probe>& item) {
        const PlacedMesh<T>& mesh = meshes_.side(is_first);
        TriangleLanes<T> room;
        const TriangleLanes<T>& triangles = triangles_of(mesh, leaf, room);
        T gaps[node_width];
        bound_gaps(item.probe.triangle, triangles, nearest_.direction(), gaps);
        while ((lanes &= lanes_up_to(gaps, horizon())) != 0) {
            const unsigned lane = nearest_lane<false>(lanes, gaps);
            lanes ^= 1U << lane;
            if (is_first) {
                nearest_.offer(leaf.item(lane), triangles.get(lane), item.lowest, item.probe.triangle, meter_);
            } else {
                nearest_.offer(item.lowest, item.probe.triangle, leaf.item(lane), triangles.get(lane), meter_);
            }
        }
    }

private:
    [[nodiscard]] HWY_INLINE const Placement<T>& placement(bool is_first) const {
        return placements_[is_first ? 0 : 1];
    }

    MeshPair<T> meshes_;
    Placement<T> placements_[2];
    T slack_;
    NearestPair<T>& nearest_;
    Meter& meter_;
};

template <Real T>
void nearest(const MeshPair<T>& meshes, NearestPair<T>& found, Meter& meter) {
    NearTrianglePairs<T> leaves(meshes, found, meter);
    const BvhView<T> second = leaves.bvh(false);
    NearPairWalk<T, NearTrianglePairs<T>>(leaves, meter)
        .run({leaves.probe_of(false, second.bounds()), &second.root(), 0});
}

template <Real T>
constexpr MeshPairKernels<T> kernels_for{pairs<T>, nearest<T>};

BOXEN_KERNEL_TABLE(MeshPairKernels)

}  // namespace
}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
BOXEN_EXPORT_KERNELS(MeshPairKernels)
#endif
