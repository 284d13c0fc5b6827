#include <cstring>

#include "base/errors.hpp"
#include "bvh/build.hpp"
#include "mesh/data.hpp"

namespace boxen::detail {

template <Real T>
MeshData<T>::MeshData(std::span<const Vec3<T>> vertices, std::span<const std::byte> corners,
                      const Execution& execution) {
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
    const auto bounds_at = [&](std::size_t i) { return bounds_of(triangle_at(i)); };
    Executor::run(execution, [&](Executor executor) {
        {
            Items<T> items = make_items<T>(count, bounds_at, executor);
            nodes = build_tree<T>(items, Sample::large, executor);
        }
        places.assign(count, nowhere);
        triangles.resize(nodes.size());
        for_each_lane<T>(nodes, executor, [&](Index node, unsigned lane) {
            if (nodes[node].is_branch(lane)) return;
            const Index index = nodes[node].child[lane];
            places[index] = place_of(node, lane);
            if (lane == 0) triangles[node] = {};
            triangles[node].set(lane, triangle_at(index));
        });
    });
    view = {BvhView<T>(nodes), triangles.data()};
    for (Index index = 0; index < count; ++index) {
        if (places[index] == nowhere) invalid.emplace_back(index, triangle_at(index));
    }
}

template <Real T>
Triangle<T> MeshData<T>::triangle(Index index) const noexcept {
    if (places[index] != nowhere) return view.triangle_at(places[index]);
    return std::partition_point(invalid.begin(), invalid.end(), [&](const auto& other) { return other.first < index; })
        ->second;
}

template struct MeshData<float>;
template struct MeshData<double>;

}  // namespace boxen::detail
