#include "library/meshes.hpp"
#include "library/work.hpp"

namespace boxen::test {
namespace {

template <class T>
struct MeshShapesTest : testing::Test {};
TYPED_TEST_SUITE(MeshShapesTest, Reals, );

TYPED_TEST(MeshShapesTest, FindsAsAPlainLoop) {
    using T = TypeParam;
    for_every_target_and_family<T>([](Generator<T>& generator) {
        const Boxes<T> boxes = generator.boxes(3);
        Triangles<T> triangles;
        for (std::size_t i = 0; i < 30; ++i) triangles.push_back(generator.triangle(boxes[i % 3]));
        for (int i = 0; i < 2; ++i) expect_plain_answers(mesh_of(triangles), Probe<T>::aimed(generator, boxes));
    });
}

TYPED_TEST(MeshShapesTest, TakesBracesAsABoxAndRefusesAnInterior) {
    using T = TypeParam;
    const Mesh<T> mesh = mesh_of(lumpy_ball<T>(4));
    EXPECT_EQ(mesh.find({{-2, -2, -2}, {2, 2, 2}}).size(), mesh.size());
    EXPECT_EQ(mesh.count({{-2, -2, -2}, {2, 2, 2}}), mesh.size());
    EXPECT_TRUE(mesh.any({{-2, -2, -2}, {2, 2, 2}}));
    int calls = 0;
    mesh.for_each(mesh.bounds(), [&](Index) { return ++calls < 3; });
    EXPECT_EQ(calls, 3);
    Indices kept{7};
    EXPECT_TRUE(throws<std::invalid_argument>([&] { mesh.find(Interior{mesh.bounds()}, kept); }));
    EXPECT_EQ(kept, Indices{7});
    EXPECT_FALSE(Mesh<T>().any(Sphere<T>{{}, infinity<T>}));
}

TYPED_TEST(MeshShapesTest, FiltersLeaveFewBoxesToTheScalarTests) {
    using T = TypeParam;
    Generator<T> generator(1, Family::random);
    const BoxTree<T> tree(scattered<T>(generator, 4000, 0.5));
    const auto expect_sharp = [&](const auto& shape_at) {
        std::size_t found = 0;
        const Work work = work_of(
            [&](const Execution& how) { found = tree.find_each(Indexed(query_count, shape_at), how).items.size(); });
        EXPECT_GT(found, 10 * query_count);
        EXPECT_LT(work.exact_tests, 0.1);
        EXPECT_LT(work.nodes, 80);
    };
    const auto way = [&] { return random_vector(generator); };
    expect_sharp([&](std::size_t) { return OrientedBox<T>{way() * 3, {way() * 3, way() / 2, way() / 2}}; });
    expect_sharp([&](std::size_t) { return Capsule<T>{way() * 4, way() * 4, T{0.25}}; });
}

}  // namespace
}  // namespace boxen::test
