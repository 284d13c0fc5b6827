#include "support/rational.hpp"

#include <algorithm>

namespace boxen::oracle {
namespace {

template <class T>
constexpr int fraction_bits = std::numeric_limits<T>::digits - 1;

/// The exponent of the least subnormal number.
template <class T>
constexpr long least_exponent = std::numeric_limits<T>::min_exponent - std::numeric_limits<T>::digits;

Rational scaled(const Rational& value, long exponent) {
    if (exponent >= 0) return value << static_cast<mp_bitcnt_t>(exponent);
    return value >> static_cast<mp_bitcnt_t>(-exponent);
}

long floor_log2(const Rational& positive) {
    const long estimate = static_cast<long>(mpz_sizeinbase(positive.get_num_mpz_t(), 2)) -
                          static_cast<long>(mpz_sizeinbase(positive.get_den_mpz_t(), 2));
    return positive < power_of_two(estimate) ? estimate - 1 : estimate;
}

}  // namespace

Rational power_of_two(long exponent) {
    return scaled(1, exponent);
}

template <class T>
const Rational& beyond() {
    static const Rational value = power_of_two(3 * (std::numeric_limits<T>::max_exponent - least_exponent<T>)+8);
    return value;
}

template <class T>
Rational rational(T x) {
    const std::int64_t place = test::ordinal(x);
    if (!test::is_finite_number(x)) return place < 0 ? Rational(-beyond<T>()) : beyond<T>();
    const std::int64_t magnitude = std::abs(place);
    const long binade = std::max(static_cast<long>(magnitude >> fraction_bits<T>) - 1, 0L);
    // GMP takes no integer wider than long, which may have 32 bits. A double holds any significand.
    const auto significand = static_cast<double>(magnitude - (std::int64_t{binade} << fraction_bits<T>));
    return scaled(place < 0 ? -significand : significand, least_exponent<T> + binade);
}

template <class T>
Exact<T> rounded(const Rational& value) {
    using test::from_ordinal;
    if (value == 0) return {0, 0, 0};
    if (value < 0) {
        const Exact<T> mirror = rounded<T>(Rational(-value));
        return {-mirror.above, -mirror.nearest, -mirror.below};
    }
    const long exponent = floor_log2(value);
    if (exponent >= std::numeric_limits<T>::max_exponent) {
        return {test::largest<T>, test::infinity<T>, test::infinity<T>};
    }
    const long ulp_exponent = std::max(exponent - fraction_bits<T>, least_exponent<T>);
    const Rational ulps = scaled(value, -ulp_exponent);
    const mpz_class whole(ulps);
    const Rational rest = ulps - whole;
    const std::int64_t binade = ulp_exponent - least_exponent<T>;
    const std::int64_t place = (binade << fraction_bits<T>)+static_cast<std::int64_t>(whole.get_d());
    const int against_half = cmp(rest, Rational(1, 2));
    const bool rounds_up = against_half > 0 || (against_half == 0 && place % 2 == 1);
    return {from_ordinal<T>(place), from_ordinal<T>(rounds_up ? place + 1 : place),
            from_ordinal<T>(rest == 0 ? place : place + 1)};
}

// The root is found on a grid finer than any rounding boundary. Between two grid points, their middle rounds alike.
template <class T>
Rational root_on_grid(const Rational& square) {
    constexpr long grid = 2 - least_exponent<T>;
    const Rational on_grid = scaled(square, 2 * grid);
    Rational root(sqrt(mpz_class(on_grid)));
    if (root * root != on_grid) root += Rational(1, 2);
    return scaled(root, -grid);
}

Point along(const Point& origin, const Point& direction, const Rational& t) {
    return {origin[0] + t * direction[0], origin[1] + t * direction[1], origin[2] + t * direction[2]};
}

Point difference(const Point& a, const Point& b) {
    return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}

Point outer_product(const Point& a, const Point& b) {
    return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

Rational inner_product(const Point& a, const Point& b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

std::vector<Point> clipped(std::vector<Point> polygon, const std::vector<HalfSpace>& halves) {
    for (const HalfSpace& half : halves) {
        std::vector<Point> kept;
        const Point* from = &polygon.back();
        Rational from_height = half.height(*from);
        for (const Point& to : polygon) {
            const Rational height = half.height(to);
            if (sgn(from_height) * sgn(height) < 0) {
                kept.push_back(along(*from, difference(to, *from), from_height / (from_height - height)));
            }
            if (height >= 0) kept.push_back(to);
            from = &to;
            from_height = height;
        }
        if (kept.empty()) return kept;
        polygon = std::move(kept);
    }
    return polygon;
}

bool Block::holds(const Point& p) const {
    for (std::size_t axis = 0; axis < 3; ++axis) {
        if (p[axis] < low[axis] || high[axis] < p[axis]) return false;
    }
    return true;
}

std::vector<Point> Block::corners() const {
    std::vector<Point> all;
    all.reserve(8);
    for (const Point* x : {&low, &high}) {
        for (const Point* y : {&low, &high}) {
            for (const Point* z : {&low, &high}) all.push_back({(*x)[0], (*y)[1], (*z)[2]});
        }
    }
    return all;
}

#define BOXEN_INSTANTIATE(T)                       \
    template const Rational& beyond<T>();          \
    template Rational rational(T);                 \
    template Exact<T> rounded<T>(const Rational&); \
    template Rational root_on_grid<T>(const Rational&);
BOXEN_INSTANTIATE(float)
BOXEN_INSTANTIATE(double)

}  // namespace boxen::oracle
