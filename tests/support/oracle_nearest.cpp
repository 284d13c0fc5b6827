// The nearest point of a triangle, as the best of the least-squares solutions on its face and its three edges.

#include <algorithm>

#include "support/rational.hpp"

namespace boxen::oracle {

template <class T>
ExactNearest<T> nearest(const Triangle<T>& triangle, const Vec3<T>& point) {
    const Point a = rational(triangle.a);
    const Point e = difference(rational(triangle.b), a);
    const Point f = difference(rational(triangle.c), a);
    const Point p = difference(rational(point), a);
    const auto share_of = [](const Point& offset, const Point& edge) -> Rational {
        const Rational square = inner_product(edge, edge);
        return square == 0 ? square : std::clamp<Rational>(inner_product(offset, edge) / square, 0, 1);
    };
    const Rational third = share_of(difference(p, e), difference(f, e));
    std::vector<std::array<Rational, 2>> candidates{{share_of(p, e), 0}, {0, share_of(p, f)}, {1 - third, third}};
    const Rational ee = inner_product(e, e), ef = inner_product(e, f), ff = inner_product(f, f);
    const Rational determinant = ee * ff - ef * ef;
    if (determinant != 0) {
        const Rational u = (ff * inner_product(p, e) - ef * inner_product(p, f)) / determinant;
        const Rational v = (ee * inner_product(p, f) - ef * inner_product(p, e)) / determinant;
        if (u >= 0 && v >= 0 && u + v <= 1) candidates.push_back({u, v});
    }
    std::vector<Rational> squares;
    for (const auto& [u, v] : candidates) {
        const Point gap = along(along(p, e, -u), f, -v);
        squares.push_back(inner_product(gap, gap));
    }
    const auto best = static_cast<std::size_t>(std::min_element(squares.begin(), squares.end()) - squares.begin());
    const auto& [u, v] = candidates[best];
    ExactNearest<T> result{rounded_root<T>(squares[best]), rounded<T>(along(along(a, e, u), f, v)), std::nullopt};
    if (determinant != 0) result.weights = {rounded<T>(u), rounded<T>(v)};
    return result;
}

template ExactNearest<float> nearest(const Triangle<float>&, const Vec3<float>&);
template ExactNearest<double> nearest(const Triangle<double>&, const Vec3<double>&);

}  // namespace boxen::oracle
