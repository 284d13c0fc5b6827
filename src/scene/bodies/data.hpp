#pragma once

#include "boxen/bodies.hpp"
#include "bvh/traverse/pair_search.hpp"
#include "convex/data.hpp"
#include "mesh/solid/solid.hpp"

namespace boxen::detail {

template <Real T>
struct PreparedBody {
    MeshOrConvex<T> body;
    const MeshData<T>* mesh = nullptr;  // with its solid, or else
    const Solid<T>* solid = nullptr;
    const ConvexData* convex = nullptr;
    Box<T> bounds;     // less any radius, in its own space. Empty for a mesh that meets nothing
    TurnedBox<T> box;  // likewise
    Vec3<T> sample;    // a point of it

    /// Throws for a convex shape that is not valid.
    PreparedBody(const MeshOrConvex<T>& given, std::size_t index, const Execution& execution);

    [[nodiscard]] double radius() const noexcept { return convex != nullptr ? convex->radius : 0; }
    /// What is wrong with a pose for it; null if nothing is.
    [[nodiscard]] const char* fault_of(const Mat4<T>& pose) const noexcept;
};

template <Real T>
struct BodiesData {
    std::vector<PreparedBody<T>> bodies;
    std::optional<std::vector<IndexPair>> pairs;  // none stands for all, where those are too many to list
};

}  // namespace boxen::detail
