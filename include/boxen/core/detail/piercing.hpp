#pragma once

// A valid line against a valid triangle.
//
// With n = (b - a) x (c - a), the line meets the plane at t = dot(n, a - o) / dot(n, d). An edge from p to q has the
// value dot((p - o) x (q - p), d). The three sum to dot(n, d), and each over that sum is the weight of the opposite
// vertex. So the line pierces if no two differ in sign and not all are zero; a shared edge has one value, up to sign,
// for both its triangles, so nothing slips between them.

#include <optional>

#include "boxen/core/detail/triangle_meetings.hpp"

namespace boxen::detail::inline BOXEN_ABI {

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
    BOXEN_HOST_DEVICE static bool pierces(const Line<T>& line, Triangle<T> t) noexcept;

    // The rest are for a line that pierces.

    /// True if it still would with its origin moved by (e, e^2, e^3), for an e too small to matter otherwise.
    BOXEN_HOST_DEVICE static bool pierces_moved_aside(const Line<T>& line, Triangle<T> t) noexcept;
    /// The reported t, if the true one is within the line's range. `estimate` is given if it is within the tolerance.
    BOXEN_HOST_DEVICE static std::optional<T> time(const Line<T>& line, Triangle<T> t,
                                                   std::optional<double> estimate) noexcept;
    BOXEN_HOST_DEVICE static std::array<double, 2> weights(const Line<T>& line, Triangle<T> t) noexcept;
    /// Scaled so that its longest component is 1. The triangle has an area.
    BOXEN_HOST_DEVICE static Vec3d normal(Triangle<T> t) noexcept;
};

/// For a line that pierces: the sign of its time less `end`, which is finite.
template <Real T>
BOXEN_HOST_DEVICE int sign_past(const Piercing<T>& piercing, T end) noexcept {
    const Line<T>& line = piercing.line;
    if (end == 1 && line.tail == line.origin && is_plainly_in_plane(piercing.t, line.head)) return 0;
    return sign_of<T>([&](auto n) { return piercing.speed(n); }) *
           sign_of<T>([&](auto n) { return piercing.height(n) - n(end) * piercing.speed(n); });
}

/// The time within an eighth of the tolerance for each of its two terms, if some corner gives that. The edges at the
/// tip of a sliver cancel in their cross product, but those at its other corners do not.
template <Real T>
BOXEN_HOST_DEVICE std::optional<double> time_from_another_corner(const Line<T>& line, const Triangle<T>& t) noexcept {
    const auto is_sharp = [](auto term) {
        return term.is_trusted() && term.error() < pin(absolute(term.value) * (double{time_tolerance<T>} / 8));
    };
    const Triangle<T> turns[] = {{t.b, t.c, t.a}, {t.c, t.a, t.b}};
    for (const Triangle<T>& turned : turns) {
        const Piercing<T> piercing{line, turned};
        const auto height = piercing.height(AsEstimate<T>{});
        const auto speed = piercing.speed(AsEstimate<T>{});
        const double time = divide(height.value, speed.value);
        if (is_sharp(height) && is_sharp(speed) && is_finite(time)) return time;
    }
    return std::nullopt;
}

template <Real T>
BOXEN_HOST_DEVICE bool ExactPiercing<T>::pierces(const Line<T>& line, Triangle<T> t) noexcept {
    return course_of(line, t) == Course::through;
}

/// The side on which the line passes an edge that it meets, once its origin is moved by (e, e^2, e^3). The edge's value
/// is (p - o) . ((q - p) x d), so a move along an axis adds that component of d x (q - p). 0 if the two are parallel.
template <Real T>
BOXEN_HOST_DEVICE int side_once_moved(const Line<T>& line, const Vec3<T>& p, const Vec3<T>& q) noexcept {
    int sign = 0;
    for (int axis = 0; axis < 3 && sign == 0; ++axis)
        sign = sign_of<T>([&](auto n) { return cross_term(n, Arrow{line.head, line.tail}, Arrow{q, p}, axis); });
    return sign;
}

template <Real T>
BOXEN_HOST_DEVICE bool ExactPiercing<T>::pierces_moved_aside(const Line<T>& line, Triangle<T> t) noexcept {
    const auto side = [&](const Vec3<T>& p, const Vec3<T>& q) {
        const int sign = side_of_edge(line, p, q);
        return sign != 0 ? sign : side_once_moved(line, p, q);
    };
    const int ab = side(t.a, t.b);
    return side(t.b, t.c) == ab && side(t.c, t.a) == ab;
}

template <Real T>
BOXEN_HOST_DEVICE std::optional<T> ExactPiercing<T>::time(const Line<T>& line, Triangle<T> t,
                                                          std::optional<double> estimate) noexcept {
    if (is_plainly_in_plane(t, line.origin)) {
        return line.t_min <= 0 && line.t_max >= 0 ? std::optional<T>(0) : std::nullopt;
    }
    const Piercing<T> piercing{line, t};
    if (!estimate) {
        // A line that leaves the surface is told by signs alone.
        const auto height = piercing.height(AsEstimate<T>{});
        const auto speed = piercing.speed(AsEstimate<T>{});
        if (line.t_min >= 0 && height.has_sure_sign() && speed.has_sure_sign() &&
            (height.value > 0) != (speed.value > 0))
            return std::nullopt;
        estimate = time_from_another_corner(line, t);
        if (!estimate) estimate = quotient(piercing.height(AsExact{}).limbs(), piercing.speed(AsExact{}).limbs());
    }
    const double time = *estimate;
    const double error = pin(pin(absolute(time) * time_tolerance<T>) + tiny<double>);
    const double earliest = pin(time - error), latest = pin(time + error), t_min = widen(line.t_min),
                 t_max = widen(line.t_max);
    // Of an infinite time, one of the two is NaN and says nothing.
    if ((!is_nan(latest) && latest < t_min) || (!is_nan(earliest) && earliest > t_max)) return std::nullopt;
    if ((is_nan(earliest) || earliest <= t_min) && is_finite(t_min) && sign_past(piercing, line.t_min) < 0)
        return std::nullopt;
    if ((is_nan(latest) || latest >= t_max) && is_finite(t_max) && sign_past(piercing, line.t_max) > 0)
        return std::nullopt;
    return pin(clamp(narrow<T>(time), line.t_min, line.t_max) + constant<T>(0));
}

template <Real T>
BOXEN_HOST_DEVICE std::array<double, 2> ExactPiercing<T>::weights(const Line<T>& line, Triangle<T> t) noexcept {
    const Piercing<T> piercing{line, t};
    const AsExact n;
    const auto total = piercing.speed(n);
    return {quotient(piercing.share_b(n).limbs(), total.limbs()), quotient(piercing.share_c(n).limbs(), total.limbs())};
}

template <Real T>
BOXEN_HOST_DEVICE Vec3d ExactPiercing<T>::normal(Triangle<T> t) noexcept {
    const auto along = [&](int axis) { return cross_term(AsExact{}, Arrow{t.b, t.a}, Arrow{t.c, t.a}, axis); };
    const decltype(along(0)) components[3] = {along(0), along(1), along(2)};
    Limbs longest{};
    for (const auto& x : components) {
        if (x.sign() != 0 && (longest.sign == 0 || is_smaller_in_size(longest, x.limbs()))) longest = x.limbs();
    }
    longest.sign = 1;
    return {quotient(components[0].limbs(), longest), quotient(components[1].limbs(), longest),
            quotient(components[2].limbs(), longest)};
}

}  // namespace boxen::detail::inline BOXEN_ABI
