#pragma once

#include <array>
#include <span>

#include "base/buffer.hpp"
#include "base/once.hpp"
#include "boxen/core/triangle.hpp"
#include "boxen/results.hpp"

namespace boxen::detail {

struct Patches;

/// What a mesh shares with all that are refitted from it.
struct Faces {
    Buffer<std::array<Index, 3>> corners;
    std::size_t vertex_count = 0;
    std::vector<Index> unused;  // the vertices that no face has
    Once<Patches> patches;      // of the first refitted mesh whose solid was wanted

    /// `bytes` holds three of Index a face. Throws for a face cut short, or an index that no vertex has.
    Faces(std::span<const std::byte> bytes, std::size_t vertices);
    ~Faces();
};

[[noreturn]] void refuse_vertex_index(std::size_t face, std::size_t vertex_count);

/// Faces on their vertices.
template <Real T>
struct IndexedTriangles {
    std::span<const std::array<Index, 3>> corners;
    std::span<const Vec3<T>> vertices;

    BOXEN_HOT Triangle<T> operator[](std::size_t face) const noexcept {
        const auto [a, b, c] = corners[face];
        return {vertices[a], vertices[b], vertices[c]};
    }
};

}  // namespace boxen::detail
