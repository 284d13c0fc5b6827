// The triangles of one mesh against those of another.

#include "mesh/pairs/kernels.hpp"
#include "mesh/pairs/nearest_pair.hpp"
#include "simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mesh/pairs/pair_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "boxes/filters/box-inl.hpp"
#include "bvh/traverse/pairs-inl.hpp"
#include "mesh/pairs/near_pairs-inl.hpp"
#include "mesh/pairs/triangle_pairs-inl.hpp"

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

    HWY_INLINE unsigned narrow(const PairProbe<T>& own, const Node<T>& node, unsigned lanes) const {
        const PlacedMesh<T>&ours = meshes.side(own.is_of_first), &theirs = meshes.side(!own.is_of_first);
        const Node<T>& home = ours.own.bvh.node(leaf_of(own.place));
        if (meshes.fans != nullptr && lanes != 0)
            lanes = meshes.fans->narrow(own.place, theirs.own.bvh.index_of(node), lanes);
        if (HWY_LIKELY((home.turned & node.turned) == nowhere) || lanes == 0) return lanes;
        return lanes & near_turned(ours, own.place, theirs, node);
    }

    HWY_NOINLINE static unsigned near_turned(const PlacedMesh<T>& ours, Place own, const PlacedMesh<T>& theirs,
                                             const Node<T>& node) {
        return lanes_near(probe_of(ours, ours.own.bvh.node(leaf_of(own)), lane_of(own)), theirs, node);
    }

    template <class Add>
    HWY_INLINE bool pair_up(const PairProbe<T>& item, Leaf<T> node, unsigned lanes, const Add& add) const {
        return lanes == 0 || pair_with_leaves(item, node, lanes, add);
    }

    template <class Add>
    HWY_NOINLINE bool pair_with_leaves(const PairProbe<T>& item, Leaf<T> node, unsigned lanes, const Add& add) const {
        const PlacedMesh<T>& theirs = meshes.side(!item.is_of_first);
        const SeenLeaf own(meshes.side(item.is_of_first), meshes.side(item.is_of_first).own.leaves[item.index]);
        const auto add_in_order = [&](Index a, Index b)
                                      BOXEN_LANE_LAMBDA { return item.is_of_first ? add(a, b) : add(b, a); };
        while (lanes != 0) {
            const unsigned lane = take_lowest(lanes);
            const unsigned met = own.lanes_meeting(theirs.in_world(node.boxes().get(lane)));
            if (met != 0 && !pair_leaves(own, met, SeenLeaf(theirs, theirs.own.leaf_in(node, lane)), add_in_order))
                return false;
        }
        return true;
    }

    template <class Add>
    HWY_INLINE bool pair_within(Leaf<T> node, unsigned lane, const Add& add) const {
        const SeenLeaf own(meshes.first, meshes.first.own.leaf_in(node, lane));
        return pair_leaves(own, own.leaf.used(), own, add);
    }

    /// A leaf in the world.
    struct SeenLeaf {
        TriangleLanes<T> room;
        const TriangleLeaf<T>& leaf;
        const TriangleLanes<T>& triangles;
        Boxes boxes;

        HWY_INLINE SeenLeaf(const PlacedMesh<T>& mesh, const TriangleLeaf<T>& its_leaf)
            : leaf(its_leaf),
              triangles(in_world<T>(mesh.placement, leaf, room)),
              boxes(HWY_NAMESPACE::boxes_of(triangles)) {}

        [[nodiscard]] HWY_INLINE unsigned lanes_meeting(const Box<T>& box) const {
            return leaf.used() &
                   lane_bits(boxes, [&](auto slice) BOXEN_LANE_LAMBDA { return BoxFilter::overlap(slice, box); });
        }
    };

    /// Some lanes of one against all of the other or, if it is the same, against the higher ones.
    template <class Add>
    HWY_INLINE bool pair_leaves(const SeenLeaf& a, unsigned lanes, const SeenLeaf& b, const Add& add) const {
        meter.add_nodes(1);
        while (lanes != 0) {
            const unsigned lane = take_lowest(lanes);
            unsigned others = b.lanes_meeting(a.boxes.get(lane)) & (&a == &b ? lanes : ~0U);
            for (others = others != 0 ? test(a.triangles.get(lane), b.triangles, others) : 0; others != 0;) {
                if (!add(a.leaf.item(lane), b.leaf.item(take_lowest(others)))) return false;
            }
        }
        return true;
    }

    HWY_NOINLINE unsigned test(const Triangle<T>& triangle, const TriangleLanes<T>& others, unsigned lanes) const {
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
void nearest(const MeshPair<T>& meshes, NearestPair<T>& found, Meter& meter) {
    NearPairWalk<T>(meshes, found, meter).run();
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
