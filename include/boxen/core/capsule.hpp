#pragma once

#include "boxen/core/detail/gjk.hpp"
#include "boxen/core/segment.hpp"
#include "boxen/core/sphere.hpp"

namespace boxen {

/// The points within `radius` of the segment from a to b. The radius may be 0 or infinite.
template <Real T>
struct Capsule {
    Vec3<T> a;
    Vec3<T> b;
    T radius = 0;

    BOXEN_INLINE constexpr bool operator==(const Capsule&) const = default;
};

template <Real T, class Radius>
Capsule(Vec3<T>, Vec3<T>, Radius) -> Capsule<T>;

using Capsulef = Capsule<float>;
using Capsuled = Capsule<double>;

namespace detail::inline BOXEN_ABI {

/// True only if the box is farther than the radius along some axis. Rounding never takes a gap past the radius.
template <Real T>
BOXEN_HOT bool is_beside(const Box<T>& box, const Capsule<T>& capsule) noexcept {
    const auto gap = [&](int axis) {
        return maximum(pin(box.min[axis] - maximum(capsule.a[axis], capsule.b[axis])),
                       pin(minimum(capsule.a[axis], capsule.b[axis]) - box.max[axis]));
    };
    return maximum(maximum(gap(0), gap(1)), gap(2)) > capsule.radius;
}

template <Real T>
BOXEN_OUTLINED bool meets_capsule(const Box<T>& box, const Capsule<T>& capsule) noexcept {
    if (box.is_empty() || !is_valid(capsule)) return false;
    if (!is_finite(capsule.radius) || intersects(box, Segment<T>{capsule.a, capsule.b})) return true;
    return Gjk(hull_of(box), hull_of(capsule.a, capsule.b)).is_within({widen(capsule.radius)});
}

}  // namespace detail::inline BOXEN_ABI

inline namespace BOXEN_ABI {

/// True if both ends are finite and the radius is not negative or NaN. Any other capsule meets nothing.
template <Real T>
[[nodiscard]] constexpr bool is_valid(const Capsule<T>& capsule) noexcept {
    return is_valid(Sphere<T>{capsule.a, capsule.radius}) && is_valid(capsule.b);
}

/// The smallest box that holds the exact capsule; empty if that is not valid.
template <Real T>
[[nodiscard]] BOXEN_HOST_DEVICE Box<T> bounds_of(const Capsule<T>& capsule) noexcept {
    if (!is_valid(capsule)) return {};
    return detail::spanning(bounds_of(Sphere<T>{capsule.a, capsule.radius}),
                            bounds_of(Sphere<T>{capsule.b, capsule.radius}));
}

/// True if the capsule and the box share a point. Exact.
template <Real T, std::same_as<Capsule<T>> Shape>
[[nodiscard]] BOXEN_HOT bool intersects(const Box<T>& box, const Shape& capsule) noexcept {
    return !detail::is_beside(box, capsule) && detail::meets_capsule(box, capsule);
}

/// The least distance between a point of each, with the error of that to a triangle. So it is 0 only where they meet,
/// or by underflow. Infinite if the box is empty or the capsule not valid.
template <Real T, std::same_as<Capsule<T>> Shape>
[[nodiscard]] BOXEN_HOST_DEVICE T distance(const Box<T>& box, const Shape& capsule) noexcept {
    using namespace detail;
    if (box.is_empty() || !is_valid(capsule)) return inf<T>();
    if (!is_finite(capsule.radius)) return 0;
    return narrow<T>(Gjk(hull_of(box), hull_of(capsule.a, capsule.b))
                         .settle()
                         .excess(widen(capsule.radius), double{distance_tolerance<T>}));
}

}  // namespace BOXEN_ABI
}  // namespace boxen
