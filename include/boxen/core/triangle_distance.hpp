#pragma once

#include "boxen/core/detail/approach.hpp"

namespace boxen {

namespace detail::inline BOXEN_ABI {

/// A parameter of this kind takes no braces, so those stay a box.
template <class Shape>
concept IsTriangle = std::same_as<Shape, Trianglef> || std::same_as<Shape, Triangled>;

template <Real T, Real U, class Wide = std::common_type_t<T, U>>
BOXEN_HOST_DEVICE Approach<Wide> approach(const Triangle<T>& t, const Vec3<U>& point) noexcept {
    return {{Vec3<Wide>::from(t.a), Vec3<Wide>::from(t.b), Vec3<Wide>::from(t.c)}, Vec3<Wide>::from(point)};
}

}  // namespace detail::inline BOXEN_ABI

inline namespace BOXEN_ABI {

/// The distance to the nearest point of the triangle, in the wider of the two types. However thin the triangle or near
/// the point, it is within 2^-23 of its exact value, relatively, or 2^-40 in double. So it is 0 only on the triangle or
/// by underflow. Infinite if the triangle or the point is not valid.
template <Real T, Real U = T, template <class> class Shape>
requires detail::IsTriangle<Shape<T>>
[[nodiscard]] BOXEN_HOST_DEVICE std::common_type_t<T, U> distance(const Shape<T>& triangle,
                                                                  const Vec3<U>& point) noexcept {
    if (!is_valid(triangle) || !is_valid(point)) return detail::inf<std::common_type_t<T, U>>();
    return detail::approach(triangle, point).distance();
}

/// That point. Throws std::domain_error if the triangle or the point is not valid.
template <Real T, Real U = T, template <class> class Shape>
requires detail::IsTriangle<Shape<T>>
[[nodiscard]] BOXEN_HOST_DEVICE Vec3<std::common_type_t<T, U>> closest_point(const Shape<T>& triangle,
                                                                             const Vec3<U>& point) {
    if (!is_valid(triangle) || !is_valid(point))
        detail::fail<std::domain_error>("boxen: a closest point needs a triangle and a point that are finite");
    const auto approach = detail::approach(triangle, point);
    return approach.nearest(approach.distance()).point;
}

}  // namespace BOXEN_ABI
}  // namespace boxen
