// The distance between convex hulls, as a least-squares problem over weights that are not negative. It is solved by
// elimination and ratio tests (Wolfe, 1976). The loop ends only at a mixture of corners that meets the condition for a
// minimum, so the answer does not rest on the way there.

#include <algorithm>

#include "support/rational.hpp"

namespace boxen::oracle {

struct Corners {
    std::vector<Point> points;
    Rational radius;
};

namespace {

/// The weights, which sum to 1, of the point nearest to the origin in the affine hull of independent points.
std::vector<Rational> affine_weights(const std::vector<Point>& points) {
    const std::size_t n = points.size() - 1;
    std::vector<std::vector<Rational>> rows(n);
    for (std::size_t i = 0; i < n; ++i) {
        const Point edge = difference(points[i + 1], points[0]);
        for (std::size_t j = 0; j < n; ++j)
            rows[i].push_back(inner_product(edge, difference(points[j + 1], points[0])));
        rows[i].push_back(-inner_product(edge, points[0]));
    }
    for (std::size_t pivot = 0; pivot < n; ++pivot) {
        for (std::size_t i = 0; i < n; ++i) {
            const Rational factor = rows[i][pivot] / rows[pivot][pivot];
            for (std::size_t j = pivot; j <= n && i != pivot; ++j) rows[i][j] -= factor * rows[pivot][j];
        }
    }
    std::vector<Rational> weights{1};
    for (std::size_t i = 0; i < n; ++i) {
        weights.emplace_back(rows[i][n] / rows[i][i]);
        weights[0] -= weights.back();
    }
    return weights;
}

const Point& extreme(const std::vector<Point>& points, const Point& direction, int side) {
    std::vector<Rational> heights;
    heights.reserve(points.size());
    for (const Point& p : points) heights.emplace_back(side * inner_product(p, direction));
    return points[static_cast<std::size_t>(std::max_element(heights.begin(), heights.end()) - heights.begin())];
}

Rational squared_distance(const std::vector<Point>& a, const std::vector<Point>& b) {
    std::vector<Point> used{difference(a[0], b[0])};
    std::vector<Rational> weights{1};
    while (true) {
        Point mixture;
        for (std::size_t i = 0; i < used.size(); ++i) mixture = along(mixture, used[i], weights[i]);
        Rational square = inner_product(mixture, mixture);
        const Point lowest = difference(extreme(a, mixture, -1), extreme(b, mixture, 1));
        if (inner_product(lowest, mixture) >= square) return square;
        used.push_back(lowest);
        weights.emplace_back(0);
        for (Rational stride = 0; stride < 1;) {
            const std::vector<Rational> goal = affine_weights(used);
            stride = 1;
            for (std::size_t i = 0; i < used.size(); ++i) {
                if (goal[i] < 0) stride = std::min<Rational>(stride, weights[i] / (weights[i] - goal[i]));
            }
            for (std::size_t i = used.size(); i-- > 0;) {
                weights[i] += stride * (goal[i] - weights[i]);
                if (weights[i] != 0) continue;
                weights.erase(weights.begin() + static_cast<std::ptrdiff_t>(i));
                used.erase(used.begin() + static_cast<std::ptrdiff_t>(i));
            }
        }
    }
}

/// How far the difference a - b reaches along a direction, times the length of that.
Rational reach_along(const std::vector<Point>& a, const std::vector<Point>& b, const Point& direction) {
    return inner_product(difference(extreme(a, direction, 1), extreme(b, direction, -1)), direction);
}

// For hulls that meet. Each face of the hull of their difference runs along two ways between corners of one or the
// other, so all such planes are tried. With none, the difference has no volume.
Rational squared_depth(const std::vector<Point>& a, const std::vector<Point>& b) {
    std::vector<Point> ways;
    for (const std::vector<Point>* hull : {&a, &b}) {
        for (std::size_t i = 0; i < hull->size(); ++i) {
            for (std::size_t j = 0; j < i; ++j) {
                const Point way = difference((*hull)[i], (*hull)[j]);
                if (way != Point{} && std::none_of(ways.begin(), ways.end(),
                                                   [&](const Point& w) { return outer_product(w, way) == Point{}; }))
                    ways.push_back(way);
            }
        }
    }
    std::optional<Rational> least;
    for (std::size_t i = 0; i < ways.size(); ++i) {
        for (std::size_t j = 0; j < i; ++j) {
            const Point normal = outer_product(ways[i], ways[j]);
            const Rational reach = std::min(reach_along(a, b, normal), reach_along(b, a, normal));
            const Rational square = reach * reach / inner_product(normal, normal);
            if (!least || square < *least) least = square;
        }
    }
    return least.value_or(0);
}

template <class Shape, class Make>
std::shared_ptr<const Corners> if_valid(const Shape& shape, const Make& make) {
    return oracle::is_valid(shape) ? std::make_shared<Corners>(make()) : nullptr;
}

}  // namespace

template <class T>
Convex<T>::Convex(const Vec3<T>& point) : Convex(Sphere<T>{point, 0}) {}

template <class T>
Convex<T>::Convex(const Sphere<T>& sphere) : Convex(Capsule<T>{sphere.center, sphere.center, sphere.radius}) {}

template <class T>
Convex<T>::Convex(const Capsule<T>& capsule)
    : corners(if_valid(capsule, [&] {
          return Corners{{rational(capsule.a), rational(capsule.b)}, rational(capsule.radius)};
      })) {}

template <class T>
Convex<T>::Convex(const Box<T>& box) : corners(if_valid(box, [&] {
                                           return Corners{rational(box).corners(), 0};
                                       })) {}

template <class T>
Convex<T>::Convex(const Ray<T>& ray)
    : corners(if_valid(ray, [&] {
          const auto at = [&](T t) { return along(rational(ray.origin), rational(ray.direction), rational(t)); };
          return Corners{{at(ray.t_min), at(ray.t_max)}, 0};
      })) {}

template <class T>
Convex<T>::Convex(const Segment<T>& segment, T from, T to)
    : corners(if_valid(segment, [&] {
          const Point a = rational(segment.a);
          const auto at = [&](T t) { return along(a, difference(rational(segment.b), a), rational(t)); };
          return Corners{{at(from), at(to)}, 0};
      })) {}

template <class T>
Convex<T>::Convex(const Triangle<T>& t)
    : corners(if_valid(t, [&] {
          return Corners{{rational(t.a), rational(t.b), rational(t.c)}, 0};
      })) {}

template <class T>
Convex<T>::Convex(const OrientedBox<T>& box)
    : corners(if_valid(box, [&] {
          std::vector<Point> all(8, rational(box.center));
          for (std::size_t i = 0; i < 8; ++i) {
              for (std::size_t k = 0; k < 3; ++k)
                  all[i] = along(all[i], rational(box.half_axes[k]), (i >> k & 1) != 0 ? 1 : -1);
          }
          return Corners{all, 0};
      })) {}

template <class T>
Convex<T>::Convex(std::span<const Vec3<T>> points, T radius) {
    const auto is_finite = [](const Vec3<T>& p) {
        return std::isfinite(p.x) && std::isfinite(p.y) && std::isfinite(p.z);
    };
    if (!std::all_of(points.begin(), points.end(), is_finite)) return;
    Corners all{{}, rational(radius)};
    for (const Vec3<T>& point : points) all.points.push_back(rational(point));
    corners = std::make_shared<Corners>(all);
}

template <class T>
double signed_gap(const Convex<T>& a, const Convex<T>& b) {
    const Rational square = squared_distance(a.corners->points, b.corners->points);
    const Rational root =
        root_on_grid<double>(square > 0 ? square : squared_depth(a.corners->points, b.corners->points));
    const Rational gap = (square > 0 ? root : -root) - a.corners->radius - b.corners->radius;
    return gap > 0 ? rounded<double>(gap).above : rounded<double>(gap).below;
}

template <class T>
double gap_along(const Convex<T>& a, const Convex<T>& b, const Vec3<T>& direction) {
    const Point way = rational(direction);
    const Rational reach =
        reach_along(a.corners->points, b.corners->points, way) / root_on_grid<double>(inner_product(way, way));
    return rounded<double>(-reach - a.corners->radius - b.corners->radius).nearest;
}

template <class T>
int sign_of_gap(const Convex<T>& a, const Convex<T>& b) {
    return sign_of_least_gap(a, {}, T{0}, b);
}

template <class T>
int sign_of_least_gap(const Convex<T>& a, const Vec3<T>& displacement, T t, const Convex<T>& b) {
    if (!a.corners || !b.corners) return 1;
    std::vector<Point> trail = a.corners->points;
    for (const Point& p : a.corners->points) {
        if (t != 0) trail.push_back(along(p, rational(displacement), rational(t)));
    }
    const Rational reach = a.corners->radius + b.corners->radius;
    return sgn(Rational(squared_distance(trail, b.corners->points) - reach * reach));
}

// The radii lie on the grid of the root, so the difference rounds as the true one.
template <class T>
Exact<T> gap(const Convex<T>& a, const Convex<T>& b) {
    if (!a.corners || !b.corners) return {test::infinity<T>, test::infinity<T>, test::infinity<T>};
    const Rational root = root_on_grid<T>(squared_distance(a.corners->points, b.corners->points));
    return rounded<T>(std::max<Rational>(root - a.corners->radius - b.corners->radius, 0));
}

#define BOXEN_INSTANTIATE(T)                                                       \
    template struct Convex<T>;                                                     \
    template int sign_of_gap(const Convex<T>&, const Convex<T>&);                  \
    template double signed_gap(const Convex<T>&, const Convex<T>&);                \
    template double gap_along(const Convex<T>&, const Convex<T>&, const Vec3<T>&); \
    template Exact<T> gap(const Convex<T>&, const Convex<T>&);                     \
    template int sign_of_least_gap(const Convex<T>&, const Vec3<T>&, T, const Convex<T>&);
BOXEN_INSTANTIATE(float)
BOXEN_INSTANTIATE(double)

}  // namespace boxen::oracle
