// A program written against what release 1.1 added to meshes and voxels. Never edit it: see ../README.md.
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
using Cell = array<size_t, 3>;

template <template <class> class Kind, class F, class D>
constexpr bool aliases = is_same_v<Kind<float>, F>&& is_same_v<Kind<double>, D>;

static_assert(aliases<MeshPoint, MeshPointf, MeshPointd> && aliases<MeshContact, MeshContactf, MeshContactd>);
static_assert(aliases<Gap, Gapf, Gapd>);

// A count of threads as programs hold one: in a variable, or as a constant of another type.
unsigned cores = 2;
constexpr size_t two = 2;

template <class T>
vector<Vec3<T>> corners() {
    return {{0, 0, 0}, {4, 0, 0}, {0, 4, 0}, {0, 0, 4}};
}

// The faces are at z = 0, y = 0, x = 0 and x + y + z = 4, wound outward.
template <class T>
Mesh<T> wedge() {
    return {corners<T>(), {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}}};
}

// The wedge without its face at z = 0.
template <class T>
Mesh<T> tent() {
    return {corners<T>(), {{0, 1, 3}, {0, 3, 2}, {1, 2, 3}}};
}

template <class T>
void refitting() {
    const Mesh mesh = wedge<T>();
    auto moved = corners<T>();
    moved[3].z = 8;
    CHECK_TYPE(Mesh<T>, mesh.refitted(moved));
    const Mesh taller = mesh.refitted(moved);
    CHECK(taller.triangle(3) == Triangle{moved[1], moved[2], moved[3]} && mesh.bounds().max.z == 4);
    CHECK(taller.contains({1, 1, 3}) && about(taller.first_hit(Ray<T>{{1, 1, 9}, {0, 0, -1}}).value().t, 5));
    CHECK(taller.refitted({{0, 0, 0}, {4, 0, 0}, {0, 4, 0}, {0, 0, 2}}, 0).bounds().max.z == 2);
    CHECK(mesh.refitted(span(moved), cores).bounds() == taller.bounds());
    CHECK(mesh.refitted(PointView<T>{&moved[0].x, 4}, two).bounds() == taller.bounds());
    CHECK_THROWS(invalid_argument, mesh.refitted(vector<Vec3<T>>(3)));
    CHECK_TYPE(Mesh<T>, Mesh(moved, Found{0, 1, 2}, cores));
    CHECK(Mesh(moved, Found{0, 1, 2}, cores).size() == 1);
}

template <class T>
void faults() {
    using Edges = vector<Segment<T>>;
    const Mesh mesh = wedge<T>();
    CHECK_TYPE(Edges, mesh.boundary_edges());
    CHECK_TYPE(Edges, mesh.misoriented_edges());
    CHECK(mesh.boundary_edges().empty() && mesh.misoriented_edges().empty() && mesh.self_intersections().empty());
    const auto p = corners<T>();
    const Edges rim{{p[0], p[1]}, {p[1], p[2]}, {p[2], p[0]}};
    CHECK(ranges::is_permutation(tent<T>().boundary_edges(), rim));
    const Mesh<T> flipped(p, {{0, 1, 2}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}});
    CHECK(flipped.is_closed() && ranges::is_permutation(flipped.misoriented_edges(), rim));
    const Mesh<T> untidy(p, {{0, 1, 2}, {0, 1, 1}, {2, 1, 0}});
    CHECK(untidy.degenerate_triangles() == Found{1} && untidy.duplicate_triangles() == Found{2});

    const Mesh<T> folded({{0, 0, 0}, {4, 0, 0}, {0, 4, 0}, {1, 1, 0}}, {{0, 1, 2}, {1, 0, 3}});
    CHECK(folded.self_intersections() == Pairs{{0, 1}} && folded.self_intersections(0) == Pairs{{0, 1}});
    CHECK(folded.self_intersections(cores) == Pairs{{0, 1}} && folded.self_intersections(two) == Pairs{{0, 1}});
}

template <class T>
bool faces_down(const MeshHit<T>& hit) {
    return hit.normal.z < 0;
}

template <class T>
void lines() {
    const Mesh mesh = wedge<T>();
    const Ray<T> down{{0.5, 2, 9}, {0, 0, -1}};
    CHECK(mesh.first_hit(down, faces_down<T>).value().index == 0 && mesh.any(down, &faces_down<T>));
    CHECK(!mesh.first_hit(down, [](const auto& hit) { return hit.t > 10; }));
    CHECK(!mesh.any(Segment<T>{{1, 1, 9}, {1, 1, 1}}, [](MeshHit<T> hit) { return hit.index != 3; }));

    const Ray<T> by_an_edge{{2, -1, -1}, {0, 1, 1}};
    CHECK_TYPE(vector<MeshHit<T>>, mesh.crossings(down));
    CHECK(mesh.all_hits(by_an_edge).size() == 3 && mesh.crossings(by_an_edge).size() == 2);
    CHECK(mesh.crossings(down) == mesh.all_hits(down) && mesh.crossings(PreparedRay{down}).size() == 2);
    CHECK(mesh.crossings(Segment<T>{{1, 1, 1}, {1, 1, 9}}).size() == 1);

    const MeshHit<T> top = mesh.first_hit(down).value();
    CHECK_TYPE(Ray<T>, mesh.ray_from(top.index, top.point, top.normal));
    CHECK(!mesh.any(mesh.ray_from(top.index, top.point, top.normal)));
    const Ray<T> onward = mesh.ray_from(3, {0.5, 2, 1.5}, {0, 0, -1});
    CHECK(onward.direction == down.direction && mesh.first_hit(onward).value().index == 0);
    CHECK_THROWS(out_of_range, mesh.ray_from(4, {0, 0, 0}, {0, 0, 1}));

    const vector<Ray<T>> rays{down, {{9, 9, 9}, {0, 0, -1}}};
    const Segment<T> segments[]{{{9, 9, 9}, {8, 8, 8}}, {{1, 1, -1}, {1, 1, 1}}};
    array<bool, 2> blocked{};
    mesh.any_hits(rays, blocked);
    CHECK(blocked == array{true, false});
    mesh.any_hits(segments, blocked, 0);
    CHECK(blocked == array{false, true});
    mesh.any_hits({rays.data(), 1}, {blocked.data(), 1}, cores);
    CHECK(blocked[0]);
    CHECK_THROWS(invalid_argument, mesh.any_hits(rays, {blocked.data(), 1}));
    CHECK_TYPE(Lists<MeshHit<T>>, mesh.all_hits_each(rays));
    const auto all = mesh.all_hits_each(rays);
    CHECK(all.items == mesh.all_hits(down) && all.offsets == vector<size_t>{0, 2, 2});
    CHECK(mesh.all_hits_each(rays, 0) == all && mesh.all_hits_each({rays.data(), 2}, two) == all);
    CHECK(mesh.all_hits_each(segments, cores).offsets == vector<size_t>{0, 0, 1});
}

template <class T, class Shape>
bool finds(const Mesh<T>& mesh, const Shape& shape, const Found& expected) {
    Found out{9};
    mesh.find(shape, out);
    Found seen;
    mesh.for_each(shape, [&](Index i) { seen.push_back(i); });
    return mesh.find(shape) == expected && out == expected && ranges::is_permutation(seen, expected) &&
           mesh.count(shape) == expected.size() && mesh.any(shape) == !expected.empty();
}

template <class T>
void shapes() {
    const Mesh mesh = wedge<T>();
    const Ray<T> down{{1, 1, 9}, {0, 0, -1}};
    CHECK(finds(mesh, Vec3<T>{1, 1, 2}, {3}) && finds(mesh, Vec3<T>{1, 1, 1}, {}));
    CHECK(finds(mesh, Box<T>{{0, 0, 0}, {1, 1, 1}}, {0, 1, 2}) && finds(mesh, Sphere<T>{{1, 1, -1}, 1}, {0}));
    CHECK(finds(mesh, down, {0, 3}) && finds(mesh, PreparedRay{down}, {0, 3}) && finds(mesh, SlopeRay{down}, {0, 3}));
    CHECK(finds(mesh, Segment<T>{{1, 1, 9}, {1, 1, 1}}, {3}) && finds(mesh, Plane<T>{{0, 0, 1}, -4}, {1, 2, 3}));
    CHECK(finds(mesh, Capsule<T>{{1, -1, 1}, {2, -1, 1}, 1}, {1}));
    CHECK(finds(mesh, OrientedBox<T>::from({{1, 1, 1}, {2, 2, 2}}), {3}));
    CHECK(finds(mesh, Triangle<T>{{0, 1, 1}, {-1, 1, 1}, {-1, 2, 1}}, {2}));
    CHECK(finds(mesh, Frustum<T>::perspective({1, 1, -2}, {1, 1, 0}, {0, 1, 0}, 0.25, 1, 1, 2.5), {0}));

    CHECK(mesh.count({1, 1, 2}) == 1 && mesh.count({{0, 0, 0}, {1, 1, 1}}) == 3);
    CHECK(mesh.any({{0, 0, 0}, {1, 1, 1}}) && !mesh.any({{3, 3, 3}, {4, 4, 4}}));
    Found out;
    mesh.find({{1, 1, 1}, {2, 2, 2}}, out);
    CHECK(out == Found{3});
    int calls = 0;
    mesh.for_each({{0, 0, 0}, {9, 9, 9}}, [&](auto) { return ++calls < 2; });
    CHECK(calls == 2);
}

template <class T>
void sweeps() {
    const Mesh<T> ground({{-9, -9, 0}, {9, -9, 0}, {0, 9, 0}}, {{0, 1, 2}});
    const Sphere<T> ball{{1, 2, 5}, 1};
    CHECK_TYPE(optional<MeshContact<T>>, ground.sweep(ball, {0, 0, -8}));
    const auto [index, t, point, normal] = ground.sweep(ball, {0, 0, -8}).value();
    CHECK(index == 0 && t > 0.4999 && t <= 0.5 && about(point, 1, 2, 0) && about(normal, 0, 0, 1));
    const MeshContact<T> landing{.index = index, .t = t, .point = point, .normal = normal};
    CHECK(ground.sweep(ball, Vec3<T>{0, 0, -8}) == landing && !ground.sweep(ball, {0, 0, -3}));
    const auto from_below = ground.sweep(Capsule<T>{{0, 0, -9}, {0, 0, -3}, 1}, {0, 0, 8}).value();
    CHECK(from_below.t > 0.2499 && from_below.t <= 0.25 && about(from_below.normal, 0, 0, -1));

    const Capsule<T> resting{{0, 0, 1}, {0, 0, 2}, 1};
    CHECK(!ground.sweep(resting, {3, 1, 0}) && !ground.sweep(resting, {0, 0, 1}) && !ground.sweep(resting, {}));
    CHECK(ground.sweep({{0, 0, 1}, {0, 0, 2}, 1}, {0, 0, -1}).value().t == 0);
    const Sphere<T> sunk{{0, 0, 0.5}, 1};
    CHECK(!ground.sweep(sunk, {0, 0, 2}) && ground.sweep(sunk, {0, 0, -2}).value().t == 0);
}

template <class T>
void nearest_points() {
    const Mesh mesh = wedge<T>();
    CHECK_TYPE(optional<MeshPoint<T>>, mesh.nearest({0, 0, 0}));
    const auto [index, gap, u, v, point] = mesh.nearest({1, 2, -3}).value();
    CHECK(index == 0 && about(gap, 3) && about(u, 0.5) && about(v, 0.25) && about(point, 1, 2, 0));
    const MeshPoint<T> foot{.index = index, .distance = gap, .u = u, .v = v, .point = point};
    CHECK(mesh.nearest({1, 2, -3}, gap) == foot && !mesh.nearest({1, 2, -3}, 2) && !mesh.nearest({1, 2, -3}, 2.5));
    CHECK(mesh.nearest({0, 0, 9}).value().index == 1 && !Mesh<T>{}.nearest({0, 0, 0}));

    const vector<Vec3<T>> points{{1, 2, -3}, {1, -1, 1}};
    vector<optional<MeshPoint<T>>> found(2);
    mesh.nearest_each(points, found);
    CHECK(found[0] == foot && found[1].value().index == 1);
    mesh.nearest_each(points, found, 0, 2);
    CHECK(!found[0] && found[1]);
    mesh.nearest_each(points, found, 2);  // a count of threads, not a distance
    CHECK(found[0] == foot);
    mesh.nearest_each({points.data(), 2}, {found.data(), 2}, cores, 0.5);
    CHECK(!found[0] && !found[1]);
    CHECK_THROWS(invalid_argument, mesh.nearest_each(points, {found.data(), 1}));
}

template <class T>
void inside() {
    const Mesh mesh = wedge<T>();
    CHECK_TYPE(T, mesh.signed_distance({0, 0, 0}));
    CHECK_TYPE(double, mesh.winding_number({0, 0, 0}));
    CHECK(about(mesh.signed_distance({1, 1, 0.25}), -0.25) && about(mesh.signed_distance({1, 1, -2}), 2));
    CHECK(mesh.signed_distance({1, 1, 0}) == 0 && Mesh<T>{}.signed_distance({}) == numeric_limits<T>::infinity());
    CHECK(mesh.winding_number({1, 1, 1}) == 1 && mesh.winding_number({1, 1, 3}) == 0);
    for (const Inside rule : {Inside::even_odd, Inside::winding}) {
        CHECK(mesh.contains({1, 1, 1}, rule) && mesh.contains({1, 1, 2}, rule) && !mesh.contains({1, 1, 3}, rule));
        CHECK(about(mesh.signed_distance({1, 1, 0.25}, rule), -0.25));
    }
    const Mesh<T> inside_out(corners<T>(), {{0, 1, 2}, {0, 3, 1}, {0, 2, 3}, {1, 3, 2}});
    CHECK(inside_out.winding_number({1, 1, 1}) == -1 && inside_out.contains({1, 1, 1}, Inside::winding));
    const Mesh<T> octant(corners<T>(), {{1, 2, 3}});
    CHECK(abs(octant.winding_number({0, 0, 0}) - 0.125) <= 0x1p-10);

    const vector<Vec3<T>> points{{0.25, 1, 1}, {1, 0, -3}};
    array<T, 2> distances{};
    mesh.signed_distances(points, distances);
    CHECK(about(distances[0], -0.25) && about(distances[1], 3));
    mesh.signed_distances({&points[1], 1}, {distances.data(), 1}, cores);
    CHECK(about(distances[0], 3));
    vector<double> numbers(2, 9);
    mesh.winding_numbers(points, numbers);
    CHECK(numbers == vector<double>{1, 0});
    inside_out.winding_numbers(points, numbers, 0);
    CHECK(numbers == vector<double>{-1, 0});
    mesh.winding_numbers({points.data(), 1}, {numbers.data(), 1}, cores);
    CHECK(numbers[0] == 1);
    CHECK_THROWS(invalid_argument, mesh.signed_distances(points, {distances.data(), 1}));
    CHECK_THROWS(invalid_argument, mesh.winding_numbers(points, {numbers.data(), 1}));

    // The rules differ below the opening.
    const Mesh open = tent<T>();
    const vector<Vec3<T>> probes{{0.25, 1, 1}, {0.75, 1, -1}};
    bool is_inside[2]{};
    open.contains_each(probes, is_inside, 0, Inside::even_odd);
    CHECK(is_inside[0] && is_inside[1]);
    open.contains_each(probes, is_inside, cores, Inside::winding);
    CHECK(is_inside[0] && !is_inside[1]);
    open.signed_distances(probes, distances, 0, Inside::even_odd);
    CHECK(about(distances[0], -0.25) && about(distances[1], -1.25));
    open.signed_distances(probes, distances, cores, Inside::winding);
    CHECK(about(distances[0], -0.25) && about(distances[1], 1.25));
}

template <class T>
void two_meshes() {
    const Mesh mesh = wedge<T>();
    const Mesh<T> below({{1, 1, -2}, {1, 2, -5}, {2, 1, -5}}, {{0, 1, 2}});
    const Mesh<T> spike({{1, 1, 0}, {1, 2, -5}, {2, 1, -5}}, {{0, 1, 2}});
    const Mesh<T> within({{0.5, 0.5, 0.5}, {1, 0.5, 0.5}, {0.5, 1, 0.5}}, {{0, 1, 2}});
    CHECK(intersects(mesh, spike) && !intersects(mesh, below) && !intersects(mesh, within));
    CHECK_TYPE(Pairs, mesh.pairs(spike));
    CHECK(mesh.pairs(spike) == Pairs{{0, 0}} && mesh.pairs(below, 0).empty());
    const Mesh<T> blade({{1, 1, -1}, {1, 1, 9}, {1.5, 1, 9}}, {{0, 1, 2}});
    CHECK(mesh.pairs(blade, cores) == Pairs{{0, 0}, {3, 0}} && blade.pairs(mesh, two) == Pairs{{0, 0}, {0, 3}});

    CHECK_TYPE(optional<Gap<T>>, closest_points(mesh, below));
    const auto [index_a, index_b, gap, point_a, point_b] = closest_points(mesh, below).value();
    CHECK(index_a == 0 && index_b == 0 && about(gap, 2) && about(point_a, 1, 1, 0) && about(point_b, 1, 1, -2));
    const Gap<T> least{.index_a = 0, .index_b = 0, .distance = gap, .point_a = point_a, .point_b = point_b};
    CHECK(closest_points(mesh, below, gap) == least && closest_points(mesh, below, 3) == least);
    CHECK(!closest_points(mesh, below, 1.5) && !closest_points(mesh, Mesh<T>{}));
    const Gap<T> none = closest_points(mesh, spike).value();
    CHECK(none.distance == 0 && none.point_a == none.point_b && about(none.point_a, 1, 1, 0));
}

template <class T>
void cells() {
    const Grid<T> grid({{0, 0, 0}, {4, 2, 1}}, {4, 2, 1});
    CHECK_TYPE(optional<Cell>, grid.locate({0, 0, 0}));
    CHECK(grid.locate({1, 0.5, 0}) == Cell{1, 0, 0} && grid.locate(Vec3<T>{4, 2, 1}) == Cell{3, 1, 0});
    CHECK(!grid.locate({5, 0, 0}) && grid.locate(Vec3d{1 - 1e-12, 0, 0}) == Cell{0, 0, 0});
    CHECK(Grid<T>::from_cell_size({{0, 0, 0}, {T(0.1), T(0.1), T(0.1)}}, T(0.01)).counts() == Cell{10, 10, 10});

    vector<Cell> walked;
    grid.for_each_cell(Segment<T>{{2.5, 0.5, 0.5}, {0.5, 0.5, 0.5}}, [&](size_t i, size_t j, size_t k) {
        walked.push_back({i, j, k});
    });
    CHECK(walked == vector<Cell>{{2, 0, 0}, {1, 0, 0}, {0, 0, 0}});
    walked.clear();
    grid.for_each_cell(Ray<T>{{-1, 1, 0.5}, {1, 0, 0}}, [&](auto i, auto j, auto k) {
        walked.push_back({i, j, k});
        return walked.size() < 3;
    });
    CHECK(walked == vector<Cell>{{0, 0, 0}, {0, 1, 0}, {1, 0, 0}});

    Voxels marked = voxelize(vector<Vec3<T>>{{1, 1, 0}, {1.5, 1.5, 1}, {4, 0, 0}, {9, 9, 9}}, grid);
    CHECK(marked.count() == 2 && marked(1, 1, 0) && marked(3, 0, 0));
    const Voxels before = marked;
    marked.set(0, 0, 0);
    marked.set(1, 1, 0, false);
    CHECK(marked.count() == 2 && marked(0, 0, 0) && !marked(1, 1, 0) && before(1, 1, 0));
    CHECK_THROWS(out_of_range, marked.set(4, 0, 0));
}

template <class T>
void fills() {
    // Cell (i, j, k) meets the wedge if i + j + k <= 8. Four are clear of its faces.
    const Mesh mesh = wedge<T>();
    const auto grid = Grid<T>::from_resolution(mesh.bounds(), 8);
    const Voxels solid = voxelize(mesh, grid, Fill::solid, cores);
    CHECK(solid.count() == 162 && voxelize(mesh, grid, Fill::surface, two).count() == 158);
    CHECK(voxelize(mesh, grid, Fill::winding) == solid && voxelize(mesh, grid, Fill::winding, 0) == solid);
    CHECK(voxelize(mesh, grid, Fill::enclosed) == solid && voxelize(mesh, grid, Fill::enclosed, cores) == solid);
    CHECK(voxelize(tent<T>(), grid, Fill::winding)(1, 1, 2) && !voxelize(tent<T>(), grid, Fill::enclosed)(1, 1, 2));
}

template <class T>
void run() {
    refitting<T>();
    faults<T>();
    lines<T>();
    shapes<T>();
    sweeps<T>();
    nearest_points<T>();
    inside<T>();
    two_meshes<T>();
    cells<T>();
    fills<T>();
}

int main() {
    run<float>();
    run<double>();
    return failures != 0;
}
