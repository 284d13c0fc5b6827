#include "boxen/mesh.hpp"

#include <atomic>

#include "batch.hpp"
#include "mesh/closed.hpp"
#include "mesh/parity.hpp"
#include "mesh/ray_triangle.hpp"
#include "mesh/triangle_rows.hpp"
#include "radix_sort.hpp"
#include "simd/kernels.hpp"
#include "tree/build.hpp"

namespace boxen {
namespace detail {

template <Real T>
struct MeshData {
    Nodes<T> nodes;
    Buffer<TriangleRows<T>> triangles;                    // of each node; unset for one without items
    std::vector<Place> places;                            // of each triangle; nowhere for one that is not valid
    std::vector<std::pair<Index, Triangle<T>>> strays;    // those, by index
    mutable std::atomic<std::ptrdiff_t> open_edges = -1;  // until first asked; threads that race agree

    [[nodiscard]] Triangle<T> triangle(Index index) const noexcept {
        const Place place = places[index];
        if (place != nowhere) return triangles[place / node_width].get(place % node_width);
        return std::partition_point(strays.begin(), strays.end(),
                                    [&](const auto& stray) { return stray.first < index; })
            ->second;
    }

    template <class TriangleAt>
    void build(std::size_t count, const TriangleAt& triangle_at, Team team) {
        {
            Items<T> items = make_items<T>(
                count, [&](std::size_t i) { return bounds_of(triangle_at(i)); }, team);
            nodes = build_tree<T>(items, Sample::large, team);
        }
        places.assign(count, nowhere);
        triangles.resize(nodes.size());
        for_each_item<T>(nodes, team, [&](Index node, unsigned lane, Index index) {
            places[index] = place_of(node, lane);
            if (lane == 0) triangles[node] = {};
            triangles[node].set(lane, triangle_at(index));
        });
        for (Index index = 0; index < count; ++index) {
            if (places[index] == nowhere) strays.emplace_back(index, triangle_at(index));
        }
    }

    /// Calls f(index) for the triangles whose bounds meet the shape. f may return false to stop.
    template <class F>
    void for_each_near(const Shape<T>& shape, F f) const {
        if (nodes.empty()) return;
        kernels<TreeKernels, T>().visit(nodes.data(), shape, [&](std::span<const Index> indices) {
            return std::all_of(indices.begin(), indices.end(), [&](Index index) { return goes_on(f, index); });
        });
    }

    [[nodiscard]] std::optional<MeshHit<T>> first_hit(const Line<T>& line) const {
        return nodes.empty() ? std::nullopt : kernels<MeshKernels, T>().first_hit(nodes.data(), triangles.data(), line);
    }

    template <class S>
    void first_hits(std::span<const S> lines, std::span<std::optional<MeshHit<T>>> hits, unsigned threads) const {
        answer_each("first_hits", lines, hits, threads, [&](const S& line) { return first_hit(as_line(line)); });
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
    const std::size_t count = corners.size() / sizeof(Face);
    for (std::size_t i = 0; i < count; ++i) {
        const Face face = face_at(i);
        if (std::max({face[0], face[1], face[2]}) >= vertices.size()) {
            refuse<std::out_of_range>("face " + std::to_string(i) + " has a vertex index out of range for " +
                                      std::to_string(vertices.size()) + " vertices");
        }
    }
    const auto triangle_at = [&](std::size_t i) {
        const Face face = face_at(i);
        return Triangle<T>{vertices[face[0]], vertices[face[1]], vertices[face[2]]};
    };
    const auto data = std::make_shared<MeshData<T>>();
    Team::run(threads, [&](Team team) { data->build(count, triangle_at, team); });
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
    return data().places.size();
}

template <Real T>
std::size_t Mesh<T>::memory_bytes() const noexcept {
    using detail::bytes_held;
    return bytes_held(data().nodes) + bytes_held(data().triangles) + bytes_held(data().places) +
           bytes_held(data().strays);
}

template <Real T>
Triangle<T> Mesh<T>::triangle(std::size_t index) const {
    detail::require_index(index, size());
    return data().triangle(static_cast<Index>(index));
}

template <Real T>
Box<T> Mesh<T>::bounds() const noexcept {
    return data().nodes.empty() ? Box<T>{} : data().nodes[0].boxes.bounds();
}

template <Real T>
bool Mesh<T>::is_closed() const {
    if (data().open_edges < 0) {
        data().open_edges = static_cast<std::ptrdiff_t>(detail::count_open_edges(*this));
    }
    return data().open_edges == 0;
}

template <Real T>
std::optional<MeshHit<T>> Mesh<T>::first_hit(const detail::LineQuery<T>& line) const {
    return data().first_hit(line.line);
}

template <Real T>
bool Mesh<T>::any(const detail::LineQuery<T>& line) const {
    return !data().nodes.empty() &&
           detail::kernels<detail::MeshKernels, T>().any_hit(data().nodes.data(), data().triangles.data(), line.line);
}

template <Real T>
std::vector<MeshHit<T>> Mesh<T>::all_hits(const detail::LineQuery<T>& line) const {
    std::vector<MeshHit<T>> hits;
    data().for_each_near(line.line, [&](Index index) {
        const Triangle<T> triangle = data().triangle(index);
        ItemHit<T> hit{index};
        if (detail::ExactPiercing<T>::pierces(line.line, triangle) && piercing_time(line.line, triangle, hit.t)) {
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
        const Triangle<T> triangle = data().triangle(index);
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
        const Triangle<T> triangle = data().triangle(index);
        const bool is_on_surface = detail::lies_on(triangle, point);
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
