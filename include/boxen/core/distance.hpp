#pragma once

#include "boxen/core/box.hpp"

namespace boxen {

namespace detail::inline BOXEN_ABI {

template <Real T>
BOXEN_HOT constexpr Vec3<T> clamp(const Vec3<T>& point, const Box<T>& box) noexcept {
    return {clamp(point.x, box.min.x, box.max.x), clamp(point.y, box.min.y, box.max.y),
            clamp(point.z, box.min.z, box.max.z)};
}

/// The gap between the boxes on each axis; infinite if one is empty.
template <Real T, Real U>
BOXEN_HOT Vec3d gaps(const Box<T>& a, const Box<U>& b) noexcept {
    if (a.is_empty() || b.is_empty()) return {inf<double>(), 0, 0};
    const auto gap = [&](int axis) {
        return maximum(
            maximum(pin(widen(a.min[axis]) - widen(b.max[axis])), pin(widen(b.min[axis]) - widen(a.max[axis]))), 0.0);
    };
    return {gap(0), gap(1), gap(2)};
}

}  // namespace detail::inline BOXEN_ABI

inline namespace BOXEN_ABI {

/// The point of the box nearest to `point`, in the wider of the two types. Throws std::domain_error for an empty box.
template <Real T, Real U = T>
[[nodiscard]] constexpr Vec3<std::common_type_t<T, U>> closest_point(const Box<T>& box, const Vec3<U>& point) {
    using Wide = std::common_type_t<T, U>;
    if (box.is_empty()) detail::fail<std::domain_error>("boxen: an empty box has no closest point");
    return detail::clamp(Vec3<Wide>::from(point), Box<Wide>::from(box));
}

/// The least distance between a point of each, within 4 ulp. Infinite for an empty box or a point that is not finite.
template <Real T>
[[nodiscard]] BOXEN_HOST_DEVICE T distance(const Box<T>& a, const Box<T>& b) noexcept {
    return detail::narrow<T>(length(detail::gaps(a, b)));
}

template <Real T, Real U>
[[nodiscard]] BOXEN_HOST_DEVICE std::common_type_t<T, U> distance(const Box<T>& box, const Vec3<U>& point) noexcept {
    return detail::narrow<std::common_type_t<T, U>>(length(detail::gaps(box, Box<U>{point, point})));
}

template <Real T>
[[nodiscard]] BOXEN_HOST_DEVICE T distance(const Box<T>& box, const detail::Triple<T>& point) noexcept {
    return boxen::distance(box, Vec3<T>::from(point));
}

template <Real T>
[[nodiscard]] BOXEN_HOST_DEVICE T distance_squared(const Box<T>& a, const Box<T>& b) noexcept {
    const Vec3d gaps = detail::gaps(a, b);
    return detail::narrow<T>(detail::sum_of_squares(gaps.x, gaps.y, gaps.z));
}

template <Real T, Real U>
[[nodiscard]] BOXEN_HOST_DEVICE std::common_type_t<T, U> distance_squared(const Box<T>& box,
                                                                          const Vec3<U>& point) noexcept {
    using Wide = Box<std::common_type_t<T, U>>;
    return distance_squared(Wide::from(box), Wide::from(Box<U>{point, point}));
}

template <Real T>
[[nodiscard]] BOXEN_HOST_DEVICE T distance_squared(const Box<T>& box, const detail::Triple<T>& point) noexcept {
    return distance_squared(box, Vec3<T>::from(point));
}

}  // namespace BOXEN_ABI
}  // namespace boxen
