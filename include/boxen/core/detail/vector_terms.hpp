#pragma once

// Vectors within a polynomial for sign_of.

#include "boxen/core/detail/orientation.hpp"
#include "boxen/exact/rounding.hpp"

namespace boxen::detail::inline BOXEN_ABI {

#include "boxen/core/detail/xyz-inl.hpp"

template <class Component>
BOXEN_HOT auto vector_of(const Component& along) noexcept {
    return Xyz<decltype(along(0))>{along(0), along(1), along(2)};
}

template <class N, Real T>
BOXEN_HOT auto vector_term(N n, const Vec3<T>& v) noexcept {
    using X = decltype(n(v.x));
    return made_of<X>([&]() BOXEN_HOT_LAMBDA { return Xyz<X>{n(v.x), n(v.y), n(v.z)}; });
}

template <class N, Real T>
BOXEN_HOT auto vector_term(N n, const Vec3<T>& to, const Vec3<T>& from) noexcept {
    using X = decltype(n(to.x, from.x));
    return made_of<X>([&]() BOXEN_HOT_LAMBDA { return Xyz<X>{n(to.x, from.x), n(to.y, from.y), n(to.z, from.z)}; });
}

template <class A, class B>
BOXEN_HOT auto dot_term(const Xyz<A>& a, const Xyz<B>& b) noexcept {
    return made_of<A>([&]() BOXEN_HOT_LAMBDA { return dot_of(a, b); });
}

template <class A>
BOXEN_HOT auto square_term(const Xyz<A>& a) noexcept {
    return dot_term(a, a);
}

template <class A, class B>
BOXEN_HOT auto cross_term(const Xyz<A>& a, const Xyz<B>& b) noexcept {
    return made_of<A>([&]() BOXEN_HOT_LAMBDA { return cross_of(a, b); });
}

template <class A>
BOXEN_HOT auto one_norm_term(const Xyz<A>& a) noexcept {
    return made_of<A>([&]() BOXEN_HOT_LAMBDA { return absolute(a.x) + absolute(a.y) + absolute(a.z); });
}

template <Real T, int K>
BOXEN_HOT Vec3d value_of(const Xyz<Estimate<T, K>>& v) noexcept {
    return {v.x.value, v.y.value, v.z.value};
}

template <Real T>
BOXEN_HOT Vec3d widen(const Vec3<T>& v) noexcept {
    return {widen(v.x), widen(v.y), widen(v.z)};
}

template <Real T>
BOXEN_HOT Vec3<T> narrow(const Vec3d& v) noexcept {
    return {narrow<T>(v.x), narrow<T>(v.y), narrow<T>(v.z)};
}

/// The unit vector along a polynomial one, within half the tolerance and 8 u. Zero stays zero.
template <Real T, class Vector>
BOXEN_HOST_DEVICE Vec3d unit_vector_of(const Vector& vector, double tolerance) noexcept {
    const auto estimate = vector(AsEstimate<T>{});
    Vec3d v = value_of(estimate);
    double size = norm(v.x, v.y, v.z);
    if (!one_norm_term(estimate).is_sharp(tolerance, size)) {
        const auto exact = vector(AsExact{});
        const auto whole = one_norm_term(exact);
        if (whole.sign() == 0) return {};
        const auto share = [&](const auto& part) { return quotient(part.limbs(), whole.limbs()); };
        v = {share(exact.x), share(exact.y), share(exact.z)};
        size = norm(v.x, v.y, v.z);
    }
    const double zero = pin(0.0);  // turns -0 into 0
    return {pin(divide(v.x, size) + zero), pin(divide(v.y, size) + zero), pin(divide(v.z, size) + zero)};
}

}  // namespace boxen::detail::inline BOXEN_ABI
