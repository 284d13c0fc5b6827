#pragma once

// The vector code for a convex shape of many points.

#include "boxen/core/vec3.hpp"
#include "simd/kernel_table.hpp"

namespace boxen::detail {

/// Points side by side.
struct alignas(64) PointBlock {
    static constexpr std::size_t width = 8;

    double rows[3][width];
};

template <Real>
struct ConvexKernels {
    /// The first of the points with the greatest rounded_dot(direction, point).
    std::size_t (*farthest)(const PointBlock* blocks, std::size_t block_count, const Vec3d& direction);
};

const KernelPair<ConvexKernels>* look_up(const KernelPair<ConvexKernels>*);

}  // namespace boxen::detail
