#include "boxen/mesh.hpp"

#include <atomic>

#include "batch.hpp"
#include "mesh/closed.hpp"
#include "mesh/parity.hpp"
#include "radix_sort.hpp"
#include "simd/kernels.hpp"
#include "tree/build.hpp"

namespace boxen {
namespace detail {

template <Real T>
struct MeshData {
    std::size_t size = 0;
    Buffer<PackedTriangle<T>> triangles;  // and the spare one
    Nodes<T> nodes;
    mutable std::atomic<std::ptrdiff_t> open_edges = -1;  // until first asked; threads that race agree

    /// Calls f(index) for the triangles whose bounds meet the shape. f may return false to stop.
    template <class F>
    void for_each_near(const Shape<T>& shape, F f) const {
        if (nodes.empty()) return;
        tree_kernels().of<T>().visit(nodes.data(), shape, [&](std::span<const Index> indices) {
            return std::all_of(indices.begin(), indices.end(), [&](Index index) { return goes_on(f, index); });
        });
    }

    [[nodiscard]] std::optional<MeshHit<T>> first_hit(const Line<T>& line, const MeshKernels<T>& kernels) const {
        if (nodes.empty()) return std::nullopt;
        const auto hit = kernels.first_hit(nodes.data(), triangles.data(), line);
        if (!hit) return std::nullopt;
        return mesh_hit(line, triangles[hit->index], *hit);
    }

    template <class S>
    void first_hits(std::span<const S> lines, std::span<std::optional<MeshHit<T>>> hits, unsigned threads) const {
        const MeshKernels<T>& kernels = mesh_kernels().of<T>();
        answer_each("first_hits", lines, hits, threads,
                    [&](const S& line) { return first_hit(as_line(line), kernels); });
    }
};

}  // namespace detail

template <Real T>
void Mesh<T>::build(std::span<const Vec3<T>> vertices, std::span<const std::byte> corners, unsigned threads) {
    using namespace detail;
    using Face = std::array<Index, 3>;
    if (corners.size() % sizeof(Face) != 0) {
        refuse<std::invalid_argument>("a mesh needs three indices a face, but got " +
                                      std::to_string(corners.size() / sizeof(Index)) + " indices");
    }
    const auto face_at = [&](std::size_t i) {
        Face face;
        std::memcpy(face.data(), corners.data() + i * sizeof face, sizeof face);
        return face;
    };
    const auto data = std::make_shared<MeshData<T>>();
    data->size = corners.size() / sizeof(Face);
    for (std::size_t i = 0; i < data->size; ++i) {
        const Face face = face_at(i);
        if (std::max({face[0], face[1], face[2]}) >= vertices.size()) {
            refuse<std::out_of_range>("face " + std::to_string(i) + " has a vertex index out of range for " +
                                      std::to_string(vertices.size()) + " vertices");
        }
    }
    data->triangles.resize(data->size + 1);
    data->triangles.back() = {};
    const auto store_triangle = [&](std::size_t i) {
        const Face face = face_at(i);
        const Triangle<T> triangle{vertices[face[0]], vertices[face[1]], vertices[face[2]]};
        data->triangles[i] = PackedTriangle<T>::from(triangle);
        return bounds_of(triangle);
    };
    Team::run(threads, [&](Team team) {
        Items<T> items = make_items<T>(data->size, store_triangle, team);
        data->nodes = build_tree<T>(items, team);
    });
    data_ = data;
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
    return data().size;
}

template <Real T>
std::size_t Mesh<T>::memory_bytes() const noexcept {
    return detail::bytes_held(data().triangles) + detail::bytes_held(data().nodes);
}

template <Real T>
Triangle<T> Mesh<T>::triangle(std::size_t index) const {
    detail::require_index(index, size());
    return data().triangles[index].unpacked();
}

template <Real T>
Box<T> Mesh<T>::bounds() const noexcept {
    return data().nodes.empty() ? Box<T>{} : data().nodes[0].boxes.bounds();
}

template <Real T>
bool Mesh<T>::is_closed() const {
    if (data().open_edges < 0) {
        data().open_edges = static_cast<std::ptrdiff_t>(detail::count_open_edges<T>({data().triangles.data(), size()}));
    }
    return data().open_edges == 0;
}

template <Real T>
std::optional<MeshHit<T>> Mesh<T>::first_hit(const detail::LineQuery<T>& line) const {
    return data().first_hit(line.line, detail::mesh_kernels().of<T>());
}

template <Real T>
bool Mesh<T>::any(const detail::LineQuery<T>& line) const {
    return !data().nodes.empty() &&
           detail::mesh_kernels().of<T>().any_hit(data().nodes.data(), data().triangles.data(), line.line);
}

template <Real T>
std::vector<MeshHit<T>> Mesh<T>::all_hits(const detail::LineQuery<T>& line) const {
    std::vector<MeshHit<T>> hits;
    data().for_each_near(line.line, [&](Index index) {
        const detail::PackedTriangle<T>& triangle = data().triangles[index];
        ItemHit<T> hit{index};
        if (pierces(line.line, triangle) && piercing_time(line.line, triangle, hit.t)) {
            hits.push_back(mesh_hit(line.line, triangle, hit));
        }
    });
    std::sort(hits.begin(), hits.end(), detail::EarlierHit{});
    return hits;
}

template <Real T>
void Mesh<T>::first_hits(std::span<const Ray<T>> rays, std::span<std::optional<MeshHit<T>>> hits,
                         unsigned threads) const {
    data().first_hits(rays, hits, threads);
}

template <Real T>
void Mesh<T>::first_hits(std::span<const Segment<T>> segments, std::span<std::optional<MeshHit<T>>> hits,
                         unsigned threads) const {
    data().first_hits(segments, hits, threads);
}

template <Real T>
std::vector<Index> Mesh<T>::find(const Box<T>& box) const {
    std::vector<Index> found;
    data().for_each_near(box, [&](Index index) {
        const Triangle<T> triangle = data().triangles[index].unpacked();
        if (boxen::contains(box, triangle.a) || intersects(box, triangle)) found.push_back(index);
    });
    detail::sort_indices(found, size());
    return found;
}

template <Real T>
bool Mesh<T>::contains(const Vec3<T>& point) const {
    if (!is_valid(point)) return false;
    bool is_inside = false;
    data().for_each_near(Box<T>{point, {point.x, point.y, detail::endless<T>()}}, [&](Index index) {
        const Triangle<T> triangle = data().triangles[index].unpacked();
        const bool is_on_surface = intersects(Box<T>{point, point}, triangle);
        is_inside = is_on_surface || is_inside != detail::crosses_above(triangle, point);
        return !is_on_surface;
    });
    return is_inside;
}

template <Real T>
void Mesh<T>::contains_each(std::span<const Vec3<T>> points, std::span<bool> inside, unsigned threads) const {
    detail::answer_each("contains_each", points, inside, threads,
                        [&](const Vec3<T>& point) { return contains(point); });
}

template class Mesh<float>;
template class Mesh<double>;

}  // namespace boxen
