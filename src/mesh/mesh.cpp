#include "boxen/mesh.hpp"

#include "base/radix_sort.hpp"
#include "base/ranking.hpp"
#include "boxen/detail/long_calls.hpp"
#include "mesh/closed.hpp"
#include "mesh/kernels.hpp"

namespace boxen {
namespace detail {

template <Real T>
Mesh<T> MeshCalls<T>::build(std::span<const Vec3<T>> vertices, std::span<const std::byte> corners,
                            const Execution& execution) {
    require_within_limit(corners.size() / (3 * sizeof(Index)));
    Mesh<T> mesh;
    mesh.data_ = std::make_shared<MeshData<T>>(vertices, corners, execution);
    return mesh;
}

template <Real T>
bool MeshCalls<T>::is_closed(const Mesh<T>& mesh, const Execution& execution) {
    const MeshData<T>& data = mesh.data();
    if (data.open_edges < 0) {
        Executor::run({1, execution.poll}, [&](Executor executor) {
            data.open_edges = static_cast<std::ptrdiff_t>(count_open_edges(data, executor));
        });
    }
    return data.open_edges == 0;
}

template <Real T>
std::vector<Index> MeshCalls<T>::find(const Mesh<T>& mesh, const Box<T>& box, const Execution& execution) {
    std::vector<Index> found;
    Executor::run(for_batch_of(1, execution), [&](Executor executor) {
        run_metered(executor,
                    [&](Meter& meter) { kernels<MeshShapeKernels, T>().find(mesh.data().view(), box, found, meter); });
    });
    sort_indices(found, mesh.size());
    return found;
}

template <Real T>
void MeshCalls<T>::first_hits(const Mesh<T>& mesh, Lines<T> lines, std::span<std::optional<MeshHit<T>>> hits,
                              const Execution& execution) {
    answer_each("first_hits", lines, hits, execution, [&](Lines<T> some, auto results, Meter& meter) {
        kernels<MeshRayKernels, T>().first_hits(mesh.data().view(), some, results, meter);
    });
}

template <Real T>
void MeshCalls<T>::contains_each(const Mesh<T>& mesh, std::span<const Vec3<T>> points, std::span<bool> inside,
                                 const Execution& execution) {
    answer_each("contains_each", points, inside, execution, [&](auto some, auto results, Meter& meter) {
        kernels<MeshShapeKernels, T>().contains_each(mesh.data().view(), some, results, meter);
    });
}

template struct MeshCalls<float>;
template struct MeshCalls<double>;

}  // namespace detail

template <Real T>
void Mesh<T>::build(std::span<const Vec3<T>> vertices, std::span<const std::byte> corners, unsigned threads) {
    *this = detail::MeshCalls<T>::build(vertices, corners, {threads});
}

template <Real T>
const detail::MeshData<T>& Mesh<T>::data() const noexcept {
    if (data_) [[likely]] {
        return *data_;
    }
    static const detail::MeshData<T> nothing{};
    return nothing;
}

template <Real T>
std::size_t Mesh<T>::size() const noexcept {
    return data().places.size();
}

template <Real T>
std::size_t Mesh<T>::memory_bytes() const noexcept {
    using detail::bytes_held;
    return bytes_held(data().nodes) + bytes_held(data().triangles) + bytes_held(data().places) +
           bytes_held(data().invalid);
}

template <Real T>
Triangle<T> Mesh<T>::triangle(std::size_t index) const {
    detail::require_index(index, size());
    return data().triangle(static_cast<Index>(index));
}

template <Real T>
Box<T> Mesh<T>::bounds() const noexcept {
    return data().view().bvh.bounds();
}

template <Real T>
bool Mesh<T>::is_closed() const {
    return detail::MeshCalls<T>::is_closed(*this, {});
}

template <Real T>
std::optional<MeshHit<T>> Mesh<T>::first_hit(const detail::LineQuery<T>& line) const {
    using namespace detail;
    Meter meter;
    return kernels<MeshRayKernels, T>().first_hit(data().view(), line.line, meter, coherence_of_single_calls());
}

template <Real T>
bool Mesh<T>::any(const detail::LineQuery<T>& line) const {
    using namespace detail;
    Meter meter;
    return kernels<MeshRayKernels, T>().any_hit(data().view(), line.line, meter, coherence_of_single_calls());
}

template <Real T>
std::vector<MeshHit<T>> Mesh<T>::all_hits(const detail::LineQuery<T>& line) const {
    using namespace detail;
    std::vector<MeshHit<T>> hits;
    Meter meter;
    kernels<MeshRayKernels, T>().all_hits(data().view(), line.line, hits, meter);
    std::sort(hits.begin(), hits.end(), ByRank{});
    return hits;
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
std::vector<Index> Mesh<T>::find(const Box<T>& box) const {
    return detail::MeshCalls<T>::find(*this, box, {});
}

template <Real T>
bool Mesh<T>::contains(const Vec3<T>& point) const {
    using namespace detail;
    bool inside = false;
    Meter meter;
    kernels<MeshShapeKernels, T>().contains_each(data().view(), {&point, 1}, {&inside, 1}, meter);
    return inside;
}

template <Real T>
void Mesh<T>::contains_each(std::span<const Vec3<T>> points, std::span<bool> inside, unsigned threads) const {
    detail::MeshCalls<T>::contains_each(*this, points, inside, {threads});
}

template class Mesh<float>;
template class Mesh<double>;

}  // namespace boxen
