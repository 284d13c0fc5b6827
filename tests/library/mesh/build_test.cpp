// The build of a mesh along a curve, on input that defeats one.

#include "library/meshes.hpp"
#include "library/work.hpp"

namespace boxen::test {
namespace {

template <class T>
class MeshBuildTest : public testing::Test {};
TYPED_TEST_SUITE(MeshBuildTest, Reals);

template <class T>
void expect_every_triangle_once(const Triangles<T>& triangles, unsigned threads) {
    const Mesh<T> mesh = mesh_of(triangles, threads);
    Indices valid;
    for (Index i = 0; i < triangles.size(); ++i) {
        if (!is_valid(triangles[i])) continue;
        valid.push_back(i);
        ASSERT_EQ(mesh.triangle(i), triangles[i]);
    }
    EXPECT_EQ(mesh.find(mesh.bounds()), valid);
}

TYPED_TEST(MeshBuildTest, KeepsEveryTriangleOnce) {
    using T = TypeParam;
    Triangles<T> ever_smaller;
    for (int i = 0; i < 4000; ++i) {
        const T size = std::ldexp(T{1} + static_cast<T>(i % 40) / 40, 120 - 2 * (i / 40));
        ever_smaller.push_back({{size, 0, 0}, {size, size, 0}, {-size, 0, size}});
    }
    Triangles<T> spoilt = lumpy_ball<T>(100);
    for (std::size_t i = 0; i < spoilt.size(); i += 97) spoilt[i].b.y = std::numeric_limits<T>::quiet_NaN();
    spoilt[5].a.x = std::numeric_limits<T>::max();
    spoilt[6].a.x = -std::numeric_limits<T>::max();
    on_every_target([&] {
        expect_every_triangle_once(Triangles<T>(1000, lumpy_ball<T>(4)[20]), 1);
        expect_every_triangle_once(ever_smaller, 1);
    });
    for (const unsigned threads : {1U, 3U}) expect_every_triangle_once(spoilt, threads);
}

TYPED_TEST(MeshBuildTest, GivesOneTreeOnAnyThreadsAndTarget) {
    using T = TypeParam;
    const Triangles<T> triangles = lumpy_ball<T>(100);
    const auto order_of = [](const Mesh<T>& mesh) {
        Indices order;
        mesh.for_each(mesh.bounds(), [&](Index i) { order.push_back(i); });
        return order;
    };
    const Indices expected = order_of(mesh_of(triangles));
    on_every_target([&] { EXPECT_TRUE(order_of(mesh_of(triangles, 3)) == expected); });
}

TYPED_TEST(MeshBuildTest, StrayAndLargeTrianglesDoNotSpoilTheTree) {
    using T = TypeParam;
    Generator<T> generator(1, Family::random);
    const std::vector<Ray<T>> rays = random_rays<T>(generator, 1);
    Triangles<T> triangles = lumpy_ball<T>(60);
    const double plain = work_of(casting(mesh_of(triangles), rays)).nodes;
    for (std::size_t i = 0; i < 300; ++i) triangles.push_back({{T{1e9F}, 0, 0}, {T{1e9F}, 1, 0}, {T{1e9F}, 0, 1}});
    add_faces<T>(triangles, {{-50, -50, -2}, {50, 50, 2}});
    const Mesh<T> mesh = mesh_of(triangles);
    EXPECT_LE(work_of(casting(mesh, rays)).nodes, plain + 5);
    EXPECT_LE(mesh.memory_bytes(), (sizeof(T) == 4 ? 80 : 135) * triangles.size());
}

}  // namespace
}  // namespace boxen::test
