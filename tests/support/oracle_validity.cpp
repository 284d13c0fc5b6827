#include <algorithm>

#include "support/rational.hpp"

namespace boxen::oracle {
namespace {

using namespace test;

/// True if some real number lies from low to high.
template <class T>
bool spans_a_real(T low, T high) {
    return !is_not_a_number(low) && !is_not_a_number(high) &&
           std::max(ordinal(low), -ordinal(largest<T>)) <= std::min(ordinal(high), ordinal(largest<T>));
}

template <class T>
bool valid(const Vec3<T>& v) {
    return is_finite_number(v.x) && is_finite_number(v.y) && is_finite_number(v.z);
}

template <class T>
bool valid(const Box<T>& box) {
    return spans_a_real(box.min.x, box.max.x) && spans_a_real(box.min.y, box.max.y) &&
           spans_a_real(box.min.z, box.max.z);
}

template <class T>
bool valid(const Ray<T>& ray) {
    return valid(ray.origin) && valid(ray.direction) && spans_a_real(ray.t_min, ray.t_max);
}

template <class T>
bool valid(const Segment<T>& segment) {
    return valid(segment.a) && valid(segment.b);
}

template <class T>
bool valid(const Plane<T>& plane) {
    return valid(plane.normal) && is_finite_number(plane.offset);
}

template <class T>
bool valid(const Sphere<T>& sphere) {
    return valid(sphere.center) && spans_a_real(T{0}, sphere.radius);
}

template <class T>
bool valid(const Triangle<T>& triangle) {
    return valid(triangle.a) && valid(triangle.b) && valid(triangle.c);
}

template <class T>
bool valid(const Capsule<T>& capsule) {
    return valid(capsule.a) && valid(capsule.b) && spans_a_real(T{0}, capsule.radius);
}

template <class T>
bool valid(const OrientedBox<T>& box) {
    return valid(box.center) && valid(box.half_axes[0]) && valid(box.half_axes[1]) && valid(box.half_axes[2]);
}

template <class T>
bool valid(const Frustum<T>& frustum) {
    return std::all_of(frustum.planes.begin(), frustum.planes.end(), [](const Plane<T>& p) { return valid(p); });
}

}  // namespace

template <class Shape>
bool is_valid(const Shape& shape) {
    return valid(shape);
}

template <class T>
bool is_left_handed(const Vec3<T>& a, const Vec3<T>& b, const Vec3<T>& c) {
    const Point p = rational(a), q = rational(b), r = rational(c);
    Rational volume = 0;
    for (std::size_t i = 0; i < 3; ++i)
        volume += (p[(i + 1) % 3] * q[(i + 2) % 3] - p[(i + 2) % 3] * q[(i + 1) % 3]) * r[i];
    return volume < 0;
}

template bool is_left_handed(const Vec3f&, const Vec3f&, const Vec3f&);
template bool is_left_handed(const Vec3d&, const Vec3d&, const Vec3d&);

#define BOXEN_INSTANTIATE(Shape)                 \
    template bool is_valid(const Shape<float>&); \
    template bool is_valid(const Shape<double>&);
BOXEN_INSTANTIATE(Vec3)
BOXEN_INSTANTIATE(Box)
BOXEN_INSTANTIATE(Ray)
BOXEN_INSTANTIATE(Segment)
BOXEN_INSTANTIATE(Plane)
BOXEN_INSTANTIATE(Sphere)
BOXEN_INSTANTIATE(Triangle)
BOXEN_INSTANTIATE(Frustum)
BOXEN_INSTANTIATE(Capsule)
BOXEN_INSTANTIATE(OrientedBox)

}  // namespace boxen::oracle
