// A refitted mesh is the one that the constructor gives.

#include "library/meshes.hpp"
#include "library/work.hpp"

namespace boxen::test {
namespace {

template <class T>
class RefittedTest : public testing::Test {};
TYPED_TEST_SUITE(RefittedTest, Reals);

template <class T>
std::vector<Vec3<T>> corners_of(const Triangles<T>& triangles) {
    std::vector<Vec3<T>> corners;
    for (const Triangle<T>& t : triangles) corners.insert(corners.end(), {t.a, t.b, t.c});
    return corners;
}

template <class T>
void expect_as_built(const Mesh<T>& mesh, const Triangles<T>& triangles, const std::vector<Ray<T>>& rays) {
    const Mesh<T> built = mesh_of(triangles);
    ASSERT_EQ(mesh.size(), triangles.size());
    for (std::size_t i = 0; i < triangles.size(); ++i) {
        using Bytes = std::array<char, sizeof(Triangle<T>)>;
        ASSERT_EQ(std::bit_cast<Bytes>(mesh.triangle(i)), std::bit_cast<Bytes>(triangles[i])) << i;
    }
    EXPECT_EQ(mesh.bounds(), built.bounds());
    EXPECT_EQ(mesh.is_closed(), built.is_closed());
    std::vector<std::optional<MeshHit<T>>> hits(rays.size());
    mesh.first_hits(rays, hits);
    for (std::size_t i = 0; i < rays.size(); ++i) {
        ASSERT_TRUE(same_bits(hits[i], built.first_hit(rays[i]))) << i;
        ASSERT_TRUE(same_bits(mesh.all_hits(rays[i]), built.all_hits(rays[i]))) << i;
        ASSERT_EQ(mesh.contains(rays[i].origin), built.contains(rays[i].origin)) << i;
    }
}

TYPED_TEST(RefittedTest, FollowsABallThatBendsTearsAndHeals) {
    using T = TypeParam;
    Generator<T> generator(1, Family::random);
    const std::vector<Ray<T>> rays = random_rays<T>(generator, 1);
    const Triangles<T> ball = lumpy_ball<T>(50);
    const Mesh<T> original = mesh_of(ball);
    ASSERT_TRUE(original.is_closed());
    Triangles<T> triangles = ball;
    Mesh<T> mesh = original;
    const auto expect_follows = [&](unsigned threads) {
        mesh = mesh.refitted(corners_of(triangles), threads);
        expect_as_built(mesh, triangles, rays);
    };
    for (const unsigned threads : {1U, 2U}) {
        for (Triangle<T>& t : triangles) {
            for (Vec3<T>* corner : {&t.a, &t.b, &t.c}) corner->x += corner->y * corner->y / 8;
        }
        expect_follows(threads);
    }
    for (const T z : {T{0}, not_a_number<T>, infinity<T>, T{1}, -infinity<T>}) {
        triangles[700].b.z = z;
        expect_follows(1);
    }
    expect_as_built(original, ball, rays);
}

TYPED_TEST(RefittedTest, TakesHardTriangles) {
    using T = TypeParam;
    for_every_family<T>([](Generator<T>& generator) {
        Mesh<T> mesh = mesh_of(Triangles<T>(40));
        for (int round = 0; round < 4; ++round) {
            Triangles<T> triangles;
            std::vector<Ray<T>> rays;
            for (const Box<T>& box : generator.boxes(40)) {
                triangles.push_back(generator.triangle(box));
                rays.push_back(generator.ray(box));
            }
            mesh = mesh.refitted(corners_of(triangles));
            expect_as_built(mesh, triangles, rays);
        }
    });
}

TYPED_TEST(RefittedTest, StaysFastWhenItsTrianglesTradePlaces) {
    using T = TypeParam;
    Generator<T> generator(2, Family::random);
    const std::vector<Ray<T>> rays = random_rays<T>(generator, 1);
    const Triangles<T> ball = lumpy_ball<T>(50);
    Triangles<T> shuffled;
    for (std::size_t i = 0; i < ball.size(); ++i) shuffled.push_back(ball[i * 7919 % ball.size()]);
    const Mesh<T> mesh = mesh_of(ball);
    EXPECT_LE(work_of(casting(mesh.refitted(corners_of(shuffled)), rays)).nodes,
              1.2 * work_of(casting(mesh, rays)).nodes);
}

TEST(RefittedArgumentTest, NeedsAsManyVerticesAsBefore) {
    const Meshf mesh({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {9, 9, 9}}, {{0, 1, 2}});
    EXPECT_EQ(message_of<std::invalid_argument>([&] { (void)mesh.refitted(std::vector<Vec3f>(3)); }),
              "boxen: refitted needs 4 vertices, not 3");
    EXPECT_TRUE(Meshf().refitted({}).empty());
    EXPECT_TRUE(throws<std::invalid_argument>([] { (void)Meshf().refitted({{0, 0, 0}}); }));
}

}  // namespace
}  // namespace boxen::test
