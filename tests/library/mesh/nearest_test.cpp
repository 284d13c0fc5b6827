// The nearest point of a mesh, against the oracle and against a loop over its triangles.

#include "library/meshes.hpp"
#include "library/work.hpp"
#include "support/describe.hpp"
#include "support/triangle_errors.hpp"

namespace boxen::test {
namespace {

template <class T>
class NearestTest : public testing::Test {};
TYPED_TEST_SUITE(NearestTest, Reals);

template <class T>
void expect_nearest_by_loop(const Mesh<T>& mesh, const Triangles<T>& triangles, const Vec3<T>& point) {
    SCOPED_TRACE(describe(point));
    const std::optional<Neighbor<T>> best = nearest_by_loop<T>(triangles, point);
    const auto found = mesh.nearest(point);
    ASSERT_EQ(found.has_value(), best.has_value());
    if (!found || !best) return;
    const Triangle<T>& triangle = triangles[best->index];
    ASSERT_EQ((Neighbor<T>{found->index, found->distance}), *best) << describe(triangle);
    EXPECT_EQ(found->point, closest_point(triangle, point));
    EXPECT_EQ(mesh.nearest(point, found->distance), found);
    EXPECT_FALSE(mesh.nearest(point, std::nextafter(found->distance, T{-1})));

    const auto exact = oracle::nearest(triangle, point);
    EXPECT_TRUE(is_distance_of(found->distance, exact)) << describe(triangle);
    EXPECT_TRUE(is_point_of(found->point, exact, triangle)) << describe(triangle);
    EXPECT_TRUE(found->u >= 0 && found->v >= 0 && found->u + found->v <= 1);
    if (!exact.weights) return;
    EXPECT_TRUE(is_near(found->u, (*exact.weights)[0], weight_error<T>) &&
                is_near(found->v, (*exact.weights)[1], weight_error<T>))
        << describe(triangle);
}

template <class T>
void expect_batch_by_loop(const Mesh<T>& mesh, const Triangles<T>& triangles, const std::vector<Vec3<T>>& points) {
    std::vector<std::optional<MeshPoint<T>>> found(points.size());
    mesh.nearest_each(points, found);
    for (std::size_t i = 0; i < points.size(); ++i) {
        const auto neighbor = found[i] ? std::optional(Neighbor<T>{found[i]->index, found[i]->distance}) : std::nullopt;
        ASSERT_EQ(neighbor, nearest_by_loop<T>(triangles, points[i])) << describe(points[i]);
        ASSERT_EQ(found[i], mesh.nearest(points[i])) << describe(points[i]);
    }
}

/// On the triangle but for rounding.
template <class T>
Vec3<T> point_about(Generator<T>& generator, const Triangle<T>& t) {
    const T u = std::abs(generator.uniform());
    const T v = generator.one_in(3) ? 0 : std::abs(generator.uniform()) * (1 - u);
    return t.a * (1 - u - v) + t.b * u + t.c * v;
}

TYPED_TEST(NearestTest, HardTrianglesMatchALoopAndTheOracle) {
    using T = TypeParam;
    for_every_target_and_family<T>([](Generator<T>& generator) {
        for (const std::size_t count : {1U, 9U, 70U}) {
            Triangles<T> triangles;
            const Boxes<T> boxes = generator.boxes(count);
            for (const Box<T>& box : boxes) triangles.push_back(generator.triangle(box));
            const Mesh<T> mesh = mesh_of(triangles);
            for (int i = 0; i < 3; ++i) {
                const std::size_t aim = generator.index_below(count);
                expect_nearest_by_loop(mesh, triangles, generator.point(boxes[aim]));
                expect_nearest_by_loop(mesh, triangles, point_about(generator, triangles[aim]));
            }
        }
    });
}

TYPED_TEST(NearestTest, HardBatchesMatchALoop) {
    using T = TypeParam;
    for_every_target_and_family<T>([](Generator<T>& generator) {
        Triangles<T> triangles;
        const Boxes<T> boxes = generator.boxes(70);
        for (const Box<T>& box : boxes) triangles.push_back(generator.triangle(box));
        std::vector<Vec3<T>> points;
        for (std::size_t aim = 0; aim < 20; ++aim)
            points.insert(points.end(), {generator.point(boxes[aim]), point_about(generator, triangles[aim])});
        expect_batch_by_loop(mesh_of(triangles), triangles, points);
    });
}

/// The triangles span 96 powers of two in size and share a corner, which makes the tree deep.
TYPED_TEST(NearestTest, BatchesInADeepTreeMatchALoop) {
    using T = TypeParam;
    Triangles<T> triangles;
    for (int i = -60; i < 36; ++i) {
        for (int copy = 0; copy < 64; ++copy) {
            const T size = std::ldexp(1 + static_cast<T>(copy) / 64, i);
            triangles.push_back({{0, 0, 0}, {size, 0, 0}, {0, size, size}});
        }
    }
    const Mesh<T> mesh = mesh_of(triangles);
    on_every_target([&] {
        Generator<T> generator(6, Family::random);
        std::vector<Vec3<T>> points(20);
        for (Vec3<T>& point : points) point = random_vector(generator);
        expect_batch_by_loop(mesh, triangles, points);
    });
}

TYPED_TEST(NearestTest, SliversKeepTheirErrorNearAndFarFromTheOrigin) {
    using T = TypeParam;
    Generator<T> generator(2, Family::random);
    for (int i = 0; i < 400; ++i) {
        const Vec3<T> a = random_vector(generator) * (i % 2 == 0 ? 1 : sizeof(T) == 4 ? 1e3F : 5e6F);
        const Vec3<T> along = random_vector(generator);
        const T width = std::ldexp(T{1}, -generator.integer(0, std::numeric_limits<T>::digits));
        Triangles<T> slivers(4);
        for (Triangle<T>& t : slivers)
            t = {a, a + along, a + along * generator.uniform() + random_vector(generator) * width};
        const T lift = std::ldexp(T{1}, generator.integer(-std::numeric_limits<T>::digits, 8));
        expect_nearest_by_loop(mesh_of(slivers), slivers,
                               point_about(generator, slivers[0]) + random_vector(generator) * lift);
    }
}

TYPED_TEST(NearestTest, ABallMatchesALoopAtItsCornersWithinAndFarAway) {
    using T = TypeParam;
    const Triangles<T> ball = lumpy_ball<T>(9);
    const Mesh<T> mesh = mesh_of(ball);
    Generator<T> generator(3, Family::random);
    on_every_target([&] {
        for (const T scale : {0.0F, 1.0F, 1.0F, 3.0F, 1e4F, 1e9F, 1e30F}) {
            expect_nearest_by_loop(mesh, ball, random_vector(generator) * scale);
            expect_nearest_by_loop(mesh, ball, ball[generator.index_below(ball.size())].a * scale);
        }
    });
}

TYPED_TEST(NearestTest, BatchesEqualSingleCallsOnAnyThreads) {
    using T = TypeParam;
    const Mesh<T> mesh = mesh_of(with_holes<T>(lumpy_ball<T>(20), 0.3F));
    Generator<T> generator(4, Family::random);
    std::vector<Vec3<T>> points(2500);
    for (Vec3<T>& point : points) point = random_vector(generator) * 2;
    points[7].y = not_a_number<T>;
    points[8].x = -largest<T>;
    std::vector<std::optional<MeshPoint<T>>> expected, found(points.size(), MeshPoint<T>{});
    std::vector<T> expected_distances, distances(points.size());
    for (const Vec3<T>& point : points) {
        expected.push_back(mesh.nearest(point, 0.5F));
        const T size = mesh.nearest(point).value_or(MeshPoint<T>{0, infinity<T>, 0, 0, {}}).distance;
        expected_distances.push_back(mesh.contains(point, Inside::winding) ? -size : size);
    }
    for (const unsigned threads : thread_counts) {
        mesh.nearest_each(points, found, threads, 0.5F);
        EXPECT_EQ(found, expected);
        mesh.signed_distances(points, distances, threads);
        EXPECT_EQ(distances, expected_distances);
    }
    distances.pop_back();
    EXPECT_TRUE(throws<std::invalid_argument>([&] { mesh.signed_distances(points, distances); }));
}

TYPED_TEST(NearestTest, SignedDistancesOfACube) {
    using T = TypeParam;
    Triangles<T> faces;
    add_outward_faces(faces, cube_at<T>(0));
    const Mesh<T> cube = mesh_of(faces);
    EXPECT_EQ(cube.signed_distance({-1, -1, 0}), std::sqrt(T{2}));
    EXPECT_EQ(cube.signed_distance({-1, -1, -1}), std::sqrt(T{3}));
    EXPECT_EQ(cube.signed_distance({0.5, 0.5, 0.5}), -0.5);
    EXPECT_FALSE(std::signbit(cube.signed_distance({0.5, 0.25, 1})));
    EXPECT_EQ(Mesh<T>().signed_distance({}), infinity<T>);
    EXPECT_FALSE(Mesh<T>().nearest({}) || cube.nearest({}, -1) || cube.nearest({}, not_a_number<T>));
}

TYPED_TEST(NearestTest, FewTrianglesReachTheExactStage) {
    using T = TypeParam;
    const Mesh<T> mesh = mesh_of(lumpy_ball<T>(80));
    Generator<T> generator(5, Family::random);
    std::vector<Vec3<T>> points(query_count);
    for (Vec3<T>& point : points) point = random_vector(generator) * 2;
    std::vector<std::optional<MeshPoint<T>>> found(points.size());
    const Work work = work_of([&](const auto& how) { mesh.nearest_each(points, found, infinity<T>, how); });
    EXPECT_LT(work.nodes, 60);
    EXPECT_LT(work.exact_tests, 6);
}

}  // namespace
}  // namespace boxen::test
