// A Mesh's keep filters, crossings and ray_from.

#include "library/meshes.hpp"
#include "support/describe.hpp"
#include "support/oracle.hpp"

namespace boxen::test {
namespace {

template <class T>
class RayVerbsTest : public testing::Test {};
TYPED_TEST_SUITE(RayVerbsTest, Reals);

TYPED_TEST(RayVerbsTest, KeepPicksAmongAllHits) {
    using T = TypeParam;
    const Triangles<T> triangles = lumpy_ball<T>(8);
    const Mesh<T> mesh = mesh_of(triangles);
    Generator<T> generator(1, Family::random);
    const auto keep = [](const MeshHit<T>& hit) { return hit.index % 3 != 0 && (hit.u < 0.4F || hit.normal.z > 0); };
    on_every_target([&] {
        int passed_over = 0;
        for (const Triangle<T>& triangle : triangles) {
            const Ray<T> ray = generator.one_in(2) ? generator.ray(triangle) : Ray<T>{triangle.b * 2, -triangle.b};
            const auto all = mesh.all_hits(ray);
            const auto kept = std::find_if(all.begin(), all.end(), keep);
            const auto checked = [&](const MeshHit<T>& hit) {
                EXPECT_NE(std::find(all.begin(), all.end(), hit), all.end());
                return keep(hit);
            };
            ASSERT_TRUE(
                same_bits(mesh.first_hit(ray, checked), kept == all.end() ? std::nullopt : std::optional(*kept)))
                << describe(ray);
            ASSERT_EQ(mesh.any(ray, checked), kept != all.end()) << describe(ray);
            passed_over += kept != all.begin() ? 1 : 0;
        }
        EXPECT_GT(passed_over, 20);
    });
    const auto fail = [](const MeshHit<T>&) -> bool { throw std::runtime_error("from the callback"); };
    EXPECT_TRUE(throws<std::runtime_error>([&] { (void)mesh.first_hit(Ray<T>{{}, {1, 2, 3}}, fail); }));
    EXPECT_TRUE(throws<std::runtime_error>([&] { (void)mesh.any(Ray<T>{{}, {1, 2, 3}}, fail); }));
}

TYPED_TEST(RayVerbsTest, ARayThroughTheDiagonalsOfACubeCrossesTwice) {
    using T = TypeParam;
    Triangles<T> cube;
    add_faces(cube, Box<T>::from_center_size({0, 0, 0}, 1));
    const Ray<T> ray{{1, 0.1F, 0.1F}, {-1, 0, 0}};
    const auto crossings = mesh_of(cube).crossings(ray);
    EXPECT_EQ(mesh_of(cube).all_hits(ray).size(), 4U);
    ASSERT_EQ(crossings.size(), 2U);
    EXPECT_TRUE(crossings[0].t == 0.5F && crossings[1].t == 1.5F);
}

// On so coarse a lattice, a move by 2^-10, 2^-20 and 2^-30 is as good as an infinitesimal one.
TYPED_TEST(RayVerbsTest, CrossingsAreTheOraclesHitsOfALineMovedAside) {
    using T = TypeParam;
    Generator<T> generator(2, Family::lattice);
    const auto point = [&](int reach) {
        return at<T>(generator.integer(-reach, reach), generator.integer(-reach, reach),
                     generator.integer(-reach, reach));
    };
    on_every_target([&] {
        std::size_t dropped = 0;
        for (int i = 0; i < 200; ++i) {
            const Triangles<T> faces = tetrahedron<T>({point(2), point(2), point(2)}, point(2));
            const Ray<T> line{point(1), point(1), -infinity<T>};
            const Rayd moved{Vec3d::from(line.origin) + Vec3d{0x1p-10, 0x1p-20, 0x1p-30}, Vec3d::from(line.direction),
                             -infinity<double>};
            const Mesh<T> mesh = mesh_of(faces);
            auto expected = mesh.all_hits(line);
            dropped += std::erase_if(expected, [&](const MeshHit<T>& hit) {
                const auto& [a, b, c] = faces[hit.index];
                return !oracle::hit(Triangled{Vec3d::from(a), Vec3d::from(b), Vec3d::from(c)}, moved);
            });
            ASSERT_TRUE(same_bits(mesh.crossings(line), expected)) << describe(line);
            ASSERT_EQ(expected.size() % 2, 0U);
        }
        EXPECT_GT(dropped, 50U);
    });
}

TYPED_TEST(RayVerbsTest, CrossingsOfAClosedMeshAreEvenOnHardLines) {
    using T = TypeParam;
    for_every_target_and_family<T>([](Generator<T>& generator) {
        for (int i = 0; i < 20; ++i) {
            const Box<T> box = generator.box();
            const Triangle<T> base = generator.triangle(box);
            const Vec3<T> apex = generator.point(box);
            if (!is_valid(base) || !is_valid(apex)) continue;
            const Ray<T> ray = generator.ray(base);
            const Ray<T> line{ray.origin, ray.direction, -infinity<T>};
            ASSERT_EQ(mesh_of(tetrahedron(base, apex)).crossings(line).size() % 2, 0U)
                << describe(base) << describe(line);
        }
    });
}

TYPED_TEST(RayVerbsTest, RayFromNeverHitsItsTriangleAndMovesOnlyIfItMust) {
    using T = TypeParam;
    for_every_family<T>([](Generator<T>& generator) {
        for (int i = 0; i < 200; ++i) {
            const Triangle<T> triangle = generator.triangle(generator.box());
            const Mesh<T> mesh = mesh_of<T>({triangle});
            const Ray<T> first = generator.ray(triangle);
            const auto hit = mesh.first_hit(first);
            if (!hit) continue;
            const Vec3<T> direction = generator.one_in(2) ? hit->normal * static_cast<T>(generator.integer(-1, 1))
                                                          : generator.ray(triangle).direction;
            const Vec3<T> point = generator.one_in(4) ? first.origin : hit->point;
            const Ray<T> ray = mesh.ray_from(0, point, direction);
            SCOPED_TRACE(describe(triangle) + " from " + describe(point) + " gives " + describe(ray));
            ASSERT_FALSE(oracle::hit(triangle, ray));
            ASSERT_TRUE(ray.t_min == 0 && ray.t_max == infinity<T> && describe(ray.direction) == describe(direction));
            ASSERT_EQ(describe(mesh.ray_from(0, ray.origin, direction)), describe(ray));
            if (!is_valid(ray) || point != hit->point) continue;
            const Box<T> bounds = bounds_of(triangle);
            const T size =
                std::max({-bounds.min.x, -bounds.min.y, -bounds.min.z, bounds.max.x, bounds.max.y, bounds.max.z});
            ASSERT_LE(length(ray.origin - point), size * 8 * std::numeric_limits<T>::epsilon() + 4 * least_normal<T>);
        }
    });
}

TYPED_TEST(RayVerbsTest, RayFromLeavesATiltedTriangleNearAndFarFromTheOrigin) {
    using T = TypeParam;
    for (const T offset : {T{0}, sizeof(T) == 4 ? T{1e3F} : T{5e6F}}) {
        const Vec3<T> shift{offset, offset, offset};
        const Mesh<T> mesh = mesh_of<T>({{at<T>(3, 0, 0) + shift, at<T>(0, 7, 0) + shift, at<T>(0, 0, 5) + shift}});
        int hit_again = 0;
        for (int x = 1; x <= 100; ++x) {
            const auto hit =
                mesh.first_hit(Ray<T>{Vec3<T>{static_cast<T>(x) / 100, T{1} / 10, 9} + shift, {0, 0, -1}}).value();
            hit_again += mesh.any(Ray<T>{hit.point, hit.normal}) ? 1 : 0;
            EXPECT_FALSE(mesh.any(mesh.ray_from(0, hit.point, hit.normal)));
            EXPECT_FALSE(mesh.any(mesh.ray_from(0, hit.point, -hit.normal)));
        }
        EXPECT_GT(hit_again, 0);
    }
}

TYPED_TEST(RayVerbsTest, RayFromPassesItsWholePlaneButNothingBeyond) {
    using T = TypeParam;
    for (const T level : {T{0}, T{1}}) {
        const auto sheet = [](T z, T size) { return Triangle<T>{{-size, -size, z}, {size, -size, z}, {0, size, z}}; };
        const T just_above = level == 0 ? T{1e-12F} : stepped(level, 2);
        const Mesh<T> mesh = mesh_of<T>({sheet(level, 1e20F), sheet(level, 1), sheet(just_above, 1)});
        const Ray<T> ray = mesh.ray_from(0, {0, 0, level}, {0.1F, 0, 1});
        ASSERT_EQ(mesh.all_hits(ray).size(), 1U);
        EXPECT_EQ(mesh.all_hits(ray)[0].index, 2U);
        EXPECT_EQ(mesh.ray_from(0, {0, 0, level}, {1, 1, 0}).origin, (Vec3<T>{0, 0, level})) << "along the plane";
        EXPECT_TRUE(throws<std::out_of_range>([&] { (void)mesh.ray_from(3, {0, 0, 0}, {0, 0, 1}); }));
    }
}

}  // namespace
}  // namespace boxen::test
