#pragma once

// Meshes of long thin triangles, as CAD exports them.

#include "library/meshes.hpp"

namespace boxen::test {

enum class Caps { none, from_center, from_rim };

/// About the z axis from 0 to `height`, facing out.
template <class T>
Triangles<T> cylinder(int sides, double radius, double height, Caps caps) {
    const auto rim = [&](int i, double z) {
        const double turn = 2 * std::numbers::pi * (i % sides) / sides;
        return Vec3<T>::from(Vec3d{radius * std::cos(turn), radius * std::sin(turn), z});
    };
    const auto hub = [&](double z) { return caps == Caps::from_rim ? rim(0, z) : Vec3<T>::from(Vec3d{0, 0, z}); };
    Triangles<T> triangles;
    for (int i = 0; i < sides; ++i) {
        triangles.push_back({rim(i, 0), rim(i + 1, 0), rim(i, height)});
        triangles.push_back({rim(i + 1, 0), rim(i + 1, height), rim(i, height)});
        if (caps == Caps::none || (caps == Caps::from_rim && (i == 0 || i == sides - 1))) continue;
        triangles.push_back({rim(i + 1, 0), rim(i, 0), hub(0)});
        triangles.push_back({hub(height), rim(i, height), rim(i + 1, height)});
    }
    return triangles;
}

/// Takes the z axis to about the diagonal.
template <class T>
Mat4<T> tilt() {
    return Mat4<T>::rotation({-1, 1, 0}, T{0.95F});
}

}  // namespace boxen::test
