#pragma once

#include <boxen/core.hpp>

#include <memory>
#include <optional>
#include <span>

#include "support/coordinates.hpp"
#include "support/float_bits.hpp"

// What real arithmetic answers, worked out in GMP rationals. The oracle calls nothing in the library and shares no
// formula with it: it tries candidate points, enumerates corners and clips polygons. Each function has the contract of
// its namesake in the library, for float and double, bad input included. Call them qualified, as oracle::intersects.
namespace boxen::oracle {

/// A real number, as its representable neighbours. All three are equal if it is representable.
template <class T>
struct Exact {
    T below;
    T nearest;
    T above;

    /// True if `reported` is at most that many representable numbers away.
    [[nodiscard]] bool within(T reported, int ulps) const {
        using test::ordinal;
        return !test::is_not_a_number(reported) && ordinal(above) - ulps <= ordinal(reported) &&
               ordinal(reported) <= ordinal(below) + ulps;
    }
};

template <class T>
using ExactPoint = std::array<Exact<T>, 3>;

template <class T>
struct ExactInterval {
    Exact<T> t_enter;
    Exact<T> t_exit;
};

template <class T>
struct ExactHit {
    Exact<T> t;
    ExactPoint<T> point;
    Vec3<T> normal;
    bool at_start;
};

template <class T>
struct ExactContact {
    Exact<T> t;
    Vec3<T> normal;
};

template <class T>
struct ExactTriangleHit {
    Exact<T> t;
    Exact<T> u;
    Exact<T> v;
    ExactPoint<T> point;
    ExactPoint<T> normal;  ///< Of unit length.
};

template <class T>
struct ExactNearest {
    Exact<T> distance;
    ExactPoint<T> point;
    /// u and v, unless the triangle has no area, which leaves them open.
    std::optional<std::array<Exact<T>, 2>> weights;
};

template <class T>
struct ExactMeasures {
    ExactPoint<T> center;  ///< Meaningless on an unbounded axis.
    ExactPoint<T> size;
    Exact<T> mean_size;
    Exact<T> volume;
    Exact<T> surface_area;
    Exact<T> origin_radius;
    Exact<T> origin_radius_squared;
    Exact<T> origin_radius_xy;
    Exact<T> origin_radius_xy_squared;
    Exact<T> half_diagonal;
    int longest_axis;  ///< The lowest of the longest.
};

template <class T>
struct ExactDistance {
    Exact<T> distance;
    Exact<T> squared;
};

/// A Vec3 is valid if it is finite, a Box if not empty.
template <class Shape>
bool is_valid(const Shape& shape);

template <class T, template <class> class Shape>
bool intersects(const Box<T>& box, const Shape<T>& shape);

/// Any shape but a plane or a frustum, as the hull of its corners and a radius.
template <class T>
struct Convex {
    Convex(const Vec3<T>& point);
    Convex(const Box<T>& box);
    Convex(const Ray<T>& ray);
    /// Its part between two times.
    Convex(const Segment<T>& segment, T from = 0, T to = 1);
    Convex(const Sphere<T>& sphere);
    Convex(const Capsule<T>& capsule);
    Convex(const Triangle<T>& triangle);
    Convex(const OrientedBox<T>& box);
    Convex(std::span<const Vec3<T>> points, T radius);

    std::shared_ptr<const struct Corners> corners;  // null if it is not valid
};

/// The sign of the distance between the hulls less both radii, and 1 if either shape is not valid.
template <class T>
int sign_of_gap(const Convex<T>& a, const Convex<T>& b);
/// That difference, or 0 if it is negative. Infinite if either shape is not valid.
template <class T>
Exact<T> gap(const Convex<T>& a, const Convex<T>& b);
/// That difference for valid shapes, where the distance of hulls that overlap is minus the least move that parts them.
/// It rounds away from 0, so that its sign is exact.
template <class T>
double signed_gap(const Convex<T>& a, const Convex<T>& b);
/// The gap between their shadows along a direction from a to b, which is not zero.
template <class T>
double gap_along(const Convex<T>& a, const Convex<T>& b, const Vec3<T>& direction);
/// The sign of the gap for the nearest that `a` comes as it moves by t * displacement.
template <class T>
int sign_of_least_gap(const Convex<T>& a, const Vec3<T>& displacement, T t, const Convex<T>& b);

template <class T, template <class> class A, template <class> class B>
bool meet(const A<T>& a, const B<T>& b) {
    return sign_of_gap<T>(a, b) <= 0;
}

/// True if a point of the triangle is behind none of the planes.
template <class T>
bool meets_planes(const Triangle<T>& triangle, std::span<const Plane<T>> planes);
/// For two boxes or two oriented boxes.
template <class T, template <class> class Shape>
Exact<T> iou(const Shape<T>& a, const Shape<T>& b);

template <class T>
bool contains(const Box<T>& outer, const Box<T>& inner);
template <class T>
bool intersects_xy(const Box<T>& a, const Box<T>& b);
template <class T>
bool interiors_intersect(const Box<T>& a, const Box<T>& b);
template <class T>
ExactDistance<T> distance(const Box<T>& a, const Box<T>& b);
/// Both must be valid.
template <class T>
ExactNearest<T> nearest(const Triangle<T>& triangle, const Vec3<T>& point);
/// The box must not be empty.
template <class T>
ExactMeasures<T> measures(const Box<T>& box);
/// a + b * factor, of finite numbers.
template <class T>
Exact<T> sum(T a, T b, T factor = 1);

/// Path is a Ray or a Segment.
template <class T, template <class> class Path>
std::optional<ExactInterval<T>> clip(const Box<T>& box, const Path<T>& path);
template <class T, template <class> class Path>
std::optional<ExactHit<T>> entrance(const Box<T>& box, const Path<T>& path);
template <class T, template <class> class Path>
std::optional<ExactHit<T>> surface_hit(const Box<T>& box, const Path<T>& path);
template <class T>
std::optional<ExactContact<T>> sweep(const Box<T>& moving, const Vec3<T>& displacement, const Box<T>& obstacle);
/// Where the path meets the triangle, as in a Mesh: never if it lies in the triangle's plane or the area is zero.
template <class T, template <class> class Path>
std::optional<ExactTriangleHit<T>> hit(const Triangle<T>& triangle, const Path<T>& path);

template <class T>
Side classify(const Box<T>& box, const Plane<T>& plane);
template <class T>
Containment classify(const Box<T>& box, const Frustum<T>& frustum);
template <class T>
bool may_intersect(const Box<T>& box, const Sphere<T>& sphere);
/// True if every point of the box, which must not be empty, is in the ball.
template <class T>
bool holds(const Sphere<T>& sphere, const Box<T>& box);

/// True if dot(a x b, c) is negative.
template <class T>
bool is_left_handed(const Vec3<T>& a, const Vec3<T>& b, const Vec3<T>& c);

/// The smallest representable box around the exact image; all space if w can be 0; nothing if the image is empty.
template <class T>
std::optional<Box<T>> transformed(const Box<T>& box, const test::RowMajor<T>& matrix);

}  // namespace boxen::oracle
