#pragma once

// Closed meshes for the tests, as lists of triangles that repeat their vertices.

#include <cmath>
#include <numbers>
#include <numeric>

#include "library/harness.hpp"

namespace boxen::test {

template <class T>
using Triangles = std::vector<Triangle<T>>;

template <class T>
Mesh<T> mesh_of(const Triangles<T>& triangles, unsigned threads = 1) {
    std::vector<Vec3<T>> vertices;
    for (const Triangle<T>& triangle : triangles) vertices.insert(vertices.end(), {triangle.a, triangle.b, triangle.c});
    Indices corners(vertices.size());
    std::iota(corners.begin(), corners.end(), 0);
    return {vertices, corners, threads};
}

/// They rank by their distances before those are rounded to T.
template <class T>
std::optional<Neighbor<T>> nearest_by_loop(const Triangles<T>& triangles, const Vec3<T>& point) {
    std::optional<std::pair<double, Index>> best;
    for (Index i = 0; i < triangles.size() && is_valid(point); ++i) {
        if (!is_valid(triangles[i])) continue;
        const std::pair rank(detail::approach(triangles[i], point).wide_distance(), i);
        if (!best || rank < *best) best = rank;
    }
    return best ? std::optional(Neighbor<T>{best->second, distance(triangles[best->second], point)}) : std::nullopt;
}

/// Its faces are not wound alike.
template <class T>
Triangles<T> tetrahedron(const Triangle<T>& base, const Vec3<T>& apex) {
    return {base, {base.a, base.b, apex}, {base.b, base.c, apex}, {base.a, base.c, apex}};
}

/// Adds the six faces of a box.
template <class T>
void add_faces(Triangles<T>& triangles, const Box<T>& box) {
    const auto corners = box.corners();
    for (const std::size_t across : {1U, 2U, 4U}) {
        const std::size_t u = across == 1 ? 2 : 1;
        const std::size_t v = 7 - across - u;
        for (const std::size_t first : {std::size_t{0}, across}) {
            triangles.push_back({corners[first], corners[first + u], corners[first + u + v]});
            triangles.push_back({corners[first], corners[first + v], corners[first + u + v]});
        }
    }
}

/// The same, all facing out.
template <class T>
void add_outward_faces(Triangles<T>& triangles, const Box<T>& box) {
    add_faces(triangles, box);
    for (Triangle<T>& t : std::span(triangles).last(12)) {
        if (dot(cross(t.b - t.a, t.c - t.a), t.a - box.center()) < 0) std::swap(t.b, t.c);
    }
}

/// Less the triangles whose first corner is near one of six places.
template <class T>
Triangles<T> with_holes(Triangles<T> triangles, T radius) {
    std::vector<Vec3<T>> places;
    for (std::size_t i = 1; i < 7; ++i) places.push_back(triangles[i * triangles.size() / 7].a);
    std::erase_if(triangles, [&](const Triangle<T>& t) {
        return std::any_of(places.begin(), places.end(), [&](const Vec3<T>& p) { return length(t.a - p) < radius; });
    });
    return triangles;
}

/// Each a little smaller, so that no two share an edge.
template <class T>
Triangles<T> as_soup(Triangles<T> triangles) {
    for (Triangle<T>& t : triangles) {
        const Vec3<T> pull = (t.a + t.b + t.c) / 300;
        t = {t.a * T{0.99F} + pull, t.b * T{0.99F} + pull, t.c * T{0.99F} + pull};
    }
    return triangles;
}

/// A lumpy ball of 4 rings^2 triangles, with thin and collapsed ones at its poles. Its radius is from 0.7 to 1.3 times
/// `scale`.
template <class T>
Triangles<T> lumpy_ball(int rings, double scale = 1, double shift = 0) {
    const auto vertex = [&](int ring, int spoke) {
        const double tilt = std::numbers::pi * ring / rings;
        const double turn = std::numbers::pi * (spoke % (2 * rings)) / rings;
        const double girth = ring % rings == 0 ? 0 : std::sin(tilt);
        const Vec3d unit{girth * std::cos(turn), girth * std::sin(turn), std::cos(tilt)};
        const double radius = 1 + 0.3 * std::sin(7 * unit.x + 3 * unit.z) * std::cos(5 * unit.y);
        return Vec3<T>::from(unit * (radius * scale) + Vec3d{shift, -shift, shift});
    };
    Triangles<T> triangles;
    for (int ring = 0; ring < rings; ++ring) {
        for (int spoke = 0; spoke < 2 * rings; ++spoke) {
            triangles.push_back({vertex(ring, spoke), vertex(ring + 1, spoke), vertex(ring + 1, spoke + 1)});
            triangles.push_back({vertex(ring, spoke), vertex(ring + 1, spoke + 1), vertex(ring, spoke + 1)});
        }
    }
    return triangles;
}

}  // namespace boxen::test
