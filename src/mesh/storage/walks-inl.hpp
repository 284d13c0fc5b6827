// The walks of src/bvh, down to the triangles of a placed mesh. A leaf's boxes are worked out as it is visited, so a
// query is given just the triangles whose own boxes pass its filter or metric.

#if defined(BOXEN_MESH_STORAGE_WALKS) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_MESH_STORAGE_WALKS
#undef BOXEN_MESH_STORAGE_WALKS
#else
#define BOXEN_MESH_STORAGE_WALKS
#endif

#include "bvh/traverse/near_to_far-inl.hpp"
#include "bvh/traverse/overlap-inl.hpp"
#include "mesh/storage/placed-inl.hpp"
#include "mesh/storage/turned_gaps-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

template <Real T>
HWY_NOINLINE unsigned lanes_near(const Box<T>& region, const PlacedMesh<T>& mesh, const Node<T>& node) {
    const Box<T> within = intersection(region, mesh.in_world(node.boxes.bounds()));
    return within.is_empty() ? ~0U : lanes_near(GapProbe<T>::of(within), mesh, node);
}

/// The lanes of a node that may meet a box, as far as its turned boxes tell. With no box, all.
template <Real T>
HWY_INLINE unsigned narrow_to(const Box<T>* region, const PlacedMesh<T>& mesh, const Node<T>& node, unsigned lanes) {
    if (HWY_LIKELY(node.turned == nowhere) || region == nullptr || lanes == 0) return lanes;
    return lanes & lanes_near(*region, mesh, node);
}

template <Real T, class F>
struct PlacedFilter {
    const PlacedMesh<T>& mesh;
    const F& filter;
    const Box<T>* region;

    [[nodiscard]] HWY_INLINE unsigned maybe_lanes(const BoxLanes<T, node_width>& boxes) const {
        BoxLanes<T, node_width> room;
        return maybe_bits(in_world(mesh.placement, boxes, room), filter);
    }

    [[nodiscard]] HWY_INLINE unsigned narrow(const Node<T>& node, unsigned lanes) const {
        return narrow_to(region, mesh, node, lanes);
    }
};

/// Calls take(leaf, lanes) until it returns false. Given a region, it may leave out triangles that do not meet that.
template <Real T, class F, class Take>
HWY_INLINE void walk_triangles(const PlacedMesh<T>& mesh, const F& filter, const Box<T>* region, Meter& meter,
                               const Take& take) {
    const PlacedFilter<T, F> placed{mesh, filter, region};
    walk_overlap(mesh.own.bvh, mesh.own.bvh.root(), placed, meter, [&](Leaf<T> node, unsigned items) BOXEN_LANE_LAMBDA {
        for (unsigned others = items & (items - 1); others != 0;) prefetch(mesh.own.leaf_in(node, take_lowest(others)));
        meter.add_nodes(static_cast<std::size_t>(std::popcount(items)));
        while (items != 0) {
            const TriangleLeaf<T>& leaf = mesh.own.leaf_in(node, take_lowest(items));
            const unsigned lanes = leaf.used() & placed.maybe_lanes(boxes_of(leaf));
            if (lanes != 0 && !take(leaf, lanes)) return false;
        }
        return true;
    });
}

/// The leaves and the collector of a walk from near to far. take_triangles(leaf, lanes, keys) returns false to stop.
template <Real T, class Take>
struct NearLeaves {
    const MeshView<T>& mesh;
    Meter& meter;
    const Take& take_triangles;

    template <class Walk>
    HWY_INLINE bool take(Walk& walk, Leaf<T> node, unsigned items, const T* keys) const {
        constexpr bool is_signed = std::remove_cvref_t<decltype(walk.metric)>::has_signed_keys;
        for (unsigned left = items; left != 0;) prefetch(mesh.leaf_in(node, take_lowest(left)));
        do {
            const unsigned lane = nearest_lane<is_signed>(items, keys);
            const TriangleLeaf<T>& leaf = mesh.leaf_in(node, lane);
            T own_keys[node_width];
            const unsigned lanes = leaf.used() & walk.metric.reach(boxes_of(leaf), own_keys);
            meter.add_nodes(1);
            if (lanes != 0 && !take_triangles(leaf, lanes, own_keys)) return false;
            items = (items ^ 1U << lane) & lanes_up_to(keys, walk.metric.horizon);
        } while (items != 0);
        return true;
    }
};

template <Real T, class Metric, class Take>
HWY_INLINE void walk_triangles_by(Metric& metric, const MeshView<T>& mesh, Meter& meter, const Take& take) {
    NearLeaves<T, Take> leaves{mesh, meter, take};
    Coherence none;
    walk_near_to_far(mesh.bvh, metric, leaves, leaves, meter, none);
}

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
