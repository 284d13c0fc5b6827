#pragma once

// What is reported of a face by itself.

#include "boxen/core/detail/vector_terms.hpp"
#include "boxen/core/triangle.hpp"

namespace boxen::detail::inline BOXEN_ABI {

template <class N, Real T>
BOXEN_HOT auto normal_term(N n, const Vec3<T>& a, const Vec3<T>& b, const Vec3<T>& c) noexcept {
    return cross_term(vector_term(n, b, a), vector_term(n, c, a));
}

/// Along (b - a) x (c - a). Zero if it has no area or is not valid.
template <Real T>
BOXEN_HOST_DEVICE Vec3<T> unit_normal_of(const Triangle<T>& t) noexcept {
    if (!is_valid(t)) return {};
    return narrow<T>(unit_vector_of<T>([&](auto n) { return normal_term(n, t.a, t.b, t.c); }, distance_tolerance<T>));
}

/// Within the tolerance of a distance, however thin it is. Zero if it is not valid.
template <Real T>
BOXEN_HOST_DEVICE T area_of_face(const Triangle<T>& t) noexcept {
    if (!is_valid(t)) return 0;
    const auto estimate = normal_term(AsEstimate<T>{}, t.a, t.b, t.c);
    const double twice = length(value_of(estimate));
    if (one_norm_term(estimate).is_sharp(distance_tolerance<T>, twice)) return narrow<T>(twice / 2);
    const AsExact n;
    return narrow<T>(root_of_quotient(square_term(normal_term(n, t.a, t.b, t.c)).limbs(), n(T{4}).limbs()));
}

/// True if the halves on either side of the diagonal from a to c face the same way. Exact.
template <Real T>
BOXEN_HOST_DEVICE bool holds_diagonal(const Vec3<T>& a, const Vec3<T>& b, const Vec3<T>& c, const Vec3<T>& d) noexcept {
    return is_valid(a) && is_valid(b) && is_valid(c) && is_valid(d) &&
           sign_of<T>([&](auto n) { return dot_term(normal_term(n, a, b, c), normal_term(n, a, c, d)); }) > 0;
}

}  // namespace boxen::detail::inline BOXEN_ABI
