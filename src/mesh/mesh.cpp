#include "boxen/mesh.hpp"

#include "base/radix_sort.hpp"
#include "boxen/detail/long_calls.hpp"
#include "mesh/capsule_sweep.hpp"
#include "mesh/edges.hpp"
#include "mesh/inside.hpp"
#include "mesh/kernels.hpp"
#include "mesh/leaving.hpp"
#include "mesh/shape_leaves.hpp"
#include "mesh/triangle_pairs.hpp"

namespace boxen {
namespace detail {
namespace {

template <Real T>
std::vector<MeshHit<T>> list_hits(const MeshView<T>& mesh, const Line<T>& line, Listed listed) {
    std::vector<MeshHit<T>> hits;
    Meter meter;
    kernels<MeshRayKernels, T>().all_hits(mesh, line, listed, hits, meter);
    return hits;
}

}  // namespace

template <Real T>
Mesh<T> MeshCalls<T>::build(std::span<const Vec3<T>> vertices, std::span<const std::byte> corners,
                            const Execution& execution) {
    require_within_limit(corners.size() / (3 * sizeof(Index)));
    Mesh<T> mesh;
    mesh.data_ = std::make_shared<MeshData<T>>(vertices, std::make_shared<Faces>(corners, vertices.size()), execution);
    return mesh;
}

template <Real T>
Mesh<T> MeshCalls<T>::refitted(const Mesh<T>& mesh, std::span<const Vec3<T>> vertices, const Execution& execution) {
    Mesh<T> moved;
    moved.data_ = std::make_shared<MeshData<T>>(vertices, mesh.data(), execution);
    return moved;
}

template <Real T>
bool MeshCalls<T>::is_closed(const Mesh<T>& mesh, const Execution& execution) {
    const MeshData<T>& data = mesh.data();
    if (data.closure == Closure::unknown) unmatched_edges(data, execution);
    return data.closure == Closure::closed;
}

template <Real T>
std::vector<Segment<T>> MeshCalls<T>::boundary_edges(const Mesh<T>& mesh, const Execution& execution) {
    return unmatched_edges(mesh.data(), execution).segments_where([](const auto& edge) { return edge.is_open(); });
}

template <Real T>
std::vector<Segment<T>> MeshCalls<T>::misoriented_edges(const Mesh<T>& mesh, const Execution& execution) {
    return unmatched_edges(mesh.data(), execution).segments_where([](const auto& edge) { return edge.excess > 1; });
}

template <Real T>
const MeshData<T>& MeshCalls<T>::data(const Mesh<T>& mesh) noexcept {
    return mesh.data();
}

template <Real T>
void MeshCalls<T>::visit(const Mesh<T>& mesh, const Query<T>& shape, IndexSink sink, const Execution& execution) {
    require_shape_for_triangles(shape.shape);
    run_alone(execution, [&](Meter& meter) { visit_triangles<T>({mesh.data().view}, shape.shape, sink, meter); });
}

template <Real T>
void MeshCalls<T>::find(const Mesh<T>& mesh, const Query<T>& shape, std::vector<Index>& out,
                        const Execution& execution) {
    require_shape_for_triangles(shape.shape);
    out.clear();
    visit(mesh, shape, AppendTo{out}, execution);
    sort_indices(out, mesh.size());
}

template <Real T>
std::optional<MeshContact<T>> MeshCalls<T>::sweep(const Mesh<T>& mesh, const Capsule<T>& capsule,
                                                  const Vec3<T>& displacement, const Execution& execution) {
    CapsuleSweep<T> sweep(capsule, displacement);
    run_alone(execution, [&](Meter& meter) { sweep.offer({mesh.data().view}, 0, meter); });
    const auto found = sweep.contact();
    return found ? std::optional(found->contact) : std::nullopt;
}

template <Real T>
void MeshCalls<T>::first_hits(const Mesh<T>& mesh, Lines<T> lines, std::span<std::optional<MeshHit<T>>> hits,
                              const Execution& execution) {
    answer_each("first_hits", lines, hits, execution, [&](Lines<T> some, auto results, Meter& meter) {
        kernels<MeshRayKernels, T>().first_hits(mesh.data().view, some, results, meter);
    });
}

template <Real T>
void MeshCalls<T>::any_hits(const Mesh<T>& mesh, Lines<T> lines, std::span<bool> hits, const Execution& execution) {
    answer_each("any_hits", lines, hits, execution, [&](Lines<T> some, auto results, Meter& meter) {
        kernels<MeshRayKernels, T>().any_hits(mesh.data().view, some, results, meter);
    });
}

template <Real T>
Lists<MeshHit<T>> MeshCalls<T>::all_hits_each(const Mesh<T>& mesh, Lines<T> lines, Listed listed,
                                              const Execution& execution) {
    const auto write = [&](std::size_t begin, std::size_t end, auto& writer, Meter& meter) {
        kernels<MeshRayKernels, T>().all_hits_each(mesh.data().view, lines.subspan(begin, end - begin), listed, writer,
                                                   meter);
    };
    return list_each<MeshHit<T>>(lines.size(), execution, write);
}

template struct MeshCalls<float>;
template struct MeshCalls<double>;

}  // namespace detail

template <Real T>
void Mesh<T>::build(std::span<const Vec3<T>> vertices, std::span<const std::byte> corners, unsigned threads) {
    *this = detail::MeshCalls<T>::build(vertices, corners, {threads});
}

template <Real T>
Mesh<T> Mesh<T>::refitted_to(std::span<const Vec3<T>> vertices, unsigned threads) const {
    return detail::MeshCalls<T>::refitted(*this, vertices, {threads});
}

template <Real T>
const detail::MeshData<T>& Mesh<T>::data() const noexcept {
    if (data_) [[likely]] {
        return *data_;
    }
    return detail::blank<detail::MeshData<T>>();
}

template <Real T>
std::size_t Mesh<T>::size() const noexcept {
    return data().size();
}

template <Real T>
std::size_t Mesh<T>::memory_bytes() const noexcept {
    return data().memory_bytes();
}

template <Real T>
Triangle<T> Mesh<T>::triangle(std::size_t index) const {
    detail::require_index(index, size());
    return data().triangle(static_cast<Index>(index));
}

template <Real T>
Box<T> Mesh<T>::bounds() const noexcept {
    return data().view.bvh.bounds();
}

template <Real T>
bool Mesh<T>::is_closed() const {
    return detail::MeshCalls<T>::is_closed(*this, {});
}

template <Real T>
std::vector<Segment<T>> Mesh<T>::boundary_edges() const {
    return detail::MeshCalls<T>::boundary_edges(*this, {});
}

template <Real T>
std::vector<Segment<T>> Mesh<T>::misoriented_edges() const {
    return detail::MeshCalls<T>::misoriented_edges(*this, {});
}

template <Real T>
std::vector<Index> Mesh<T>::degenerate_triangles() const {
    std::vector<Index> found;
    for (Index index = 0; index < size(); ++index) {
        const Triangle<T> t = data().triangle(index);
        if (!is_valid(t) || !detail::TrianglePairs<T>::has_area(t)) found.push_back(index);
    }
    return found;
}

template <Real T>
std::vector<Index> Mesh<T>::duplicate_triangles() const {
    return detail::repeated_faces(data());
}

template <Real T>
std::optional<MeshHit<T>> Mesh<T>::first_hit(const detail::LineQuery<T>& line) const {
    using namespace detail;
    Meter meter;
    return kernels<MeshRayKernels, T>().first_hit(data().view, line.line, nullptr, meter, coherence_of_single_calls());
}

template <Real T>
bool Mesh<T>::any(const detail::LineQuery<T>& line) const {
    using namespace detail;
    Meter meter;
    return kernels<MeshRayKernels, T>().any_hit(data().view, line.line, meter, coherence_of_single_calls());
}

template <Real T>
std::optional<MeshHit<T>> Mesh<T>::first_kept_hit(const detail::Line<T>& line, detail::HitTest<T> keep) const {
    using namespace detail;
    Meter meter;
    return kernels<MeshRayKernels, T>().first_kept_hit(data().view, line, keep, meter, coherence_of_single_calls());
}

template <Real T>
bool Mesh<T>::any_kept_hit(const detail::Line<T>& line, detail::HitTest<T> keep) const {
    using namespace detail;
    Meter meter;
    return kernels<MeshRayKernels, T>().any_kept_hit(data().view, line, keep, meter);
}

template <Real T>
std::vector<MeshHit<T>> Mesh<T>::all_hits(const detail::LineQuery<T>& line) const {
    return detail::list_hits(data().view, line.line, detail::Listed::all_hits);
}

template <Real T>
std::vector<MeshHit<T>> Mesh<T>::crossings(const detail::LineQuery<T>& line) const {
    return detail::list_hits(data().view, line.line, detail::Listed::crossings);
}

template <Real T>
Ray<T> Mesh<T>::ray_from(std::size_t index, const Vec3<T>& point, const Vec3<T>& direction) const {
    return {detail::origin_leaving(triangle(index), point, direction), direction};
}

template <Real T>
void Mesh<T>::first_hits(std::span<const Ray<T>> rays, std::span<std::optional<MeshHit<T>>> hits,
                         unsigned threads) const {
    detail::MeshCalls<T>::first_hits(*this, rays, hits, {threads});
}

template <Real T>
void Mesh<T>::first_hits(std::span<const Segment<T>> segments, std::span<std::optional<MeshHit<T>>> hits,
                         unsigned threads) const {
    detail::MeshCalls<T>::first_hits(*this, segments, hits, {threads});
}

template <Real T>
void Mesh<T>::any_hits(std::span<const Ray<T>> rays, std::span<bool> hits, unsigned threads) const {
    detail::MeshCalls<T>::any_hits(*this, rays, hits, {threads});
}

template <Real T>
void Mesh<T>::any_hits(std::span<const Segment<T>> segments, std::span<bool> hits, unsigned threads) const {
    detail::MeshCalls<T>::any_hits(*this, segments, hits, {threads});
}

template <Real T>
Lists<MeshHit<T>> Mesh<T>::all_hits_each(std::span<const Ray<T>> rays, unsigned threads) const {
    return detail::MeshCalls<T>::all_hits_each(*this, rays, detail::Listed::all_hits, {threads});
}

template <Real T>
Lists<MeshHit<T>> Mesh<T>::all_hits_each(std::span<const Segment<T>> segments, unsigned threads) const {
    return detail::MeshCalls<T>::all_hits_each(*this, segments, detail::Listed::all_hits, {threads});
}

template <Real T>
std::vector<Index> Mesh<T>::find(const Box<T>& box) const {
    return find<Box<T>>(box);
}

template <Real T>
void Mesh<T>::find(const detail::Query<T>& shape, std::vector<Index>& out) const {
    detail::MeshCalls<T>::find(*this, shape, out, {});
}

template <Real T>
void Mesh<T>::visit(const detail::Query<T>& shape, detail::IndexSink sink) const {
    detail::MeshCalls<T>::visit(*this, shape, sink, {});
}

template <Real T>
std::size_t Mesh<T>::count(const detail::Query<T>& shape) const {
    std::size_t total = 0;
    for_each(shape, [&](Index /*index*/) { ++total; });
    return total;
}

template <Real T>
bool Mesh<T>::meets(const detail::Query<T>& shape) const {
    bool is_found = false;
    for_each(shape, [&](Index /*index*/) {
        is_found = true;
        return false;
    });
    return is_found;
}

template <Real T>
std::optional<MeshContact<T>> Mesh<T>::sweep(const Capsule<T>& capsule, const Vec3<T>& displacement) const {
    return detail::MeshCalls<T>::sweep(*this, capsule, displacement, {});
}

template <Real T>
bool Mesh<T>::contains(const Vec3<T>& point) const {
    return contains(point, Inside::even_odd);
}

template <Real T>
bool Mesh<T>::contains(const Vec3<T>& point, Inside rule) const {
    detail::Meter meter;
    return detail::InsideTest<T>(data(), rule, 1, {}).contains(point, meter);
}

template <Real T>
void Mesh<T>::contains_each(std::span<const Vec3<T>> points, std::span<bool> inside, unsigned threads) const {
    contains_each(points, inside, threads, Inside::even_odd);
}

template <Real T>
void Mesh<T>::contains_each(std::span<const Vec3<T>> points, std::span<bool> inside, unsigned threads,
                            Inside rule) const {
    detail::PointCalls<T>::contains_each(*this, points, inside, rule, {threads});
}

template <Real T>
std::optional<MeshPoint<T>> Mesh<T>::nearest(const Vec3<T>& point, T max_distance) const {
    using namespace detail;
    std::optional<MeshPoint<T>> found;
    Meter meter;
    kernels<MeshPointKernels, T>().nearest_each(data().view, {&point, 1}, max_distance, {&found, 1}, meter);
    return found;
}

template <Real T>
void Mesh<T>::nearest_each(std::span<const Vec3<T>> points, std::span<std::optional<MeshPoint<T>>> found,
                           unsigned threads, T max_distance) const {
    detail::PointCalls<T>::nearest_each(*this, points, found, max_distance, {threads});
}

template <Real T>
double Mesh<T>::winding_number(const Vec3<T>& point) const {
    detail::Meter meter;
    return detail::PointCalls<T>::winding_test(*this, {}).winding_number(point, meter);
}

template <Real T>
void Mesh<T>::winding_numbers(std::span<const Vec3<T>> points, std::span<double> numbers, unsigned threads) const {
    detail::PointCalls<T>::winding_numbers(*this, points, numbers, {threads});
}

template <Real T>
T Mesh<T>::signed_distance(const Vec3<T>& point, Inside rule) const {
    T distance = 0;
    signed_distances({&point, 1}, {&distance, 1}, 1, rule);
    return distance;
}

template <Real T>
void Mesh<T>::signed_distances(std::span<const Vec3<T>> points, std::span<T> distances, unsigned threads,
                               Inside rule) const {
    detail::PointCalls<T>::signed_distances(*this, points, distances, rule, {threads});
}

template <Real T>
std::vector<std::pair<Index, Index>> Mesh<T>::pairs(const Mesh& other, unsigned threads) const {
    return detail::PairCalls<T>::pairs(*this, &other, {threads});
}

template <Real T>
std::vector<std::pair<Index, Index>> Mesh<T>::self_intersections(unsigned threads) const {
    return detail::PairCalls<T>::pairs(*this, nullptr, {threads});
}

template class Mesh<float>;
template class Mesh<double>;

}  // namespace boxen
