#pragma once

#include "boxen/core/vec3.hpp"
#include "boxen/exact/sign.hpp"

namespace boxen::detail::inline BOXEN_ABI {

constexpr int next_axis(int axis) noexcept {
    return axis == 2 ? 0 : axis + 1;
}

/// The vector to - from, not rounded.
template <Real T>
struct Arrow {
    const Vec3<T>& to;
    const Vec3<T>& from;
};

template <Real T>
Arrow(Vec3<T>, Vec3<T>) -> Arrow<T>;

/// dot(p, q), as a polynomial for sign_of.
template <class N, Real T>
BOXEN_HOT auto dot_term(N n, Arrow<T> p, Arrow<T> q) noexcept {
    return made_of<decltype(n(T{}))>([&]() BOXEN_HOT_LAMBDA {
        return n(p.to.x, p.from.x) * n(q.to.x, q.from.x) + n(p.to.y, p.from.y) * n(q.to.y, q.from.y) +
               n(p.to.z, p.from.z) * n(q.to.z, q.from.z);
    });
}

/// One component of p x q, as a polynomial for sign_of.
template <class N, Real T>
BOXEN_HOT auto cross_term(N n, Arrow<T> p, Arrow<T> q, int axis) noexcept {
    const int i = next_axis(axis);
    const int j = next_axis(i);
    return made_of<decltype(n(T{}))>([&]() BOXEN_HOT_LAMBDA {
        return n(p.to[i], p.from[i]) * n(q.to[j], q.from[j]) - n(p.to[j], p.from[j]) * n(q.to[i], q.from[i]);
    });
}

/// dot(p x q, r), as a polynomial for sign_of.
template <class N, Real T>
BOXEN_HOT auto triple_product(N n, Arrow<T> p, Arrow<T> q, Arrow<T> r) noexcept {
    return cross_term(n, p, q, 0) * n(r.to.x, r.from.x) + cross_term(n, p, q, 1) * n(r.to.y, r.from.y) +
           cross_term(n, p, q, 2) * n(r.to.z, r.from.z);
}

/// dot(p x q, r x s), as a polynomial for sign_of.
template <class N, Real T>
BOXEN_HOT auto dot_of_crosses(N n, Arrow<T> p, Arrow<T> q, Arrow<T> r, Arrow<T> s) noexcept {
    return cross_term(n, p, q, 0) * cross_term(n, r, s, 0) + cross_term(n, p, q, 1) * cross_term(n, r, s, 1) +
           cross_term(n, p, q, 2) * cross_term(n, r, s, 2);
}

/// 1 if a, b, c turn counter-clockwise as seen from the positive end of the axis, -1 if clockwise, else 0.
template <Real T>
BOXEN_HOT int turn(const Vec3<T>& a, const Vec3<T>& b, const Vec3<T>& c, int axis) noexcept {
    return sign_of<T>([&](auto n) { return cross_term(n, Arrow{b, a}, Arrow{c, a}, axis); });
}

/// The sign of dot(p x q, r).
template <Real T>
BOXEN_HOST_DEVICE int handedness(Arrow<T> p, Arrow<T> q, Arrow<T> r) noexcept {
    return sign_of<T>([&](auto n) { return triple_product(n, p, q, r); });
}

}  // namespace boxen::detail::inline BOXEN_ABI
