// The search from one point for its nearest triangle.

#if defined(BOXEN_MESH_NEAREST_SEARCH) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_MESH_NEAREST_SEARCH
#undef BOXEN_MESH_NEAREST_SEARCH
#else
#define BOXEN_MESH_NEAREST_SEARCH
#endif

#include "mesh/nearest/candidates.hpp"
#include "mesh/nearest/point_triangles-inl.hpp"
#include "mesh/storage/walks-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

template <Real T>
struct FromPointToMesh : InWorld<T, FromPoint<T>> {
    const MeshView<T>& mesh;

    HWY_INLINE unsigned narrow(const Node<T>& node, unsigned lanes, T* keys) const {
        if (HWY_LIKELY(node.turned == nowhere) || lanes == 0) return lanes;
        T gaps[node_width];
        bound_turned_gaps<Across::nearest_point>(GapProbe<T>::of(Box<T>{this->point, this->point}),
                                                 mesh.turned[node.turned],
                                                 PlacedMesh<T>{mesh, this->placement}.placement_or_identity(), gaps);
        BOXEN_LANEWISE
        for (unsigned lane = 0; lane < node_width; ++lane) keys[lane] = maximum(gaps[lane] * gaps[lane], keys[lane]);
        return lanes & lanes_up_to(keys, this->horizon);
    }
};

/// A triangle may report the bound though it truly lies a little farther.
template <Real T>
HWY_INLINE void shorten(FromPoint<T>& metric, const Candidates<T>& candidates) {
    metric.limit_to(candidates.bound() * (1 + 2 * distance_tolerance<T>));
}

/// Adds those of a leaf's lanes that can still be nearest, once the filter has written their bounds.
template <Real T>
HWY_INLINE void add_candidates(const TriangleLeaf<T>& leaf, unsigned lanes, T upper, Candidates<T>& candidates) {
    const T* const lower = candidates.next_bounds();
    const hn::CappedTag<T, triangle_width> tag;
    const auto bound = hn::Set(tag, minimum(upper, candidates.bound()));
    for (std::size_t lane = 0; lane < triangle_width; lane += hn::Lanes(tag))
        lanes &= ~(bits_of(tag, hn::Gt(hn::LoadU(tag, lower + lane), bound)) << lane);
    candidates.add(leaf, lanes, upper);
}

/// Leaves the candidates settled. Only a placed mesh has a `keep`.
template <bool IsPlaced, Real T>
HWY_NOINLINE void search_from(const PlacedMesh<T>& mesh, const Vec3<T>& point, const IndexTest* keep,
                              Candidates<T>& candidates, Meter& meter) {
    if (!is_valid(point) || !(candidates.bound() >= 0)) return;
    FromPointToMesh<T> metric{{{point}, IsPlaced ? mesh.placement : nullptr}, mesh.own};
    shorten(metric, candidates);
    walk_triangles_by(
        metric, mesh.own, meter, [&](const TriangleLeaf<T>& leaf, unsigned lanes, const T* /*keys*/) BOXEN_LANE_LAMBDA {
            for (unsigned left = IsPlaced && keep != nullptr ? lanes : 0; left != 0;) {
                const unsigned lane = take_lowest(left);
                lanes ^= unsigned{!(*keep)(leaf.item(lane))} << lane;
            }
            if (IsPlaced && lanes == 0) return true;
            TriangleLanes<T> room;
            const PointTriangleFilter<T> filter(point, in_world<T>(metric.placement, leaf, room));
            typename PointTriangleFilter<T>::Guesses guesses;
            filter.guess(guesses);
            add_candidates(leaf, lanes, filter.bound(guesses, lanes, candidates.next_bounds()), candidates);
            shorten(metric, candidates);
            return true;
        });
    candidates.settle();
}

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
