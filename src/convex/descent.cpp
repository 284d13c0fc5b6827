#include "convex/descent.hpp"

#include "base/bits.hpp"

namespace boxen::detail {

CorePoints Simplex::blend(const MinkowskiDifference& difference) const noexcept {
    const Vec3d first = vertices[0].at;
    const auto edge = [&](int i) { return vertices[i].at - first; };
    double weights[4] = {1, 0, 0, 0};
    if (size == 2) {
        weights[1] = -dot(first, edge(1)) / dot(edge(1), edge(1));
    } else if (size == 3) {
        const Vec3d normal = cross(edge(1), edge(2)), across = cross(first, normal) * (1 / dot(normal, normal));
        weights[1] = dot(edge(2), across);
        weights[2] = -dot(edge(1), across);
    } else if (size == 4) {
        const Vec3d way = first * (-1 / dot(edge(1), cross(edge(2), edge(3))));
        for (int i = 1; i < 4; ++i) weights[i] = dot(way, cross(edge(i % 3 + 1), edge((i + 1) % 3 + 1)));
    }
    const Vec3d from_a = difference.a.corner(vertices[0].a), from_b = difference.b.corner(vertices[0].b);
    CorePoints points{from_a, from_b, first};
    double left = 1;
    for (int i = 1; i < size; ++i) {
        const double weight = clamp(weights[i], 0.0, left);
        left -= weight;
        points.on_a += (difference.a.corner(vertices[i].a) - from_a) * weight;
        points.on_b += (difference.b.corner(vertices[i].b) - from_b) * weight;
        points.way += edge(i) * weight;
    }
    return {points.on_a * difference.scale_a, points.on_b * difference.scale_b, points.way};
}

// Each volume has six terms of three coordinates below 6. Those are off by 18 u each, and a term rounds five times, so
// the volume errs by under 6 (3 * 36 * 18 + 5 * 216) u < 2^-38.
bool Simplex::surely_holds_origin() const noexcept {
    if (size != 4) return false;
    const auto& [a, b, c, d] = vertices;
    const Vec3d ab = cross(a.at, b.at), cd = cross(c.at, d.at);
    const auto [low, high] = std::minmax({dot(ab, c.at), -dot(ab, d.at), dot(cd, a.at), -dot(cd, b.at)});
    return low > 0x1p-38 || high < -0x1p-38;
}

Descent::Descent(const MinkowskiDifference& difference) : difference_(difference) {
    keep(difference.farthest(-difference.shift));
}

bool Descent::step() {
    constexpr double near = MinkowskiDifference::slack / 4;
    const double size = dot(toward_, toward_);
    if (!(square_ > near * near && size > 0x1p-900) || steps_left_-- <= 0) return false;
    const DifferenceVertex next = difference_.farthest(-toward_);
    normal_ = toward_ * (1 / square_root(size));
    height_ = dot(normal_, next.at);
    if (dot(normal_, simplex_.vertices[0].at) - height_ <= near) return false;
    const Simplex old = simplex_;
    const auto& [b, c, d, unused] = old.vertices;
    old.size == 1 ? keep(next, b) : old.size == 2 ? keep(next, b, c) : keep(next, b, c, d);
    return true;
}

// Each of these keeps the part that is nearest to the origin, which has the newest vertex, a.

inline void Descent::keep(const DifferenceVertex& a) noexcept {
    simplex_.vertices[0] = a;
    simplex_.size = 1;
    toward_ = a.at;
    square_ = dot(a.at, a.at);
}

inline void Descent::keep(const DifferenceVertex& a, const DifferenceVertex& b) noexcept {
    const Vec3d ab = b.at - a.at;
    if (!(dot(a.at, ab) < 0)) return keep(a);
    const Vec3d moment = cross(a.at, ab);
    simplex_.vertices[0] = a;
    simplex_.vertices[1] = b;
    simplex_.size = 2;
    toward_ = cross(ab, moment);
    square_ = dot(moment, moment) / dot(ab, ab);
}

inline void Descent::keep(const DifferenceVertex& a, const DifferenceVertex& b, const DifferenceVertex& c) noexcept {
    const Vec3d ab = b.at - a.at, ac = c.at - a.at, normal = cross(ab, ac), across = cross(a.at, normal);
    if (!(dot(ac, across) > 0)) return dot(a.at, ac) < 0 ? keep(a, c) : keep(a, b);
    if (!(dot(ab, across) < 0)) return dot(a.at, ab) < 0 ? keep(a, b) : keep(a, c);
    const double height = dot(normal, a.at);
    simplex_.vertices[0] = a;
    simplex_.vertices[1] = b;
    simplex_.vertices[2] = c;
    simplex_.size = 3;
    toward_ = normal * std::copysign(1.0, height);
    square_ = height * height / dot(normal, normal);
}

void Descent::keep(const DifferenceVertex& a, const DifferenceVertex& b, const DifferenceVertex& c,
                   const DifferenceVertex& d) noexcept {
    const DifferenceVertex* const others[] = {&b, &c, &d, &b, &c};
    const Vec3d ab = b.at - a.at, ac = c.at - a.at, ad = d.at - a.at;
    const Vec3d normals[] = {cross(ab, ac), cross(ac, ad), cross(ad, ab)};
    const double side = std::copysign(1.0, dot(normals[0], ad));
    unsigned facing = 0;  // the faces that have the origin outside
    for (unsigned i = 0; i < 3; ++i) facing |= unsigned{side * dot(normals[i], a.at) > 0} << i;
    if (facing == 0) {
        simplex_ = {{a, b, c, d}, 4};
        square_ = 0;
    }
    // The nearest part is the one that the fourth vertex does not improve.
    while (facing != 0) {
        const unsigned i = take_lowest(facing);
        keep(a, *others[i], *others[i + 1]);
        if (dot(toward_, others[i + 2]->at - a.at) >= 0) return;
    }
}

}  // namespace boxen::detail
