#pragma once

// Two meshes, each placed or not.

#include "mesh/pairs/kernels.hpp"

namespace boxen::detail {

template <Real T>
struct MeshPairs {
    /// Calls f for each pair of triangles that meet, until it returns false.
    static void visit(const MeshPair<T>& meshes, FunctionRef<bool(IndexPair)> f, Meter& meter);
    static bool any(const MeshPair<T>& meshes, const Execution& execution);
    /// Those pairs or, if `is_one_mesh`, its self-intersections. No index is as high as `index_end`.
    static std::vector<IndexPair> sorted(const MeshPair<T>& meshes, bool is_one_mesh, std::size_t index_end,
                                         const Execution& execution);
    /// The limit is as NearestPair has it.
    static std::optional<Gap<T>> nearest(const MeshPair<T>& meshes, T limit, bool is_limit_exact, Meter& meter);
    static std::optional<Gap<T>> nearest(const MeshPair<T>& meshes, T max_distance, const Execution& execution);
};

}  // namespace boxen::detail
