#pragma once

// The same inputs on every platform. Numbers are drawn only within braces, whose order of evaluation is fixed, and are
// made by exact or correctly rounded steps alone.

#include <boxen/boxen.hpp>

#include <algorithm>
#include <cmath>
#include <map>

namespace boxen::golden {

struct Family {
    bool is_lattice;  // halves of small integers, which tie everywhere
    int exponent;     // of the scale, in float; in double it is six times that
    double offset;
};

inline constexpr Family families[] = {{false, 0, 0}, {true, 0, 0}, {false, 0, 1e5}, {true, -70, 0}, {false, 60, 0}};

template <class T>
class Inputs {
public:
    explicit Inputs(Family family) : family_(family) {}

    /// From -4 to 4.
    T plain() {
        state_ = state_ * 6364136223846793005U + 1442695040888963407U;
        const auto bits = static_cast<double>(state_ >> 11);
        return static_cast<T>(family_.is_lattice ? std::floor(bits * 0x1p-53 * 17) / 2 - 4 : bits * 0x1p-50 - 4);
    }

    [[nodiscard]] T scaled(T x) const { return std::ldexp(x, family_.exponent * (sizeof(T) == 4 ? 1 : 6)); }
    [[nodiscard]] Vec3<T> placed(const Vec3<T>& v) const {
        const T offset = static_cast<T>(family_.offset);
        return {scaled(v.x) + offset, scaled(v.y) - offset, scaled(v.z)};
    }

    T size() { return scaled(std::abs(plain()) / 2); }
    Vec3<T> direction() { return {plain(), plain(), plain()}; }
    Vec3<T> step() { return {scaled(plain() / 2), scaled(plain() / 2), scaled(plain() / 2)}; }
    Vec3<T> point() { return placed(direction()); }

    Box<T> box() {
        const Vec3<T> corner = point();
        return Box<T>::from_corners(corner, corner + step());
    }
    Ray<T> ray() { return {point(), step()}; }
    Segment<T> segment() { return {point(), point()}; }
    Sphere<T> sphere() { return {point(), size()}; }
    Capsule<T> capsule() {
        const Vec3<T> end = point();
        return {end, end + step(), size() / 2};
    }
    Triangle<T> triangle() {
        const Vec3<T> corner = point();
        return {corner, corner + step(), corner + step()};
    }
    OrientedBox<T> oriented_box() { return {point(), {step(), step(), step()}}; }
    Plane<T> plane() {
        const Vec3<T> normal = direction();
        return {normal, -dot(normal, point())};
    }
    Frustum<T> frustum() { return {{plane(), plane(), plane(), plane(), plane(), plane()}}; }

    /// It keeps the family's region where it is, more or less.
    Mat4<T> matrix() {
        Mat4<T> turn;
        for (int i = 0; i < 9; ++i) turn(i / 3, i % 3) = plain() / 4;
        const Vec3<T> middle = placed({});
        return Mat4<T>::translation(point()) * turn * Mat4<T>::translation(-middle);
    }

    /// A closed, bumpy cube of 12 n^2 triangles, less every `skipped`th.
    Mesh<T> cube(int n, std::size_t skipped = 0) {
        std::map<std::array<int, 3>, Index> numbers;
        std::vector<Vec3<T>> vertices;
        std::vector<std::array<Index, 3>> faces;
        const auto number_of = [&](std::array<int, 3> at) {
            const auto [entry, is_new] = numbers.emplace(at, static_cast<Index>(vertices.size()));
            const Vec3<T> regular = Vec3<T>::from(at) * (T{4} / static_cast<T>(n)) - Vec3<T>{2, 2, 2};
            if (is_new) vertices.push_back(placed(family_.is_lattice ? regular : regular + direction() / 32));
            return entry->second;
        };
        for (int cell = 0; cell < 6 * n * n; ++cell) {
            const int side = cell / (n * n), u = cell / n % n, v = cell % n;
            const auto corner = [&](int du, int dv) {
                std::array<int, 3> at{side < 3 ? n : 0, u + (side < 3 ? du : dv), v + (side < 3 ? dv : du)};
                std::rotate(at.begin(), at.begin() + side % 3, at.end());
                return number_of(at);
            };
            faces.push_back({corner(0, 0), corner(1, 0), corner(1, 1)});
            faces.push_back({corner(0, 0), corner(1, 1), corner(0, 1)});
            if (skipped != 0 && static_cast<std::size_t>(cell) % skipped == 0) faces.pop_back();
        }
        return {vertices, faces};
    }

    Mesh<T> soup(std::size_t count) {
        std::vector<Vec3<T>> vertices;
        std::vector<Index> corners;
        for (const Triangle<T>& t : many(count, &Inputs::triangle)) vertices.insert(vertices.end(), {t.a, t.b, t.c});
        for (Index i = 0; i < vertices.size(); ++i) corners.push_back(i);
        return {vertices, corners};
    }

    /// Rays that go alike, as a camera's do, and then ones that do not.
    std::vector<Ray<T>> rays() {
        std::vector<Ray<T>> all;
        for (int i = 0; i < 256; ++i) {
            const Vec3<T> aim = Vec3<T>::from(std::array{i / 16 - 4, i % 16 - 4, -32}) / 4;
            all.push_back({placed({-1, -1, 9}), {scaled(aim.x), scaled(aim.y), scaled(aim.z)}});
        }
        for (int i = 0; i < 256; ++i) all.push_back(ray());
        return all;
    }

    template <class Shape>
    std::vector<Shape> many(std::size_t count, Shape (Inputs::*draw)()) {
        std::vector<Shape> shapes(count);
        for (Shape& shape : shapes) shape = (this->*draw)();
        return shapes;
    }

    /// Calls f with a shape of each kind that containers and meshes take.
    template <class F>
    void for_each_shape(const F& f) {
        f(point()), f(box()), f(ray()), f(segment()), f(plane()), f(sphere()), f(capsule()), f(triangle());
        f(oriented_box()), f(frustum());
    }

private:
    Family family_;
    std::uint64_t state_ = 1;
};

}  // namespace boxen::golden
