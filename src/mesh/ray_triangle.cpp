#include "mesh/ray_triangle.hpp"

namespace boxen::detail {

template <Real T>
bool ExactPiercing<T>::pierces(const Line<T>& line, Triangle<T> t) noexcept {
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
double ExactPiercing<T>::time(const Line<T>& line, Triangle<T> t) noexcept {
    const Piercing<T> piercing{line, t};
    return quotient(piercing.height(AsExact{}).limbs(), piercing.speed(AsExact{}).limbs());
}

template <Real T>
bool ExactPiercing<T>::is_in_range(const Line<T>& line, Triangle<T> t) noexcept {
    const Piercing<T> piercing{line, t};
    const int speed = sign_of<T>([&](auto n) { return piercing.speed(n); });
    const auto past = [&](T end) {
        return speed * sign_of<T>([&](auto n) { return piercing.height(n) - n(end) * piercing.speed(n); });
    };
    return (!is_finite(line.t_min) || past(line.t_min) >= 0) && (!is_finite(line.t_max) || past(line.t_max) <= 0);
}

template <Real T>
std::array<double, 2> ExactPiercing<T>::weights(const Line<T>& line, Triangle<T> t) noexcept {
    const Piercing<T> piercing{line, t};
    const AsExact n;
    const auto total = piercing.speed(n);
    return {quotient(piercing.share_b(n).limbs(), total.limbs()), quotient(piercing.share_c(n).limbs(), total.limbs())};
}

template <Real T>
Vec3d ExactPiercing<T>::normal(const Line<T>& line, Triangle<T> t) noexcept {
    const Piercing<T> piercing{line, t};
    const AsExact n;
    const Exact<2> components[3] = {piercing.normal(n, 0), piercing.normal(n, 1), piercing.normal(n, 2)};
    Limbs longest{};
    for (const Exact<2>& x : components) {
        if (x.sign() != 0 && (longest.sign == 0 || is_smaller_in_size(longest, x.limbs()))) longest = x.limbs();
    }
    longest.sign = 1;
    return {quotient(components[0].limbs(), longest), quotient(components[1].limbs(), longest),
            quotient(components[2].limbs(), longest)};
}

template struct ExactPiercing<float>;
template struct ExactPiercing<double>;

}  // namespace boxen::detail
