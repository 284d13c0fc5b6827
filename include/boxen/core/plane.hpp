#pragma once

#include "boxen/core/box.hpp"
#include "boxen/exact/sign.hpp"

namespace boxen {

/// The points p with dot(normal, p) + offset == 0. The normal never needs normalising.
template <Real T>
struct Plane {
    Vec3<T> normal;
    T offset = 0;

    BOXEN_INLINE constexpr bool operator==(const Plane&) const = default;
};

template <Real T, class Offset>
Plane(Vec3<T>, Offset) -> Plane<T>;

using Planef = Plane<float>;
using Planed = Plane<double>;

/// Where a box lies, by the sign of dot(normal, p) + offset. Touching is `crossing`.
enum class Side { negative, crossing, positive, none };

namespace detail::inline BOXEN_ABI {

/// The corner farthest along a direction (`side` = 1) or against it (`side` = -1). Where the direction is zero any
/// coordinate will do, and 0 keeps infinities out.
template <Real T, class Direction>
BOXEN_HOT Vec3<T> extreme_corner(const Box<T>& box, const Direction& direction, int side) noexcept {
    const auto pick = [&](int axis) {
        const T choices[3] = {box.min[axis], 0, box.max[axis]};
        return choices[1 + side * (int{direction[axis] > 0} - int{direction[axis] < 0})];
    };
    return {pick(0), pick(1), pick(2)};
}

/// dot(normal, p) + offset, as a polynomial for sign_of.
template <class N, Real T>
BOXEN_HOT auto plane_value(N n, const Plane<T>& plane, const Vec3<T>& p) noexcept {
    const Vec3<T>& normal = plane.normal;
    return (n(normal.x) * n(p.x) + n(normal.y) * n(p.y)) + (n(normal.z) * n(p.z) + n(plane.offset));
}

/// The sign of the plane's greatest value over a box (`side` = 1), or of its least (`side` = -1).
template <Real T>
BOXEN_HOST_DEVICE int extreme_sign(const Box<T>& box, const Plane<T>& plane, int side) noexcept {
    const Vec3<T> corner = extreme_corner(box, plane.normal, side);
    return is_valid(corner) ? sign_of<T>([&](auto n) { return plane_value(n, plane, corner); }) : side;
}

}  // namespace detail::inline BOXEN_ABI

inline namespace BOXEN_ABI {

/// True if all four numbers are finite. Any other plane meets nothing.
template <Real T>
[[nodiscard]] constexpr bool is_valid(const Plane<T>& plane) noexcept {
    return is_valid(plane.normal) && detail::is_finite(plane.offset);
}

/// Exact. `none` for an empty box or a plane that is not valid.
template <Real T>
[[nodiscard]] BOXEN_HOST_DEVICE Side classify(const Box<T>& box, const Plane<T>& plane) noexcept {
    if (box.is_empty() || !is_valid(plane)) return Side::none;
    if (detail::extreme_sign(box, plane, 1) < 0) return Side::negative;
    return detail::extreme_sign(box, plane, -1) > 0 ? Side::positive : Side::crossing;
}

/// True if a point of the box is on the plane. Exact.
template <Real T>
[[nodiscard]] BOXEN_HOST_DEVICE bool intersects(const Box<T>& box, const Plane<T>& plane) noexcept {
    return classify(box, plane) == Side::crossing;
}

/// The same for the box from -half_size to half_size.
template <Real T>
[[nodiscard]] BOXEN_HOST_DEVICE bool intersects_centered(const Vec3<T>& half_size, const Plane<T>& plane) noexcept {
    return intersects(Box<T>{-half_size, half_size}, plane);
}

}  // namespace BOXEN_ABI
}  // namespace boxen
