#include <algorithm>
#include <thread>

#include "library/meshes.hpp"
#include "support/describe.hpp"
#include "support/oracle.hpp"

namespace boxen::test {
namespace {

struct Quad {
    int x, y, z, w;
};
static_assert(std::is_constructible_v<Meshf, std::vector<Vec3f>, std::vector<std::array<int, 3>>> &&
              !std::is_constructible_v<Meshf, std::vector<Vec3f>, std::vector<Quad>>);

template <class T>
class MeshTest : public testing::Test {};
TYPED_TEST_SUITE(MeshTest, Reals);

// The bounds that mesh.hpp states.
template <class T>
constexpr T t_error = sizeof(T) == 4 ? 0x1p-23F : 0x1p-40F;
template <class T>
constexpr T uv_error = sizeof(T) == 4 ? 0x1p-23F : 0x1p-32F;

/// True if `reported` is a neighbour of the exact number, or within `error` of one.
template <class T>
bool is_within(T reported, const oracle::Exact<T>& exact, T error) {
    return (exact.below <= reported || exact.below - reported <= error) &&
           (reported <= exact.above || reported - exact.above <= error);
}

template <class T, template <class> class Path>
void expect_oracle_hit(const Mesh<T>& mesh, const Triangle<T>& triangle, const Path<T>& path) {
    SCOPED_TRACE(describe(triangle) + " and " + describe(path));
    const auto exact = oracle::hit(triangle, path);
    const auto hit = mesh.first_hit(path);
    ASSERT_EQ(hit.has_value(), exact.has_value());
    ASSERT_EQ(mesh.any(path), exact.has_value());
    ASSERT_TRUE(surface_hit(triangle, path) ==
                (hit ? std::optional(TriangleHit<T>{hit->t, hit->u, hit->v, hit->point, hit->normal}) : std::nullopt));
    if (!hit) return;
    const T magnitude = std::min(std::abs(exact->t.below), std::abs(exact->t.above));
    EXPECT_TRUE(is_within(hit->t, exact->t, magnitude * t_error<T>)) << hit->t << " for " << exact->t.nearest;
    EXPECT_TRUE(is_within(hit->u, exact->u, uv_error<T>)) << hit->u << " for " << exact->u.nearest;
    EXPECT_TRUE(is_within(hit->v, exact->v, uv_error<T>)) << hit->v << " for " << exact->v.nearest;
    EXPECT_NEAR(length(hit->normal), 1, 4 * std::numeric_limits<T>::epsilon());
    EXPECT_TRUE(contains(bounds_of(triangle), hit->point)) << hit->point;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        EXPECT_TRUE(is_within(hit->normal[axis], exact->normal[axis], t_error<T>)) << "normal " << hit->normal;
        // Each of two weights moves the point by its error times an edge, which is at most twice the largest
        // coordinate.
        const T size = std::max({std::abs(triangle.a[axis]), std::abs(triangle.b[axis]), std::abs(triangle.c[axis])});
        const T error = size * (4 * uv_error<T>)+4 * least_positive<T>;
        EXPECT_TRUE(is_within(hit->point[axis], exact->point[axis], error)) << "point " << hit->point;
    }
}

TYPED_TEST(MeshTest, OneTriangleAgreesWithTheOracle) {
    using T = TypeParam;
    for_every_target_and_family<T>([](Generator<T>& generator) {
        for (int i = 0; i < 100 && !testing::Test::HasFailure(); ++i) {
            const Triangle<T> triangle = generator.triangle(generator.box());
            const Mesh<T> mesh = mesh_of<T>({triangle});
            const Ray<T> ray = generator.ray(triangle);
            expect_oracle_hit(mesh, triangle, ray);
            expect_oracle_hit(mesh, triangle, generator.ray(triangle));
            expect_oracle_hit(mesh, triangle, Segment<T>{ray.origin, generator.one_in(3) ? triangle.b : ray.at(1)});
        }
    });
}

TYPED_TEST(MeshTest, KeepsItsErrorBoundForGrazingRaysAndThinTriangles) {
    using T = TypeParam;
    Generator<T> generator(1, Family::random);
    for (int i = 0; i < 3000 && !this->HasFailure(); ++i) {
        const auto sliver = [&] { return std::ldexp(T{1}, -generator.integer(0, std::numeric_limits<T>::digits)); };
        const Vec3<T> a = random_vector(generator);
        const Vec3<T> edge = random_vector(generator);
        const Triangle<T> triangle{a, a + edge, a + edge / 3 + random_vector(generator) * (i % 2 == 0 ? sliver() : 1)};
        const Vec3<T> direction = edge + random_vector(generator) * (i % 3 == 0 ? 1 : sliver());
        const Vec3<T> middle = (triangle.a + triangle.b + triangle.c) / 3;
        expect_oracle_hit(mesh_of<T>({triangle}), triangle, Ray<T>{middle - direction, direction});
    }
}

TYPED_TEST(MeshTest, AHitHasItsPointWeightsAndNormal) {
    using T = TypeParam;
    const Mesh<T> mesh({{1, 1, 2}, {5, 1, 2}, {1, 9, 2}}, {{0, 1, 2}});
    const MeshHit<T> expected{0, 1.5F, 0.25F, 0.5F, {2, 5, 2}, {0, 0, 1}};
    EXPECT_TRUE(mesh.first_hit(Ray<T>{{2, 5, 5}, {0, 0, -2}}) == expected);
    EXPECT_TRUE(mesh.first_hit(Ray<T>{{2, 5, -1}, {0, 0, 2}}) == expected);
    EXPECT_FALSE(mesh.any(Ray<T>{{0, 2, 2}, {1, 0, 0}})) << "in the triangle's plane";
}

/// The hits of a loop over meshes of one triangle, which the oracle vouches for.
template <class T>
void expect_plain_hits(const Mesh<T>& mesh, const std::vector<Mesh<T>>& singles, const detail::LineQuery<T>& line) {
    std::vector<MeshHit<T>> expected;
    for (Index i = 0; i < singles.size(); ++i) {
        if (auto hit = singles[i].first_hit(line)) expected.emplace_back(*hit).index = i;
    }
    std::sort(expected.begin(), expected.end(),
              [](const auto& a, const auto& b) { return std::pair(a.t, a.index) < std::pair(b.t, b.index); });
    EXPECT_TRUE(same_bits(mesh.all_hits(line), expected));
    EXPECT_TRUE(same_bits(mesh.first_hit(line), expected.empty() ? std::nullopt : std::optional(expected[0])));
    EXPECT_EQ(mesh.any(line), !expected.empty());
}

template <class T>
void expect_plain_mesh(Generator<T>& generator, const Triangles<T>& triangles, std::size_t probes) {
    const Mesh<T> mesh = mesh_of(triangles);
    std::vector<Mesh<T>> singles;
    for (const Triangle<T>& triangle : triangles) singles.push_back(mesh_of<T>({triangle}));
    ASSERT_EQ(mesh.size(), triangles.size());
    EXPECT_EQ(mesh.bounds(), bounds_of(triangles));
    for (std::size_t probe = 0; probe < probes && !testing::Test::HasFailure(); ++probe) {
        const auto aim = static_cast<std::size_t>(generator.integer(0, static_cast<int>(triangles.size()) - 1));
        EXPECT_EQ(describe(mesh.triangle(aim)), describe(triangles[aim]));
        const Ray<T> ray = generator.ray(triangles[aim]);
        const Box<T> box = generator.box(bounds_of(triangles[aim]));
        SCOPED_TRACE("ray " + describe(ray) + ", box " + describe(box));
        expect_plain_hits<T>(mesh, singles, ray);
        expect_plain_hits<T>(mesh, singles, Segment<T>{ray.origin, triangles[aim].c});
        Indices meeting;
        for (Index i = 0; i < triangles.size(); ++i) {
            if (intersects(box, triangles[i])) meeting.push_back(i);
        }
        EXPECT_EQ(mesh.find(box), meeting);
    }
}

TYPED_TEST(MeshTest, AnswersAsALoopOverItsTriangles) {
    using T = TypeParam;
    for_every_target_and_family<T>([](Generator<T>& generator) {
        for (const std::size_t size : {1U, 3U, 7U, 8U, 9U, 17U, 65U, 130U}) {
            Triangles<T> triangles;
            for (const Box<T>& box : generator.boxes(size)) triangles.push_back(generator.triangle(box));
            expect_plain_mesh(generator, triangles, 4);
        }
    });
    Generator<T> generator(2, Family::random);
    on_every_target([&] { expect_plain_mesh(generator, lumpy_ball<T>(12), 40); });
}

// A thread whose rays go alike walks the tree in another way.
TYPED_TEST(MeshTest, AnswersAlikeHoweverOftenAsked) {
    using T = TypeParam;
    const Mesh<T> mesh = mesh_of(lumpy_ball<T>(20));
    Generator<T> generator(5, Family::random);
    on_every_target([&] {
        for (int i = 0; i < 100; ++i) {
            const Ray<T> ray{random_vector(generator) * 2, random_vector(generator)};
            const auto hits = mesh.all_hits(ray);
            const auto expected = hits.empty() ? std::nullopt : std::optional(hits[0]);
            for (int k = 0; k < 16; ++k) ASSERT_TRUE(mesh.first_hit(ray) == expected) << describe(ray);
            ASSERT_EQ(mesh.any(ray), !hits.empty()) << describe(ray);
        }
    });
}

TYPED_TEST(MeshTest, NoRayLeaksAtAVertexOrEdge) {
    using T = TypeParam;
    const double far_away = sizeof(T) == 4 ? 1e5 : 1e12;
    for (const auto& place : {std::pair{1.0, 0.0}, {1e-6, 0.0}, {1e6, 0.0}, {1.0, far_away}}) {
        const Triangles<T> triangles = lumpy_ball<T>(16, place.first, place.second);
        const Mesh<T> mesh = mesh_of(triangles);
        ASSERT_TRUE(mesh.is_closed());
        std::vector<Ray<T>> rays;
        for (const Vec3d offset : {Vec3d{}, Vec3d{0.1, -0.3, 0.2}}) {
            const auto origin = Vec3<T>::from(offset * place.first + Vec3d{1, -1, 1} * place.second);
            ASSERT_TRUE(mesh.contains(origin));
            for (const auto& [a, b, c] : triangles) {
                for (const Vec3<T>& aim : {c, (a + b) / 2, (b + c) / 2, (c + a) / 2})
                    rays.push_back({origin, aim - origin});
            }
        }
        on_every_target([&] {
            std::vector<std::optional<MeshHit<T>>> hits(rays.size());
            mesh.first_hits(rays, hits);
            EXPECT_EQ(std::count(hits.begin(), hits.end(), std::nullopt), 0) << place.first << ", " << place.second;
        });
    }
}

TYPED_TEST(MeshTest, ContainsAgreesWithTheOracleOnHardTetrahedra) {
    using T = TypeParam;
    for_every_target_and_family<T>([](Generator<T>& generator) {
        for (int i = 0; i < 40; ++i) {
            const Box<T> box = generator.box();
            const Triangle<T> base = generator.triangle(box);
            const Vec3<T> apex = generator.point(box);
            if (!is_valid(base) || !is_valid(apex)) continue;
            const Triangles<T> faces = tetrahedron(base, apex);
            const Vec3<T> middle = base.a / 4 + base.b / 4 + base.c / 4 + apex / 4;
            const Vec3<T> point = i % 3 == 0 ? middle : generator.point(i % 3 == 1 ? box : bounds_of(faces));
            // In a random direction the ray meets no edge.
            const Ray<T> ray{point, random_vector(generator)};
            bool on_surface = false;
            bool odd = false;
            for (const Triangle<T>& face : faces) {
                on_surface = on_surface || oracle::intersects(Box<T>{point, point}, face);
                odd = odd != oracle::hit(face, ray).has_value();
            }
            ASSERT_EQ(mesh_of(faces).contains(point), on_surface || odd)
                << describe(base) << ", " << describe(apex) << ", point " << describe(point);
        }
    });
}

TYPED_TEST(MeshTest, ContainsIsExactWhereRaysRunThroughEdgesAndVertices) {
    using T = TypeParam;
    Generator<T> generator(3, Family::lattice);
    Triangles<T> triangles;
    Boxes<T> cubes;
    for (const Box<T>& cube : lattice<T>(4, 4, 4)) {
        if (generator.one_in(2)) add_faces(triangles, cubes.emplace_back(cube));
    }
    const Mesh<T> mesh = mesh_of(triangles);
    ASSERT_TRUE(mesh.is_closed());
    on_every_target([&] {
        for (const Box<T>& cell : lattice<T>(11, 11, 11)) {
            Vec3<T> point = (cell.min - at<T>(1, 1, 1)) / 2;
            T& nudged = point[generator.integer(0, 2)];
            if (generator.one_in(3)) nudged = stepped(nudged, generator.integer(-1, 1));
            const auto holds_point = [&](const Box<T>& cube) { return contains(cube, point); };
            ASSERT_EQ(mesh.contains(point), std::any_of(cubes.begin(), cubes.end(), holds_point)) << point;
        }
    });
}

TYPED_TEST(MeshTest, TheEvenOddRuleLooksUpInAnOpenMesh) {
    using T = TypeParam;
    Triangles<T> shell;
    add_faces(shell, cube_at<T>(0));
    add_faces(shell, cube_at<T>(0).expanded(1));
    EXPECT_FALSE(mesh_of(shell).contains({0.5F, 0.5F, 0.5F}, Inside::even_odd));
    EXPECT_TRUE(mesh_of(shell).contains({0.5F, 0.5F, -0.5F}, Inside::even_odd));
    EXPECT_FALSE(mesh_of(shell).contains({0, 0, -infinity<T>}, Inside::even_odd));

    const Mesh<T> roof = mesh_of<T>({{{0, 0, 0}, {4, 0, 0}, {0, 4, 0}}});
    EXPECT_TRUE(roof.contains({1, 1, -9}, Inside::even_odd));
    EXPECT_TRUE(roof.contains({2, 2, 0}, Inside::even_odd));
    EXPECT_FALSE(roof.contains({1, 1, 9}, Inside::even_odd));
}

TYPED_TEST(MeshTest, IsClosedMatchesEdgesByPosition) {
    using T = TypeParam;
    Triangles<T> faces = tetrahedron<T>({{0, 0, 0}, {2, 0, 0}, {0, 2, 0}}, {0, 0, 2});
    faces[1].a.x = -T{0};
    EXPECT_TRUE(mesh_of(faces).is_closed());
    faces.push_back({{0, 0, 0}, {0, 0, 0}, {7, 7, 7}});
    EXPECT_TRUE(mesh_of(faces).is_closed()) << "a triangle with two equal vertices opens nothing";
    faces.push_back({{0, 0, 0}, {not_a_number<T>, 0, 0}, {7, 7, 7}});
    EXPECT_TRUE(mesh_of(faces).is_closed()) << "nor does one with a NaN";
    faces.push_back(faces[0]);
    EXPECT_FALSE(mesh_of(faces).is_closed()) << "edges used three times";
    faces.resize(4);
    faces[1].a.x = least_positive<T>;
    EXPECT_FALSE(mesh_of(faces).is_closed());
}

TYPED_TEST(MeshTest, AnswersTheKnownFaults) {
    using T = TypeParam;
    on_every_target([] {
        const auto speck = mesh_of<T>({{{0, 0, 0}, {0x1p-12F, 0, 0}, {0, 0x1p-12F, 0}}});
        EXPECT_EQ(speck.first_hit(Ray<T>{{0x1p-14F, 0x1p-14F, 1}, {0, 0, -1}}).value().t, 1);

        const auto square = mesh_of<T>({{{-5, -5, 0}, {5, -5, 0}, {5, 5, 0}}, {{-5, -5, 0}, {5, 5, 0}, {-5, 5, 0}}});
        const Ray<T> at_the_diagonal{{0, 0, 10}, Vec3<T>::from(Vec3d{0.30458447, 0.30458447, -0.9024725})};
        EXPECT_EQ(square.all_hits(at_the_diagonal).size(), 2U);

        EXPECT_FALSE(mesh_of(tetrahedron<T>({{0, 0, 0}, {2, 0, 0}, {0, 2, 0}}, {0, 0, 2})).contains({1, -1, 1}));
    });
}

TYPED_TEST(MeshTest, BatchesEqualSingleCallsOnAnyThreads) {
    using T = TypeParam;
    constexpr std::size_t count = 3001;
    Generator<T> generator(4, Family::random);
    const Triangles<T> triangles = lumpy_ball<T>(100);
    const Mesh<T> lone = mesh_of(triangles);
    std::vector<Ray<T>> rays;
    std::vector<Segment<T>> segments;
    std::vector<Vec3<T>> points;
    for (std::size_t i = 0; i < count; ++i) {
        points.push_back(random_vector(generator) * 2);
        rays.push_back({points.back(), i % 4 == 0 ? random_vector(generator) : triangles[i * 13].a - points.back()});
        segments.push_back({points.back(), random_vector(generator)});
    }
    for (const unsigned threads : thread_counts) {
        const Mesh<T> mesh = mesh_of(triangles, threads);
        std::vector<std::optional<MeshHit<T>>> ray_hits(count, MeshHit<T>{});
        auto segment_hits = ray_hits;
        std::array<bool, count> inside{};
        mesh.first_hits(rays, ray_hits, threads);
        mesh.first_hits(segments, segment_hits, threads);
        mesh.contains_each(points, inside, threads);
        for (std::size_t i = 0; i < count; ++i) {
            ASSERT_TRUE(same_bits(ray_hits[i], lone.first_hit(rays[i]))) << i;
            ASSERT_TRUE(same_bits(segment_hits[i], lone.first_hit(segments[i]))) << i;
            ASSERT_EQ(inside[i], lone.contains(points[i])) << i;
        }
    }
}

TYPED_TEST(MeshTest, ReportsTheSameNumbersOnEveryTarget) {
    using T = TypeParam;
    const Triangles<T> triangles = lumpy_ball<T>(10);
    const Mesh<T> mesh = mesh_of(triangles);
    Generator<T> generator(5, Family::random);
    std::vector<Ray<T>> rays;
    std::vector<std::optional<MeshHit<T>>> first_hits;
    std::vector<std::vector<MeshHit<T>>> all_hits;
    for (const Triangle<T>& triangle : triangles) {
        rays.push_back(generator.ray(triangle));
        first_hits.push_back(mesh.first_hit(rays.back()));
        all_hits.push_back(mesh.all_hits(rays.back()));
    }
    ASSERT_LT(std::count(first_hits.begin(), first_hits.end(), std::nullopt), 200);
    on_every_target([&] {
        std::vector<std::optional<MeshHit<T>>> batch(rays.size());
        mesh.first_hits(rays, batch);
        EXPECT_TRUE(same_bits(batch, first_hits));
        for (std::size_t i = 0; i < rays.size(); ++i) {
            EXPECT_TRUE(same_bits(mesh.first_hit(rays[i]), first_hits[i])) << describe(rays[i]);
            EXPECT_TRUE(same_bits(mesh.all_hits(rays[i]), all_hits[i])) << describe(rays[i]);
        }
    });
}

TYPED_TEST(MeshTest, ConcurrentQueriesShareOneMesh) {
    using T = TypeParam;
    const Mesh<T> mesh = mesh_of(lumpy_ball<T>(20));
    std::vector<std::jthread> readers(4);
    for (std::jthread& reader : readers) {
        reader = std::jthread([&] {
            EXPECT_TRUE(mesh.is_closed());
            EXPECT_TRUE(mesh.contains({0, 0, 0}));
            EXPECT_TRUE(mesh.first_hit(Ray<T>{{0, 0, 0}, {1, 2, 3}}));
            EXPECT_GT(voxelize(mesh, Grid<T>::from_resolution(mesh.bounds(), 8), Fill::solid).count(), 0U);
        });
    }
}

TYPED_TEST(MeshTest, AnEmptyMeshMeetsNothing) {
    using T = TypeParam;
    for (const Mesh<T>& mesh : {Mesh<T>(), mesh_of<T>({})}) {
        EXPECT_TRUE(mesh.empty() && mesh.bounds().is_empty() && mesh.is_closed());
        EXPECT_FALSE(mesh.first_hit(Ray<T>{{0, 0, 0}, {1, 1, 1}}) || mesh.contains({0, 0, 0}));
        EXPECT_EQ(mesh.find(Box<T>::everything()), Indices{});
    }
}

TEST(MeshInputTest, NamesTheFaceWithABadIndex) {
    const std::vector<Vec3f> vertices(3);
    for (const std::int64_t bad : {std::int64_t{3}, std::int64_t{-1}, std::int64_t{1} << 32}) {
        std::vector<std::array<std::int64_t, 3>> faces(50, {0, 1, 2});
        faces[41][1] = bad;
        const std::string message = message_of<std::out_of_range>([&] { (void)Mesh(vertices, faces); });
        EXPECT_NE(message.find("face 41"), std::string::npos) << message;
    }
}

TEST(MeshInputTest, RefusesWrongLengths) {
    const std::vector<Vec3f> vertices(3);
    EXPECT_TRUE(throws<std::invalid_argument>([&] { (void)Mesh(vertices, std::vector{0, 1, 2, 0}); }));
    const Mesh mesh(vertices, std::vector{0, 1, 2});
    std::vector<std::optional<MeshHit<float>>> hits(2);
    bool inside[2] = {};
    EXPECT_TRUE(throws<std::out_of_range>([&] { (void)mesh.triangle(1); }));
    EXPECT_TRUE(throws<std::invalid_argument>([&] { mesh.first_hits(std::vector<Rayf>(3), hits); }));
    EXPECT_TRUE(throws<std::invalid_argument>([&] { mesh.first_hits(std::vector<Segmentf>(1), hits); }));
    EXPECT_TRUE(throws<std::invalid_argument>([&] { mesh.contains_each(vertices, inside); }));
}

}  // namespace
}  // namespace boxen::test
