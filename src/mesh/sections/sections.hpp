#pragma once

#include "mesh/storage/data.hpp"

namespace boxen::detail {

/// For the planes dot(normal, x) = offset. All numbers are finite, and the normal is not zero.
template <Real T>
std::vector<Lists<Vec3<T>>> sections_of(const MeshData<T>& mesh, const Vec3<T>& normal, std::span<const T> offsets,
                                        const Execution& execution);

template <Real T>
Lists<Vec3<T>> curves_between(const MeshData<T>& a, const MeshData<T>& b, const Execution& execution);

}  // namespace boxen::detail
