#pragma once

// A valid line against a valid triangle.
//
// With n = (b - a) x (c - a), the line meets the plane at t = dot(n, a - o) / dot(n, d). An edge from p to q has the
// value dot((p - o) x (q - p), d). The three sum to dot(n, d), and each over that sum is the weight of the opposite
// vertex. So the line pierces if no two differ in sign and not all are zero; a shared edge has one value, up to sign,
// for both its triangles, so nothing slips between them.
//
// A ratio is taken from estimates if their error bounds are within a quarter of its tolerance, and from exact values if
// not. The bounds have 1 / K to spare, which covers the division, and rounding to float takes at most the other half.

#include "boxen/core.hpp"
#include "boxen/results.hpp"

namespace boxen::detail {

/// The relative error of a reported t.
template <Real T>
inline constexpr T time_tolerance = static_cast<T>(std::same_as<T, float> ? 0x1p-23 : 0x1p-40);

/// The absolute error of a reported u or v.
template <Real T>
inline constexpr double weight_tolerance = std::same_as<T, float> ? 0x1p-23 : 0x1p-32;

/// The polynomials of a hit, for sign_of.
template <Real T>
struct Piercing {
    const Line<T>& line;
    const Triangle<T>& t;

    BOXEN_HOT auto normal(auto n, int axis) const { return cross_term(n, Arrow{t.b, t.a}, Arrow{t.c, t.a}, axis); }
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
    static double time(const Line<T>& line, Triangle<T> t) noexcept;
    static bool is_in_range(const Line<T>& line, Triangle<T> t) noexcept;
    static std::array<double, 2> weights(const Line<T>& line, Triangle<T> t) noexcept;
    /// Scaled so that its longest component is 1.
    static Vec3d normal(const Line<T>& line, Triangle<T> t) noexcept;
};

template <Real T, int K>
BOXEN_HOT bool is_within(const Estimate<T, K>& estimate, double tolerance, double scale) noexcept {
    return estimate.is_trusted() && estimate.error() <= tolerance / 4 * absolute(scale);
}

/// For a line that pierces: true, exactly, if it does so within its range, and then sets the reported t.
template <Real T>
BOXEN_HOT bool piercing_time(const Line<T>& line, const Triangle<T>& triangle, T& t) noexcept {
    const auto height = Piercing<T>{line, triangle}.height(AsEstimate<T>{});
    const auto speed = Piercing<T>{line, triangle}.speed(AsEstimate<T>{});
    double time = height.value / speed.value;
    if (!is_within(height, time_tolerance<T>, height.value) || !is_within(speed, time_tolerance<T>, speed.value))
        [[unlikely]] {
        time = ExactPiercing<T>::time(line, triangle);
    }
    // The range is checked exactly unless the time is clear of its ends by its error, underflow included.
    const double error = absolute(time) * time_tolerance<T> + tiny<double>;
    if (!(time - error > line.t_min && time + error < line.t_max)) [[unlikely]] {
        if (time + error < line.t_min || time - error > line.t_max) return false;
        if (!ExactPiercing<T>::is_in_range(line, triangle)) return false;
    }
    t = clamp(narrow<T>(time), line.t_min, line.t_max) + 0;
    return true;
}

template <Real T>
BOXEN_HOT Vec3<T> unit_normal(const Piercing<T>& piercing) noexcept {
    const auto x = piercing.normal(AsEstimate<T>{}, 0);
    const auto y = piercing.normal(AsEstimate<T>{}, 1);
    const auto z = piercing.normal(AsEstimate<T>{}, 2);
    Vec3d normal{x.value, y.value, z.value};
    double size = ::sqrt(dot(normal, normal));
    if (!(size > 0x1p-400 && size < 0x1p400 && is_within(x + y + z, time_tolerance<T>, size))) [[unlikely]] {
        normal = ExactPiercing<T>::normal(piercing.line, piercing.t);
        size = length(normal);
    }
    // The sum turns -0 into 0.
    return Vec3<T>::from(normal / size + Vec3d{});
}

/// All that is reported of a hit.
template <Real T>
BOXEN_HOT MeshHit<T> mesh_hit(const Line<T>& line, const Triangle<T>& t, ItemHit<T> hit) noexcept {
    const Piercing<T> piercing{line, t};
    const auto total = piercing.speed(AsEstimate<T>{});
    const auto share_b = piercing.share_b(AsEstimate<T>{});
    const auto share_c = piercing.share_c(AsEstimate<T>{});
    std::array<double, 2> weights{share_b.value / total.value, share_c.value / total.value};
    if (!is_within(total + share_b + share_c, weight_tolerance<T>, total.value)) [[unlikely]] {
        weights = ExactPiercing<T>::weights(line, t);
    }
    const double u = lesser(greater(weights[0], 0.0), 1.0);
    const double v = lesser(greater(weights[1], 0.0), 1 - u);
    const Vec3d point = Vec3d::from(t.a) * (1 - u - v) + Vec3d::from(t.b) * u + Vec3d::from(t.c) * v;
    return {hit.index,
            hit.t,
            narrow<T>(u),
            lesser(narrow<T>(v), 1 - narrow<T>(u)),
            clamp(Vec3<T>::from(point), hull(t)),
            unit_normal(piercing)};
}

}  // namespace boxen::detail
