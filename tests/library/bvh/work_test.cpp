// The quality of trees and the sharpness of filters, by counts of work. A limit on nodes is about a third above their
// count, so that a worse builder, order or error bound shows.

#include "library/work.hpp"
#include "library/meshes.hpp"

namespace boxen::test {
namespace {

template <class T>
class WorkTest : public testing::Test {};
TYPED_TEST_SUITE(WorkTest, Reals);

/// The same for each instruction set, at most.
void expect_work(const char* what, Work most, const std::function<void(const Execution&)>& batch) {
    on_every_target([&] {
        const Work work = work_of(batch);
        EXPECT_LE(work.nodes, most.nodes) << what;
        EXPECT_LE(work.exact_tests, most.exact_tests) << what;
    });
}

bool has_packets() {
    return std::string_view(simd_target()).starts_with("AVX");
}

TYPED_TEST(WorkTest, ATreeVisitsFewNodesAndItsFiltersDecideNearlyAll) {
    using T = TypeParam;
    Generator<T> generator(1, Family::random);
    const Boxes<T> boxes = scattered<T>(generator, 30'000, 0.3F);
    const BoxTree<T> tree(boxes);
    const std::vector<Ray<T>> rays = random_rays<T>(generator, 4);
    std::vector<Vec3<T>> points;
    std::vector<Probe<T>> probes;
    for (const Ray<T>& ray : rays) {
        points.push_back(ray.origin);
        probes.push_back(Probe<T>::ordinary(generator, boxes));
    }
    const auto finding = [&](auto Probe<T>::*shape) {
        return [&, shape](const auto& how) {
            static_cast<void>(
                tree.find_each(Indexed(query_count, [&](std::size_t i) { return probes[i].*shape; }), how));
        };
    };
    expect_work("first hit", {12.5, 0.01}, casting(tree, rays));
    expect_work("nearest", {11.5, 0}, [&](const auto& how) { static_cast<void>(tree.nearest_each(points, 1, how)); });
    expect_work("point", {9, 0}, finding(&Probe<T>::point));
    expect_work("box", {37, 0}, finding(&Probe<T>::box));
    expect_work("segment", {48, 0.01}, finding(&Probe<T>::segment));
    expect_work("sphere", {143, 0.02}, finding(&Probe<T>::sphere));
    expect_work("triangle", {91, 0.05}, finding(&Probe<T>::triangle));
    expect_work("pairs", {71, 0}, [&](const auto& how) { static_cast<void>(tree.pairs(how)); });
    EXPECT_EQ(work_of(finding(&Probe<T>::box), 2).nodes, work_of(finding(&Probe<T>::box)).nodes);
}

TYPED_TEST(WorkTest, EqualBoxesAreNotAllVisited) {
    using T = TypeParam;
    const BoxTree<T> tree(Boxes<T>(30'000, cube_at<T>(0)));
    Generator<T> generator(3, Family::random);
    std::vector<Ray<T>> rays = random_rays<T>(generator, 4);
    std::vector<Vec3<T>> points;
    for (Ray<T>& ray : rays) {
        ray.direction = Vec3<T>{0.5F, 0.5F, 0.5F} - ray.origin;
        points.push_back(ray.origin);
    }
    expect_work("first hit", {50, 0.01}, casting(tree, rays));
    expect_work("nearest", {50, 0}, [&](const auto& how) { static_cast<void>(tree.nearest_each(points, 1, how)); });
}

TYPED_TEST(WorkTest, AMeshVisitsFewNodesAndItsFilterDecidesNearlyAll) {
    using T = TypeParam;
    const Mesh<T> mesh = mesh_of(lumpy_ball<T>(80));
    Generator<T> generator(4, Family::random);
    const std::vector<Ray<T>> rays = random_rays<T>(generator, 1);
    expect_work("first hit", {10.5, 0.02}, casting(mesh, rays));
}

TYPED_TEST(WorkTest, TiesInAMeshNeedNoScalarStageOnAWideTarget) {
    using T = TypeParam;
    if (!has_packets()) GTEST_SKIP();
    const Triangles<T> triangles = lumpy_ball<T>(40);
    std::vector<Ray<T>> rays;
    for (std::size_t i = 0; i < query_count; ++i) {
        const Vec3<T>& vertex = triangles[100 + 5 * i].b;
        const Vec3<T> origin{0.1F, 0.2F, T{1} / 3};
        const Ray<T> kinds[] = {
            {origin, vertex - origin}, {vertex, origin}, {{vertex.x, vertex.y, 2}, {0, 0, -1}}, {{}, vertex}};
        rays.push_back(kinds[i % 4]);
    }
    EXPECT_LE(work_of(casting(mesh_of(triangles), rays)).exact_tests, 0.05);
}

TYPED_TEST(WorkTest, ALineDownTheHubOfAFanMeetsFewOfItsTriangles) {
    using T = TypeParam;
    Generator<T> generator(5, Family::random);
    for (int axis = 0; axis < 3; ++axis) {
        const auto turned = [&](double x, double y, double z) {
            Vec3<T> v;
            v[axis] = static_cast<T>(z), v[(axis + 1) % 3] = static_cast<T>(x), v[(axis + 2) % 3] = static_cast<T>(y);
            return v;
        };
        const auto rim = [&](int i) { return turned(std::cos(i * 0.00125), std::sin(i * 0.00125), 0); };
        const double hub = 0.3 * (axis - 1);  // a pit, a disc and a cone
        Triangles<T> fan;
        for (int i = 0; i < 5000; ++i) fan.push_back({turned(0, 0, hub), rim(i), rim(i + 1)});
        const Mesh<T> mesh = mesh_of(fan);
        const double side = axis == 0 ? -1 : 1;
        std::vector<Ray<T>> rays;
        for (std::size_t i = 0; i < query_count; ++i)
            rays.push_back({turned(0, 0, side * (2 + random_vector(generator).x)), turned(0, 0, -side * 0.7)});
        EXPECT_LE(work_of(casting(mesh, rays)).nodes, 150);
        for (const Ray<T>& ray : std::span(rays).first(10)) {
            const std::vector<MeshHit<T>> all = mesh.all_hits(ray);
            ASSERT_EQ(all.size(), fan.size());
            const MeshHit<T> first = mesh.first_hit(ray).value();
            EXPECT_EQ(std::pair(first.t, first.index), std::pair(all[0].t, all[0].index));
            const long double way = static_cast<long double>(fan[0].a[axis]) - ray.origin[axis];
            EXPECT_LE(std::abs(all.back().t / (way / ray.direction[axis]) - 1), sizeof(T) == 4 ? 0x1p-23 : 0x1p-40);
        }
    }
}

TYPED_TEST(WorkTest, RaysThatGoAlikeShareTheirNodes) {
    using T = TypeParam;
    if (!has_packets()) GTEST_SKIP();
    const Triangles<T> triangles = lumpy_ball<T>(20);
    std::vector<Ray<T>> camera;
    std::vector<Ray<T>> sun;
    for (int i = 0; i < static_cast<int>(query_count); ++i) {
        const Vec3<T> pixel = at<T>(i % 64 - 20, i / 64 - 5, 0) / 200;
        camera.push_back({{0, 0, 3}, pixel - at<T>(0, 0, 2)});
        sun.push_back({pixel + at<T>(0, 0, 3), {0, 0, -1}});
    }
    for (const auto& rays : {camera, sun}) {
        EXPECT_LE(work_of(casting(mesh_of(triangles), rays)).nodes, 1.4);
        EXPECT_LE(work_of(casting(BoxTree<T>(triangles), rays)).nodes, 1.4);
    }
}

TYPED_TEST(WorkTest, ARayInThePlaneOfAFlatMeshStopsAtTheRoot) {
    using T = TypeParam;
    Triangles<T> floor;
    for (const Box<T>& tile : lattice<T>(40, 40))
        floor.push_back({tile.min, tile.min + at<T>(1, 0, 0), tile.min + at<T>(0, 1, 0)});
    const Mesh<T> mesh = mesh_of(floor);
    const std::vector<Ray<T>> ray{{{0, 0, 0}, {1, 0.9F, 0}}};
    expect_work("first hit", {1.0 / query_count, 0}, casting(mesh, ray));
}

}  // namespace
}  // namespace boxen::test
