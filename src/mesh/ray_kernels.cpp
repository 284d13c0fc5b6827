// Lines against the triangles of a Mesh.

#include "mesh/kernels.hpp"
#include "mesh/ray_triangle.hpp"
#include "simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mesh/ray_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "filters/line-inl.hpp"
#include "mesh/leaves-inl.hpp"
#include "walks/lane_collectors-inl.hpp"
#include "walks/overlap-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {
namespace {

template <template <class, class> class Metric, Real T, class Collector>
HWY_INLINE void cast(MeshView<T> mesh, const Line<T>& line, Collector& collector, Meter& meter, Coherence& coherence) {
    with_filter<T>(line, [&]<class F>(F& filter) BOXEN_LANE_LAMBDA {
        Metric<T, F> metric{filter};
        TriangleHits<T, F> leaves{mesh, filter, line, meter};
        walk_near_to_far(mesh.bvh, metric, leaves, collector, meter, coherence);
    });
}

template <Real T>
HWY_NOINLINE std::optional<MeshHit<T>> first_hit(MeshView<T> mesh, const Line<T>& line, Meter& meter,
                                                 Coherence& coherence) {
    Closest<T> closest;
    cast<AlongLine>(mesh, line, closest, meter, coherence);
    if (!closest.best.is_result()) return std::nullopt;
    return mesh_hit(line, mesh.triangle_at(closest.place), {closest.best.index, closest.best.value});
}

template <Real T>
bool any_hit(MeshView<T> mesh, const Line<T>& line, Meter& meter, Coherence& coherence) {
    AnyMatch<T> any;
    cast<BackAlongLine>(mesh, line, any, meter, coherence);
    return any.is_found;
}

template <Real T>
void all_hits(MeshView<T> mesh, const Line<T>& line, std::vector<MeshHit<T>>& out, Meter& meter) {
    with_filter<T>(line, [&]<class F>(const F& filter) BOXEN_LANE_LAMBDA {
        const TriangleHits<T, F> leaves{mesh, filter, line, meter};
        walk_overlap(
            mesh.bvh, mesh.bvh.root(), filter, meter, [&](const Node<T>& node, unsigned lanes) BOXEN_LANE_LAMBDA {
                for (auto [maybe, sure] = leaves.screen(node, lanes); maybe != 0;) {
                    const unsigned lane = take_lowest(maybe);
                    if (const std::optional<T> t = leaves.evaluate(node, lane, has_bit(sure, lane))) {
                        out.push_back(mesh_hit(line, mesh.triangles_of(node).get(lane), {node.child[lane], *t}));
                    }
                }
                return true;
            });
    });
}

template <Real T>
void first_hits(MeshView<T> mesh, Lines<T> lines, std::span<std::optional<MeshHit<T>>> hits, Meter& meter) {
    Coherence coherence;
    for (std::size_t i = 0; i < hits.size(); ++i) hits[i] = first_hit(mesh, lines[i], meter, coherence);
}

template <Real T>
constexpr MeshRayKernels<T> kernels_for{first_hit<T>, any_hit<T>, all_hits<T>, first_hits<T>};

BOXEN_KERNEL_TABLE(MeshRayKernels)

}  // namespace
}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
BOXEN_EXPORT_KERNELS(MeshRayKernels)
#endif
