// The core's text for the numbers of a hit, compiled over vector lanes.

#if defined(BOXEN_MESH_RAYS_HIT_NUMBERS) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_MESH_RAYS_HIT_NUMBERS
#undef BOXEN_MESH_RAYS_HIT_NUMBERS
#else
#define BOXEN_MESH_RAYS_HIT_NUMBERS
#endif

#include "base/ranking.hpp"
#include "boxen/results.hpp"
#include "bvh/traverse/xyz-inl.hpp"
#include "mesh/storage/exact_stages.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

#if BOXEN_WIDE_TARGET
#include "boxen/exact/estimate-inl.hpp"
// After the Estimate that it uses.
#include "boxen/core/detail/hit_numbers-inl.hpp"
#endif

template <Real T>
HWY_INLINE MeshHit<T> mesh_hit(const Line<T>& line, const Triangle<T>& triangle, Rank<T> rank) {
    const auto [t, u, v, point, normal] = hit_at_time(line, triangle, rank.value);
    return {rank.index, t, u, v, point, normal};
}

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
