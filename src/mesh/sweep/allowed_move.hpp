#pragma once

// The move nearest to a wanted one, among those that some planes allow.

#include <optional>
#include <span>

#include "boxen/core/vec3.hpp"

namespace boxen::detail {

/// Allows the moves with dot(normal, move) >= least. The normal has unit length.
struct MoveLimit {
    Vec3d normal;
    double least = 0;

    /// Then no rounding of the other coordinates changes the height along it.
    [[nodiscard]] bool is_along_axis() const noexcept {
        return int{normal.x != 0} + int{normal.y != 0} + int{normal.z != 0} == 1;
    }
};

struct AllowedMove {
    Vec3d move;
    std::array<std::size_t, 3> binding{};  // the limits that it lies on
    std::size_t binding_count = 0;
};

/// None if they allow none. It keeps to each limit within a few roundings, and exactly to one along an axis.
std::optional<AllowedMove> nearest_allowed_move(const Vec3d& wanted, std::span<const MoveLimit> limits) noexcept;

}  // namespace boxen::detail
