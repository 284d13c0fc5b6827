#pragma once

#include "boxen/core/triangle.hpp"

namespace boxen::detail {

inline constexpr unsigned triangle_width = 8;

/// Triangles side by side.
template <Real T>
struct alignas(32) TriangleLanes {
    T rows[3][3][triangle_width];  // by axis, vertex and lane

    [[nodiscard]] BOXEN_HOT Triangle<T> get(unsigned lane) const noexcept {
        const auto vertex = [&](unsigned i) { return Vec3<T>{rows[0][i][lane], rows[1][i][lane], rows[2][i][lane]}; };
        return {vertex(0), vertex(1), vertex(2)};
    }

    BOXEN_HOT void set(unsigned lane, const Triangle<T>& triangle) noexcept {
        for (unsigned axis = 0; axis < 3; ++axis) {
            rows[axis][0][lane] = triangle.a[axis];
            rows[axis][1][lane] = triangle.b[axis];
            rows[axis][2][lane] = triangle.c[axis];
        }
    }
};

}  // namespace boxen::detail
