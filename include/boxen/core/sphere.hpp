#pragma once

#include "boxen/core/distance.hpp"
#include "boxen/exact/rounding.hpp"

namespace boxen {

/// A solid ball. The radius may be infinite.
template <Real T>
struct Sphere {
    Vec3<T> center;
    T radius = 0;

    BOXEN_INLINE constexpr bool operator==(const Sphere&) const = default;
};

template <Real T, class Radius>
Sphere(Vec3<T>, Radius) -> Sphere<T>;

using Spheref = Sphere<float>;
using Sphered = Sphere<double>;

namespace detail::inline BOXEN_ABI {

/// The sign of |a - b| - radius, for finite arguments.
template <Real T>
BOXEN_HOST_DEVICE int compare_distance(const Vec3<T>& a, const Vec3<T>& b, T radius) noexcept {
    return sign_of<T>([&](auto n) {
        return (n(a.x, b.x) * n(a.x, b.x) + n(a.y, b.y) * n(a.y, b.y)) +
               (n(a.z, b.z) * n(a.z, b.z) - n(radius) * n(radius));
    });
}

// A squared distance computed in T has three differences (each counted twice), three products and two sums, in any
// order and fused or not: it is within 5.01 u of the truth, as no term is negative. The bounds below round three
// times more, so 16 u covers both. Underflow, in the five last steps and in the bound, adds under 8 tiny; a flushed
// difference adds tiny^2. A distance that overflows is truly above largest (1 - 6 u), so above any radius whose
// upper bound is finite. The lower bound is capped, so that it stays true if the radius squared overflows.
template <Real T>
inline constexpr T square_margin = 16 * roundoff<T>;

/// A point whose computed squared distance is above this is farther than `radius`.
template <Real T>
BOXEN_HOT T square_above(T radius) noexcept {
    return pin(pin(pin(radius * radius) * (1 + square_margin<T>)) + 8 * tiny<T>);
}

/// A point whose computed squared distance is below this is nearer than `radius`.
template <Real T>
BOXEN_HOT T square_below(T radius) noexcept {
    return pin(pin(minimum(pin(radius * radius), largest<T> / 2) * (1 - square_margin<T>)) - 8 * tiny<T>);
}

}  // namespace detail::inline BOXEN_ABI

inline namespace BOXEN_ABI {

/// True if the centre is finite and the radius is not negative or NaN. Any other sphere meets nothing.
template <Real T>
[[nodiscard]] constexpr bool is_valid(const Sphere<T>& sphere) noexcept {
    return is_valid(sphere.center) && !detail::is_nan(sphere.radius) && sphere.radius >= 0;
}

/// True if the solid ball and the box share a point. Exact.
template <Real T>
[[nodiscard]] BOXEN_HOT bool intersects(const Box<T>& box, const Sphere<T>& sphere) noexcept {
    using namespace detail;
    const Vec3<T> nearest = clamp(sphere.center, box);
    const Vec3<T> gap{pin(nearest.x - sphere.center.x), pin(nearest.y - sphere.center.y),
                      pin(nearest.z - sphere.center.z)};
    const T squared = rounded_dot(gap, gap);
    if (squared > square_above(sphere.radius) || !is_valid(sphere) || box.is_empty()) return false;
    return squared < square_below(sphere.radius) || !is_finite(sphere.radius) ||
           compare_distance(nearest, sphere.center, sphere.radius) <= 0;
}

/// True if the centre is in the box grown by the radius, without rounding. Never false where `intersects` is true.
template <Real T>
[[nodiscard]] BOXEN_HOST_DEVICE bool may_intersect(const Box<T>& box, const Sphere<T>& sphere) noexcept {
    if (!is_valid(sphere) || box.is_empty()) return false;
    const Vec3<T> nearest = detail::clamp(sphere.center, box);
    for (int axis = 0; axis < 3 && detail::is_finite(sphere.radius); ++axis) {
        const T low = detail::minimum(nearest[axis], sphere.center[axis]);
        const T high = detail::maximum(nearest[axis], sphere.center[axis]);
        if (detail::sign_of<T>([&](auto n) { return n(high, low) - n(sphere.radius); }) > 0) return false;
    }
    return true;
}

/// The smallest box that holds the exact ball; empty if the sphere is not valid.
template <Real T>
[[nodiscard]] BOXEN_HOST_DEVICE Box<T> bounds_of(const Sphere<T>& sphere) noexcept {
    if (!is_valid(sphere)) return {};
    if (!detail::is_finite(sphere.radius)) return Box<T>::everything();
    Box<T> box;
    for (int axis = 0; axis < 3; ++axis) {
        for (const bool upward : std::array<bool, 2>{false, true}) {
            const auto end = [&](auto n) { return n(sphere.center[axis], upward ? -sphere.radius : sphere.radius); };
            (upward ? box.max : box.min)[axis] = detail::directed_value_of<T>(end, upward);
        }
    }
    return box;
}

/// A ball about the box's centre that holds all of it, rounded outward. An empty box gives radius 0 and a NaN centre,
/// an unbounded one a finite centre and an infinite radius.
template <Real T>
[[nodiscard]] BOXEN_HOST_DEVICE Sphere<T> bounding_sphere(const Box<T>& box) noexcept {
    using namespace detail;
    if (box.is_empty()) return {{not_a_number<T>(), not_a_number<T>(), not_a_number<T>()}, 0};
    if (!box.is_bounded()) return {clamp(Vec3<T>{}, box), inf<T>()};
    Vec3<T> center;
    Vec3<T> farthest;
    Vec3d half_diagonal;
    for (int axis = 0; axis < 3; ++axis) {
        center[axis] = clamp(pin(midpoint(box.min[axis], box.max[axis])), box.min[axis], box.max[axis]);
        const auto lean = [&](auto n) { return n(box.max[axis], center[axis]) - n(center[axis], box.min[axis]); };
        farthest[axis] = sign_of<T>(lean) > 0 ? box.max[axis] : box.min[axis];
        half_diagonal[axis] = pin(widen(farthest[axis]) - widen(center[axis]));
    }
    const auto holds_box = [&](T radius) { return compare_distance(farthest, center, radius) <= 0; };
    return {center, step_until(narrow<T>(length(half_diagonal)), true, holds_box)};
}

}  // namespace BOXEN_ABI
}  // namespace boxen
