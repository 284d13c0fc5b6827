#pragma once

#include <atomic>
#include <memory>

#include "base/executor.hpp"
#include "mesh/view.hpp"

namespace boxen::detail {

/// What a mesh shares with all that are refitted from it.
struct Faces {
    std::vector<std::array<Index, 3>> corners;
    std::size_t vertex_count = 0;

    Faces() = default;
    /// `bytes` holds three of Index a face. Throws for a face cut short, or an index that no vertex has.
    Faces(std::span<const std::byte> bytes, std::size_t vertices);

    template <Real T>
    [[nodiscard]] BOXEN_HOT Triangle<T> triangle(std::size_t face, std::span<const Vec3<T>> vertices) const noexcept {
        const auto [a, b, c] = corners[face];
        return {vertices[a], vertices[b], vertices[c]};
    }
};

/// What it shares with those that keep its tree.
struct Layout {
    std::vector<Place> places;       // of each triangle; nowhere for one that is not valid
    std::vector<float> built_sizes;  // of each node when the tree was built, as a share of the root's
};

template <Real T>
struct MeshData {
    Nodes<T> nodes;
    Buffer<TriangleLanes<T>> triangles;                  // of each node; unset for one without items
    std::vector<std::pair<Index, Triangle<T>>> invalid;  // by index
    std::shared_ptr<const Faces> faces;                  // both null in a new mesh
    std::shared_ptr<const Layout> layout;
    mutable std::atomic<std::ptrdiff_t> open_edges = -1;  // until first asked; threads that race agree
    MeshView<T> view;

    MeshData() = default;
    MeshData(std::span<const Vec3<T>> vertices, std::shared_ptr<const Faces> its_faces, const Execution& execution);
    /// The faces of `source` on other vertices, in its tree if that stays fast.
    MeshData(std::span<const Vec3<T>> vertices, const MeshData& source, const Execution& execution);

    [[nodiscard]] std::size_t size() const noexcept { return faces ? faces->corners.size() : 0; }
    [[nodiscard]] std::size_t memory_bytes() const noexcept;
    [[nodiscard]] Triangle<T> triangle(Index index) const noexcept;

private:
    void build(std::span<const Vec3<T>> vertices, Executor executor);
    [[nodiscard]] bool refit(std::span<const Vec3<T>> vertices, const MeshData& source, Executor executor);
};

}  // namespace boxen::detail
