#pragma once

// A valid line against a valid triangle.

#include "boxen/core.hpp"
#include "boxen/results.hpp"

namespace boxen::detail {

/// A triangle axis by axis, so that a vector holds its three vertices. A load may run two numbers past its end, so an
/// array of them has a spare one.
template <Real T>
struct PackedTriangle {
    T values[9];

    static PackedTriangle from(const Triangle<T>& t) noexcept {
        return {{t.a.x, t.b.x, t.c.x, t.a.y, t.b.y, t.c.y, t.a.z, t.b.z, t.c.z}};
    }

    [[nodiscard]] BOXEN_HOT const T* row(std::size_t axis) const noexcept { return values + 3 * axis; }

    [[nodiscard]] BOXEN_HOT Triangle<T> unpacked() const noexcept {
        return {
            {values[0], values[3], values[6]}, {values[1], values[4], values[7]}, {values[2], values[5], values[8]}};
    }
};

/// The relative error of a reported t.
template <Real T>
inline constexpr T time_tolerance = static_cast<T>(std::same_as<T, float> ? 0x1p-23 : 0x1p-40);

/// True if the endless line passes through the closed triangle, and does not lie in its plane. Exact.
template <Real T>
bool pierces(const Line<T>& line, const PackedTriangle<T>& triangle) noexcept;

/// For a line that pierces: true, exactly, if it does so within its range, and then sets the reported t.
template <Real T>
bool piercing_time(const Line<T>& line, const PackedTriangle<T>& triangle, T& t) noexcept;

/// All that is reported of such a hit.
template <Real T>
MeshHit<T> mesh_hit(const Line<T>& line, const PackedTriangle<T>& triangle, ItemHit<T> hit) noexcept;

}  // namespace boxen::detail
