#pragma once

// A valid line against a valid triangle.
//
// With n = (b - a) x (c - a), the line meets the plane at t = dot(n, a - o) / dot(n, d). An edge from p to q has the
// value dot((p - o) x (q - p), d). The three sum to dot(n, d), and each over that sum is the weight of the opposite
// vertex. So the line pierces if no two differ in sign and not all are zero; a shared edge has one value, up to sign,
// for both its triangles, so nothing slips between them.

#include "boxen/core.hpp"
#include "boxen/results.hpp"

namespace boxen::detail {

/// The polynomials of a hit, for sign_of.
template <Real T>
struct Piercing {
    const Line<T>& line;
    const Triangle<T>& t;

    BOXEN_HOT auto height(auto n) const { return triple_product(n, Arrow{t.b, t.a}, Arrow{t.c, t.a}, to_a()); }
    BOXEN_HOT auto speed(auto n) const { return triple_product(n, Arrow{t.b, t.a}, Arrow{t.c, t.a}, direction()); }
    /// The values of the edges opposite b and c, written to share their cross product.
    BOXEN_HOT auto share_b(auto n) const { return triple_product(n, direction(), to_a(), Arrow{t.a, t.c}); }
    BOXEN_HOT auto share_c(auto n) const { return triple_product(n, direction(), to_a(), Arrow{t.b, t.a}); }

    [[nodiscard]] BOXEN_HOT Arrow<T> direction() const { return {line.head, line.tail}; }
    [[nodiscard]] BOXEN_HOT Arrow<T> to_a() const { return {t.a, line.origin}; }
};

/// The slow paths. They take the triangle by value, so that the fast ones can keep theirs in registers.
template <Real T>
struct ExactPiercing {
    /// True if the endless line passes through the closed triangle, and does not lie in its plane.
    static bool pierces(const Line<T>& line, Triangle<T> t) noexcept;

    // The rest are for a line that pierces.

    /// True if it still would with its origin moved by (e, e^2, e^3), for an e too small to matter otherwise.
    static bool pierces_moved_aside(const Line<T>& line, Triangle<T> t) noexcept;
    /// The reported t, if the true one is within the line's range. `estimate` is given if it is within the tolerance.
    static std::optional<T> time(const Line<T>& line, Triangle<T> t, std::optional<double> estimate) noexcept;
    static std::array<double, 2> weights(const Line<T>& line, Triangle<T> t) noexcept;
    /// Scaled so that its longest component is 1. The triangle has an area.
    static Vec3d normal(Triangle<T> t) noexcept;
};

}  // namespace boxen::detail
