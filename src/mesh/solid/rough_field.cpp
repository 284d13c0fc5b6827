#include "mesh/solid/rough_field.hpp"

namespace boxen::detail {

void Moments::add(const Triangled& triangle) noexcept {
    const auto& [a, b, c] = triangle;
    const Vec3d n = cross(b - a, c - a) * 0.5, sum = a + b + c, middle = sum * (1.0 / 3);
    const double size = square_root(dot(n, n));
    add(Moments{size,
                size * (dot(a, a) + dot(b, b) + dot(c, c) + dot(sum, sum)) * (1.0 / 12),
                0x1p-46,
                middle * size,
                n,
                {middle * n.x, middle * n.y, middle * n.z}});
}

void Moments::add(const Moments& other) noexcept {
    area += other.area;
    squares += other.squares;
    strips += other.strips;
    position += other.position;
    normal += other.normal;
    for (int i = 0; i < 3; ++i) mixed[i] += other.mixed[i];
}

void RoughFields::set(unsigned lane, const Boxd& bounds, const Moments& moments) noexcept {
    Vec3d c;
    for (int axis = 0; axis < 3; ++axis) {
        const double mean = moments.area > 0 ? moments.position[axis] / moments.area : 0;
        low[axis][lane] = narrow<float>(bounds.min[axis] - 0x1p-21);
        high[axis][lane] = narrow<float>(bounds.max[axis] + 0x1p-21);
        center[axis][lane] = narrow<float>(clamp(mean, bounds.min[axis], bounds.max[axis]));
        linear[axis][lane] = narrow<float>(moments.normal[axis]);
        c[axis] = widen(center[axis][lane]);
    }
    const double spread = absolute(moments.squares - 2 * dot(c, moments.position) + moments.area * dot(c, c));
    rest[lane] = narrow<float>(1.01 * spread);
    shift[lane] = narrow<float>(0x1p-26 * moments.area + 0x1p-80);
    slack[lane] = narrow<float>(0x1p-15 * moments.area + moments.strips);

    const auto m = [&](int i, int j) { return moments.mixed[i][j] - moments.normal[i] * c[j]; };
    const double trace = m(0, 0) + m(1, 1) + m(2, 2);
    for (int i = 0, row = 0; i < 3; ++i) {
        for (int j = i; j < 3; ++j)
            quadratic[row++][lane] = narrow<float>(i == j ? trace - 3 * m(i, i) : -3 * (m(i, j) + m(j, i)));
    }
}

}  // namespace boxen::detail
