#pragma once

#include "boxen/core/detail/slopes.hpp"
#include "boxen/core/ray.hpp"

namespace boxen {

/// A ray prepared for the ray-slope test. It stands in for the ray, and gives the same answers. PreparedRay is faster.
template <Real T>
class SlopeRay {
public:
    BOXEN_INLINE BOXEN_HOST_DEVICE SlopeRay() noexcept : SlopeRay(Ray<T>{}) {}
    BOXEN_INLINE BOXEN_HOST_DEVICE explicit SlopeRay(const Ray<T>& ray) noexcept
        : slopes_(detail::make_slopes(detail::as_line(ray))), ray_(ray) {}

    [[nodiscard]] BOXEN_INLINE BOXEN_HOST_DEVICE const Ray<T>& ray() const noexcept { return ray_; }

private:
    friend struct detail::LineTraits<SlopeRay>;

    detail::Slopes<T> slopes_;
    Ray<T> ray_;
};

using SlopeRayf = SlopeRay<float>;
using SlopeRayd = SlopeRay<double>;

template <Real T>
struct detail::LineTraits<SlopeRay<T>> {
    BOXEN_INLINE BOXEN_HOT static Line<T> line(const SlopeRay<T>& ray) noexcept { return as_line(ray.ray_); }
    BOXEN_INLINE BOXEN_HOT static Verdict verdict(const Box<T>& box, const SlopeRay<T>& ray) noexcept {
        return slope_verdict(box, ray.slopes_, std::make_integer_sequence<int, 27>{});
    }
};

}  // namespace boxen
