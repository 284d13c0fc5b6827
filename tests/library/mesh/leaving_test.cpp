// Rays that leave the walls of a closed room, at edges and corners too.

#include "library/mesh/spoiling.hpp"
#include "support/describe.hpp"

namespace boxen::test {
namespace {

template <class T>
class LeavingTest : public testing::Test {};
TYPED_TEST_SUITE(LeavingTest, Reals);

TYPED_TEST(LeavingTest, ACubeIsLeftFromAnEdgeAndACorner) {
    using T = TypeParam;
    Triangles<T> faces;
    add_outward_faces(faces, cube_at<T>(0));
    const Mesh<T> cube = mesh_of(faces);
    const Vec3<T> lamp{0.5, 0.5, 0.5};
    for (const MeshHit<T>& hit : cube.all_hits(Ray<T>{lamp, {1, 0, -1}}))
        EXPECT_FALSE(cube.any(Segment<T>{cube.ray_from(hit.index, hit.point, lamp - hit.point).origin, lamp}));
    for (const Index face : cube.find(Vec3<T>{0, 0, 0}))
        EXPECT_NEAR(cube.first_hit(cube.ray_from(face, {0, 0, 0}, {1, 1, 1})).value().t, 1, 1e-6);
}

/// The room is convex, and its faces are turned any way. leave(hit, direction) gives a ray.
template <class T, class Room, class Leave>
void expect_tight_room(const Room& room, const Triangles<T>& walls, const Vec3<T>& lamp, Generator<double>& generator,
                       const Leave& leave) {
    const T size = length(bounds_of(walls).max) + length(bounds_of(walls).min);
    for (const Triangle<T>& wall : walls) {
        for (const T share : {T{0}, T{0}, T{0.5}, T{0.3F}, T{1e-6F}, T{1}}) {
            const Vec3<T> aim =
                generator.one_in(2) ? wall.a + (wall.b - wall.a) * share : wall.c + (wall.a - wall.c) * share;
            for (const auto& hit : room.all_hits(Ray<T>{lamp, aim - lamp})) {
                const Ray<T> back = leave(hit, lamp - hit.point);
                ASSERT_FALSE(room.any(Segment<T>{back.origin, lamp})) << describe(hit.point);
                ASSERT_LT(length(back.origin - hit.point), 400 * std::numeric_limits<T>::epsilon() * size);
                auto sun = Vec3<T>::from(random_vector(generator));
                if (std::abs(dot(sun, hit.normal)) < 1e-3) continue;
                if (dot(sun, hit.normal) * dot(lamp - hit.point, hit.normal) < 0) sun = -sun;
                ASSERT_TRUE(room.any(leave(hit, sun))) << describe(hit.point);
            }
        }
    }
}

TYPED_TEST(LeavingTest, NoLightEntersAConvexRoomAndItsLampIsSeenFromEveryHit) {
    using T = TypeParam;
    Generator<double> generator(1, Family::random);
    for (int i = 0; i < 30 && !testing::Test::HasFailure(); ++i) {
        // A box, and a wedge with edges as sharp as a few degrees.
        Triangles<double> faces = tetrahedron<double>({{-2, -2, -0.1}, {2, -2, -0.1}, {0, 3, -0.1}}, {0.5, 0, 0.1});
        if (i % 2 == 0) {
            faces.clear();
            add_faces(faces, Boxd{{-2, -2, -2}, {2, 2, 2}});
        }
        const Mat4d pose = any_pose<T>(generator);
        const Triangles<T> walls = posed<T>(faces, pose);
        const auto lamp = Vec3<T>::from(transformed(Vec3d{}, pose));
        const Mesh<T> mesh = mesh_of(walls);
        expect_tight_room(mesh, walls, lamp, generator, [&](const MeshHit<T>& hit, const Vec3<T>& way) {
            return mesh.ray_from(hit.index, hit.point, way);
        });
        Scene<T> scene;
        for (const Triangle<T>& wall : walls) scene.insert(mesh_of<T>({wall}));
        expect_tight_room(scene, walls, lamp, generator, [&](const SceneHit<T>& hit, const Vec3<T>& way) {
            return scene.ray_from(hit.instance, hit.index, hit.point, way);
        });
    }
}

TYPED_TEST(LeavingTest, NoRayLeavesARoomOfManyCells) {
    using T = TypeParam;
    Generator<double> generator(2, Family::random);
    CellSolid space;
    space.paint({{0, 0, 0}, {3, 3, 2}});
    for (const Cell& cell : {Cell{2, 2, 1}, Cell{0, 1, 0}, Cell{1, 2, 0}}) space.cells.erase(cell);
    Triangles<double> faces;
    for (const auto& [square, out] : space.squares()) add_rectangle(faces, square, out, generator.one_in(2));
    for (int i = 0; i < 8; ++i) {
        const Mat4d pose = any_pose<T>(generator);
        const Triangles<T> walls = posed<T>(faces, pose);
        const Mesh<T> room = mesh_of(walls);
        const T outward = dot(cross(transformed(Vec3d{1, 0, 0}, pose) - transformed(Vec3d{}, pose),
                                    transformed(Vec3d{0, 1, 0}, pose) - transformed(Vec3d{}, pose)),
                              transformed(Vec3d{0, 0, 1}, pose) - transformed(Vec3d{}, pose)) > 0
                              ? 1
                              : -1;
        for (std::size_t face = 0; face < walls.size(); ++face) {
            const auto [a, b, c] = walls[face];
            const Vec3<T> inward = cross(b - a, c - a) * -outward;
            for (const Vec3<T>& point : {a, b, c, (a + b) / 2, (b + c) / 2, (c + a) / 2}) {
                const Ray<T> ray = room.ray_from(face, point, inward + Vec3<T>::from(random_vector(generator)) / 2);
                ASSERT_TRUE(room.contains(ray.origin) && room.first_hit(ray).value().t > 0) << describe(point);
                ASSERT_LT(length(ray.origin - point), 64 * std::numeric_limits<T>::epsilon() * (3 + length(point)));
            }
        }
    }
}

}  // namespace
}  // namespace boxen::test
