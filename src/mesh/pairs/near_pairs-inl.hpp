// The nearest triangles of two meshes, by walking both from near to far. Recursion is no deeper than three trees.

#if defined(BOXEN_MESH_PAIRS_NEAR_PAIRS) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_MESH_PAIRS_NEAR_PAIRS
#undef BOXEN_MESH_PAIRS_NEAR_PAIRS
#else
#define BOXEN_MESH_PAIRS_NEAR_PAIRS
#endif

#include "mesh/pairs/gaps-inl.hpp"
#include "mesh/pairs/kernels.hpp"
#include "mesh/pairs/nearest_pair.hpp"
#include "mesh/storage/placed-inl.hpp"
#include "mesh/storage/turned_gaps-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

template <Real T>
class NearPairWalk {
public:
    NearPairWalk(const MeshPair<T>& meshes, NearestPair<T>& nearest, Meter& meter)
        : meshes_(meshes), nearest_(nearest), meter_(meter) {
        double reach = 0;
        for (const bool is_first : {false, true})
            reach += placement(is_first).turned_size(bvh(is_first).bounds()) + placement(is_first).offset_size();
        slack_ = gap_slack<T>(reach);
    }

    void run() {
        const Box<T> bounds = bvh(false).bounds();
        walk_node(true, bvh(true).root(), {GapProbe<T>::of(bounds, placement(false)), &bvh(false).root()});
    }

private:
    static constexpr int most_turns = 32;

    /// A part of one mesh, as the other sees it: a node, a leaf, or else a triangle.
    struct Part {
        GapProbe<T> probe;
        const Node<T>* node = nullptr;
        const TriangleLeaf<T>* leaf = nullptr;
        bool is_turned = false;
        const Triangle<T>* triangle = nullptr;
        Index index = 0;

        HWY_INLINE static Part of(const Triangle<T>& t, Index its_index) {
            return {GapProbe<T>::of(t), nullptr, nullptr, false, &t, its_index};
        }

        [[nodiscard]] HWY_INLINE Index lowest() const {
            return node != nullptr ? node->lowest : leaf != nullptr ? leaf->lowest() : index;
        }

        /// A leaf counts for less, since two of them are quick to compare.
        [[nodiscard]] HWY_INLINE T extent() const {
            const Box<T>& box = probe.bounds;
            const T size = (box.max.x - box.min.x) + (box.max.y - box.min.y) + (box.max.z - box.min.z);
            return node != nullptr ? size : leaf != nullptr ? size / 2 : -1;
        }
    };

    [[nodiscard]] HWY_INLINE BvhView<T> bvh(bool is_first) const { return meshes_.side(is_first).own.bvh; }
    [[nodiscard]] HWY_INLINE const Placement<T>& placement(bool is_first) const {
        return meshes_.side(is_first).placement_or_identity();
    }

    /// Calls f(lane) for those that still matter: the nearest first, and of those that may tie, the lowest index.
    template <class LowestIn, class F>
    HWY_INLINE void in_order(unsigned lanes, const T* gaps, const LowestIn& lowest_in, const F& f) const {
        while ((lanes &= lanes_up_to(gaps, nearest_.horizon())) != 0) {
            unsigned lane = nearest_lane<false>(lanes, gaps);
            for (unsigned others = gaps[lane] >= nearest_.tying_gap() ? lanes : 0; others != 0;) {
                const unsigned other = take_lowest(others);
                if (lowest_in(other) < lowest_in(lane)) lane = other;
            }
            lanes ^= 1U << lane;
            f(lane);
        }
    }

    /// Opens the larger of the two, which are not both triangles.
    HWY_INLINE void walk(bool is_first, const Part& own, const Part& other) {
        const Part &first = is_first ? own : other, &second = is_first ? other : own;
        if (nearest_.can_only_tie(own.probe.bounds, other.probe.bounds) &&
            nearest_.wins_tie(first.lowest(), second.lowest()))
            return;
        if (own.leaf != nullptr && other.leaf != nullptr) return compare_leaves(first, second);
        const bool opens_own = other.probe.is_triangle || own.extent() > other.extent();
        const Part &opened = opens_own ? own : other, &kept = opens_own ? other : own;
        opened.node != nullptr ? walk_node(is_first == opens_own, *opened.node, kept)
                               : walk_leaf(is_first == opens_own, *opened.leaf, kept);
    }

    HWY_NOINLINE void bound(bool is_first, const BoxLanes<T, node_width>& boxes, const Part& other, T* gaps) {
        meter_.add_nodes(1);
        BoxLanes<T, node_width> room;
        bound_gaps(other.probe, boxes, in_world(meshes_.side(is_first).placement, boxes, room), placement(is_first),
                   slack_, gaps);
    }

    void walk_node(bool is_first, const Node<T>& node, const Part& other) {
        const PlacedMesh<T>& mesh = meshes_.side(is_first);
        T gaps[node_width];
        bound(is_first, node.boxes, other, gaps);
        if (node.turned != nowhere || other.is_turned) {
            T turned_gaps[node_width];
            bound_turned_gaps(other.probe, mesh, node, turned_gaps);
            for (unsigned lane = 0; lane < node_width; ++lane) gaps[lane] = maximum(turned_gaps[lane], gaps[lane]);
        }
        const auto lowest_in = [&](unsigned lane) BOXEN_LANE_LAMBDA { return mesh.own.lowest_in(node, lane); };
        in_order(node.used(), gaps, lowest_in, [&](unsigned lane) BOXEN_LANE_LAMBDA {
            const bool is_branch = node.is_branch(lane);
            walk(is_first,
                 {probe_of(mesh, node, lane), is_branch ? &mesh.own.bvh.child(node, lane) : nullptr,
                  is_branch ? nullptr : &mesh.own.leaf_in(node, lane), node.turned != nowhere},
                 other);
        });
    }

    void walk_leaf(bool is_first, const TriangleLeaf<T>& leaf, const Part& other) {
        const PlacedMesh<T>& mesh = meshes_.side(is_first);
        const auto index_in = [&](unsigned lane) BOXEN_LANE_LAMBDA { return leaf.item(lane); };
        T gaps[node_width];
        bound(is_first, boxes_of(leaf), other, gaps);
        const unsigned lanes = leaf.used() & lanes_up_to(gaps, nearest_.horizon());
        if (!other.probe.is_triangle) {
            return in_order(lanes, gaps, index_in, [&](unsigned lane) BOXEN_LANE_LAMBDA {
                walk(is_first, Part::of(mesh.in_world(leaf.get(lane)), leaf.item(lane)), other);
            });
        }
        if (lanes == 0) return;
        TriangleLanes<T> room;
        offer(is_first, leaf, in_world<T>(mesh.placement, leaf, room), lanes, *other.triangle, other.index);
    }

    /// Along the way between their centres, flat triangles are told apart far better than their boxes are.
    HWY_NOINLINE void compare_leaves(const Part& first, const Part& second) {
        meter_.add_nodes(1);
        TriangleLanes<T> rooms[2];
        const TriangleLanes<T>& ours = in_world<T>(meshes_.first.placement, *first.leaf, rooms[0]);
        const TriangleLanes<T>& theirs = in_world<T>(meshes_.second.placement, *second.leaf, rooms[1]);
        Vec3<T> way = second.probe.center - first.probe.center;
        way *= 1 / std::sqrt(dot(way, way) + 8 * tiny<T>);
        T ahead[node_width], behind[node_width], gaps[node_width];
        const Vec3<T> from = ours.get(0).a;
        reaches_along(ours, from, way, ahead);
        reaches_along(theirs, from, -way, behind);
        const auto bound_by = [&](const T* reaches, T other_reach) BOXEN_LANE_LAMBDA {
            BOXEN_LANEWISE
            for (unsigned lane = 0; lane < node_width; ++lane)
                gaps[lane] = maximum(-(other_reach + slack_) - reaches[lane], T{0});
            return lanes_up_to(gaps, nearest_.horizon());
        };
        const hn::CappedTag<T, node_width> tag;
        auto farthest = hn::LoadU(tag, behind);
        for (std::size_t lane = hn::Lanes(tag); lane < node_width; lane += hn::Lanes(tag))
            farthest = hn::Max(farthest, hn::LoadU(tag, behind + lane));
        for (unsigned lanes = first.leaf->used() & bound_by(ahead, hn::GetLane(hn::MaxOfLanes(tag, farthest)));
             lanes != 0;) {
            const unsigned lane = take_lowest(lanes), others = second.leaf->used() & bound_by(behind, ahead[lane]);
            if (others != 0) offer(false, *second.leaf, theirs, others, ours.get(lane), first.leaf->item(lane));
        }
    }

    /// Some triangles of a leaf, as they lie in the world, with one of the other mesh.
    HWY_NOINLINE void offer(bool is_first, const TriangleLeaf<T>& leaf, const TriangleLanes<T>& triangles,
                            unsigned lanes, const Triangle<T>& other, Index index) {
        const T before = nearest_.horizon();
        T gaps[node_width];
        bound_gaps(other, triangles, nearest_.direction(), gaps);
        in_order(
            lanes, gaps, [&](unsigned lane) BOXEN_LANE_LAMBDA { return leaf.item(lane); },
            [&](unsigned lane) BOXEN_LANE_LAMBDA {
                if (is_first) {
                    nearest_.offer(leaf.item(lane), triangles.get(lane), index, other, meter_);
                } else {
                    nearest_.offer(index, other, leaf.item(lane), triangles.get(lane), meter_);
                }
            });
        if (!is_sliding_ && nearest_.horizon() < before) slide();
    }

    /// Large boxes are far nearer than what they hold, so they order a walk badly, and its best pair would improve by
    /// many small steps. So each triangle of a new best pair searches the whole other tree, in turn, while that helps.
    HWY_NOINLINE void slide() {
        is_sliding_ = true;
        T before = inf<T>();
        for (int turn = 0; turn < most_turns && nearest_.horizon() < before && nearest_.tying_gap() > 0; ++turn) {
            before = nearest_.horizon();
            for (const bool is_first : {false, true}) {
                const Triangle<T> sliding = nearest_.triangle(!is_first);
                walk_node(is_first, bvh(is_first).root(), Part::of(sliding, nearest_.index(!is_first)));
            }
        }
        is_sliding_ = false;
    }

    MeshPair<T> meshes_;
    T slack_;
    NearestPair<T>& nearest_;
    Meter& meter_;
    bool is_sliding_ = false;
};

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
