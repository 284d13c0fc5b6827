#pragma once

// The rest of `intersects` for any two bounded shapes, in either order. Each answer is exact.

#include "boxen/core/oriented_distance.hpp"
#include "boxen/core/oriented_line.hpp"
#include "boxen/core/triangle_overlap.hpp"

namespace boxen {

namespace detail::inline BOXEN_ABI {

template <class Shape, class... Shapes>
concept OneOf = (std::same_as<Shape, Shapes> || ...);

/// A capsule, or what one can collapse to.
template <class Shape, class T>
concept CapsuleLike = OneOf<Shape, Vec3<T>, Segment<T>, Sphere<T>, Capsule<T>>;

template <class Shape, class T>
concept BoundedShape = CapsuleLike<Shape, T> || OneOf<Shape, Box<T>, Triangle<T>, OrientedBox<T>>;

/// The test of two shapes is written with the lower of these first.
template <class Shape, class T>
inline constexpr int precedence = std::same_as<Shape, Box<T>>           ? 0
                                  : std::same_as<Shape, Triangle<T>>    ? 1
                                  : std::same_as<Shape, OrientedBox<T>> ? 2
                                                                        : 3;

template <Real T, CapsuleLike<T> Shape>
BOXEN_HOT Capsule<T> as_capsule(const Shape& shape) noexcept {
    if constexpr (std::same_as<Shape, Vec3<T>>) {
        return {shape, shape, 0};
    } else if constexpr (std::same_as<Shape, Segment<T>>) {
        return {shape.a, shape.b, 0};
    } else if constexpr (std::same_as<Shape, Sphere<T>>) {
        return {shape.center, shape.center, shape.radius};
    } else {
        return shape;
    }
}

template <Real T>
BOXEN_HOST_DEVICE bool capsules_meet(const Capsule<T>& p, const Capsule<T>& q) noexcept {
    if (!is_valid(p) || !is_valid(q)) return false;
    if (!is_finite(p.radius) || !is_finite(q.radius)) return true;
    if (p.a != p.b || q.a != q.b)
        return Gjk(hull_of(p.a, p.b), hull_of(q.a, q.b)).is_within({widen(p.radius), widen(q.radius)});
    return sign_of<T>([&](auto n) {
               return square_term(vector_term(n, p.a, q.a)) - n(p.radius, -q.radius) * n(p.radius, -q.radius);
           }) <= 0;
}

}  // namespace detail::inline BOXEN_ABI

inline namespace BOXEN_ABI {

/// Any two of a point, a segment, a sphere and a capsule.
template <Real T, template <class> class A, template <class> class B>
requires detail::CapsuleLike<A<T>, T> && detail::CapsuleLike<B<T>, T>
[[nodiscard]] BOXEN_HOST_DEVICE bool intersects(const A<T>& a, const B<T>& b) noexcept {
    return detail::capsules_meet(detail::as_capsule<T>(a), detail::as_capsule<T>(b));
}

template <Real T, detail::OneOf<Sphere<T>, Capsule<T>> Shape>
[[nodiscard]] BOXEN_HOST_DEVICE bool intersects(const OrientedBox<T>& box, const Shape& shape) noexcept {
    using namespace detail;
    const Capsule<T> capsule = as_capsule<T>(shape);
    if (!is_valid(box) || !is_valid(capsule)) return false;
    return !is_finite(capsule.radius) || Gjk(hull_of(capsule.a, capsule.b), hull_of(box.center), edge_hull(box, 0),
                                             edge_hull(box, 1), edge_hull(box, 2))
                                             .is_within({widen(capsule.radius)});
}

/// The same as intersects(b, a).
template <Real T, template <class> class A, template <class> class B>
requires detail::BoundedShape<A<T>, T> && detail::BoundedShape<B<T>, T> &&
    (detail::precedence<B<T>, T> < detail::precedence<A<T>, T>) [[nodiscard]] BOXEN_HOST_DEVICE
    bool intersects(const A<T>& a, const B<T>& b) noexcept {
    return intersects(b, a);
}

}  // namespace BOXEN_ABI
}  // namespace boxen
