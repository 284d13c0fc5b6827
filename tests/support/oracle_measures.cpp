#include <algorithm>

#include "support/rational.hpp"

namespace boxen::oracle {
namespace {

Rational farthest_corner_squared(const Block& block, const Point& from) {
    Rational farthest = 0;
    for (const Point& corner : block.corners()) {
        const Point offset = difference(corner, from);
        farthest = std::max(farthest, inner_product(offset, offset));
    }
    return farthest;
}

/// The bounds of the corners' images; nothing if w is zero somewhere in the block.
std::optional<Block> image_of(const Block& block, const std::array<Point, 4>& rows, const Point& shift,
                              const Rational& w_shift) {
    std::optional<Block> image;
    int side = 0;
    for (const Point& corner : block.corners()) {
        const Rational w = inner_product(rows[3], corner) + w_shift;
        if (w == 0 || sgn(w) == -side) return std::nullopt;
        side = sgn(w);
        Point p;
        for (std::size_t axis = 0; axis < 3; ++axis) p[axis] = (inner_product(rows[axis], corner) + shift[axis]) / w;
        if (!image) image = Block{p, p};
        for (std::size_t axis = 0; axis < 3; ++axis) {
            image->low[axis] = std::min(image->low[axis], p[axis]);
            image->high[axis] = std::max(image->high[axis], p[axis]);
        }
    }
    return image;
}

}  // namespace

template <class T>
ExactMeasures<T> measures(const Box<T>& box) {
    const Block block = rational(box);
    const Point size = difference(block.high, block.low);
    Block shadow = block;
    shadow.low[2] = shadow.high[2] = 0;
    const Rational radius_squared = farthest_corner_squared(block, {});
    const Rational radius_xy_squared = farthest_corner_squared(shadow, {});
    // All unbounded axes are equally long, wherever they begin.
    const Rational endless = beyond<T>() / 2;
    const auto shorter = [&](const Rational& a, const Rational& b) { return a < b && a < endless; };
    return {rounded<T>(along(block.low, size, Rational(1, 2))),
            rounded<T>(size),
            rounded<T>(Rational((size[0] + size[1] + size[2]) / 3)),
            rounded<T>(Rational(size[0] * size[1] * size[2])),
            rounded<T>(Rational(2 * inner_product(size, {size[1], size[2], size[0]}))),
            rounded_root<T>(radius_squared),
            rounded<T>(radius_squared),
            rounded_root<T>(radius_xy_squared),
            rounded<T>(radius_xy_squared),
            rounded_root<T>(inner_product(size, size) / 4),
            static_cast<int>(std::max_element(size.begin(), size.end(), shorter) - size.begin())};
}

template <class T>
Exact<T> sum(T a, T b, T factor) {
    return rounded<T>(Rational(rational(a) + rational(b) * rational(factor)));
}

template <class T>
ExactDistance<T> distance(const Box<T>& a, const Box<T>& b) {
    constexpr Exact<T> endless{test::infinity<T>, test::infinity<T>, test::infinity<T>};
    if (!oracle::is_valid(a) || !oracle::is_valid(b)) return {endless, endless};
    const Block first = rational(a);
    const Block second = rational(b);
    Rational squared = 0;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const Rational gap =
            std::max(first.low[axis], second.low[axis]) - std::min(first.high[axis], second.high[axis]);
        if (gap > 0) squared += gap * gap;
    }
    return {rounded_root<T>(squared), rounded<T>(squared)};
}

template <class T>
bool holds(const Sphere<T>& sphere, const Box<T>& box) {
    if (!oracle::is_valid(sphere)) return false;
    if (!test::is_finite_number(sphere.radius)) return true;
    const Rational radius = rational(sphere.radius);
    return farthest_corner_squared(rational(box), rational(sphere.center)) <= radius * radius;
}

template <class T>
std::optional<Box<T>> transformed(const Box<T>& box, const test::RowMajor<T>& matrix) {
    if (!oracle::is_valid(box) || !std::all_of(matrix.begin(), matrix.end(), test::is_finite_number<T>)) {
        return std::nullopt;
    }
    const auto three = [&](std::size_t first, std::size_t step) {
        return rational(Vec3<T>{matrix[first], matrix[first + step], matrix[first + 2 * step]});
    };
    const auto image = image_of(rational(box), {three(0, 1), three(4, 1), three(8, 1), three(12, 1)}, three(3, 4),
                                rational(matrix[15]));
    constexpr T inf = test::infinity<T>;
    if (!image) return Box<T>{{-inf, -inf, -inf}, {inf, inf, inf}};
    const ExactPoint<T> low = rounded<T>(image->low);
    const ExactPoint<T> high = rounded<T>(image->high);
    return Box<T>{{low[0].below, low[1].below, low[2].below}, {high[0].above, high[1].above, high[2].above}};
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
#define BOXEN_INSTANTIATE(T)                                          \
    template ExactMeasures<T> measures(const Box<T>&);                \
    template Exact<T> sum(T, T, T);                                   \
    template ExactDistance<T> distance(const Box<T>&, const Box<T>&); \
    template bool holds(const Sphere<T>&, const Box<T>&);             \
    template std::optional<Box<T>> transformed(const Box<T>&, const test::RowMajor<T>&);
// NOLINTEND(bugprone-macro-parentheses)
BOXEN_INSTANTIATE(float)
BOXEN_INSTANTIATE(double)

}  // namespace boxen::oracle
