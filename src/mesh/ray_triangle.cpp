#include "mesh/ray_triangle.hpp"

// With n = (b - a) x (c - a), the line meets the plane at t = dot(n, a - o) / dot(n, d). An edge from p to q has the
// value dot((p - o) x (q - p), d). The three sum to dot(n, d), and each over that sum is the weight of the opposite
// vertex. So the line pierces if no two differ in sign and not all are zero; a shared edge has one value, up to sign,
// for both its triangles, so nothing slips between them.
//
// A ratio is taken from estimates if their error bounds are within a quarter of its tolerance, and from exact values if
// not. Two quarters, the division and a rounding to float, which is at most half the tolerance, stay within the whole.

namespace boxen::detail {
namespace {

/// The absolute error of a reported u or v.
template <Real T>
constexpr double weight_tolerance = std::same_as<T, float> ? 0x1p-23 : 0x1p-32;

template <class N, Real T>
BOXEN_HOT auto edge_value(N n, const Line<T>& line, const Vec3<T>& p, const Vec3<T>& q) noexcept {
    return triple_product(n, Arrow{p, line.origin}, Arrow{q, p}, Arrow{line.head, line.tail});
}

template <class N, Real T>
BOXEN_HOT auto along_normal(N n, const Triangle<T>& t, const Vec3<T>& to, const Vec3<T>& from) noexcept {
    return triple_product(n, Arrow{t.b, t.a}, Arrow{t.c, t.a}, Arrow{to, from});
}

template <Real T, int K>
BOXEN_HOT bool is_within(const Estimate<T, K>& estimate, double tolerance, double scale) noexcept {
    return estimate.is_trusted() && estimate.error() <= tolerance / 4 * absolute(scale);
}

template <class Dividend, class Divisor>
BOXEN_OUTLINED double exact_ratio(const Dividend& dividend, const Divisor& divisor) noexcept {
    return quotient(dividend(AsExact{}).limbs(), divisor(AsExact{}).limbs());
}

/// The sign of the exact piercing time minus a finite t.
template <Real T>
BOXEN_OUTLINED int compare_time(const Line<T>& line, const Triangle<T>& triangle, T t) noexcept {
    const auto speed = [&](auto n) { return along_normal(n, triangle, line.head, line.tail); };
    return sign_of<T>(speed) *
           sign_of<T>([&](auto n) { return along_normal(n, triangle, triangle.a, line.origin) - n(t) * speed(n); });
}

template <Real T>
BOXEN_OUTLINED Vec3d exact_normal(const Triangle<T>& t) noexcept {
    const auto component = [&](int axis) { return cross_term(AsExact{}, Arrow{t.b, t.a}, Arrow{t.c, t.a}, axis); };
    const Exact<2> components[3] = {component(0), component(1), component(2)};
    Limbs longest{};
    for (const Exact<2>& x : components) {
        if (x.sign() != 0 && (longest.sign == 0 || is_smaller_in_size(longest, x.limbs()))) longest = x.limbs();
    }
    longest.sign = 1;
    return {quotient(components[0].limbs(), longest), quotient(components[1].limbs(), longest),
            quotient(components[2].limbs(), longest)};
}

template <Real T>
BOXEN_HOT Vec3<T> unit_normal(const Triangle<T>& t) noexcept {
    const auto component = [&](int axis) {
        return cross_term(AsEstimate<T>{}, Arrow{t.b, t.a}, Arrow{t.c, t.a}, axis);
    };
    const auto x = component(0);
    const auto y = component(1);
    const auto z = component(2);
    Vec3d normal{x.value, y.value, z.value};
    double size = length(normal);
    if (!is_within(x + y + z, time_tolerance<T>, size)) [[unlikely]] {
        normal = exact_normal(t);
        size = length(normal);
    }
    // The sum turns -0 into 0.
    return Vec3<T>::from(normal / size + Vec3d{});
}

}  // namespace

template <Real T>
bool pierces(const Line<T>& line, const Triangle<T>& t) noexcept {
    const auto side = [&](const Vec3<T>& p, const Vec3<T>& q) {
        return handedness(Arrow{p, line.origin}, Arrow{q, p}, Arrow{line.head, line.tail});
    };
    const int ab = side(t.a, t.b);
    const int bc = side(t.b, t.c);
    if (ab * bc < 0) return false;
    const int ca = side(t.c, t.a);
    return (ab > 0 || bc > 0 || ca > 0) != (ab < 0 || bc < 0 || ca < 0);
}

template <Real T>
bool piercing_time(const Line<T>& line, const Triangle<T>& triangle, T& t) noexcept {
    const auto way = along_normal(AsEstimate<T>{}, triangle, triangle.a, line.origin);
    const auto speed = along_normal(AsEstimate<T>{}, triangle, line.head, line.tail);
    double time = way.value / speed.value;
    if (!is_within(way, time_tolerance<T>, way.value) || !is_within(speed, time_tolerance<T>, speed.value))
        [[unlikely]] {
        time = exact_ratio([&](auto n) { return along_normal(n, triangle, triangle.a, line.origin); },
                           [&](auto n) { return along_normal(n, triangle, line.head, line.tail); });
    }
    // The ends of the range are compared exactly unless the time is clear of them by its error, underflow included.
    const double error = absolute(time) * time_tolerance<T> + tiny<double>;
    if (time + error < line.t_min || time - error > line.t_max) return false;
    if (!(time - error > line.t_min) && is_finite(line.t_min) && compare_time(line, triangle, line.t_min) < 0) {
        return false;
    }
    if (!(time + error < line.t_max) && is_finite(line.t_max) && compare_time(line, triangle, line.t_max) > 0) {
        return false;
    }
    t = clamp(narrow<T>(time), line.t_min, line.t_max) + 0;
    return true;
}

template <Real T>
MeshHit<T> mesh_hit(const Line<T>& line, const Triangle<T>& t, ItemHit<T> hit) noexcept {
    const auto total = along_normal(AsEstimate<T>{}, t, line.head, line.tail);
    const auto share_b = edge_value(AsEstimate<T>{}, line, t.c, t.a);
    const auto share_c = edge_value(AsEstimate<T>{}, line, t.a, t.b);
    double u = share_b.value / total.value;
    double v = share_c.value / total.value;
    if (!is_within(total + share_b + share_c, weight_tolerance<T>, total.value)) [[unlikely]] {
        const auto whole = [&](auto n) { return along_normal(n, t, line.head, line.tail); };
        u = exact_ratio([&](auto n) { return edge_value(n, line, t.c, t.a); }, whole);
        v = exact_ratio([&](auto n) { return edge_value(n, line, t.a, t.b); }, whole);
    }
    u = lesser(greater(u, 0.0), 1.0);
    v = lesser(greater(v, 0.0), 1 - u);
    const Vec3d point = Vec3d::from(t.a) * (1 - u - v) + Vec3d::from(t.b) * u + Vec3d::from(t.c) * v;
    return {hit.index,
            hit.t,
            narrow<T>(u),
            lesser(narrow<T>(v), 1 - narrow<T>(u)),
            clamp(Vec3<T>::from(point), hull(t)),
            unit_normal(t)};
}

template bool pierces(const Line<float>&, const Triangle<float>&) noexcept;
template bool pierces(const Line<double>&, const Triangle<double>&) noexcept;
template bool piercing_time(const Line<float>&, const Triangle<float>&, float&) noexcept;
template bool piercing_time(const Line<double>&, const Triangle<double>&, double&) noexcept;
template MeshHit<float> mesh_hit(const Line<float>&, const Triangle<float>&, ItemHit<float>) noexcept;
template MeshHit<double> mesh_hit(const Line<double>&, const Triangle<double>&, ItemHit<double>) noexcept;

}  // namespace boxen::detail
