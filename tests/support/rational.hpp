#pragma once

#include <gmpxx.h>

#include <array>
#include <vector>

#include "support/oracle.hpp"

// The oracle's arithmetic. Private to the support library, so that no test has to compile GMP's templates.
namespace boxen::oracle {

using Rational = mpq_class;
using Point = std::array<Rational, 3>;

Rational power_of_two(long exponent);

/// Stands for an infinite bound. It lies beyond every point where three planes with coefficients of type T meet (by
/// Cramer's rule, 6 (largest / least)^3), so cutting a box off there changes no answer.
template <class T>
const Rational& beyond();

/// The value of x, which is not NaN; an infinity gives beyond<T>().
template <class T>
Rational rational(T x);

template <class T>
Point rational(const Vec3<T>& v) {
    return {rational(v.x), rational(v.y), rational(v.z)};
}

template <class T>
Exact<T> rounded(const Rational& value);

template <class T>
ExactPoint<T> rounded(const Point& p) {
    return {rounded<T>(p[0]), rounded<T>(p[1]), rounded<T>(p[2])};
}

/// A number that rounds as the root does.
template <class T>
Rational root_on_grid(const Rational& square);

template <class T>
Exact<T> rounded_root(const Rational& square) {
    return rounded<T>(root_on_grid<T>(square));
}

/// origin + t * direction
Point along(const Point& origin, const Point& direction, const Rational& t);
Point difference(const Point& a, const Point& b);
Rational inner_product(const Point& a, const Point& b);
Point outer_product(const Point& a, const Point& b);

/// The points whose height is not negative.
struct HalfSpace {
    Point normal;
    Rational offset;

    [[nodiscard]] Rational height(const Point& p) const { return inner_product(normal, p) + offset; }
};

template <class T>
HalfSpace half_space_of(const Plane<T>& plane) {
    return {rational(plane.normal), rational(plane.offset)};
}

/// What is left of a convex polygon, which may be collapsed (Sutherland and Hodgman).
std::vector<Point> clipped(std::vector<Point> polygon, const std::vector<HalfSpace>& halves);

/// A box that is not empty.
struct Block {
    Point low;
    Point high;

    [[nodiscard]] bool holds(const Point& p) const;
    [[nodiscard]] std::vector<Point> corners() const;
};

template <class T>
Block rational(const Box<T>& box) {
    return {rational(box.min), rational(box.max)};
}

}  // namespace boxen::oracle
