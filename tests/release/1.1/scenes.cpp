// A program written against the scenes and clashes of release 1.1. Never edit it: see ../README.md.
#include <boxen/boxen.hpp>

#include <algorithm>
#include <array>
#include <limits>
#include <optional>
#include <span>
#include <stdexcept>
#include <utility>
#include <vector>

#include "../1.0/check.hpp"

using namespace boxen;
using namespace std;

using Found = vector<Index>;
using Pairs = vector<pair<Index, Index>>;

template <template <class> class Kind, class F, class D>
constexpr bool aliases = is_same_v<Kind<float>, F>&& is_same_v<Kind<double>, D>;

static_assert(aliases<Scene, Scenef, Scened> && aliases<SceneHit, SceneHitf, SceneHitd>);
static_assert(aliases<ScenePoint, ScenePointf, ScenePointd> && aliases<SceneContact, SceneContactf, SceneContactd>);
static_assert(aliases<Clash, Clashf, Clashd>);

// A count of threads as programs hold one: in a variable, or as a constant of another type.
unsigned cores = 2;
constexpr size_t two = 2;

// The faces are at z = 0, y = 0, x = 0 and x + y + z = 4, wound outward.
template <class T>
Mesh<T> wedge() {
    return {{{0, 0, 0}, {4, 0, 0}, {0, 4, 0}, {0, 0, 4}}, {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}}};
}

// A wedge, and another 10 above it.
template <class T>
Scene<T> stack_of_two() {
    const Mesh mesh = wedge<T>();
    Scene<T> scene;
    scene.insert(mesh);
    scene.insert(mesh, Mat4<T>::translation({0, 0, 10}));
    return scene;
}

template <class T>
void contents() {
    using B = Box<T>;
    using M = Mat4<T>;
    CHECK(Scene<T>{}.empty() && Scene<T>().bounds().is_empty() && Scene<T>::max_size() >= 500'000'000);
    Scene<T> scene = stack_of_two<T>();
    CHECK_TYPE(Index, scene.insert(wedge<T>()));
    CHECK_TYPE(size_t, scene.memory_bytes());
    CHECK(scene.size() == 2 && !scene.empty() && scene.memory_bytes() > 0);
    CHECK(scene.matrix(0) == M{} && scene.matrix(1) == M::translation({0, 0, 10}));
    CHECK(scene.mesh(1).triangle(3) == wedge<T>().triangle(3));
    CHECK(scene.triangle(1, 3) == Triangle<T>{{4, 0, 10}, {0, 4, 10}, {0, 0, 14}});
    CHECK(scene.bounds() == B{{0, 0, 0}, {4, 4, 14}} && scene.bounds(1) == B{{0, 0, 10}, {4, 4, 14}});
    CHECK(bounds_of(scene) == scene.bounds());

    Scene<T> copy = scene;
    scene.remove(0);
    CHECK(scene.size() == 2 && scene.is_removed(0) && !copy.is_removed(0) && scene.bounds() == scene.bounds(1));
    CHECK_THROWS(out_of_range, scene.remove(0));
    CHECK_THROWS(out_of_range, scene.update(0, {}));
    CHECK_THROWS(out_of_range, scene.matrix(2));
    CHECK_THROWS(out_of_range, scene.triangle(1, 4));
    CHECK(scene.insert(wedge<T>(), M::scaling({-1, 2, 0})) == 0 && scene.bounds(0) == B{{-4, 0, 0}, {0, 8, 0}});
    CHECK(scene.insert({{{0, 0, 1}, {4, 0, 1}, {0, 4, 1}}, {{0, 1, 2}}}, {}) == 2);
    scene.update(1, M::scaling(2));
    CHECK(scene.bounds(1) == B{{0, 0, 0}, {8, 8, 8}});

    M projective;
    projective(3, 2) = 1;
    CHECK_THROWS(invalid_argument, scene.insert(wedge<T>(), projective));
    CHECK_THROWS(invalid_argument, scene.update(1, M::translation({numeric_limits<T>::infinity(), 0, 0})));
    CHECK(scene.size() == 3 && scene.matrix(1) == M::scaling(2));
    scene = std::move(copy);
    CHECK(scene.size() == 2);
}

template <class T>
void lines() {
    const Scene<T> scene = stack_of_two<T>();
    const Ray<T> down{{0.5, 2, 19}, {0, 0, -1}};
    CHECK_TYPE(optional<SceneHit<T>>, scene.first_hit(down));
    CHECK_TYPE(vector<SceneHit<T>>, scene.all_hits(down));
    const auto [instance, index, t, u, v, point, normal] = scene.first_hit(down).value();
    CHECK(instance == 1 && index == 3 && about(t, 7.5) && about(u, 0.5) && about(v, 0.375));
    CHECK(about(point, 0.5, 2, 11.5) && about(normal, 0.57735027, 0.57735027, 0.57735027));
    const SceneHit<T> top{.instance = 1, .index = 3, .t = t, .u = u, .v = v, .point = point, .normal = normal};
    CHECK(scene.first_hit(PreparedRay{down}) == top && scene.first_hit(SlopeRay{down}) == top);
    const auto hits = scene.all_hits(down);
    CHECK(hits.size() == 4 && hits[0] == top && hits[3].instance == 0 && hits[3].index == 0 && about(hits[3].t, 19));
    const Segment<T> by_an_edge{{2, -1, 9}, {2, 3, 13}};
    CHECK(scene.crossings(down) == hits && scene.crossings(by_an_edge).size() == 2);
    CHECK(scene.all_hits(by_an_edge).size() == 3 && scene.any(down) && scene.any(by_an_edge));
    CHECK(scene.first_hit(down, [](const SceneHit<T>& hit) { return hit.instance == 0; }) == hits[2]);
    CHECK(scene.any(down, [](auto hit) { return hit.t > 18; }) && !scene.any(down, [](auto) { return false; }));
    CHECK(!scene.any(scene.ray_from(instance, index, point, normal)));
    const auto next = scene.first_hit(scene.ray_from(1, 3, {0.5, 2, 11.5}, {0, 0, -1})).value();
    CHECK(next.instance == 1 && next.index == 0);

    const vector<Ray<T>> rays{down, {{9, 9, 9}, {0, 0, -1}}};
    const Segment<T> segments[]{{{9, 9, 9}, {8, 8, 8}}, {{1, 1, -1}, {1, 1, 1}}};
    vector<optional<SceneHit<T>>> firsts(2);
    scene.first_hits(rays, firsts);
    CHECK(firsts[0] == top && !firsts[1]);
    scene.first_hits(segments, firsts, 0);
    CHECK(!firsts[0] && firsts[1].value().instance == 0);
    scene.first_hits({rays.data(), 1}, {firsts.data(), 1}, cores);
    CHECK(firsts[0] == top);
    bool blocked[2]{};
    scene.any_hits(rays, blocked);
    CHECK(blocked[0] && !blocked[1]);
    scene.any_hits(segments, blocked, 0);
    CHECK(!blocked[0] && blocked[1]);
    scene.any_hits({rays.data(), 1}, {blocked, 1}, cores);
    CHECK(blocked[0]);
    CHECK_THROWS(invalid_argument, scene.first_hits(rays, {firsts.data(), 1}));
    CHECK_THROWS(invalid_argument, scene.any_hits(rays, {blocked, 1}));
    CHECK(scene.all_hits_each(rays) == Lists<SceneHit<T>>{hits, {0, 4, 4}});
    CHECK(scene.all_hits_each(span(rays), 0).items == hits && scene.all_hits_each(rays, two).items == hits);
    CHECK(scene.all_hits_each(segments, cores).offsets == vector<size_t>{0, 0, 1});

    Scene<T> mirrored;
    mirrored.insert(wedge<T>(), Mat4<T>::scaling({-1, 1, 1}));
    const auto seen = mirrored.first_hit(Ray<T>{{-0.5, 2, 9}, {0, 0, -1}}).value();
    CHECK(seen.index == 3 && about(seen.u, 0.5) && about(seen.v, 0.375) && about(seen.point, -0.5, 2, 1.5));
}

template <class T>
void points_and_sweeps() {
    const Scene<T> scene = stack_of_two<T>();
    CHECK_TYPE(optional<ScenePoint<T>>, scene.nearest({0, 0, 0}));
    const auto [instance, index, gap, u, v, point] = scene.nearest({1, 2, 7}).value();
    CHECK(instance == 1 && index == 0 && about(gap, 3) && about(u, 0.5) && about(v, 0.25) && about(point, 1, 2, 10));
    const ScenePoint<T> foot{.instance = 1, .index = 0, .distance = gap, .u = u, .v = v, .point = point};
    CHECK(scene.nearest({1, 2, 7}, gap) == foot && !scene.nearest({1, 2, 7}, 2) && !scene.nearest({1, 2, 7}, 2.5));
    const vector<Vec3<T>> points{{1, 2, 7}, {1, -1, 1}};
    array<optional<ScenePoint<T>>, 2> found;
    scene.nearest_each(points, found);
    CHECK(found[0] == foot && found[1].value().instance == 0 && found[1]->index == 1);
    scene.nearest_each(points, found, 0, 2);
    CHECK(!found[0] && found[1]);
    scene.nearest_each(points, found, 2);  // a count of threads, not a distance
    CHECK(found[0] == foot);
    scene.nearest_each({points.data(), 2}, found, cores, 0.5);
    CHECK(!found[0] && !found[1]);

    const Sphere<T> ball{{1, 2, 7}, 1};
    CHECK_TYPE(optional<SceneContact<T>>, scene.sweep(ball, {0, 0, 8}));
    const auto [met, triangle, t, where, normal] = scene.sweep(ball, {0, 0, 8}).value();
    CHECK(met == 1 && triangle == 0 && t > 0.2499 && t <= 0.25 && about(where, 1, 2, 10) && about(normal, 0, 0, -1));
    const SceneContact<T> bump{.instance = 1, .index = 0, .t = t, .point = where, .normal = normal};
    CHECK(scene.sweep(ball, Vec3<T>{0, 0, 8}) == bump && !scene.sweep(ball, {8, 0, 0}));
    CHECK(scene.sweep(Capsule<T>{{1, 1, -9}, {1, 1, -3}, 1}, {0, 0, 8}).value().instance == 0);
    CHECK(!scene.sweep({{1, 1, -9}, {1, 1, -1}, 1}, {1, 0, 0}));
}

template <class T, class Shape>
bool finds(const Scene<T>& scene, const Shape& shape, const Found& expected) {
    Found out{9};
    scene.find(shape, out);
    Found seen;
    scene.for_each(shape, [&](Index i) { seen.push_back(i); });
    return scene.find(shape) == expected && out == expected && ranges::is_permutation(seen, expected) &&
           scene.count(shape) == expected.size() && scene.any(shape) == !expected.empty();
}

template <class T>
void shapes() {
    const Scene<T> scene = stack_of_two<T>();
    CHECK(finds(scene, Vec3<T>{1, 1, 12}, {1}) && finds(scene, Vec3<T>{1, 1, 11}, {}));
    CHECK(finds(scene, Box<T>{{0, 0, 4}, {1, 1, 10}}, {0, 1}) && finds(scene, Sphere<T>{{0, 0, 7}, 3}, {0, 1}));
    CHECK(finds(scene, Ray<T>{{1, 1, 7}, {0, 0, 1}}, {1}) && finds(scene, Segment<T>{{1, 1, 7}, {1, 1, 2}}, {0}));
    CHECK(finds(scene, Plane<T>{{0, 0, 1}, -14}, {1}) && finds(scene, Capsule<T>{{0, 0, 5}, {0, 0, 8}, 1}, {0}));
    CHECK(finds(scene, OrientedBox<T>::from({{3, 3, 0}, {4, 4, 14}}), {}));
    CHECK(finds(scene, Triangle<T>{{0, 1, 11}, {-1, 1, 1}, {-1, 2, 1}}, {1}));
    CHECK(finds(scene, Frustum<T>::perspective({1, 1, 7}, {1, 1, 9}, {0, 1, 0}, 1, 1, 1, 99), {1}));

    CHECK(scene.find({1, 1, 12}) == Found{1} && scene.find({{0, 0, 0}, {1, 1, 1}}) == Found{0});
    CHECK(scene.count({1, 1, 12}) == 1 && scene.count({{0, 0, 0}, {1, 1, 11}}) == 2);
    CHECK(scene.any({{0, 0, 0}, {1, 1, 1}}) && !scene.any({{3, 3, 3}, {4, 4, 4}}));
    int calls = 0;
    scene.for_each({{0, 0, 0}, {1, 1, 11}}, [&](auto) { return ++calls, false; });
    CHECK(calls == 1);
}

template <class T>
void two_instances() {
    Scene<T> scene = stack_of_two<T>();
    CHECK_TYPE(optional<Gap<T>>, scene.closest_points(0, 1));
    const Gap<T> gap = scene.closest_points(0, 1).value();
    CHECK(gap.index_a == 1 && gap.index_b == 0 && about(gap.distance, 6));
    CHECK(about(gap.point_a, 0, 0, 4) && about(gap.point_b, 0, 0, 10));
    CHECK(scene.closest_points(0, 1, 7) == gap && !scene.closest_points(0, 1, 5.5));
    CHECK(!scene.intersects(0, 1) && scene.pairs(0, 1).empty());

    scene.update(1, Mat4<T>::translation({-1, -1, 4}));  // its base rests on the other's tip
    CHECK(scene.intersects(0, 1) && scene.pairs(0, 1) == Pairs{{1, 0}, {2, 0}, {3, 0}});
    CHECK(scene.pairs(1, 0, 0) == Pairs{{0, 1}, {0, 2}, {0, 3}} && scene.pairs(0, 1, cores) == scene.pairs(0, 1));
    CHECK_THROWS(out_of_range, scene.intersects(0, 2));
}

template <class T>
void clashing_parts() {
    using M = Mat4<T>;
    const Mesh part = wedge<T>();
    Scene<T> scene;
    for (const T x : {T{0}, T{4}, T{7}, T{11.5}}) scene.insert(part, M::translation({x, 0, 0}));
    CHECK_TYPE(vector<Clash<T>>, scene.clashes());
    const auto found = scene.clashes(1);
    CHECK(found.size() == 3);
    const Clash<T>& touching = found.at(0);
    CHECK(touching.a == 0 && touching.b == 1 && touching.kind == ClashKind::touch && touching.distance == 0);
    CHECK(touching.depth == 0 && about(touching.point_a, 4, 0, 0) && about(touching.point_b, 4, 0, 0));
    const Clash<T>& overlapping = found.at(1);
    CHECK(overlapping.a == 1 && overlapping.b == 2 && overlapping.kind == ClashKind::overlap);
    CHECK(overlapping.distance == 0 && overlapping.depth > 0);
    const Clash<T>& apart = found.at(2);
    CHECK(apart.a == 2 && apart.b == 3 && apart.kind == ClashKind::close && about(apart.distance, 0.5));
    CHECK(apart.depth == 0 && about(apart.point_a, 11, 0, 0) && about(apart.point_b, 11.5, 0, 0));
    CHECK(scene.clashes().size() == 2 && scene.clashes(0).size() == 2 && scene.clashes(0.25).size() == 2);
    CHECK(scene.clashes(0, 0) == scene.clashes() && scene.clashes(1, 2) == found && scene.clashes(1, cores) == found);
    CHECK(scene.clashes(0.75F, two).size() == 3 && Scene<T>{}.clashes().empty());
    CHECK_THROWS(invalid_argument, scene.clashes(-1));

    Scene<T> nested;
    nested.insert(part);
    nested.insert(part, M::translation({0.5, 0.5, 0.5}) * M::scaling(T{0.25}));
    CHECK(!nested.intersects(0, 1) && nested.clashes().at(0).kind == ClashKind::overlap);
    nested.update(1, {});
    CHECK(nested.clashes().size() == 1 && nested.clashes().at(0).kind == ClashKind::overlap);
}

template <class T>
void run() {
    contents<T>();
    lines<T>();
    points_and_sweeps<T>();
    shapes<T>();
    two_instances<T>();
    clashing_parts<T>();
}

int main() {
    run<float>();
    run<double>();
    return failures != 0;
}
