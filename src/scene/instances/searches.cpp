// The verbs that a Scene shares with a Mesh.

#include <tuple>

#include "mesh/nearest/kernels.hpp"
#include "mesh/surface.hpp"
#include "scene/instances/kernels.hpp"

namespace boxen::detail {

template <Real T>
struct Searches<Scene<T>> {
    using Hit = SceneHit<T>;

    const SceneData<T>& scene;

    [[nodiscard]] BvhView<T> bvh() const noexcept { return scene.tree.view(); }
    [[nodiscard]] std::size_t size() const noexcept { return scene.instances.size(); }

    [[nodiscard]] std::optional<Hit> first_hit(const Line<T>& line, const HitTest<Hit>* keep) const {
        Meter meter;
        std::optional<Hit> hit = kernels<SceneRayKernels, T>().first_hit(scene, line, keep, meter);
        if (hit) scene.instances[hit->instance].keep_outside(hit->normal);
        return hit;
    }

    [[nodiscard]] bool any_hit(const Line<T>& line, const HitTest<Hit>* keep) const {
        Meter meter;
        return kernels<SceneRayKernels, T>().any_hit(scene, line, keep, meter);
    }

    void append_hits(const Line<T>& line, Listed listed, std::vector<Hit>& out, Meter& meter) const {
        const auto start = static_cast<std::ptrdiff_t>(out.size());
        const auto list = [&](const Hit& hit) {
            if (listed == Listed::all_hits ||
                ExactPiercing<T>::pierces_moved_aside(line, scene.instances[hit.instance].triangle(hit.index)))
                out.push_back(hit);
            return false;
        };
        const HitTest<Hit> keep = list;
        kernels<SceneRayKernels, T>().any_hit(scene, line, &keep, meter);
        std::sort(out.begin() + start, out.end(), [](const Hit& a, const Hit& b) {
            return std::tie(a.t, a.instance, a.index) < std::tie(b.t, b.instance, b.index);
        });
    }

    void cast(Lines<T> lines, std::span<std::optional<Hit>> hits, Meter& meter) const {
        kernels<SceneRayKernels, T>().first_hits(scene, lines, hits, meter);
        if (!scene.may_have_mirrored) return;
        for (std::optional<Hit>& hit : hits) {
            if (hit) scene.instances[hit->instance].keep_outside(hit->normal);
        }
    }

    void cast(Lines<T> lines, std::span<bool> hits, Meter& meter) const {
        kernels<SceneRayKernels, T>().any_hits(scene, lines, hits, meter);
    }

    void visit(const Shape<T>& shape, Meter& meter, IndexSink sink) const {
        require_shape_for_triangles(shape);
        scene.for_instances_near(shape, meter, [&](Index instance) {
            bool is_found = false;
            const auto stop = [&](std::span<const Index> /*triangles*/) {
                is_found = true;
                return false;
            };
            visit_triangles(scene.instances[instance].placed(), shape, stop, meter);
            return !is_found || sink({&instance, 1});
        });
    }

    void offer_to(CapsuleSweep<T>& moving, const IndexTest* keep, Meter& meter) const {
        const auto time_at = [&](Place place) {
            const Index instance = bvh().item_at(place);
            return is_kept(keep, instance) ? moving.offer(scene.instances[instance].placed(), instance, nullptr, meter)
                                           : std::nullopt;
        };
        kernels<MeshShapeKernels, T>().sweep_items(bvh(), moving.reach(), 1, time_at, meter);
    }

    void for_obstacles_in(const Box<T>& box, const IndexTest* keep, TakeObstacle<T> take, Meter& meter) const {
        scene.for_instances_near(box, meter, [&](Index instance) {
            const auto pass_on = [&](const Triangle<T>& triangle, Index index) { take({{instance, index}, triangle}); };
            if (is_kept(keep, instance)) for_triangles_near<T>(scene.instances[instance].placed(), box, meter, pass_on);
            return true;
        });
    }

    static SceneContact<T> contact_of(const Touch<T>& touch) noexcept {
        return {touch.obstacle.id.first, touch.obstacle.id.second, touch.t, touch.point, touch.normal};
    }

    std::optional<ScenePoint<T>> nearest(const Vec3<T>& point, T max_distance, const IndexTest* keep,
                                         Meter& meter) const {
        std::optional<ScenePoint<T>> best;
        const auto& table = kernels<MeshPointKernels, T>();
        const auto rank_of = [&](Index instance, Index index) {
            return Rank<double>{Approach<T>(scene.instances[instance].triangle(index), point).wide_distance(),
                                instance};
        };
        const auto distance_at = [&](Place place) -> std::optional<T> {
            const Index instance = bvh().item_at(place);
            if (!is_kept(keep, instance)) return std::nullopt;
            const auto found = table.nearest_placed(scene.instances[instance].placed(), point,
                                                    best ? best->distance : max_distance, nullptr, meter);
            if (!found || (best && found->distance == best->distance &&
                           rank_of(best->instance, best->index) < rank_of(instance, found->index)))
                return std::nullopt;
            best = {instance, found->index, found->distance, found->u, found->v, found->point};
            return found->distance;
        };
        if (is_valid(point) && max_distance >= 0) table.near_items(bvh(), point, max_distance, distance_at, meter);
        return best;
    }

    void nearest_each(std::span<const Vec3<T>> points, T max_distance, std::span<std::optional<ScenePoint<T>>> found,
                      Meter& meter) const {
        for (std::size_t i = 0; i < points.size(); ++i) found[i] = nearest(points[i], max_distance, nullptr, meter);
    }
};

template class Batches<float, Surface<float, Scenef, SceneHitf, ScenePointf, SceneContactf>, SceneHitf>;
template class Batches<double, Surface<double, Scened, SceneHitd, ScenePointd, SceneContactd>, SceneHitd>;
template class Surface<float, Scenef, SceneHitf, ScenePointf, SceneContactf>;
template class Surface<double, Scened, SceneHitd, ScenePointd, SceneContactd>;

}  // namespace boxen::detail
