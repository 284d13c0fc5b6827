// Rays, segments and moving boxes. The answer can change only at the ends of the range or where a face's plane is
// reached, so the oracle lists those times and looks where the point or box then is.
#include <algorithm>

#include "support/rational.hpp"

namespace boxen::oracle {
namespace {

struct Course {
    Point origin;
    Point direction;
    Rational start;
    Rational end;

    [[nodiscard]] Point at(const Rational& t) const { return along(origin, direction, t); }
};

/// An endless range is cut off after it has passed every finite face, and long before it reaches beyond<T>().
template <class T>
Course course_of(const Ray<T>& ray) {
    static const Rational last = 4 * rational(test::largest<T>) / rational(test::least_positive<T>);
    const auto time = [](T t) { return std::min(std::max(rational(t), Rational(-last)), last); };
    return {rational(ray.origin), rational(ray.direction), time(ray.t_min), time(ray.t_max)};
}

template <class T>
Course course_of(const Segment<T>& segment) {
    return {rational(segment.a), difference(rational(segment.b), rational(segment.a)), 0, 1};
}

/// The ends of the range and the times within it at which a face's plane is reached, ascending.
std::vector<Rational> events(const Block& block, const Course& course) {
    std::vector<Rational> times{course.start, course.end};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        if (course.direction[axis] == 0) continue;
        for (const Point* bound : {&block.low, &block.high}) {
            Rational t = ((*bound)[axis] - course.origin[axis]) / course.direction[axis];
            if (course.start < t && t < course.end) times.push_back(std::move(t));
        }
    }
    std::sort(times.begin(), times.end());
    return times;
}

struct Face {
    std::size_t axis = 0;
    int sign = 0;  ///< 0 for no face.
};

enum class Passage { inward, outward, either, none };

/// The face of the lowest axis on which p lies, among those that the direction passes in the given sense.
Face face_at(const Block& block, const Point& p, const Point& direction, Passage passage) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const int met_first = direction[axis] < 0 ? 1 : -1;
        for (const int sign : {met_first, -met_first}) {
            const Passage here = direction[axis] == 0 ? Passage::none
                                 : sign == met_first  ? Passage::inward
                                                      : Passage::outward;
            const bool passes = here == passage || (passage == Passage::either && here != Passage::none);
            if (passes && p[axis] == (sign < 0 ? block.low : block.high)[axis]) return {axis, sign};
        }
    }
    return {};
}

template <class T>
Vec3<T> normal_of(Face face) {
    Vec3<T> normal{0, 0, 0};
    test::component(normal, face.axis) = static_cast<T>(face.sign);
    return normal;
}

/// A course's stay in a block.
struct Visit {
    Block block;
    Course course;
    Rational first;
    Rational last;

    [[nodiscard]] Face face(const Rational& t, Passage passage) const {
        return face_at(block, course.at(t), course.direction, passage);
    }

    template <class T>
    [[nodiscard]] ExactHit<T> hit(const Rational& t, Face through) const {
        return {rounded<T>(t), rounded<T>(course.at(t)), normal_of<T>(through), t == course.start};
    }
};

std::optional<Visit> visit_of(const Block& block, const Course& course) {
    std::vector<Rational> times = events(block, course);
    std::erase_if(times, [&](const Rational& t) { return !block.holds(course.at(t)); });
    if (times.empty()) return std::nullopt;
    return Visit{block, course, times.front(), times.back()};
}

template <class T, class Path>
std::optional<Visit> visit_of(const Box<T>& box, const Path& path) {
    if (!oracle::is_valid(box) || !oracle::is_valid(path)) return std::nullopt;
    return visit_of(rational(box), course_of(path));
}

bool holds_strictly(const Block& block, const Point& p) {
    return block.holds(p) && face_at(block, p, {}, Passage::none).sign == 0;
}

/// Solves three equations, each three coefficients and a right side, by Gauss-Jordan elimination.
std::optional<Point> solve(std::array<std::array<Rational, 4>, 3> rows) {
    for (std::size_t k = 0; k < 3; ++k) {
        const auto pivot = std::find_if(&rows[k], rows.data() + 3, [&](const auto& row) { return row[k] != 0; });
        if (pivot == rows.data() + 3) return std::nullopt;
        std::iter_swap(&rows[k], pivot);
        for (std::size_t row = 0; row < 3; ++row) {
            if (row == k) continue;
            const Rational factor = rows[row][k] / rows[k][k];
            for (std::size_t column = k; column < 4; ++column) rows[row][column] -= factor * rows[k][column];
        }
    }
    return Point{rows[0][3] / rows[0][0], rows[1][3] / rows[1][1], rows[2][3] / rows[2][2]};
}

}  // namespace

template <class T, template <class> class Path>
std::optional<ExactInterval<T>> clip(const Box<T>& box, const Path<T>& path) {
    const auto visit = visit_of(box, path);
    if (!visit) return std::nullopt;
    return ExactInterval<T>{rounded<T>(visit->first), rounded<T>(visit->last)};
}

template <class T, template <class> class Path>
std::optional<ExactHit<T>> entrance(const Box<T>& box, const Path<T>& path) {
    const auto visit = visit_of(box, path);
    if (!visit) return std::nullopt;
    const bool starts_inside = visit->first == visit->course.start;
    return visit->template hit<T>(visit->first, starts_inside ? Face{} : visit->face(visit->first, Passage::inward));
}

template <class T, template <class> class Path>
std::optional<ExactHit<T>> surface_hit(const Box<T>& box, const Path<T>& path) {
    const auto visit = visit_of(box, path);
    if (!visit) return std::nullopt;
    const bool starts_inside = visit->first == visit->course.start;
    Face first = visit->face(visit->first, starts_inside ? Passage::either : Passage::inward);
    if (first.sign == 0) first = visit->face(visit->first, Passage::none);
    if (first.sign != 0) return visit->template hit<T>(visit->first, first);
    const Face last = visit->face(visit->last, Passage::outward);
    if (last.sign != 0) return visit->template hit<T>(visit->last, last);
    return std::nullopt;
}

// The boxes overlap while the displacement so far is strictly inside the set of differences of their points.
template <class T>
std::optional<ExactContact<T>> sweep(const Box<T>& moving, const Vec3<T>& displacement, const Box<T>& obstacle) {
    if (!oracle::is_valid(moving) || !oracle::is_valid(displacement) || !oracle::is_valid(obstacle))
        return std::nullopt;
    const Block mover = rational(moving);
    const Block fixed = rational(obstacle);
    const Block overlaps{difference(fixed.low, mover.high), difference(fixed.high, mover.low)};
    const Course course{{}, rational(displacement), 0, 1};
    const std::vector<Rational> times = events(overlaps, course);
    for (std::size_t i = 0; i + 1 < times.size(); ++i) {
        if (!holds_strictly(overlaps, course.at((times[i] + times[i + 1]) / 2))) continue;
        const Face face = face_at(overlaps, course.at(times[i]), course.direction, Passage::inward);
        return ExactContact<T>{rounded<T>(times[i]), normal_of<T>(face)};
    }
    return std::nullopt;
}

template <class T>
static ExactPoint<T> unit_normal(const Point& p, const Point& q) {
    const Point normal{p[1] * q[2] - p[2] * q[1], p[2] * q[0] - p[0] * q[2], p[0] * q[1] - p[1] * q[0]};
    ExactPoint<T> unit{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const Exact<T> size = rounded_root<T>(normal[axis] * normal[axis] / inner_product(normal, normal));
        unit[axis] = normal[axis] < 0 ? Exact<T>{-size.above, -size.nearest, -size.below} : size;
    }
    return unit;
}

template <class T, template <class> class Path>
std::optional<ExactTriangleHit<T>> hit(const Triangle<T>& triangle, const Path<T>& path) {
    if (!oracle::is_valid(triangle) || !oracle::is_valid(path)) return std::nullopt;
    const Course course = course_of(path);
    const Point a = rational(triangle.a);
    const Point to_b = difference(rational(triangle.b), a);
    const Point to_c = difference(rational(triangle.c), a);
    const auto equation = [&](std::size_t axis) {
        return std::array<Rational, 4>{-course.direction[axis], to_b[axis], to_c[axis], course.origin[axis] - a[axis]};
    };
    const auto solution = solve({equation(0), equation(1), equation(2)});
    if (!solution) return std::nullopt;
    const auto& [t, u, v] = *solution;
    if (t < course.start || course.end < t || u < 0 || v < 0 || u + v > 1) return std::nullopt;
    return ExactTriangleHit<T>{rounded<T>(t), rounded<T>(u), rounded<T>(v), rounded<T>(course.at(t)),
                               unit_normal<T>(to_b, to_c)};
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
#define BOXEN_INSTANTIATE(T, Path)                                                  \
    template std::optional<ExactInterval<T>> clip(const Box<T>&, const Path<T>&);   \
    template std::optional<ExactHit<T>> entrance(const Box<T>&, const Path<T>&);    \
    template std::optional<ExactHit<T>> surface_hit(const Box<T>&, const Path<T>&); \
    template std::optional<ExactTriangleHit<T>> hit(const Triangle<T>&, const Path<T>&);
// NOLINTEND(bugprone-macro-parentheses)
BOXEN_INSTANTIATE(float, Ray)
BOXEN_INSTANTIATE(double, Ray)
BOXEN_INSTANTIATE(float, Segment)
BOXEN_INSTANTIATE(double, Segment)
template std::optional<ExactContact<float>> sweep(const Box<float>&, const Vec3<float>&, const Box<float>&);
template std::optional<ExactContact<double>> sweep(const Box<double>&, const Vec3<double>&, const Box<double>&);

}  // namespace boxen::oracle
