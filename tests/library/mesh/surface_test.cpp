// The verbs that a Mesh and a Scene share: a `keep` gives what leaving the other items out would, and a batch what
// single calls give.

#include "library/meshes.hpp"

namespace boxen::test {
namespace {

template <class T>
class SurfaceTest : public testing::Test {};
using SurfaceTypes = testing::Types<float, double>;
TYPED_TEST_SUITE(SurfaceTest, SurfaceTypes);

/// `part` has just the kept items of `whole`, under the same indices.
template <class T, class Surface>
void expect_keep_to_equal_leaving_out(const Surface& whole, const Surface& part, bool (*keep)(Index)) {
    Generator<T> generator(1, Family::random);
    int differences = 0;
    for (int i = 0; i < 300; ++i) {
        const Vec3<T> point = random_vector(generator) * 2, move = random_vector(generator) * 3;
        const Sphere<T> ball{point, T{0.125}};
        const Capsule<T> body{point, point + move / 8, T{0.125}};
        const T reach = i % 2 == 0 ? infinity<T> : T{0.5};
        ASSERT_EQ(whole.any(ball, keep), part.any(ball));
        ASSERT_EQ(whole.any({point, point + Vec3<T>{1, 1, 1}}, [&](auto index) { return keep(index); }),
                  part.any({point, point + Vec3<T>{1, 1, 1}}));
        ASSERT_EQ(whole.sweep(ball, move, keep), part.sweep(ball, move));
        ASSERT_EQ(whole.sweep(body, move, keep), part.sweep(body, move));
        ASSERT_EQ(whole.nearest(point, reach, keep), part.nearest(point, reach));
        differences +=
            int{whole.sweep(ball, move) != part.sweep(ball, move) && whole.nearest(point) != part.nearest(point)};
    }
    EXPECT_GT(differences, 5);
    EXPECT_FALSE(whole.nearest({0, 0, 0}, infinity<T>, [](Index) { return false; }));
}

template <class T>
Scene<T> row_of_balls() {
    const Mesh<T> ball = mesh_of(lumpy_ball<T>(8));
    Scene<T> scene;
    for (int i = 0; i < 12; ++i)
        scene.insert(ball, Mat4<T>::translation({static_cast<T>(i - 6) / 3, 0, 0}) *
                               Mat4<T>::rotation({1, 2, 3}, static_cast<T>(i)));
    return scene;
}

TYPED_TEST(SurfaceTest, KeepingTrianglesEqualsLeavingTheOthersOut) {
    using T = TypeParam;
    const auto keep = [](Index index) { return index % 3 == 0; };
    Triangles<T> triangles = lumpy_ball<T>(14);
    const Mesh<T> whole = mesh_of(triangles);
    for (Index i = 0; i < triangles.size(); ++i) triangles[i].a.x = keep(i) ? triangles[i].a.x : infinity<T>;
    expect_keep_to_equal_leaving_out<T>(whole, mesh_of(triangles), keep);
}

TYPED_TEST(SurfaceTest, KeepingInstancesEqualsRemovingTheOthers) {
    using T = TypeParam;
    const auto keep = [](Index instance) { return instance % 5 == 1; };
    const Scene<T> whole = row_of_balls<T>();
    Scene<T> part = whole;
    for (Index i = 0; i < whole.size(); ++i) {
        if (!keep(i)) part.remove(i);
    }
    expect_keep_to_equal_leaving_out<T>(whole, part, keep);
}

template <class T, class Surface>
void expect_batches_to_equal_single_calls(const Surface& surface) {
    Generator<T> generator(2, Family::random);
    std::vector<Sphere<T>> balls;
    std::vector<Segment<T>> segments;
    for (int i = 0; i < 600; ++i) {
        balls.push_back({random_vector(generator), T{0.25}});
        segments.push_back(
            {random_vector(generator) * 3,
             i % 2 == 0 ? surface.first_hit(Ray<T>{{0, 0, 9}, {0, 0, -1}}).value().point : balls.back().center});
    }
    for (const unsigned threads : thread_counts) {
        const Lists<Index> found = surface.find_each(balls, threads);
        const auto crossings = surface.crossings_each(segments, threads);
        ASSERT_TRUE(found.size() == balls.size() && !found.items.empty() && !crossings.items.empty());
        for (std::size_t i = 0; i < balls.size(); ++i) {
            ASSERT_TRUE(std::ranges::equal(found[i], surface.find(balls[i])));
            ASSERT_TRUE(std::ranges::equal(crossings[i], surface.crossings(segments[i])));
        }
    }
    const std::vector<Interior<T>> interiors(1);
    EXPECT_TRUE(throws<std::invalid_argument>([&] { static_cast<void>(surface.find_each(interiors)); }));
}

template <class T, class Surface>
void expect_plain_arguments_to_mean_what_they_say(const Surface& surface) {
    const Vec3<T> points[] = {{0, 0, 0}, {0, 0, 9}};
    EXPECT_TRUE(surface.find({0, 0, 0}) == Indices{0} && surface.any({0, 0, 0}) && !surface.any({0, 0, 1}));
    EXPECT_TRUE(surface.find({{0, 0, -1}, {1, 1, 1}}, 2) == Indices{0} && surface.find({}).empty());
    EXPECT_FALSE(surface.any({0, 0, 0}, [](Index) { return false; }));
    decltype(surface.nearest({})) found[2];
    surface.nearest_each(points, found, 2.0);
    EXPECT_TRUE(found[0] && !found[1]);
    surface.nearest_each(points, found, 2);
    EXPECT_TRUE(found[0] && found[1]);
    surface.nearest_each(points, found, 1.5, 16);
    EXPECT_TRUE(found[0] && !found[1]);
    surface.nearest_each(points, found, 16.0F, {2, [](double /*done*/) {}});
    EXPECT_TRUE(found[0] && found[1]);
}

TYPED_TEST(SurfaceTest, ThreeNumbersAreAPointAndAFractionIsNoThreadCount) {
    const Mesh<TypeParam> mesh({{-1, -1, 0}, {4, -1, 0}, {-1, 4, 0}}, {{0, 1, 2}});
    Scene<TypeParam> scene;
    scene.insert(mesh);
    expect_plain_arguments_to_mean_what_they_say<TypeParam>(mesh);
    expect_plain_arguments_to_mean_what_they_say<TypeParam>(scene);
}

TYPED_TEST(SurfaceTest, BatchesEqualSingleCalls) {
    expect_batches_to_equal_single_calls<TypeParam>(mesh_of(lumpy_ball<TypeParam>(14)));
    expect_batches_to_equal_single_calls<TypeParam>(row_of_balls<TypeParam>());
}

}  // namespace
}  // namespace boxen::test
