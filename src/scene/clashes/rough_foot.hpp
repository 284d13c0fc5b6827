#pragma once

#include "boxen/core/triangle.hpp"

namespace boxen::detail {

/// A blend of the corners that is nearly the nearest to the point, in plain arithmetic, for coordinates of about 1. So
/// its distance is never too small by more than rounding. closest_point turns exact near the triangle, which is slow.
inline Vec3d rough_foot(const Triangled& t, const Vec3d& point) noexcept {
    const Vec3d corners[3] = {t.a, t.b, t.c}, normal = cross(t.b - t.a, t.c - t.a);
    double shares[3], least = inf<double>();
    for (int i = 0; i < 3; ++i) {
        const Vec3d &from = corners[next_axis(i)], &to = corners[next_axis(next_axis(i))];
        shares[i] = dot(cross(to - from, point - from), normal);
    }
    if (shares[0] > 0 && shares[1] > 0 && shares[2] > 0) {
        const double whole = shares[0] + shares[1] + shares[2];
        return t.a + ((t.b - t.a) * (shares[1] / whole) + (t.c - t.a) * (shares[2] / whole));
    }
    Vec3d foot = t.a;
    for (int i = 0; i < 3; ++i) {
        if (shares[i] > 0) continue;
        const Vec3d &from = corners[next_axis(i)], &to = corners[next_axis(next_axis(i))], edge = to - from;
        const double along = dot(point - from, edge), square = dot(edge, edge);
        const Vec3d near = along <= 0 ? from : along >= square ? to : from + edge * (along / square);
        if (const double distance = dot(near - point, near - point); distance < least) least = distance, foot = near;
    }
    return foot;
}

}  // namespace boxen::detail
