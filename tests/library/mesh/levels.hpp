#pragma once

// What the tests of moving capsules share.

#include "library/meshes.hpp"
#include "support/describe.hpp"
#include "support/oracle.hpp"

namespace boxen::test {

template <class T>
Capsule<T> moved_by(const Capsule<T>& capsule, const Vec3<T>& way) {
    return {capsule.a + way, capsule.b + way, capsule.radius};
}

template <class T>
long double widest_gap(const Capsule<T>& capsule, const Vec3<T>& way) {
    long double size = capsule.radius;
    for (int axis = 0; axis < 3; ++axis)
        size += 1.0L * std::max(std::abs(capsule.a[axis]), std::abs(capsule.b[axis])) + std::abs(way[axis]);
    return size * (sizeof(T) == 4 ? 0x1p-20L : 0x1p-45L) + 8 * least_normal<T>;
}

/// Squares of two triangles each, from -size to size, at the height that the function gives.
template <class T>
Triangles<T> terrain(int size, const std::function<double(int, int)>& height) {
    Triangles<T> triangles;
    const auto corner = [&](int x, int y) { return Vec3<T>::from(Vec3d{1.0 * x, 1.0 * y, height(x, y)}); };
    for (int x = -size; x < size; ++x) {
        for (int y = -size; y < size; ++y) {
            triangles.push_back({corner(x, y), corner(x + 1, y), corner(x + 1, y + 1)});
            triangles.push_back({corner(x, y), corner(x + 1, y + 1), corner(x, y + 1)});
        }
    }
    return triangles;
}

/// The capsule, but no thicker than the least distance of its axis from those that it overlaps without meeting that.
template <class T>
Capsule<T> thinned_where_sunk(Capsule<T> capsule, const Triangles<T>& triangles) {
    for (const Triangle<T>& triangle : triangles) {
        const oracle::Exact<T> distance = oracle::gap<T>(Segment<T>{capsule.a, capsule.b}, triangle);
        if (distance.above > 0 && distance.below < capsule.radius)
            capsule.radius = distance.below * (1 - (sizeof(T) == 4 ? T{0x1p-22} : T{0x1p-47}));
    }
    return capsule;
}

}  // namespace boxen::test
