// A program written against <boxen/core.hpp> of release 1.0. Never edit it: see ../README.md.
#include <boxen/core.hpp>

#include <array>
#include <iterator>
#include <limits>
#include <list>
#include <numbers>
#include <optional>
#include <span>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "check.hpp"

using namespace boxen;
using namespace std;

template <class T>
struct Xyz {
    T x, y, z;
};

template <class T>
struct Crate {
    Box<T> box;
    Box<T> bounds() const { return box; }
};

template <class T>
struct Lamp {
    T position[3];
    T reach;
};

template <class T>
struct boxen::bounds_traits<Lamp<T>> {
    static Box<T> bounds(const Lamp<T>& lamp) { return bounds_of(Sphere<T>{Vec3<T>::from(lamp.position), lamp.reach}); }
};

template <template <class> class Kind, class F, class D>
constexpr bool aliases = is_same_v<Kind<float>, F>&& is_same_v<Kind<double>, D>;

static_assert(aliases<Vec3, Vec3f, Vec3d> && aliases<Box, Boxf, Boxd> && aliases<Ray, Rayf, Rayd>);
static_assert(aliases<Segment, Segmentf, Segmentd> && aliases<Plane, Planef, Planed>);
static_assert(aliases<Sphere, Spheref, Sphered> && aliases<Triangle, Trianglef, Triangled>);
static_assert(aliases<Frustum, Frustumf, Frustumd> && aliases<Mat4, Mat4f, Mat4d>);
static_assert(aliases<PreparedRay, PreparedRayf, PreparedRayd> && aliases<SlopeRay, SlopeRayf, SlopeRayd>);
static_assert(aliases<Hit, Hitf, Hitd> && aliases<Interval, Intervalf, Intervald>);
static_assert(aliases<Contact, Contactf, Contactd> && aliases<PointView, PointViewf, PointViewd>);

template <class... Shapes>
constexpr bool plain = ((is_trivially_copyable_v<Shapes> && is_aggregate_v<Shapes>)&&...);

template <class T>
constexpr T endless = numeric_limits<T>::infinity();

template <class T>
constexpr T no_number = numeric_limits<T>::quiet_NaN();

template <class T>
void vectors() {
    using V = Vec3<T>;
    const V v{.x = 2, .y = 3, .z = 6};
    const auto [x, y, z] = v;
    CHECK(x == 2 && y == 3 && z == 6 && v[0] == 2 && v[1U] == 3 && v[size_t{2}] == 6);
    CHECK_TYPE(V, Vec3{x, y, z});
    CHECK(V{} == V{0, 0, 0} && v != V{});
    CHECK(v + V{1, 1, 1} == V{3, 4, 7} && v - V{1, 1, 1} == V{1, 2, 5} && -v == V{-2, -3, -6});
    CHECK(v * 2 == V{4, 6, 12} && 2 * v == V{4, 6, 12} && v / 2 == V{1, 1.5, 3});
    CHECK(dot(v, {1, 2, 0}) == 8 && cross(v, {0, 0, 1}) == V{3, -2, 0} && about(length(v), 7));
    CHECK(about(normalized(v), 2.0 / 7, 3.0 / 7, 6.0 / 7));
    CHECK_TYPE(T, dot(v, v));
    CHECK_TYPE(T, length(v));
    V edited = v;
    edited[2] = 1;
    edited += {2, 1, 3};
    edited -= {0, 2, 4};
    edited *= 3;
    edited /= 2;
    CHECK(edited == V{6, 3, 0});

    const T raw[3]{2, 3, 6};
    CHECK(V::from(raw) == v && V::from(array{2, 3, 6}) == v && V::from(Xyz<short>{2, 3, 6}) == v);
    CHECK(V::from(span<const T, 3>(raw)) == v && V::from(Vec3d{2, 3, 6}) == v);
    CHECK(v.template to<Xyz<T>>().z == 6 && v.template to<array<T, 3>>() == array<T, 3>{2, 3, 6});
    static_assert(PointLike<Xyz<T>> && PointLike<array<T, 3>> && !PointLike<T*> && !PointLike<span<T>>);
}

template <class T>
void shapes() {
    using V = Vec3<T>;
    static_assert(plain<V, Box<T>, Ray<T>, Segment<T>, Plane<T>, Sphere<T>, Triangle<T>, Frustum<T>>);
    const V p{1, 2, 3};
    const V q{4, 5, 6};
    CHECK_TYPE(Box<T>, Box{p, q});
    CHECK_TYPE(Ray<T>, Ray{p, q});
    CHECK_TYPE(Ray<T>, Ray{p, q, 0, 1});
    CHECK_TYPE(Segment<T>, Segment{p, q});
    CHECK_TYPE(Plane<T>, Plane{p, 1});
    CHECK_TYPE(Sphere<T>, Sphere{p, 1});
    CHECK_TYPE(Triangle<T>, Triangle{p, q, p});

    const auto [low, high] = Box<T>{.min = p, .max = q};
    CHECK(low == p && high == q);
    const auto [origin, direction, t_min, t_max] = Ray<T>{.origin = p, .direction = q};
    CHECK(origin == p && direction == q && t_min == 0 && t_max == endless<T>);
    CHECK(Ray<T>{.origin = p, .direction = q, .t_min = 1, .t_max = 2} == Ray<T>{p, q, 1, 2});
    CHECK(Ray<T>{p, q}.at(2) == V{9, 12, 15});
    const auto [from, to] = Segment<T>{.a = p, .b = q};
    CHECK(from == p && to == q && Segment{p, q} != Segment{q, p});
    const auto [normal, offset] = Plane<T>{.normal = p, .offset = 4};
    CHECK(normal == p && offset == 4 && Plane{p, 4} != Plane{p, 5});
    const auto [center, radius] = Sphere<T>{.center = p, .radius = 4};
    CHECK(center == p && radius == 4 && Sphere{p, 4} != Sphere{p, 5});
    const auto [a, b, c] = Triangle<T>{.a = p, .b = q, .c = -p};
    CHECK(a == p && b == q && c == -p && Triangle{a, b, c} != Triangle{a, c, b});

    CHECK(is_valid(p) && is_valid(Box{p, q}) && is_valid(Ray{p, q}) && is_valid(Segment{p, q}));
    CHECK(is_valid(Plane{p, 0}) && is_valid(Sphere{p, endless<T>}) && is_valid(Triangle{p, p, p}));
    const V bad{0, no_number<T>, 0};
    CHECK(!is_valid(bad) && !is_valid(Box{q, p}) && !is_valid(Ray{p, q, 2, 1}) && !is_valid(Segment{p, bad}));
    CHECK(!is_valid(Plane{bad, 0}) && !is_valid(Sphere{p, -1}) && !is_valid(Triangle{p, q, bad}));
}

template <class T>
void one_box() {
    using B = Box<T>;
    using V = Vec3<T>;
    constexpr B box{{0, 0, 0}, {3, 4, 12}};
    static_assert(!box.is_empty() && box.center() == V{1.5, 2, 6} && contains(box, {1, 1, 1}));
    CHECK(B::from_corners({3, 0, 12}, {0, 4, 0}) == box && B::from_point({1, 2, 3}) == B{{1, 2, 3}, {1, 2, 3}});
    CHECK(B::from_center_size({1.5, 2, 6}, {3, 4, 12}) == box);
    CHECK(B::from_center_size({0, 0, 0}, 2) == B{{-1, -1, -1}, {1, 1, 1}});
    CHECK(Boxd::from(box) == Boxd{{0, 0, 0}, {3, 4, 12}});
    CHECK(box.is_bounded() && box.size() == V{3, 4, 12} && box.longest_axis() == 2);
    CHECK(box.min_size() == 3 && box.max_size() == 12 && about(box.mean_size(), 19.0 / 3));
    CHECK(box.volume() == 144 && box.surface_area() == 192);
    CHECK(about(box.origin_radius(), 13) && box.origin_radius_squared() == 169);
    CHECK(about(box.origin_radius_xy(), 5) && box.origin_radius_xy_squared() == 25);
    CHECK_TYPE(T, box.volume());
    CHECK_TYPE(int, box.longest_axis());
    const array<V, 8> corners = box.corners();
    CHECK(corners[1] == V{0, 0, 12} && corners[2] == V{0, 4, 0} && corners[4] == V{3, 0, 0});

    CHECK(box.expanded(1) == B{{-1, -1, -1}, {4, 5, 13}} && box.expanded({1, 0, 2}) == B{{-1, 0, -2}, {4, 4, 14}});
    CHECK(box.expanded(-2).is_empty() && box.translated({1, 2, 3}) == B{{1, 2, 3}, {4, 6, 15}});
    CHECK(box.merged({5, 1, 1}) == B{{0, 0, 0}, {5, 4, 12}} && box.merged(V{-1, 1, 1}).min.x == -1);
    CHECK(box.merged({{-1, 0, 0}, {0, 9, 0}}) == B{{-1, 0, 0}, {3, 9, 12}} && box.merged(B{}) == box);
    B grown;
    grown.merge({0, 0, 0}).merge(V{1, 0, 0}).merge({{0, 1, 0}, {0, 2, 3}}).expand(1).expand({1, 0, 0});
    CHECK(grown.translate({2, 1, 1}) == B{{0, 0, 0}, {5, 4, 5}});

    const B none{};
    CHECK(none.is_empty() && none.is_bounded() && none == B{{1, 0, 0}, {0, 0, 0}} && none.volume() == 0);
    CHECK(none.expanded(1).is_empty() && none.translated({1, 0, 0}).is_empty() && none.origin_radius() == 0);
    CHECK(!B::everything().is_bounded() && B::everything().max.x == endless<T>);
    CHECK_THROWS(domain_error, none.center());
    CHECK_THROWS(domain_error, none.size());
    CHECK_THROWS(domain_error, none.min_size());
    CHECK_THROWS(domain_error, none.max_size());
    CHECK_THROWS(domain_error, none.mean_size());
    CHECK_THROWS(domain_error, none.longest_axis());
    CHECK_THROWS(domain_error, none.corners());
    CHECK_THROWS(domain_error, closest_point(none, {0, 0, 0}));
    CHECK_THROWS(domain_error, B::everything().center());

    CHECK(to_string(box) == "[(0, 0, 0), (3, 4, 12)]" && to_string(none) == "[empty]");
    CHECK(to_string(box, 1) == "[(0.0, 0.0, 0.0), (3.0, 4.0, 12.0)]");
    CHECK(to_string(box.center()) + to_string(7) == "(1.5, 2, 6)7");
    ostringstream out;
    out << box << box.max;
    CHECK(out.str() == "[(0, 0, 0), (3, 4, 12)](3, 4, 12)");
}

template <class T>
void boxes_and_points() {
    using B = Box<T>;
    using V = Vec3<T>;
    const B box{{0, 0, 0}, {2, 2, 2}};
    CHECK(contains(box, {2, 2, 2}) && !contains(box, {3, 0, 0}) && contains(box, V{0, 0, 0}));
    CHECK(contains(box, {{0, 0, 0}, {1, 1, 1}}) && !contains(box, {{0, 0, 0}, {3, 1, 1}}) && contains(box, B{}));
    CHECK(intersects(box, {0, 0, 0}) && !intersects(box, {3, 0, 0}) && intersects(box, V{2, 0, 0}));
    CHECK(intersects(box, B{{2, 2, 2}, {3, 3, 3}}) && !intersects(box, B{{3, 0, 0}, {4, 1, 1}}));
    CHECK(intersects({{2, 2, 2}, {3, 3, 3}}, box) && !intersects(box, B{}));
    CHECK(intersects(box, {.min = {1, 1, 1}, .max = {3, 3, 3}}));
    CHECK(intersects({{0, 0, 0}, {1, 1, 1}}, Sphere<T>{{2, 0, 0}, 1}) && intersects<T>(box, box));
    CHECK(contains({{0, 0, 0}, {3, 3, 3}}, box));
    CHECK(intersects_xy(box, {{2, 2, 8}, {3, 3, 9}}) && !intersects_xy(box, {{3, 0, 0}, {4, 1, 1}}));
    CHECK(interiors_intersect(box, {{1, 1, 1}, {3, 3, 3}}) && !interiors_intersect(box, {{2, 0, 0}, {3, 1, 1}}));
    CHECK(intersection(box, {{1, 1, 1}, {3, 3, 3}}) == B{{1, 1, 1}, {2, 2, 2}});
    CHECK(closest_point(box, {5, 1, -1}) == V{2, 1, 0} && closest_point(box, V{1, 1, 1}) == V{1, 1, 1});
    CHECK(about(distance(box, {5, 6, 1}), 5) && about(distance(box, V{5, 6, 1}), 5));
    CHECK(about(distance(box, {{5, 6, 0}, {7, 7, 7}}), 5) && about(distance({{5, 6, 0}, {7, 7, 7}}, box), 5));
    CHECK(about(distance_squared(box, {5, 6, 1}), 25) && about(distance_squared(box, V{5, 6, 1}), 25));
    CHECK(about(distance_squared(box, {{5, 6, 0}, {7, 7, 7}}), 25));
    CHECK_TYPE(bool, intersects(box, box));
    CHECK_TYPE(V, closest_point(box, {0, 0, 0}));
    CHECK_TYPE(Vec3d, closest_point(box, Vec3d{}));
    CHECK_TYPE(T, distance(box, {0, 0, 0}));
    CHECK_TYPE(T, distance(box, Vec3f{}));
    CHECK_TYPE(double, distance(box, Vec3d{}));

    // Two of one type are also what std::distance takes, and iterators bring boxen's overloads in by their elements.
    CHECK(distance(box, box.translated({1, 0, 0})) == 0 && distance(box, B{}) == endless<T>);
    const vector<B> two{box, box};
    CHECK(distance(two.begin(), two.end()) == 2 && distance(two.data(), two.data() + 1) == 1);

    bool (*const meets)(const B&, const B&) = intersects;
    T (*const apart)(const B&, const V&) = boxen::distance;
    CHECK(meets(box, box) && about(apart(box, {4, 0, 0}), 2));
}

template <class T, class Line>
void through_a_box(const Line& line) {  // from (-4, 1, 1), at (12, 1, 1) for t = 1
    using V = Vec3<T>;
    const Box<T> room{{0, 0, 0}, {4, 3, 4}};
    CHECK_TYPE(optional<Interval<T>>, clip(room, line));
    CHECK_TYPE(optional<Hit<T>>, entrance(room, line));
    CHECK_TYPE(optional<Hit<T>>, surface_hit(room, line));
    CHECK(intersects(room, line) && !intersects(room.translated({0, 2, 0}), line));
    const auto [t_enter, t_exit] = clip(room, line).value();
    CHECK(about(t_enter, 0.25) && about(t_exit, 0.5));
    const auto [t, point, normal] = entrance(room, line).value();
    CHECK(about(t, 0.25) && point == V{0, 1, 1} && normal == V{-1, 0, 0});
    const Box<T> hall{{-8, 0, 0}, {4, 3, 4}};
    CHECK(entrance(hall, line) == Hit<T>{.t = 0, .point = {-4, 1, 1}, .normal = {}});
    CHECK(surface_hit(hall, line) == Hit<T>{0.5, {4, 1, 1}, {1, 0, 0}});
    CHECK(clip(hall, line) == Interval<T>{.t_enter = 0, .t_exit = 0.5});
    CHECK(!clip(Box<T>{}, line) && !entrance(Box<T>{}, line) && surface_hit(Box<T>{}, line) == nullopt);
}

template <class T>
void other_shapes() {
    using B = Box<T>;
    const Ray<T> ray{{-4, 1, 1}, {16, 0, 0}};
    through_a_box<T>(ray);
    through_a_box<T>(PreparedRay{ray});
    through_a_box<T>(SlopeRay{ray});
    through_a_box<T>(Segment<T>{{-4, 1, 1}, {12, 1, 1}});
    CHECK(PreparedRay<T>{ray}.ray() == ray && SlopeRay<T>(ray).ray() == ray);

    const B box{{0, 0, 0}, {2, 2, 2}};
    CHECK(intersects(box, Plane<T>{{0, 0, 1}, -2}) && !intersects(box, Plane<T>{{0, 0, 1}, -3}));
    CHECK(classify(box, Plane<T>{{0, 0, 1}, -3}) == Side::negative);
    CHECK(classify(box, Plane<T>{{0, 0, 1}, -2}) == Side::crossing);
    CHECK(classify(box, Plane<T>{{0, 0, 1}, 1}) == Side::positive);
    CHECK(classify(B{}, Plane<T>{{0, 0, 1}, 1}) == Side::none);
    CHECK(intersects_centered({1, 1, 1}, Plane<T>{{1, 1, 1}, 3}));
    CHECK(!intersects_centered(Vec3<T>{1, 1, 1}, {{1, 1, 1}, 4}));
    CHECK(intersects(box, Sphere<T>{{5, 6, 1}, 5}) && !intersects(box, Sphere<T>{{5, 6, 1}, 4}));
    CHECK(may_intersect(box, Sphere<T>{{5, 6, 1}, 4}) && !may_intersect(box, Sphere<T>{{5, 6, 1}, 3}));
    CHECK(intersects(box, Triangle<T>{{6, 0, 0}, {0, 6, 0}, {0, 0, 6}}));
    CHECK(!intersects(box, Triangle<T>{{7, 0, 0}, {0, 7, 0}, {0, 0, 7}}));
    const Sphere<T> ball = bounding_sphere(B{{0, 0, 0}, {4, 6, 12}});
    CHECK(ball.center == Vec3<T>{2, 3, 6} && ball.radius >= 7 && about(ball.radius, 7));
    CHECK(bounding_sphere(B{}).radius == 0 && isnan(bounding_sphere(B{}).center.x));

    CHECK_TYPE(optional<Contact<T>>, sweep(box, {}, box));
    const auto [t, normal, moved] = sweep(box, {8, 0, 0}, {{4, 0, 0}, {5, 2, 2}}).value();
    CHECK(about(t, 0.25) && normal == Vec3<T>{-1, 0, 0} && moved == B{{2, 0, 0}, {4, 2, 2}});
    CHECK(sweep(box, {1, 0, 0}, box) == Contact<T>{.t = 0, .normal = {}, .box = box});
    CHECK(!sweep(box, {8, 0, 0}, {{0, -1, 0}, {9, 0, 2}}));
}

template <class T>
void frusta_and_matrices() {
    using B = Box<T>;
    const auto view = Frustum<T>::perspective({0, 0, 0}, {0, 0, -1}, {0, 1, 0}, numbers::pi_v<T> / 2, 1, 1, 10);
    CHECK(is_valid(view) && classify(B{{-1, -1, -6}, {1, 1, -4}}, view) == Containment::inside);
    CHECK(classify(B{{-1, -1, -12}, {1, 1, -4}}, view) == Containment::partial);
    CHECK(classify(B{{-1, -1, 1}, {1, 1, 2}}, view) == Containment::outside);
    const B beyond_an_edge{{11, -1, -30}, {40, 1, -5}};
    CHECK(may_intersect(beyond_an_edge, view) && !intersects(beyond_an_edge, view));
    const auto& [planes] = view;
    CHECK(planes.size() == 6 && planes[0].normal.x > 0 && planes[3].normal.y < 0 && planes[5].normal.z > 0);
    CHECK(Frustum<T>{.planes = planes} == view);
    CHECK(intersects(beyond_an_edge, Frustum<T>::perspective({}, {0, 0, -1}, {0, 1, 0}, 2, 1, 1, endless<T>)));
    CHECK_THROWS(invalid_argument, Frustum<T>::perspective({}, {}, {0, 1, 0}, 1, 1, 1, 10));
    const B behind{{0, 0, -1}, {1, 1, -0.5}};
    CHECK(intersects(behind, Frustum<T>::from_matrix({}, Depth::minus_one_to_one)));
    CHECK(!intersects(behind, Frustum<T>::from_matrix(Mat4<T>{}, Depth::zero_to_one)));

    const T by_rows[16]{0, -1, 0, 5, 1, 0, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1};
    const array<T, 16> by_columns{0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 2, 0, 5, 0, 0, 1};
    const auto m = Mat4<T>::from_row_major(by_rows);
    CHECK(m == Mat4<T>::from_column_major(by_columns.data()) && m(0, 3) == 5 && m.rows[0][1] == -1 && m.is_affine());
    CHECK(m * Mat4<T>{} == m && (m * m)(1, 3) == 5 && (m * m)(2, 2) == 4);
    CHECK(transformed(Vec3<T>{1, 2, 3}, m) == Vec3<T>{3, 1, 6});
    CHECK(transformed(B{{0, 0, 0}, {1, 2, 3}}, m) == B{{3, 0, 0}, {5, 1, 6}} && transformed(B{}, m).is_empty());
    CHECK(transformed({{0, 0, 0}, {1, 2, 3}}, m) == B{{3, 0, 0}, {5, 1, 6}} && transformed(behind, {}) == behind);
    Mat4<T> by_depth;
    by_depth(3, 2) = 1;
    by_depth.rows[3][3] = 0;
    CHECK(!by_depth.is_affine() && transformed(Vec3<T>{2, 4, 2}, by_depth) == Vec3<T>{1, 2, 1});
    CHECK(transformed(B{{-1, -1, -1}, {1, 1, 1}}, by_depth) == B::everything());
}

template <class T>
Vec3<T> on_the_x_axis(int i) {
    return {static_cast<T>(i), 0, 0};
}

template <class T>
void bounds() {
    using B = Box<T>;
    using V = Vec3<T>;
    static_assert(Bounded<V> && Bounded<B> && Bounded<Segment<T>> && Bounded<Sphere<T>> && Bounded<Triangle<T>>);
    static_assert(Bounded<Crate<T>> && Bounded<Lamp<T>> && Bounded<Xyz<T>> && !Bounded<string>);
    const vector<V> points{{0, 5, 1}, {3, -1, 2}, {no_number<T>, 9, 9}};
    const B around{{0, -1, 1}, {3, 5, 2}};
    CHECK_TYPE(B, bounds_of(points));
    CHECK(bounds_of(points) == around && bounds_of(span(points)) == around && bounds_of(vector<V>{}).is_empty());
    CHECK(bounds_of({points[0], points[1]}) == around && bounds_of(list<Xyz<T>>{{0, 5, 1}, {3, -1, 2}}) == around);
    CHECK(bounds_of(points[0]) == B{{0, 5, 1}, {0, 5, 1}} && bounds_of(around) == around);
    CHECK(bounds_of(Segment{points[0], points[1]}) == around && bounds_of(Crate<T>{around}) == around);
    CHECK(bounds_of(Triangle<T>{points[0], points[1], {1, 1, 1}}) == around);
    const vector<Lamp<T>> lamps{{{0, 0, 0}, 1}, {{5, 0, 0}, 2}};
    CHECK(bounds_of(lamps) == B{{-1, -2, -2}, {7, 2, 2}} && bounds_of(lamps[0]) == B{{-1, -1, -1}, {1, 1, 1}});

    Mat4<T> shift;
    shift(0, 3) = 10;
    const B shifted{{10, -1, 1}, {13, 5, 2}};
    CHECK(bounds_of(points, shift) == shifted && bounds_of(3, on_the_x_axis<T>) == B{{0, 0, 0}, {2, 0, 0}});
    CHECK(bounds_of(points.size(), [&](auto i) { return points[i]; }) == around);
    CHECK(bounds_of_indexed({1, -1, 0}, points) == around && bounds_of_indexed({0, 1}, points, shift) == shifted);
    CHECK(bounds_of_indexed(vector{4, -1, 2}, &on_the_x_axis<T>) == B{{2, 0, 0}, {4, 0, 0}});

    const PointView<T> view{lamps[0].position, lamps.size(), sizeof(Lamp<T>)};
    CHECK(bounds_of(view) == B{{0, 0, 0}, {5, 0, 0}} && bounds_of(view, shift).max.x == 15);
    const T packed[]{0, 5, 1, 3, -1, 2};
    CHECK_TYPE(PointView<T>, PointView{packed, 2});
    const PointView<T> tight{.data = packed, .count = 2, .stride_bytes = 0};
    CHECK(bounds_of(tight) == around && tight.stride() == 3 * sizeof(T) && view.stride() == 4 * sizeof(T));
    V sum;
    for (const V point : tight) sum += point;
    CHECK(sum == V{3, 4, 3});
    CHECK_THROWS(invalid_argument, bounds_of(PointView<T>{packed, 2, sizeof(T)}));
}

void nothing_is_rounded_unasked() {
    const Boxf unit{{0, 0, 0}, {1, 1, 1}};
    const Vec3d just_outside{1 + 1e-12, 0, 0};
    CHECK(!contains(unit, just_outside) && !intersects(unit, just_outside) && distance(unit, just_outside) > 0);
    CHECK(Boxf::from(Boxd::from_point(just_outside)) == Boxf{{1, 0, 0}, {1 + 0x1p-23F, 0, 0}});
    CHECK(!contains(Boxd{{0, 0, 0}, {0.3, 1, 1}}, {0.30000000000000004, 0, 0}));
}

template <class T>
void run() {
    vectors<T>();
    shapes<T>();
    one_box<T>();
    boxes_and_points<T>();
    other_shapes<T>();
    frusta_and_matrices<T>();
    bounds<T>();
}

int main() {
    run<float>();
    run<double>();
    nothing_is_rounded_unasked();
    return failures != 0;
}
