// The verbs that a Mesh shares with a Scene.

#include "mesh/nearest/kernels.hpp"
#include "mesh/rays/kernels.hpp"
#include "mesh/storage/data.hpp"
#include "mesh/storage/exact_stages.hpp"
#include "mesh/surface.hpp"

namespace boxen::detail {

template <Real T>
struct Searches<Mesh<T>> {
    using Hit = MeshHit<T>;

    const MeshData<T>& mesh;

    [[nodiscard]] BvhView<T> bvh() const noexcept { return mesh.view.bvh; }
    [[nodiscard]] std::size_t size() const noexcept { return mesh.size(); }

    [[nodiscard]] Hit hit_at(const Line<T>& line, Rank<T> rank, Place place) const noexcept {
        const auto [t, u, v, point, normal] = hit_at_time(line, mesh.view.triangle_at(place), rank.value);
        return {rank.index, t, u, v, point, normal};
    }

    [[nodiscard]] BOXEN_HOT std::optional<Hit> first_hit(const Line<T>& line, const HitTest<Hit>* keep) const {
        const auto is_kept = [&](Index /*instance*/, Rank<T> rank, Place at) {
            return (*keep)(hit_at(line, rank, at));
        };
        const KeepHit<T> keep_hit = is_kept;
        Meter meter;
        return kernels<MeshRayKernels, T>().first_hit(mesh.view, line, keep != nullptr ? &keep_hit : nullptr, meter,
                                                      coherence_of_single_calls());
    }

    [[nodiscard]] BOXEN_HOT bool any_hit(const Line<T>& line, const HitTest<Hit>* keep) const {
        bool is_found = false;
        const auto is_kept = [&](Index /*instance*/, Rank<T> rank, Place at) {
            return is_found = is_found || (*keep)(hit_at(line, rank, at));
        };
        const KeepHit<T> keep_hit = is_kept;
        Meter meter;
        return kernels<MeshRayKernels, T>().any_hit(mesh.view, line, keep != nullptr ? &keep_hit : nullptr, meter,
                                                    coherence_of_single_calls());
    }

    void append_hits(const Line<T>& line, Listed listed, std::vector<Hit>& out, Meter& meter) const {
        const std::size_t start = out.size();
        const auto list = [&](Index /*instance*/, Rank<T> rank, Place at) {
            if (listed == Listed::all_hits || ExactPiercing<T>::pierces_moved_aside(line, mesh.view.triangle_at(at)))
                out.push_back(hit_at(line, rank, at));
            return false;
        };
        const KeepHit<T> keep_none = list;
        Coherence none;
        kernels<MeshRayKernels, T>().any_hit(mesh.view, line, &keep_none, meter, none);
        sort_by_rank(std::span(out).subspan(start));
    }

    void cast(Lines<T> lines, std::span<std::optional<Hit>> hits, Meter& meter) const {
        kernels<MeshRayKernels, T>().first_hits(mesh.view, lines, hits, meter);
    }

    void cast(Lines<T> lines, std::span<bool> hits, Meter& meter) const {
        kernels<MeshRayKernels, T>().any_hits(mesh.view, lines, hits, meter);
    }

    void visit(const Shape<T>& shape, Meter& meter, IndexSink sink) const {
        require_shape_for_triangles(shape);
        visit_triangles<T>({mesh.view}, shape, sink, meter);
    }

    void offer_to(CapsuleSweep<T>& moving, const IndexTest* keep, Meter& meter) const {
        moving.offer({mesh.view}, 0, keep, meter);
    }

    void for_obstacles_in(const Box<T>& box, const IndexTest* keep, TakeObstacle<T> take, Meter& meter) const {
        for_triangles_near<T>({mesh.view}, box, meter, [&](const Triangle<T>& triangle, Index index) {
            if (is_kept(keep, index)) take({{0, index}, triangle});
        });
    }

    static MeshContact<T> contact_of(const Touch<T>& touch) noexcept {
        return {touch.obstacle.id.second, touch.t, touch.point, touch.normal};
    }

    std::optional<MeshPoint<T>> nearest(const Vec3<T>& point, T max_distance, const IndexTest* keep,
                                        Meter& meter) const {
        return kernels<MeshPointKernels, T>().nearest_placed({mesh.view}, point, max_distance, keep, meter);
    }

    void nearest_each(std::span<const Vec3<T>> points, T max_distance, std::span<std::optional<MeshPoint<T>>> found,
                      Meter& meter) const {
        kernels<MeshPointKernels, T>().nearest_each(mesh.view, points, max_distance, found, meter);
    }
};

template class Batches<float, Surface<float, Meshf, MeshHitf, MeshPointf, MeshContactf>, MeshHitf>;
template class Batches<double, Surface<double, Meshd, MeshHitd, MeshPointd, MeshContactd>, MeshHitd>;
template class Surface<float, Meshf, MeshHitf, MeshPointf, MeshContactf>;
template class Surface<double, Meshd, MeshHitd, MeshPointd, MeshContactd>;

}  // namespace boxen::detail
