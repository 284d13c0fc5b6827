// A program written against what release 1.1 added to <boxen/core.hpp>. Never edit it: see ../README.md.
#include <boxen/core.hpp>

#include <limits>
#include <numbers>
#include <optional>
#include <stdexcept>
#include <vector>

#include "../1.0/check.hpp"

using namespace boxen;
using namespace std;

template <template <class> class Kind, class F, class D>
constexpr bool aliases = is_same_v<Kind<float>, F>&& is_same_v<Kind<double>, D>;

static_assert(aliases<Capsule, Capsulef, Capsuled> && aliases<OrientedBox, OrientedBoxf, OrientedBoxd>);

template <class... Shapes>
constexpr bool plain = ((is_trivially_copyable_v<Shapes> && is_aggregate_v<Shapes>)&&...);

template <class T>
constexpr T endless = numeric_limits<T>::infinity();

// The points with |x| + |y| <= 2 and |z| <= 1.
template <class T>
constexpr OrientedBox<T> diamond{{0, 0, 0}, {Vec3<T>{1, 1, 0}, {-1, 1, 0}, {0, 0, 1}}};

template <class T>
void shapes() {
    using V = Vec3<T>;
    static_assert(plain<Capsule<T>, OrientedBox<T>, Interior<T>> && Bounded<Capsule<T>> && Bounded<OrientedBox<T>>);
    const V p{1, 2, 3};
    const V q{4, 5, 6};
    CHECK_TYPE(Capsule<T>, Capsule{p, q, 1});
    CHECK_TYPE(Interior<T>, Interior{Box{p, q}});
    const auto [a, b, radius] = Capsule<T>{.a = p, .b = q, .radius = 2};
    CHECK(a == p && b == q && radius == 2 && Capsule{p, q, 1} != Capsule{p, q, 2});
    const auto [center, half_axes] = OrientedBox<T>{.center = p, .half_axes = {q, p, -q}};
    CHECK(center == p && half_axes[0] == q && half_axes[2] == -q && OrientedBox<T>{center, half_axes} != diamond<T>);
    const auto [box] = Interior<T>{.box = {p, q}};
    CHECK(box == Box{p, q} && Interior{box} == Interior<T>{{p, q}});

    CHECK(is_valid(Capsule{p, p, 0}) && is_valid(diamond<T>) && is_valid(OrientedBox<T>{p, {}}));
    CHECK(!is_valid(Capsule{p, q, -1}) && !is_valid(OrientedBox<T>{{endless<T>, 0, 0}, {}}));
    CHECK(bounds_of(Capsule{p, q, 1}) == Box<T>{{0, 1, 2}, {5, 6, 7}});
    CHECK(bounds_of(diamond<T>) == Box<T>{{-2, -2, -1}, {2, 2, 1}});
    CHECK(bounds_of(vector{Capsule{p, p, 1}, Capsule{q, q, 0}}) == Box<T>{{0, 1, 2}, q});
}

template <class T>
void matrices() {
    using M = Mat4<T>;
    using V = Vec3<T>;
    const V p{1, 2, 3};
    CHECK(transformed(p, M::translation({1, 0, -1})) == V{2, 2, 2} && M::translation(p)(1, 3) == 2);
    CHECK(transformed(p, M::scaling({2, 3, -1})) == V{2, 6, -3} && M::scaling(2) == M::scaling(V{2, 2, 2}));
    CHECK(M::scaling(T{0.5}) == M::scaling({0.5, 0.5, 0.5}));
    CHECK(about(transformed(p, M::rotation({0, 0, 5}, numbers::pi_v<T> / 2)), -2, 1, 3));
    CHECK(about(transformed(p, M::from_quaternion(1, 0, 0, 1)), -2, 1, 3));
    CHECK(about(transformed(p, M::from_quaternion(0, 3, 0, 0)), 1, -2, -3));
    CHECK_THROWS(invalid_argument, M::rotation({0, 0, 0}, 1));
    CHECK_THROWS(invalid_argument, M::from_quaternion(0, 0, 0, 0));

    const M placed = M::translation(p) * M::scaling(2);
    CHECK_TYPE(optional<M>, placed.inverse());
    CHECK(transformed(p, placed) == V{3, 6, 9} && about(transformed(V{3, 6, 9}, placed.inverse().value()), 1, 2, 3));
    CHECK(!M::scaling({1, 0, 1}).inverse() && !M::translation({endless<T>, 0, 0}).inverse());
}

template <class T>
void triangles() {
    using V = Vec3<T>;
    const Triangle<T> sheet{{0, 0, 0}, {4, 0, 0}, {0, 4, 0}};
    CHECK_TYPE(V, closest_point(sheet, V{}));
    CHECK_TYPE(T, distance(sheet, V{}));
    CHECK(about(closest_point(sheet, {1, 1, 5}), 1, 1, 0) && about(closest_point(sheet, V{3, 3, 1}), 2, 2, 0));
    CHECK(about(distance(sheet, {1, 1, 5}), 5) && about(distance(sheet, V{-3, -4, 0}), 5));
    const Triangle<T> broken{{0, 0, 0}, {4, 0, 0}, {0, endless<T>, 0}};
    CHECK(distance(broken, V{}) == endless<T> && !intersects(broken, V{}));
    CHECK_THROWS(domain_error, closest_point(broken, V{}));

    CHECK(intersects(sheet, V{2, 2, 0}) && intersects(sheet, {1, 1, 0}) && !intersects(sheet, {1, 1, 1}));
    CHECK(!intersects(sheet, Vec3d{2 + 1e-12, 2, 0}));
    const Ray<T> down{{2, 2, 5}, {0, 0, -1}};
    CHECK(intersects(sheet, down) && intersects(sheet, PreparedRay{down}) && intersects(sheet, SlopeRay{down}));
    CHECK(intersects(sheet, Ray<T>{{-1, 1, 0}, {1, 0, 0}}) && !intersects(sheet, Ray<T>{{1, 1, 1}, {0, 0, 1}}));
    CHECK(intersects(sheet, Segment<T>{{1, 1, 0}, {1, 1, 1}}) && !intersects(sheet, Segment<T>{{1, 1, 1}, {1, 1, 2}}));
    CHECK(intersects(sheet, Plane<T>{{1, 0, 0}, -4}) && !intersects(sheet, Plane<T>{{1, 0, 0}, -5}));
    CHECK(intersects(sheet, Sphere<T>{{-3, -4, 0}, 5}) && !intersects(sheet, Sphere<T>{{-3, -4, 0}, 4.5}));
    CHECK(intersects(sheet, Capsule<T>{{-9, 1, 2}, {9, 1, 2}, 2}));
    CHECK(!intersects(sheet, Capsule<T>{{-9, 1, 2}, {9, 1, 2}, 1.5}));
    CHECK(intersects(sheet, Triangle<T>{{2, 2, 0}, {5, 5, 1}, {5, 5, -1}}));
    CHECK(!intersects(sheet, Triangle<T>{{3, 2, 0}, {5, 5, 1}, {5, 5, -1}}));
    CHECK(intersects(sheet, OrientedBox<T>{{6, 0, 1}, diamond<T>.half_axes}));
    CHECK(!intersects(sheet, OrientedBox<T>{{4, 3, 0}, diamond<T>.half_axes}));
    CHECK(intersects(sheet, Frustum<T>::perspective({1, 1, 5}, {1, 1, 0}, {0, 1, 0}, 1, 1, 1, 10)));
    CHECK(!intersects(sheet, Frustum<T>::perspective({1, 1, 5}, {1, 1, 0}, {0, 1, 0}, 1, 1, 1, 4)));
}

template <class T, class Line>
void into_the_diamond(const Line& line) {  // from (5, 1, 0), at (-3, 1, 0) for t = 1
    CHECK_TYPE(optional<Hit<T>>, entrance(diamond<T>, line));
    const auto [t, point, normal] = entrance(diamond<T>, line).value();
    CHECK(intersects(diamond<T>, line) && about(t, 0.5) && about(point, 1, 1, 0));
    CHECK(about(normal, 0.70710678, 0.70710678, 0));
    const OrientedBox<T> above{{0, 0, 2}, diamond<T>.half_axes};
    CHECK(!intersects(above, line) && !entrance(above, line));
    CHECK(entrance(OrientedBox<T>{{5, 0, 0}, diamond<T>.half_axes}, line) == Hit<T>{0, {5, 1, 0}, {}});
}

template <class T>
void oriented_boxes() {
    using B = Box<T>;
    using O = OrientedBox<T>;
    using V = Vec3<T>;
    const B car{{0, 0, 0}, {4, 2, 1}};
    CHECK(O::from(car) == O{{2, 1, 0.5}, {V{2, 0, 0}, {0, 1, 0}, {0, 0, 0.5}}});
    const auto placing = Mat4<T>::translation({1, 0, 0}) * Mat4<T>::scaling(2);
    const O placed{{5, 2, 1}, {V{4, 0, 0}, {0, 2, 0}, {0, 0, 1}}};
    CHECK(O::from({{0, 0, 0}, {4, 2, 1}}, placing) == placed && transformed(O::from(car), placing) == placed);

    const O shape = diamond<T>;
    CHECK(contains(shape, V{1, 1, 1}) && contains(shape, {2, 0, 0}) && !contains(shape, {2, 1, 0}));
    CHECK(intersects(shape, V{1, 1, 1}) && intersects(shape, {2, 0, 0}) && !intersects(shape, {2, 1, 0}));
    CHECK(!contains(shape, Vec3d{1 + 1e-12, 1, 0}));
    CHECK(intersects(B{{1, 1, 0}, {3, 3, 1}}, shape) && !intersects(B{{1.5, 1, 0}, {3, 3, 1}}, shape));
    CHECK(intersects(shape, O{{2, 2, 0}, shape.half_axes}) && !intersects(shape, O{{3, 2, 0}, shape.half_axes}));
    const Ray<T> ray{{5, 1, 0}, {-8, 0, 0}};
    into_the_diamond<T>(ray);
    into_the_diamond<T>(PreparedRay{ray});
    into_the_diamond<T>(SlopeRay{ray});
    into_the_diamond<T>(Segment<T>{{5, 1, 0}, {-3, 1, 0}});

    CHECK_TYPE(T, distance(car, shape));
    CHECK(distance(car, shape) == 0 && about(distance(car.translated({5, 0, 0}), shape), 3));
    CHECK(about(distance(shape, O{{7, 0, 6}, shape.half_axes}), 5) && distance(shape, placed) == 0);
    CHECK(distance(B{}, shape) == endless<T>);
}

template <class T>
void capsules() {
    const Box<T> cube{{0, 0, 0}, {2, 2, 2}};
    CHECK(intersects(cube, Capsule<T>{{5, 6, -9}, {5, 6, 9}, 5}));
    CHECK(!intersects(cube, Capsule<T>{{5, 6, -9}, {5, 6, 9}, 4.5}));
    CHECK_TYPE(T, distance(cube, Capsule<T>{}));
    CHECK(about(distance(cube, Capsule<T>{{5, 6, -9}, {5, 6, 9}, 1}), 4));
    CHECK(distance(cube, Capsule<T>{{1, 1, 1}, {5, 6, 9}, 0}) == 0);
    CHECK(distance(cube, Capsule<T>{{1, 1, 1}, {5, 6, 9}, -1}) == endless<T>);
}

template <class T>
void intersection_over_union() {
    using B = Box<T>;
    const B car{{0, 0, 0}, {4, 2, 1}};
    CHECK_TYPE(T, iou(car, car));
    CHECK_TYPE(T, iou(diamond<T>, diamond<T>));
    CHECK(about(iou(car, car.translated({1, 0, 0})), 0.6) && about(iou(car, car), 1));
    CHECK(iou(car, car.translated({4, 0, 0})) == 0 && iou(car, B{{0, 0, 0}, {4, 2, 0}}) == 0);
    CHECK(iou(car, B::everything()) == 0 && iou(diamond<T>, diamond<T>) == 1);
    CHECK(about(iou(diamond<T>, OrientedBox<T>::from({{-2, -2, -1}, {2, 2, 1}})), 0.5));
    CHECK(iou(diamond<T>, OrientedBox<T>{{2, 2, 0}, diamond<T>.half_axes}) == 0);
}

template <class T>
void run() {
    shapes<T>();
    matrices<T>();
    triangles<T>();
    oriented_boxes<T>();
    capsules<T>();
    intersection_over_union<T>();
}

int main() {
    run<float>();
    run<double>();
    return failures != 0;
}
