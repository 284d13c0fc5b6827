// A program written against the solids, sections and clashes of release 2.0. Never edit it: see ../README.md.
#include <boxen/boxen.hpp>

#include <algorithm>
#include <array>
#include <optional>
#include <stdexcept>
#include <vector>

#include "../1.0/check.hpp"

using namespace boxen;
using namespace std;

using Found = vector<Index>;

// The sides of Box::corners(), wound outward: at the least and the greatest x, then y, then z.
const vector<array<Index, 4>> sides{{0, 1, 3, 2}, {4, 6, 7, 5}, {0, 4, 5, 1}, {2, 3, 7, 6}, {0, 2, 6, 4}, {1, 5, 7, 3}};

template <class T>
Mesh<T> block(const Box<T>& box) {
    return Mesh<T>(box.corners(), sides);
}

void solids() {
    // A wedge with faces at z = 0, y = 0, x = 0 and x + y + z = 4. The first is flipped, and the last listed twice.
    const vector<Vec3d> corners{{0, 0, 0}, {4, 0, 0}, {0, 4, 0}, {0, 0, 4}};
    const Meshd dirty(corners, vector<Index>{0, 1, 2, 0, 1, 3, 0, 3, 2, 1, 2, 3, 1, 2, 3});
    CHECK(dirty.contains({1, 1, 1}) && dirty.contains({1, 1, 1}, Inside::solid));
    CHECK(!dirty.contains({1, 1, 1}, Inside::even_odd) && dirty.spanned_edges().empty());
    CHECK(ranges::equal(dirty.mended_orientation(), array{-1, 1, 1, 1, 0}));
    const optional<MeshPointd> floor = dirty.signed_nearest({1, 1, 0.25});
    CHECK(floor && floor->index == 0 && about(floor->distance, -0.25) && about(floor->point, 1, 1, 0));

    const vector<Vec3d> points{{1, 1, 0.25}, {1, 1, -2}};
    bool inside[2];
    vector<double> distances(2);
    vector<optional<MeshPointd>> found(2);
    dirty.contains_each(points, inside, Inside::solid);
    dirty.signed_distances(points, distances, Inside::solid, 2);
    CHECK(inside[0] && !inside[1] && about(distances[0], -0.25) && about(distances[1], 2));
    dirty.signed_nearest_each(points, found);
    CHECK(about(found[0].value().distance, -0.25));
    dirty.signed_nearest_each(points, found, 2, Inside::solid);
    CHECK(about(found[1].value().point, 1, 1, 0));
    dirty.nearest_each(points, found, 1.5);
    CHECK(found[0] && !found[1]);

    const Meshd tent(corners, vector<Index>{0, 1, 3, 0, 3, 2, 1, 2, 3});
    const Gridd grid = Gridd::from_resolution(tent.bounds(), 8);
    CHECK(tent.spanned_edges().size() == 3 && voxelize(tent, grid, Fill::solid)(1, 1, 1));
    CHECK_THROWS(invalid_argument, voxelize(tent, grid, Fill::even_odd));
}

template <class T>
void meshes() {
    const Mesh<T> cube = block<T>({{0, 0, 0}, {2, 2, 2}}), beside = block<T>({{5, 0, 0}, {6, 2, 2}});
    CHECK(cube.size() == 12 && cube.vertices().size() == 8 && cube.faces().size() == 12);
    CHECK(about(cube.normals()[11], 0, 0, 1) && about(cube.areas()[0], 2));
    const auto [points, indices] = cube.sample(20);
    CHECK(points.size() == 20 && about(distance(cube.triangle(indices[7]), points[7]), 0));
    const Samples<T> seeded = cube.sample(20, 0, 2);
    CHECK(seeded.points == points && seeded.indices == indices && cube.sample(20, 1).points != points);

    const auto is_top = [](Index i) { return i >= 10; };
    CHECK(about(cube.nearest({1, 1, -1}, 9, is_top).value().distance, 3));
    CHECK(cube.any(Sphere<T>{{1, 1, 3}, 1}, is_top) && !cube.any(Sphere<T>{{1, 1, -1}, 1}, is_top));
    CHECK(cube.find_each(vector<Sphere<T>>{{{1, 1, 3}, 1}})[0].size() == 2);
    const Lists<MeshHit<T>> through = cube.crossings_each(vector<Ray<T>>{{{1, 1, 5}, {0, 0, -1}}});
    CHECK(through[0].size() == 2 && about(through[0][1].t, 5));
    CHECK(!cube.intersects(beside) && about(cube.closest_points(beside).value().distance, 3));
    CHECK(!cube.closest_points(beside, 2));

    // An outline runs anticlockwise from its least point. The bottom face gives one, and the top face none.
    const Lists<Vec3<T>> cut = cube.section(Plane<T>{{0, 0, 1}, -1});
    CHECK(cut.size() == 1 && cut[0].size() == 5 && cut[0].front() == cut[0].back());
    CHECK(about(cut[0][0], 0, 0, 1) && about(cut[0][1], 2, 0, 1) && about(cut[0][2], 2, 2, 1));
    const auto layers = cube.sections({0, 0, 1}, vector<T>{0, 2}, 2);
    CHECK(layers.size() == 2 && layers[0].size() == 1 && layers[1].size() == 0);
    CHECK(cube.intersection_curves(block<T>({{0.5, 0.5, -1}, {1.5, 1.5, 3}})).size() == 2);
    CHECK_THROWS(invalid_argument, cube.section(Plane<T>{{0, 0, 0}, 1}));
}

template <class T>
void scenes() {
    // Cubes of 2 along x: 0 and 1 touch, 1 and 2 overlap by 0.5, and 3 is 0.5 from 2. 4 is a copy of 3.
    const Mesh<T> cube = block<T>({{0, 0, 0}, {2, 2, 2}});
    Scene<T> scene;
    for (const T x : {0.0F, 2.0F, 3.5F, 6.0F, 6.0F}) scene.insert(cube, Mat4<T>::translation({x, 0, 0}));
    const vector<Clash<T>> found = scene.clashes({.tolerance = 0});
    CHECK(found.size() == 3 && found.at(0).kind == ClashKind::touch && found.at(2).duplicate);
    const auto [a, b, kind, gap, depth, point_a, point_b, duplicate] = scene.clashes().at(1);
    CHECK(a == 1 && b == 2 && kind == ClashKind::overlap && gap == 0 && !duplicate);
    CHECK(depth >= 0.45 && depth < 0.5001 && about(length(point_b - point_a), depth));
    CHECK(scene.clashes({.tolerance = 0.75}).at(1).kind == ClashKind::touch);
    const Found pipes{3}, walls{0, 2};
    const vector<Clash<T>> sets = scene.clashes({.clearance = 1, .a = pipes, .b = walls}, 2);
    CHECK(sets.size() == 1 && sets.at(0).a == 3 && sets.at(0).b == 2 && sets.at(0).kind == ClashKind::close);
    ClashOptions<T> options;
    options.a = pipes;
    CHECK(scene.clashes(options).size() == 1 && scene.clashes(options).at(0).b == 4);

    const Index within = scene.insert(block<T>({{0.5, 0.5, 0.5}, {1, 1, 1}}));
    CHECK(scene.collides(0, within) && !scene.intersects(0, within) && !scene.collides(2, 3, 2));
    bool inside[2];
    scene.contains_each(vector<Vec3<T>>{{7, 1, 1}, {5.75, 1, 1}}, inside);
    CHECK(scene.contains({7, 1, 1}) && inside[0] && !inside[1]);
    CHECK(scene.nearest({-1, 1, 1}, 9, [](Index i) { return i == 2; }).value().instance == 2);
    CHECK(!scene.any(Sphere<T>{{-1, 1, 1}, 1}, [](Index i) { return i != 0; }));
    CHECK(ranges::equal(scene.find_each(vector<Sphere<T>>{{{9, 1, 1}, 1}})[0], Found{3, 4}));
    CHECK(scene.crossings_each(vector<Ray<T>>{{{7, 1, 5}, {0, 0, -1}}}, 2)[0].size() == 4);
}

void executions() {
    const BoxTreef tree(vector<Boxf>(100, {{0, 0, 0}, {1, 1, 1}}), Execution{});
    double last = 0;
    const auto poll = [&](double done) {
        CHECK(last <= done && done <= 1);
        last = done;
    };
    CHECK(tree.pairs({2, poll}).size() == 4950 && tree.pairs(Execution{0}).size() == 4950);

    struct TooSlow {};
    const BoxTreef crowd(vector<Boxf>(20'000, {{0, 0, 0}, {1, 1, 1}}));
    CHECK_THROWS(TooSlow, crowd.pairs({1, [](double) { throw TooSlow{}; }}));
    CHECK(crowd.count(Vec3f{1, 1, 1}) == 20'000);
}

void shapes() {
    const optional<TriangleHitd> hit =
        surface_hit(Triangled{{0, 0, 0}, {4, 0, 0}, {0, 4, 0}}, Rayd{{1, 2, 3}, {0, 0, -1}});
    const auto [t, u, v, point, normal] = hit.value();
    CHECK(about(t, 3) && about(u, 0.25) && about(v, 0.5) && about(point, 1, 2, 0) && about(normal, 0, 0, 1));

    const Boxd car{{-2, -1, 0}, {2, 1, 1}};
    const auto across = OrientedBoxd::from_center_size_yaw({0, 0, 0.5}, {4, 2, 1}, 1.5707963267948966);
    CHECK(about(iou(OrientedBoxd::from_corners(car.corners()), across), 1.0 / 3));
    const vector<Boxd> rows{car}, columns{car.translated({1, 0, 0}), car.translated({4, 0, 0})};
    vector<double> ious(2);
    iou_matrix(rows, columns, ious);
    CHECK(about(ious[0], 0.6) && ious[1] == 0);
}

int main() {
    solids();
    meshes<float>();
    meshes<double>();
    scenes<float>();
    scenes<double>();
    executions();
    shapes();
    return failures != 0;
}
