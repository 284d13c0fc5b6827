#pragma once

#include "boxen/core/triangle.hpp"

namespace boxen::detail {

/// `point`, moved if need be just across the triangle's plane to the side that `direction` goes to. It stays as it is
/// if a ray along the direction cannot hit the triangle from anywhere.
template <Real T>
Vec3<T> origin_leaving(const Triangle<T>& triangle, const Vec3<T>& point, const Vec3<T>& direction) noexcept;

}  // namespace boxen::detail
