#pragma once

#include <boxen/core.hpp>

#include <optional>

// Everything that the core says about a box and a query, as plain data. answers.cpp is the only part of the comparison
// that calls the library, so it alone is compiled again to try another compiler or flag.
namespace boxen::test {

/// A query for sweep().
template <class T>
struct Move {
    Vec3<T> displacement;
    Box<T> obstacle;
};

/// A query for the box's own measures, and for its edits by an amount.
template <class T>
struct Edit {
    Vec3<T> amount;
};

/// A query for the tests of a triangle against each of the others.
template <class T>
struct AtTriangle {
    Triangle<T> triangle;
    Vec3<T> point;
    Ray<T> ray;
    Segment<T> segment;
    Plane<T> plane;
    Sphere<T> sphere;
    Capsule<T> capsule;
    Triangle<T> other;
    OrientedBox<T> oriented;
    Frustum<T> frustum;
};

/// The same for an oriented box.
template <class T>
struct AtOriented {
    OrientedBox<T> box;
    Vec3<T> point;
    Ray<T> ray;
    Segment<T> segment;
    OrientedBox<T> other;
};

// clang-format off
/// Calls X(T, Query) for every kind of query.
#define BOXEN_EACH_QUERY(X, T) \
    X(T, Edit) X(T, Vec3) X(T, Box) X(T, Ray) X(T, Segment) X(T, Plane) X(T, Sphere) X(T, Triangle) X(T, Frustum) \
    X(T, Mat4) X(T, Move) X(T, OrientedBox) X(T, Capsule) X(T, AtTriangle) X(T, AtOriented)
// clang-format on

template <class T>
struct LineAnswers {
    bool intersects;
    std::optional<Interval<T>> clip;
    std::optional<Hit<T>> entrance;
    std::optional<Hit<T>> surface_hit;
};

template <class Query>
struct Answers;

template <class T>
struct Answers<Edit<T>> {
    bool is_empty;
    bool equals_default;
    Box<T> translated;
    Box<T> expanded;
    Box<float> as_float;
    Sphere<T> bounding_sphere;
    T volume;
    T surface_area;
    T origin_radius;
    T origin_radius_squared;
    T origin_radius_xy;
    T origin_radius_xy_squared;
    // Not for an empty box, and the centre not for an unbounded one.
    Vec3<T> center;
    Vec3<T> size;
    T mean_size;
    int longest_axis;
};

template <class T>
struct Answers<Vec3<T>> {
    bool contains;
    bool intersects;
    T distance;
    T distance_squared;
    Vec3<T> closest_point;  ///< Not for an empty box.
    Box<T> merged;
};

template <class T>
struct Answers<Box<T>> {
    bool intersects;
    bool intersects_xy;
    bool interiors_intersect;
    bool contains;
    T distance;
    T distance_squared;
    Box<T> merged;
    Box<T> intersection;
    T iou;
};

template <class T>
struct Answers<Ray<T>> {
    bool is_valid;
    LineAnswers<T> plain;
    LineAnswers<T> prepared;
    LineAnswers<T> slopes;
    std::optional<Interval<T>> clip_by_default_range;  ///< The compiler sees that range, and so its infinity.
};

template <class T>
struct Answers<Segment<T>> {
    bool is_valid;
    LineAnswers<T> line;
    Box<T> bounds;
};

template <class T>
struct Answers<Plane<T>> {
    bool is_valid;
    bool intersects;
    bool intersects_centered;  ///< With the box's max as the half size.
    Side side;
};

template <class T>
struct Answers<Sphere<T>> {
    bool is_valid;
    bool intersects;
    bool may_intersect;
    Box<T> bounds;
};

template <class T>
struct Answers<Triangle<T>> {
    bool is_valid;
    bool intersects;
    Box<T> bounds;
    // From the box's max.
    T distance;
    Vec3<T> closest_point;  ///< If both are valid.
};

template <class T>
struct Answers<Frustum<T>> {
    bool is_valid;
    bool intersects;
    bool may_intersect;
    Containment containment;
};

template <class T>
struct Answers<Mat4<T>> {
    Box<T> transformed;
};

template <class T>
struct Answers<Move<T>> {
    std::optional<Contact<T>> contact;
};

template <class T>
struct Answers<Capsule<T>> {
    bool is_valid;
    bool intersects;
    Box<T> bounds;
    T distance;
};

template <class T>
struct Answers<OrientedBox<T>> : Answers<Capsule<T>> {};

/// Whether it intersects each.
template <class T>
struct Answers<AtTriangle<T>> {
    bool point, ray, segment, plane, sphere, capsule, other, oriented, frustum;
    std::optional<TriangleHit<T>> ray_hit;
};

template <class T>
struct Answers<AtOriented<T>> {
    bool point, ray, segment, other;
    std::optional<Hit<T>> ray_entrance;
    std::optional<Hit<T>> segment_entrance;
    T distance;
    T iou;
};

/// The parameters are plain classes because compilers disagree on how to mangle any other kind.
template <class T, class Query>
Answers<Query> answers_of(const Box<T>& box, const Query& query);

}  // namespace boxen::test
