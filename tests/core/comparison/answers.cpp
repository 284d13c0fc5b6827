#include "core/comparison/answers.hpp"

namespace boxen::test {
namespace {

template <class T, class Line>
LineAnswers<T> ask_line(const Box<T>& box, const Line& line) {
    return {intersects(box, line), clip(box, line), entrance(box, line), surface_hit(box, line)};
}

template <class T>
Answers<Edit<T>> ask(const Box<T>& box, const Edit<T>& edit) {
    const bool has_points = !box.is_empty();
    return {box.is_empty(),
            box == Box<T>{},
            box.translated(edit.amount),
            box.expanded(edit.amount),
            Box<float>::from(box),
            bounding_sphere(box),
            box.volume(),
            box.surface_area(),
            box.origin_radius(),
            box.origin_radius_squared(),
            box.origin_radius_xy(),
            box.origin_radius_xy_squared(),
            has_points && box.is_bounded() ? box.center() : Vec3<T>{},
            has_points ? box.size() : Vec3<T>{},
            has_points ? box.mean_size() : 0,
            has_points ? box.longest_axis() : 0};
}

template <class T>
Answers<Vec3<T>> ask(const Box<T>& box, const Vec3<T>& point) {
    return {contains(box, point),
            intersects(box, point),
            distance(box, point),
            distance_squared(box, point),
            box.is_empty() ? Vec3<T>{} : closest_point(box, point),
            box.merged(point)};
}

template <class T>
Answers<Box<T>> ask(const Box<T>& a, const Box<T>& b) {
    return {intersects(a, b), intersects_xy(a, b),    interiors_intersect(a, b),  contains(a, b),
            distance(a, b),   distance_squared(a, b), Box<T>{}.merge(a).merge(b), intersection(a, b),
            iou(a, b)};
}

template <class T>
Answers<Ray<T>> ask(const Box<T>& box, const Ray<T>& ray) {
    return {is_valid(ray), ask_line(box, ray), ask_line(box, PreparedRay<T>{ray}), ask_line(box, SlopeRay<T>{ray}),
            clip(box, Ray<T>{ray.origin, ray.direction})};
}

template <class T>
Answers<Segment<T>> ask(const Box<T>& box, const Segment<T>& segment) {
    return {is_valid(segment), ask_line(box, segment), bounds_of(segment)};
}

template <class T>
Answers<Plane<T>> ask(const Box<T>& box, const Plane<T>& plane) {
    return {is_valid(plane), intersects(box, plane), intersects_centered(box.max, plane), classify(box, plane)};
}

template <class T>
Answers<Sphere<T>> ask(const Box<T>& box, const Sphere<T>& sphere) {
    return {is_valid(sphere), intersects(box, sphere), may_intersect(box, sphere), bounds_of(sphere)};
}

template <class T>
Answers<Triangle<T>> ask(const Box<T>& box, const Triangle<T>& triangle) {
    return {is_valid(triangle), intersects(box, triangle), bounds_of(triangle), distance(triangle, box.max),
            is_valid(triangle) && is_valid(box.max) ? closest_point(triangle, box.max) : Vec3<T>{}};
}

template <class T>
Answers<Frustum<T>> ask(const Box<T>& box, const Frustum<T>& frustum) {
    return {is_valid(frustum), intersects(box, frustum), may_intersect(box, frustum), classify(box, frustum)};
}

template <class T>
Answers<Mat4<T>> ask(const Box<T>& box, const Mat4<T>& matrix) {
    return {transformed(box, matrix)};
}

template <class T>
Answers<Move<T>> ask(const Box<T>& box, const Move<T>& move) {
    return {sweep(box, move.displacement, move.obstacle)};
}

template <class T>
Answers<Capsule<T>> ask(const Box<T>& box, const Capsule<T>& capsule) {
    return {is_valid(capsule), intersects(box, capsule), bounds_of(capsule), distance(box, capsule)};
}

template <class T>
Answers<OrientedBox<T>> ask(const Box<T>& box, const OrientedBox<T>& other) {
    return {{is_valid(other), intersects(box, other), bounds_of(other), distance(box, other)}};
}

template <class T>
Answers<AtTriangle<T>> ask(const Box<T>& /*box*/, const AtTriangle<T>& at) {
    const Triangle<T>& t = at.triangle;
    return {intersects(t, at.point),   intersects(t, at.ray),     intersects(t, at.segment), intersects(t, at.plane),
            intersects(t, at.sphere),  intersects(t, at.capsule), intersects(t, at.other),   intersects(t, at.oriented),
            intersects(t, at.frustum), surface_hit(t, at.ray)};
}

template <class T>
Answers<AtOriented<T>> ask(const Box<T>& /*box*/, const AtOriented<T>& at) {
    return {contains(at.box, at.point),   intersects(at.box, at.ray), intersects(at.box, at.segment),
            intersects(at.box, at.other), entrance(at.box, at.ray),   entrance(at.box, at.segment),
            distance(at.box, at.other),   iou(at.box, at.other)};
}

}  // namespace

template <class T, class Query>
Answers<Query> answers_of(const Box<T>& box, const Query& query) {
    return ask(box, query);
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
#define BOXEN_INSTANTIATE(T, Query) template Answers<Query<T>> answers_of(const Box<T>&, const Query<T>&);
// NOLINTEND(bugprone-macro-parentheses)
BOXEN_EACH_QUERY(BOXEN_INSTANTIATE, float)
BOXEN_EACH_QUERY(BOXEN_INSTANTIATE, double)

}  // namespace boxen::test
