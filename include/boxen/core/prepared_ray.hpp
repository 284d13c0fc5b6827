#pragma once

#include "boxen/core/ray.hpp"

namespace boxen {

/// A ray made ready to meet many boxes. It stands in for the ray, and gives the same answers, bit for bit.
template <Real T>
class PreparedRay {
public:
    BOXEN_INLINE BOXEN_HOST_DEVICE PreparedRay() noexcept : PreparedRay(Ray<T>{}) {}
    BOXEN_INLINE BOXEN_HOST_DEVICE explicit PreparedRay(const Ray<T>& ray) noexcept
        : slabs_(detail::make_slabs(detail::as_line(ray))), ray_(ray) {}

    [[nodiscard]] BOXEN_INLINE BOXEN_HOST_DEVICE const Ray<T>& ray() const noexcept { return ray_; }

private:
    friend struct detail::LineTraits<PreparedRay>;

    detail::Slabs<T> slabs_;
    Ray<T> ray_;
};

using PreparedRayf = PreparedRay<float>;
using PreparedRayd = PreparedRay<double>;

template <Real T>
struct detail::LineTraits<PreparedRay<T>> {
    BOXEN_INLINE BOXEN_HOT static Line<T> line(const PreparedRay<T>& ray) noexcept { return as_line(ray.ray_); }
    BOXEN_INLINE BOXEN_HOT static Verdict verdict(const Box<T>& box, const PreparedRay<T>& ray) noexcept {
        return slab_verdict(box, ray.slabs_);
    }
};

}  // namespace boxen
