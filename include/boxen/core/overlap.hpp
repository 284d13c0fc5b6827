#pragma once

// A box against a point or another box. Comparisons alone decide, so these are exact as written.

#include "boxen/core/box.hpp"

namespace boxen {

/// A box as a shape that meets another box only if interiors_intersect, so that touching does not count.
template <Real T>
struct Interior {
    Box<T> box;

    BOXEN_INLINE constexpr bool operator==(const Interior&) const = default;
};

template <Real T>
Interior(Box<T>) -> Interior<T>;

using Interiorf = Interior<float>;
using Interiord = Interior<double>;

namespace detail::inline BOXEN_ABI {

/// True if a <= b on every axis. It has no branch, since none here would be predictable.
template <Real T, Real U>
BOXEN_HOT constexpr bool all_at_most(const Vec3<T>& a, const Vec3<U>& b) noexcept {
    using Wide = std::common_type_t<T, U>;
    return (int{Wide{a.x} <= Wide{b.x}} & int{Wide{a.y} <= Wide{b.y}} & int{Wide{a.z} <= Wide{b.z}}) != 0;
}

/// True if the bounds overlap, whether or not the boxes are empty.
template <Real T>
BOXEN_HOT constexpr bool bounds_overlap(const Box<T>& a, const Box<T>& b) noexcept {
    return (int{all_at_most(a.min, b.max)} & int{all_at_most(b.min, a.max)}) != 0;
}

}  // namespace detail::inline BOXEN_ABI

inline namespace BOXEN_ABI {

/// True if the point is in the box or on it. The point is not rounded to the box's type.
template <Real T, Real U>
[[nodiscard]] constexpr bool contains(const Box<T>& box, const Vec3<U>& point) noexcept {
    return detail::all_at_most(box.min, point) && detail::all_at_most(point, box.max) && is_valid(point) &&
           !box.is_empty();
}

template <Real T>
[[nodiscard]] constexpr bool contains(const Box<T>& box, const detail::Triple<T>& point) noexcept {
    return contains(box, Vec3<T>::from(point));
}

/// True if every point of `inner` is in `outer`, so always for an empty `inner`.
template <Real T>
[[nodiscard]] constexpr bool contains(const Box<T>& outer, const Box<T>& inner) noexcept {
    return inner.is_empty() || (detail::all_at_most(outer.min, inner.min) &&
                                detail::all_at_most(inner.max, outer.max) && !outer.is_empty());
}

/// The same as contains(box, point).
template <Real T, Real U>
[[nodiscard]] constexpr bool intersects(const Box<T>& box, const Vec3<U>& point) noexcept {
    return contains(box, point);
}

template <Real T>
[[nodiscard]] constexpr bool intersects(const Box<T>& box, const detail::Triple<T>& point) noexcept {
    return contains(box, point);
}

/// True if the boxes share a point. Touching counts.
template <Real T>
[[nodiscard]] BOXEN_HOT constexpr bool intersects(const Box<T>& a, const Box<T>& b) noexcept {
    return detail::bounds_overlap(a, b) && !a.is_empty() && !b.is_empty();
}

/// True if the boxes' shadows on the xy plane share a point.
template <Real T>
[[nodiscard]] constexpr bool intersects_xy(const Box<T>& a, const Box<T>& b) noexcept {
    return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y && !a.is_empty() &&
           !b.is_empty();
}

/// True if the boxes overlap by more than touching: resting contact is no collision, but a flat wall blocks.
template <Real T>
[[nodiscard]] constexpr bool interiors_intersect(const Box<T>& a, const Box<T>& b) noexcept {
    return a.min.x < b.max.x && b.min.x < a.max.x && a.min.y < b.max.y && b.min.y < a.max.y && a.min.z < b.max.z &&
           b.min.z < a.max.z && !a.is_empty() && !b.is_empty();
}

/// False for that of an empty box.
template <Real T>
[[nodiscard]] constexpr bool is_valid(const Interior<T>& interior) noexcept {
    return is_valid(interior.box);
}

/// The same as interiors_intersect(box, interior.box).
template <Real T, std::same_as<Interior<T>> Shape>
[[nodiscard]] constexpr bool intersects(const Box<T>& box, const Shape& interior) noexcept {
    return interiors_intersect(box, interior.box);
}

/// The points in both boxes.
template <Real T>
[[nodiscard]] constexpr Box<T> intersection(const Box<T>& a, const Box<T>& b) noexcept {
    if (!intersects(a, b)) return {};
    using detail::maximum, detail::minimum;
    return {{maximum(a.min.x, b.min.x), maximum(a.min.y, b.min.y), maximum(a.min.z, b.min.z)},
            {minimum(a.max.x, b.max.x), minimum(a.max.y, b.max.y), minimum(a.max.z, b.max.z)}};
}

}  // namespace BOXEN_ABI
}  // namespace boxen
