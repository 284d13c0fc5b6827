// The nearest triangle of a Mesh.

#include "mesh/nearest/candidates.hpp"
#include "mesh/nearest/kernels.hpp"
#include "simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mesh/nearest/nearest_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "mesh/nearest/stream-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {
namespace {

/// The point that was found last is on the mesh but for rounding, so the search first goes no farther than that.
template <Real T>
void nearest_each(MeshView<T> mesh, std::span<const Vec3<T>> points, T max_distance,
                  std::span<std::optional<MeshPoint<T>>> found, Meter& meter) {
#if BOXEN_WIDE_TARGET
    if (PointStream<T>::suits(mesh, points.size()))
        return PointStream<T>(mesh, meter).search(points, max_distance, found);
#endif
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
