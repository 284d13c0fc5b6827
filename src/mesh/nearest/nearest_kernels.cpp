// The nearest triangle of a Mesh.

#include "mesh/nearest/candidates.hpp"
#include "mesh/nearest/kernels.hpp"
#include "simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mesh/nearest/nearest_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "mesh/nearest/point_triangles-inl.hpp"
#include "mesh/storage/walks-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {
namespace {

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

/// Leaves the candidates settled. Only a placed mesh has a `keep`.
template <bool IsPlaced, Real T>
HWY_NOINLINE void search_from(const PlacedMesh<T>& mesh, const Vec3<T>& point, const IndexTest* keep,
                              Candidates<T>& candidates, Meter& meter) {
    if (!is_valid(point) || !(candidates.bound() >= 0)) return;
    const PointTriangleFilter<T> filter(point);
    FromPointToMesh<T> metric{{{point}, IsPlaced ? mesh.placement : nullptr}, mesh.own};
    // A triangle may report the bound though it truly lies a little farther.
    const auto shorten = [&]() BOXEN_LANE_LAMBDA {
        metric.limit_to(candidates.bound() * (1 + 2 * distance_tolerance<T>));
    };
    shorten();
    walk_triangles_by(metric, mesh.own, meter,
                      [&](const TriangleLeaf<T>& leaf, unsigned lanes, const T* /*keys*/) BOXEN_LANE_LAMBDA {
                          for (unsigned left = IsPlaced && keep != nullptr ? lanes : 0; left != 0;) {
                              const unsigned lane = take_lowest(left);
                              lanes ^= unsigned{!(*keep)(leaf.item(lane))} << lane;
                          }
                          if (IsPlaced && lanes == 0) return true;
                          T lower[node_width];
                          TriangleLanes<T> room;
                          const T upper = filter.bound(in_world<T>(metric.placement, leaf, room), lanes, lower);
                          const hn::CappedTag<T, triangle_width> tag;
                          const auto bound = hn::Set(tag, minimum(upper, candidates.bound()));
                          for (std::size_t lane = 0; lane < triangle_width; lane += hn::Lanes(tag))
                              lanes &= ~(bits_of(tag, hn::Gt(hn::LoadU(tag, lower + lane), bound)) << lane);
                          candidates.add(leaf, lanes, lower, upper);
                          shorten();
                          return true;
                      });
    candidates.settle();
}

/// The point that was found last is on the mesh but for rounding, so the search first goes no farther than that.
template <Real T>
void nearest_each(MeshView<T> mesh, std::span<const Vec3<T>> points, T max_distance,
                  std::span<std::optional<MeshPoint<T>>> found, Meter& meter) {
    for (std::size_t i = 0; i < points.size(); ++i) {
        T limit = max_distance;
        if (i > 0 && found[i - 1]) {
            const Vec3d way = widen(found[i - 1]->point) - widen(points[i]);
            limit = minimum(narrow<T>(square_root(dot(way, way)) * (1 + 0x1p-8)), limit);
        }
        for (bool is_final = false; !is_final; limit = max_distance) {
            Candidates<T> candidates({mesh}, points[i], limit, meter);
            search_from<false, T>({mesh}, points[i], nullptr, candidates, meter);
            found[i] = candidates.nearest();
            is_final = found[i] || !(limit < max_distance);
        }
    }
}

template <Real T>
std::optional<MeshPoint<T>> nearest_placed(PlacedMesh<T> mesh, const Vec3<T>& point, T max_distance,
                                           const IndexTest* keep, Meter& meter) {
    Candidates<T> candidates(mesh, point, max_distance, meter);
    search_from<true>(mesh, point, keep, candidates, meter);
    return candidates.nearest();
}

template <Real T>
Rank<double> nearest_triangle(PlacedMesh<T> mesh, const Vec3<T>& point, Meter& meter) {
    Candidates<T> candidates(mesh, point, inf<T>(), meter);
    search_from<true, T>(mesh, point, nullptr, candidates, meter);
    return candidates.best();
}

template <Real T>
void near_items(BvhView<T> bvh, const Vec3<T>& point, T max_distance, ValueAt<T> distance_at, Meter& meter) {
    CalledLeaves<T> leaves{bvh, distance_at, distance_tolerance<T>};
    FromPoint<T> metric{point};
    metric.limit_to(leaves.farthest(max_distance));
    Closest<T> closest;
    Coherence none;
    walk_near_to_far(bvh, metric, leaves, closest, meter, none);
}

template <Real T>
constexpr MeshPointKernels<T> kernels_for{nearest_each<T>, nearest_placed<T>, nearest_triangle<T>, near_items<T>};

BOXEN_KERNEL_TABLE(MeshPointKernels)

}  // namespace
}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
BOXEN_EXPORT_KERNELS(MeshPointKernels)
#endif
