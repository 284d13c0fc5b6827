#pragma once

#include "boxen/core/box_line.hpp"

namespace boxen {

/// The points origin + t * direction for t in [t_min, t_max]. The direction never needs normalising; if it is zero,
/// the ray is its origin. Either end of the range may be infinite.
template <Real T>
struct Ray {
    Vec3<T> origin;
    Vec3<T> direction;
    T t_min = 0;
    T t_max = detail::stored_infinity<T>;

    /// origin + t * direction, in plain arithmetic.
    [[nodiscard]] BOXEN_INLINE constexpr Vec3<T> at(T t) const noexcept { return origin + direction * t; }

    BOXEN_INLINE constexpr bool operator==(const Ray& other) const noexcept {
        return origin == other.origin && direction == other.direction &&
               detail::pin(t_min) == detail::pin(other.t_min) && detail::pin(t_max) == detail::pin(other.t_max);
    }
};

template <Real T, class... Range>
Ray(Vec3<T>, Vec3<T>, Range...) -> Ray<T>;

using Rayf = Ray<float>;
using Rayd = Ray<double>;

template <Real T>
struct detail::LineTraits<Ray<T>> {
    BOXEN_INLINE BOXEN_HOT static constexpr Line<T> line(const Ray<T>& ray) noexcept {
        return {ray.origin, ray.direction, {}, pin(ray.t_min), pin(ray.t_max)};
    }
};

inline namespace BOXEN_ABI {

/// True if origin and direction are finite and the range holds a real t. Any other ray meets nothing.
template <Real T>
[[nodiscard]] constexpr bool is_valid(const Ray<T>& ray) noexcept {
    return detail::is_valid(detail::as_line(ray));
}

}  // namespace BOXEN_ABI
}  // namespace boxen
