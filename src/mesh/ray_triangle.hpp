#pragma once

// A valid line against a valid triangle.

#include "boxen/core.hpp"
#include "boxen/results.hpp"

namespace boxen::detail {

/// The relative error of a reported t.
template <Real T>
inline constexpr T time_tolerance = static_cast<T>(std::same_as<T, float> ? 0x1p-23 : 0x1p-40);

/// True if the endless line passes through the closed triangle, and does not lie in its plane. Exact.
template <Real T>
bool pierces(const Line<T>& line, const Triangle<T>& triangle) noexcept;

/// For a line that pierces: true, exactly, if it does so within its range, and then sets the reported t.
template <Real T>
bool piercing_time(const Line<T>& line, const Triangle<T>& triangle, T& t) noexcept;

/// All that is reported of such a hit.
template <Real T>
MeshHit<T> mesh_hit(const Line<T>& line, const Triangle<T>& triangle, ItemHit<T> hit) noexcept;

}  // namespace boxen::detail
