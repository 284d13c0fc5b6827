#pragma once

// Convex shapes of every kind, each with the oracle's twin.

#include "library/harness.hpp"
#include "support/describe.hpp"
#include "support/oracle.hpp"

namespace boxen::test {

template <class T>
struct KnownConvex {
    Convex<T> own;
    oracle::Convex<T> exact;
    std::string text;

    template <class Shape>
    KnownConvex(const Shape& shape) : own(shape), exact(shape), text(describe(shape)) {}

    KnownConvex(const std::vector<Vec3<T>>& points, T radius)
        : own(points, radius), exact(points, radius), text(describe(Sphere<T>{{}, radius})) {
        for (const Vec3<T>& point : points) text += describe(point);
    }
};

/// A valid and bounded one that is aimed at the box, which must not be empty.
template <class T>
KnownConvex<T> any_convex(Generator<T>& generator, const Box<T>& target) {
    const auto is_usable = [](const auto& shape) { return is_valid(shape) && bounds_of(shape).is_bounded(); };
    while (true) {
        const int kind = generator.integer(0, 8);
        if (const auto shape = generator.box(target); kind == 0 && is_usable(shape)) return shape;
        if (const auto shape = generator.sphere(target); kind == 1 && is_usable(shape)) return shape;
        if (const auto shape = generator.capsule(target); kind == 2 && is_usable(shape)) return shape;
        if (const auto shape = generator.triangle(target); kind == 3 && is_usable(shape)) return shape;
        if (const auto shape = generator.segment(target); kind == 4 && is_usable(shape)) return shape;
        if (const auto shape = generator.oriented_box(target); kind == 5 && is_usable(shape)) return shape;
        if (kind == 6 && is_usable(target)) return target;
        std::vector<Vec3<T>> points(static_cast<std::size_t>(generator.integer(1, 6)));
        for (Vec3<T>& point : points) point = generator.point(target);
        const Sphere<T> ball = generator.one_in(3) ? generator.sphere(target) : Sphere<T>{};
        if (kind > 6 && is_usable(ball) && std::all_of(points.begin(), points.end(), is_usable))
            return {points, ball.radius};
    }
}

/// On an ellipsoid with those half axes.
template <class T>
std::vector<Vec3<T>> round_cloud(Generator<T>& generator, std::size_t count, const Vec3<T>& center,
                                 const Vec3<T>& halves) {
    std::vector<Vec3<T>> points(count);
    for (Vec3<T>& point : points) {
        const Vec3<T> unit = normalized(random_vector(generator));
        point = center + Vec3<T>{unit.x * halves.x, unit.y * halves.y, unit.z * halves.z};
    }
    return points;
}

}  // namespace boxen::test
