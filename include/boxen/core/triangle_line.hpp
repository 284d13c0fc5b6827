#pragma once

// Where a ray or segment hits a triangle. Every hit of a Mesh or a Scene is this one.

#include "boxen/core/detail/piercing.hpp"
#include "boxen/core/ray.hpp"
#include "boxen/core/triangle_distance.hpp"

namespace boxen {

/// A hit at point = (1 - u - v) a + u b + v c. `normal` is the unit vector along (b - a) x (c - a).
template <Real T>
struct TriangleHit {
    T t = 0;
    T u = 0;
    T v = 0;
    Vec3<T> point;
    Vec3<T> normal;

    BOXEN_INLINE constexpr bool operator==(const TriangleHit&) const = default;
};

using TriangleHitf = TriangleHit<float>;
using TriangleHitd = TriangleHit<double>;

namespace detail::inline BOXEN_ABI {

#include "boxen/core/detail/hit_numbers-inl.hpp"

template <Real T>
BOXEN_HOT Xyz<T> xyz(const Vec3<T>& v) noexcept {
    return {v.x, v.y, v.z};
}

template <Real T>
BOXEN_HOT HitNumbers<T, T> hit_numbers(const Line<T>& line, const Triangle<T>& t) noexcept {
    return {xyz(line.origin), xyz(line.head), xyz(line.tail), xyz(t.a), xyz(t.b), xyz(t.c)};
}

/// No triangle in the box reports an earlier time.
template <Real T>
BOXEN_OUTLINED T least_time(const Line<T>& line, const Box<T>& box) noexcept {
    const auto along = [&](int axis) { return pin(widen(line.head[axis]) - widen(line.tail[axis])); };
    return clamp(time_at_bounds<T>(xyz(line.origin), vector_of(along), xyz(box.min), xyz(box.max)), line.t_min,
                 line.t_max);
}

/// What piercing_time gives where its estimate is not sharp, or is close to an end of the range.
template <Real T>
BOXEN_APART std::optional<T> exact_piercing_time(const Line<T>& line, Triangle<T> triangle,
                                                 std::optional<double> estimate) noexcept {
    const std::optional<T> t = ExactPiercing<T>::time(line, triangle, estimate);
    return t ? std::optional(maximum(least_time(line, hull(triangle)), *t)) : std::nullopt;
}

/// For a line that pierces: the reported t, if it does so within its range. That is exact.
template <Real T>
BOXEN_HOT std::optional<T> piercing_time(const Line<T>& line, const Triangle<T>& triangle) noexcept {
    HitNumbers<T, T> numbers = hit_numbers(line, triangle);
    auto [time, is_sharp] = numbers.time();
    if ((is_sharp & HitNumbers<T, T>::is_clear_of_ends(time, line.t_min, line.t_max)) != 0) [[likely]] {
        return numbers.reported_time(time, line.t_min, line.t_max);
    }
    // As for the triangle that a ray leaves.
    if (is_sharp != 0 && time < -tiny<double> && line.t_min >= 0) return std::nullopt;
    // Unpacked, or GCC passes the results above through memory too, and waits for them.
    const std::optional<T> t = exact_piercing_time(line, triangle, is_sharp != 0 ? std::optional(time) : std::nullopt);
    if (!t) return std::nullopt;
    return *t;
}

/// All that is reported of a hit, given its t.
template <Real T>
BOXEN_HOT TriangleHit<T> hit_at_time(const Line<T>& line, const Triangle<T>& triangle, T t) noexcept {
    HitNumbers<T, T> numbers = hit_numbers(line, triangle);
    auto weights = numbers.weights();
    if (weights.is_sharp == 0) [[unlikely]] {
        const std::array<double, 2> exact = ExactPiercing<T>::weights(line, triangle);
        weights.value = {exact[0], exact[1]};
    }
    auto normal = numbers.unit_normal();
    if (normal.is_sharp == 0) [[unlikely]] {
        const Vec3d exact = ExactPiercing<T>::normal(triangle);
        normal.value = numbers.scaled_down(xyz(exact), length(exact));
    }
    auto [u, v, point] = numbers.surface_at(weights.value);
    return {t, u, v, Vec3<T>::from(point), Vec3<T>::from(normal.value)};
}

}  // namespace detail::inline BOXEN_ABI

inline namespace BOXEN_ABI {

/// Where a ray or segment passes through the triangle, from either side, edges and vertices included. Whether it does
/// is exact. It does not hit a triangle in whose plane it lies, one of zero area, or one that is not valid. t is within
/// 2^-23 of its exact value, relatively, and u and v within 2^-23, absolutely; in double, 2^-40 and 2^-32.
template <Real T, template <class> class Shape, detail::LineOf<T> Path = Ray<T>>
requires detail::IsTriangle<Shape<T>>
[[nodiscard]] BOXEN_HOST_DEVICE std::optional<TriangleHit<T>> surface_hit(const Shape<T>& triangle,
                                                                          const Path& ray_or_segment) noexcept {
    using namespace detail;
    const Line<T> line = as_line(ray_or_segment);
    if (!is_valid(triangle) || !is_valid(line) || !ExactPiercing<T>::pierces(line, triangle)) return std::nullopt;
    const std::optional<T> t = piercing_time(line, triangle);
    return t ? std::optional(hit_at_time(line, triangle, *t)) : std::nullopt;
}

}  // namespace BOXEN_ABI
}  // namespace boxen
