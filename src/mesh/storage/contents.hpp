#pragma once

#include "mesh/storage/data.hpp"

namespace boxen::detail {

/// What a mesh tells of its own vertices and faces, as Mesh describes it.
template <Real T>
struct MeshContents {
    const MeshData<T>& data;

    [[nodiscard]] std::vector<Vec3<T>> vertices() const;
    [[nodiscard]] std::vector<Vec3<T>> normals() const;
    [[nodiscard]] std::vector<T> areas() const;
    [[nodiscard]] Samples<T> sample(std::size_t count, std::uint64_t seed, const Execution& execution) const;
};

}  // namespace boxen::detail
