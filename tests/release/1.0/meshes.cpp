// A program written against the meshes and voxels of release 1.0. Never edit it: see ../README.md.
#include <boxen/boxen.hpp>

#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <stdexcept>
#include <vector>

#include "check.hpp"

using namespace boxen;
using namespace std;

using Found = vector<Index>;
using Counts = array<size_t, 3>;

template <template <class> class Kind, class F, class D>
constexpr bool aliases = is_same_v<Kind<float>, F>&& is_same_v<Kind<double>, D>;

static_assert(aliases<Mesh, Meshf, Meshd> && aliases<MeshHit, MeshHitf, MeshHitd> && aliases<Grid, Gridf, Gridd>);

template <class T>
struct Xyz {
    T x, y, z;
};

// The faces are at z = 0, y = 0, x = 0 and x + y + z = 4, wound outward.
template <class T>
Mesh<T> wedge() {
    return {{{0, 0, 0}, {4, 0, 0}, {0, 4, 0}, {0, 0, 4}}, {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}}};
}

template <class T>
void building() {
    const vector<Vec3<T>> points{{0, 0, 1}, {4, 0, 1}, {0, 4, 1}};
    const Triangle<T> expected{{0, 0, 1}, {4, 0, 1}, {0, 4, 1}};
    const Mesh sheet(points, vector{0, 1, 2});
    CHECK_TYPE(Mesh<T>, sheet);
    CHECK_TYPE(Mesh<T>, Mesh(span(points), vector<array<int, 3>>{}, 2));
    CHECK(sheet.size() == 1 && !sheet.empty() && sheet.triangle(0) == expected && !sheet.is_closed());
    CHECK(sheet.bounds() == Box<T>{{0, 0, 1}, {4, 4, 1}} && bounds_of(sheet) == sheet.bounds());
    CHECK(sheet.memory_bytes() > 0 && Mesh<T>{}.empty() && Mesh<T>::max_size() >= 500'000'000);
    CHECK(Mesh<T>(points, {{0, 1, 2}}).triangle(0) == expected);
    CHECK(Mesh<T>({{0, 0, 1}, {4, 0, 1}, {0, 4, 1}}, {{0, 1, 2}}, 0).triangle(0) == expected);
    CHECK(Mesh<T>(points, vector<Xyz<uint16_t>>{{0, 1, 2}}, 2).triangle(0) == expected);
    const float raw[3][3]{{0, 0, 1}, {4, 0, 1}, {0, 4, 1}};
    const int64_t faces[1][3]{{0, 1, 2}};
    CHECK(Mesh<T>(raw, faces).triangle(0) == expected);
    CHECK(Mesh(PointView<T>{&points[0].x, 3}, vector<size_t>{0, 1, 2}).triangle(0) == expected);
    CHECK(BoxTree(vector{sheet, wedge<T>()}).find({0, 0, 3}) == Found{1});
    CHECK_THROWS(out_of_range, sheet.triangle(1));
    CHECK_THROWS(out_of_range, Mesh<T>(points, {{0, 1, 3}}));
    CHECK_THROWS(invalid_argument, Mesh<T>(points, vector{0, 1}));

    const Mesh<T> broken({{0, 0, 1}, {4, 0, 1}, {0, numeric_limits<T>::infinity(), 1}}, {{0, 1, 2}});
    CHECK(broken.size() == 1 && broken.find({{0, 0, 0}, {9, 9, 9}}).empty());
    CHECK(!sheet.any(Ray<T>{{-1, 1, 1}, {1, 0, 0}}));  // in the triangle's plane
    CHECK(sheet.contains({1, 1, 0}, Inside::even_odd) && !sheet.contains({1, 1, 2}, Inside::even_odd));
}

template <class T>
void lines() {
    const Mesh mesh = wedge<T>();
    const Ray<T> down{{0.5, 2, 9}, {0, 0, -1}};
    CHECK_TYPE(optional<MeshHit<T>>, mesh.first_hit(down));
    CHECK_TYPE(vector<MeshHit<T>>, mesh.all_hits(down));
    CHECK_TYPE(bool, mesh.any(down));
    const auto [index, t, u, v, point, normal] = mesh.first_hit(down).value();
    CHECK(index == 3 && about(t, 7.5) && about(u, 0.5) && about(v, 0.375) && about(point, 0.5, 2, 1.5));
    CHECK(about(normal, 0.57735027, 0.57735027, 0.57735027));
    const MeshHit<T> top{.index = index, .t = t, .u = u, .v = v, .point = point, .normal = normal};
    CHECK(mesh.first_hit(PreparedRay{down}) == top && mesh.first_hit(SlopeRay{down}) == top);
    const auto both = mesh.all_hits(down);
    CHECK(both.size() == 2 && both[0] == MeshHit<T>{index, t, u, v, point, normal});
    CHECK(both.at(1).index == 0 && about(both[1].t, 9) && about(both[1].normal, 0, 0, -1));
    const auto on_an_edge = mesh.all_hits(Segment<T>{{2, -1, -1}, {2, 0.5, 0.5}});
    CHECK(on_an_edge.size() == 2 && on_an_edge[0].index + on_an_edge[1].index == 1);
    CHECK(mesh.any(down) && mesh.any(PreparedRay{down}) && mesh.any(SlopeRay{down}));
    CHECK(!mesh.any(Segment<T>{{1, 1, 1}, {1, 1, 0.5}}) && !mesh.first_hit(Ray{down.origin, down.direction, 0, 7}));

    const vector<Ray<T>> rays{down, {{9, 9, 9}, {0, 0, -1}}};
    vector<optional<MeshHit<T>>> hits(2);
    mesh.first_hits(rays, hits);
    CHECK(hits[0] == top && !hits[1]);
    const Segment<T> segments[]{{{9, 9, 9}, {8, 8, 8}}, {{1, 1, -1}, {1, 1, 1}}};
    mesh.first_hits(segments, hits, 0);
    CHECK(!hits[0] && hits[1].value().index == 0 && about(hits[1]->t, 0.5));
    array<optional<MeshHit<T>>, 1> one;
    mesh.first_hits({rays.data(), 1}, one, 2);
    CHECK(one[0] == top);
    CHECK_THROWS(invalid_argument, mesh.first_hits(rays, one));
}

template <class T>
struct Region {
    operator Box<T>() const { return {{1, 1, -1}, {1, 1, 0}}; }
};

template <class T>
void boxes_and_points() {
    using V = Vec3<T>;
    const Mesh mesh = wedge<T>();
    CHECK_TYPE(Found, mesh.find(Box<T>{}));
    CHECK(mesh.find({{0, 0, 0}, {1, 1, 1}}) == Found{0, 1, 2} && mesh.find({V{1, 1, 1}, V{2, 2, 2}}) == Found{3});
    CHECK(mesh.find({.min = {1, 1, 1}, .max = {2, 2, 2}}) == Found{3} && mesh.find({}).empty());
    CHECK(mesh.find(Box<T>::everything()) == Found{0, 1, 2, 3} && mesh.find(Region<T>{}) == Found{0});

    CHECK_TYPE(bool, mesh.contains({0, 0, 0}));
    CHECK(mesh.is_closed() && mesh.contains({1, 1, 1}) && mesh.contains({1, 1, 2}) && !mesh.contains({1, 1, 3}));
    CHECK(mesh.contains({}) && mesh.contains(V{4, 0, 0}) && !mesh.contains({.x = 5, .y = 0, .z = 0}));
    const vector<V> points{{1, 1, 1}, {1, 1, 3}};
    bool raw[2]{false, true};
    mesh.contains_each(points, raw);
    CHECK(raw[0] && !raw[1]);
    array<bool, 2> inside{false, true};
    mesh.contains_each(span(points), inside, 0);
    CHECK(inside == array{true, false});
    mesh.contains_each({&points[1], 1}, {raw, 1}, 2);
    CHECK(!raw[0]);
    mesh.contains_each(points, raw, {});
    CHECK(raw[0]);
    CHECK_THROWS(invalid_argument, mesh.contains_each(points, {raw, 1}));
}

template <class T>
void grids() {
    using B = Box<T>;
    const B box{{0, 0, 0}, {4, 2, 1}};
    const Grid<T> grid(box, {2, 2, 4});
    CHECK_TYPE(Grid<T>, Grid(box, {2, 2, 4}));
    CHECK_TYPE(Counts, grid.counts());
    CHECK(grid.box() == box && grid.counts() == Counts{2, 2, 4} && grid.cell_size() == Vec3<T>{2, 1, 0.25});
    CHECK(grid.cell(1, 0, 3) == B{{2, 0, 0.75}, {4, 1, 1}});
    int side = 2;
    CHECK(Grid<T>({{0, 0, 0}, {4, 2, 1}}, {side, side, 2 * side}) == grid && Grid<T>(box, grid.counts()) == grid);
    CHECK(Grid<T>::from_resolution(box, 2) == Grid<T>({{0, 0, 0}, {4, 2, 2}}, {2, 1, 1}));
    CHECK(Grid<T>::from_cell_size({{0, 0, 0}, {4, 2, 1}}, 0.5).counts() == Counts{8, 4, 2});
    CHECK(Grid<T>::from_cell_size(box, 1).counts() == Counts{4, 2, 1});
    static_assert(Grid<T>::max_count >= 1 << 24 && Grid<T>::max_cells >= uint64_t{1} << 35);
    CHECK_THROWS(out_of_range, grid.cell(2, 0, 0));
    CHECK_THROWS(invalid_argument, Grid<T>(box, {0, 1, 1}));
    CHECK_THROWS(invalid_argument, Grid<T>(B{}, {1, 1, 1}));
    CHECK_THROWS(invalid_argument, Grid<T>::from_resolution(B::everything(), 1));
    CHECK_THROWS(invalid_argument, Grid<T>::from_cell_size(box, 0));
    CHECK_THROWS(length_error, Grid<T>(box, Counts{Grid<T>::max_count + 1, 1, 1}));
}

template <class T>
void voxels() {
    // Cell (i, j, k) meets the wedge if i + j + k <= 8, and is clear of its faces if none is 0 and i + j + k < 5.
    const Mesh mesh = wedge<T>();
    const auto grid = Grid<T>::from_resolution(mesh.bounds(), 8);
    const auto shell = voxelize(mesh, grid);
    const auto solid = voxelize(mesh, grid, Fill::solid);
    CHECK_TYPE(Voxels, shell);
    CHECK(solid.count() == 162 && shell.count() == 158 && shell.counts() == Counts{8, 8, 8});
    CHECK(solid(1, 1, 1) && !shell(1, 1, 1) && shell(0, 0, 0) && !solid(7, 7, 7) && shell != solid);
    CHECK(voxelize(mesh, grid, {}) == shell && voxelize(mesh, grid, {}, {}) == shell);
    CHECK(voxelize(mesh, grid, Fill::surface, 2) == shell && voxelize(mesh, grid, Fill::solid, 0) == solid);
    CHECK(voxelize(mesh, {mesh.bounds(), {8, 8, 8}}) == shell && voxelize({}, grid).count() == 0);
    Voxels (*const call)(const Mesh<T>&, const Grid<T>&, Fill, const Execution&) = voxelize;
    CHECK(call(mesh, grid, Fill::solid, 1) == solid);
    CHECK_THROWS(out_of_range, shell(8, 0, 0));

    const Mesh<T> sheet({{0, 0, 1}, {4, 0, 1}, {0, 4, 1}}, {{0, 1, 2}});
    const Grid<T> columns({{0, 0, 0}, {2, 1, 3}}, {2, 1, 3});
    const Voxels cells = voxelize(sheet, columns);
    const span<const uint64_t> words = cells.words();
    CHECK(words.size() == 1 && words[0] == 0b011'011);
    CHECK(Voxels(cells.counts(), words) == cells && Voxels({2, 1, 3}, vector<uint64_t>{0b011'011}) == cells);
    CHECK(voxelize({{{0, 0, 1}, {4, 0, 1}, {0, 4, 1}}, {{0, 1, 2}}}, columns) == cells && Voxels{}.count() == 0);
    CHECK_THROWS(invalid_argument, Voxels({2, 1, 3}, {}));
    CHECK_THROWS(invalid_argument, voxelize(sheet, columns, Fill::even_odd));
}

template <class T>
void run() {
    building<T>();
    lines<T>();
    boxes_and_points<T>();
    grids<T>();
    voxels<T>();
}

int main() {
    run<float>();
    run<double>();
    return failures != 0;
}
