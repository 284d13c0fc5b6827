#pragma once

#include "boxen/mesh.hpp"

namespace boxen {

template <Real T>
class Convex;

/// How two convex shapes lie to each other. `distance` is negative where they overlap, and is then the penetration
/// depth: the length of the least move that parts them. `normal` is the unit vector from a to b. Moving b by
/// -distance * normal leaves them touching, with its `point_b` on the `point_a` of a.
template <Real T>
struct Separation {
    T distance = 0;
    Vec3<T> normal;
    Vec3<T> point_a;
    Vec3<T> point_b;

    BOXEN_INLINE constexpr bool operator==(const Separation&) const = default;
};

namespace detail {

struct ConvexData;

/// For the library's own use.
template <Real T>
const ConvexData& data_of(const Convex<T>& convex) noexcept;

template <class Shape, class T>
concept ConvexShape = BoundedShape<Shape, T> || std::same_as<Shape, Convex<T>>;

}  // namespace detail

/// The points within a radius of the convex hull of some points. It never changes, so copies are cheap. With no points,
/// one that is not finite, or a radius that is negative or NaN, it is not valid, and meets nothing.
template <Real T>
class Convex {
public:
    // Spelt out to carry the tag: the library copies and destroys these too.
    BOXEN_INLINE Convex() noexcept = default;
    BOXEN_INLINE Convex(const Convex&) noexcept = default;
    BOXEN_INLINE Convex(Convex&&) noexcept = default;
    BOXEN_INLINE Convex& operator=(const Convex&) noexcept = default;
    BOXEN_INLINE Convex& operator=(Convex&&) noexcept = default;
    BOXEN_INLINE ~Convex() = default;

    /// Keeps its own copy. Points within the hull do no harm, but cost as much time as the others.
    template <detail::PointsWithin<T> Points = std::initializer_list<Vec3<T>>>
    // NOLINTNEXTLINE(bugprone-forwarding-reference-overload): the concept admits no Convex
    BOXEN_INLINE explicit Convex(Points&& points, T radius = 0) {
        hold(detail::gather_points<T>(points), radius);
    }

    /// The very same set, with nothing rounded. Throws std::domain_error for a box that is unbounded.
    template <detail::BoundedShape<T> Shape>
    BOXEN_INLINE Convex(const Shape& shape) {
        if constexpr (detail::CapsuleLike<Shape, T>) {
            const auto [a, b, radius] = detail::as_capsule<T>(shape);
            const Vec3<T> ends[] = {a, b};
            hold({ends, a == b ? 1U : 2U}, radius);
        } else if constexpr (std::same_as<Shape, Triangle<T>>) {
            const Vec3<T> corners[] = {shape.a, shape.b, shape.c};
            hold(corners, 0);
        } else {
            hold(shape);
        }
    }

    /// A prism with so many sides that holds the cylinder from a to b. Throws std::invalid_argument if those are the
    /// same point, or for fewer than 3 sides or more than 10,000.
    [[nodiscard]] static Convex cylinder(const Vec3<T>& a, const Vec3<T>& b, T radius, std::size_t sides = 64);

    /// None if it is not valid. The corners of an oriented box are rounded.
    [[nodiscard]] std::vector<Vec3<T>> points() const;
    [[nodiscard]] T radius() const noexcept;
    /// The smallest box around it; empty if it is not valid.
    [[nodiscard]] Box<T> bounds() const noexcept;

private:
    friend const detail::ConvexData& detail::data_of<>(const Convex& convex) noexcept;

    void hold(std::span<const Vec3<T>> points, T radius);
    void hold(const Box<T>& box);
    void hold(const OrientedBox<T>& box);

    std::shared_ptr<const detail::ConvexData> data_;  // null when new or moved from, which both count as not valid
};

template <detail::PointRange Points, class... Radius>
Convex(Points&&, Radius...) -> Convex<detail::RealOfRange<Points>>;
template <Real T, template <class> class Shape>
requires detail::BoundedShape<Shape<T>, T> Convex(Shape<T>)
->Convex<T>;

using Convexf = Convex<float>;
using Convexd = Convex<double>;
using Separationf = Separation<float>;
using Separationd = Separation<double>;

namespace detail {

template <Real T>
struct ConvexQueries {
    static bool is_valid(const Convex<T>& convex) noexcept;
    static bool meet(const Convex<T>& a, const Convex<T>& b);
    static bool meet(const Box<T>& box, const Convex<T>& convex);
    static bool meet(const Mesh<T>& mesh, const Convex<T>& convex, const Execution& execution);
    static Separation<T> separate(const Convex<T>& a, const Convex<T>& b);
    static void separate_each(std::span<const Convex<T>> a, std::span<const Convex<T>> b,
                              std::span<Separation<T>> results, const Execution& execution);
    static Convex<T> image(const Convex<T>& convex, const Mat4<T>& matrix);
};

}  // namespace detail

inline namespace BOXEN_ABI {

template <Real T>
[[nodiscard]] bool is_valid(const Convex<T>& convex) noexcept {
    return detail::ConvexQueries<T>::is_valid(convex);
}

/// The hull of the points' images, with the same radius. Throws std::invalid_argument for a projection, and for a
/// matrix that scales or shears a shape with a radius.
template <Real T, std::same_as<Convex<T>> Shape>
[[nodiscard]] Shape transformed(const Shape& convex, const Mat4<T>& matrix) {
    return detail::ConvexQueries<T>::image(convex, matrix);
}

/// True if they share a point. Exact. The other may be any bounded shape, or a box that is not bounded.
template <Real T, template <class> class A, template <class> class B>
requires detail::ConvexShape<A<T>, T> && detail::ConvexShape<B<T>, T> && detail::OneOf<Convex<T>, A<T>, B<T>>
[[nodiscard]] bool intersects(const A<T>& a, const B<T>& b) {
    if constexpr (std::same_as<B<T>, Box<T>>) {
        return detail::ConvexQueries<T>::meet(b, a);
    } else {
        return detail::ConvexQueries<T>::meet(a, b);
    }
}

/// True if the shape shares a point with the surface of the mesh. Exact.
template <Real T, detail::ConvexShape<T> Shape>
[[nodiscard]] bool intersects(const Mesh<T>& mesh, const Shape& shape, const Execution& execution = {}) {
    if constexpr (std::same_as<Shape, Convex<T>>) {
        return detail::ConvexQueries<T>::meet(mesh, shape, execution);
    } else if constexpr (std::same_as<Shape, Segment<T>>) {
        return mesh.any(detail::as_capsule<T>(shape), execution);  // which meets a triangle in its plane too
    } else {
        return mesh.any(shape, execution);
    }
}

template <Real T, detail::ConvexShape<T> Shape>
[[nodiscard]] bool intersects(const Shape& shape, const Mesh<T>& mesh, const Execution& execution = {}) {
    return intersects(mesh, shape, execution);
}

/// Of any two bounded shapes. The sign of the distance is exact: it is 0 just where they touch. Its size, and what is
/// said of the normal and the points, hold to 2^-40 of the diagonal of a box around both, before the numbers are
/// rounded to T. If either is not valid, the distance is infinite and the rest zero.
template <Real T, template <class> class A, template <class> class B>
requires detail::ConvexShape<A<T>, T> && detail::ConvexShape<B<T>, T>
[[nodiscard]] Separation<T> separation(const A<T>& a, const B<T>& b) {
    return detail::ConvexQueries<T>::separate(a, b);
}

/// results[i] = separation(a[i], b[i]). Lengths that differ throw std::invalid_argument.
inline void separation_each(std::span<const Convexf> a, std::span<const Convexf> b, std::span<Separationf> results,
                            const Execution& execution = {}) {
    detail::ConvexQueries<float>::separate_each(a, b, results, execution);
}

inline void separation_each(std::span<const Convexd> a, std::span<const Convexd> b, std::span<Separationd> results,
                            const Execution& execution = {}) {
    detail::ConvexQueries<double>::separate_each(a, b, results, execution);
}

}  // namespace BOXEN_ABI
}  // namespace boxen
