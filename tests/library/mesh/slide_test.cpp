#include "library/mesh/levels.hpp"

namespace boxen::test {
namespace {

template <class T>
struct SlideTest : testing::Test {};
TYPED_TEST_SUITE(SlideTest, Reals, );

/// Two upright walls that meet at the origin, at an angle that opens towards -x.
template <class T>
Triangles<T> corner_of(double degrees) {
    Triangles<T> walls;
    const double half = degrees * std::numbers::pi / 360;
    for (const double side : {-1.0, 1.0}) {
        const auto at = [&](double along, double z) {
            return Vec3<T>::from(Vec3d{-along * std::cos(half), side * along * std::sin(half), z});
        };
        walls.insert(walls.end(), {{at(0, -9), at(20, -9), at(20, 9)}, {at(0, -9), at(20, 9), at(0, 9)}});
    }
    return walls;
}

template <class T>
bool is_sunk(const Mesh<T>& level, const Capsule<T>& body) {
    const Indices near = level.find(body);
    return std::any_of(near.begin(), near.end(),
                       [&](Index i) { return oracle::sign_of_gap<T>(body, level.triangle(i)) < 0; });
}

template <class T>
Vec3<T> walk(const Mesh<T>& level, Capsule<T>& body, const Vec3<T>& move) {
    const Vec3<T> done = level.move_and_slide(body, move).displacement;
    body = moved_by(body, done);
    return done;
}

TYPED_TEST(SlideTest, ComesToRestInACornerAndFallsAlongIt) {
    using T = TypeParam;
    for (const double degrees : {20, 60, 90, 120, 170}) {
        SCOPED_TRACE(degrees);
        const Mesh<T> walls = mesh_of(corner_of<T>(degrees));
        Capsule<T> body{{-5, T{0.2F}, 0}, {-5, T{0.2F}, 1}, T{0.5}};
        for (int frame = 0; frame < 200; ++frame) walk(walls, body, {T{0.1F}, 0, 0});
        EXPECT_NEAR(body.a.x, -0.5 / std::sin(degrees * std::numbers::pi / 360), 1e-4);
        const Slide<T> resting = walls.move_and_slide(body, {T{0.1F}, 0, 0});
        EXPECT_TRUE(resting.displacement == Vec3<T>{} && resting.contacts.size() == 2);

        const Vec3<T> before = body.a;
        for (int frame = 0; frame < 50; ++frame) walk(walls, body, {T{0.1F}, 0, T{-0.02F}});
        EXPECT_LT(length(body.a - before - Vec3<T>{0, 0, -1}), 1e-4);
        EXPECT_FALSE(is_sunk(walls, body));
    }
}

TYPED_TEST(SlideTest, ListsWhatItMeetsInOrder) {
    using T = TypeParam;
    Triangles<T> wall;
    add_faces(wall, Box<T>{{3, -4, 0}, {4, 4, 4}});
    Scene<T> scene;
    scene.insert(mesh_of(wall));
    scene.insert(mesh_of(terrain<T>(4, [](int, int) { return 0; })));
    const Sphere<T> ball{{0, T{0.25}, 2}, 1};
    const auto [displacement, contacts] = scene.move_and_slide(ball, {4, 1, -4});
    EXPECT_LT(length(displacement - Vec3<T>{2, 1, -1}), 1e-5);
    ASSERT_EQ(contacts.size(), 2U);
    EXPECT_TRUE(contacts[0].instance == 1 && contacts[0].normal == (Vec3<T>{0, 0, 1}) &&
                std::abs(contacts[0].t - 0.25) < 1e-5);
    EXPECT_TRUE(contacts[1].instance == 0 && contacts[1].normal == (Vec3<T>{-1, 0, 0}) &&
                std::abs(contacts[1].t - 0.5) < 1e-5);
    EXPECT_LT(length(contacts[1].point - Vec3<T>{3, T{0.75}, 1}), 1e-5);

    const auto is_floor = [](Index instance) { return instance == 1; };
    EXPECT_EQ(scene.move_and_slide(ball, {4, 1, 0}, is_floor), (Slide<T, SceneContact<T>>{{4, 1, 0}, {}}));
    EXPECT_EQ(scene.move_and_slide(Sphere<T>{{0, 0, 1}, 1}, {1, 1, -4}).displacement, (Vec3<T>{1, 1, 0}));
    EXPECT_EQ(scene.move_and_slide(Sphere<T>{{}, -1}, {0, 0, -4}).displacement, (Vec3<T>{0, 0, -4}));
    EXPECT_EQ(scene.push_out(Sphere<T>{{T{2.5}, 0, T{0.5}}, 1}, is_floor), (Vec3<T>{0, 0, T{0.5}}));
    EXPECT_EQ(scene.push_out(Sphere<T>{{T{2.5}, 0, T{0.5}}, 1}), (Vec3<T>{T{-0.5}, 0, T{0.5}}));
}

template <class T>
Triangles<T> in_pose(Triangles<T> triangles, const Mat4<T>& pose) {
    for (Triangle<T>& t : triangles) t = {transformed(t.a, pose), transformed(t.b, pose), transformed(t.c, pose)};
    return triangles;
}

/// Level, turned, far away, and both.
template <class T>
Mat4<T> level_pose(Generator<T>& generator, int kind) {
    return Mat4<T>::translation(kind % 4 < 2 ? Vec3<T>{}
                                             : random_vector(generator) * (sizeof(T) == 4 ? T{100} : T{1e6})) *
           (kind % 2 == 0 ? Mat4<T>{} : Mat4<T>::rotation(random_vector(generator), 3 * generator.uniform()));
}

template <class T>
Vec3<T> turned_by(const Mat4<T>& pose, const Vec3<T>& v) {
    const auto row = [&](int i) { return pose(i, 0) * v.x + pose(i, 1) * v.y + pose(i, 2) * v.z; };
    return {row(0), row(1), row(2)};
}

TYPED_TEST(SlideTest, NoSeamOfAFloorSlowsOrLiftsIt) {
    using T = TypeParam;
    Generator<T> generator(1, Family::random);
    Triangles<T> tiled;
    for (const Box<T>& tile : lattice<T>(16, 16)) add_faces(tiled, tile.translated({-8, -8, -1}));
    for (int path = 0; path < 24; ++path) {
        const Mat4<T> pose = level_pose(generator, path);
        const Mesh<T> floor = mesh_of(in_pose(path % 8 < 4 ? tiled : terrain<T>(8, [](int, int) { return 0; }), pose));
        const T height = path % 3 == 0 ? T{0.39F} : T{0.4F} + T{1e-3F};
        Capsule<T> body{transformed(Vec3<T>{0, 0, height}, pose), transformed(Vec3<T>{0, 0, 2}, pose), T{0.4F}};
        const Vec3<T> pace = turned_by(pose, normalized(Vec3<T>{generator.uniform(), generator.uniform(), 0}) / 16),
                      down = turned_by(pose, {0, 0, T{-0.04F}});
        walk(floor, body, down);
        for (int frame = 0; frame < 100; ++frame) {
            const T error = sizeof(T) == 8 ? T{1e-6F} : path % 4 < 2 ? T{1e-4F} : T{2e-3F};
            ASSERT_LT(length(walk(floor, body, pace + down) - pace), error) << path << " at " << frame;
        }
    }
}

/// Closed, with a floor of creases, some steps, and walls and rocks that stand at any angle.
template <class T>
Triangles<T> random_room(Generator<T>& generator) {
    const double slope = generator.uniform() / 2, wave = generator.uniform() / 4;
    Triangles<T> triangles =
        terrain<T>(5, [&](int x, int y) { return std::max(0, x - 1) * slope + std::abs(y % 2) * wave * (x < -1); });
    add_faces(triangles, Box<T>{{-5, -5, -3}, {5, 5, 6}});
    for (int step = 0; step < 3; ++step)
        add_faces(triangles, Box<T>{Vec3<T>{-1, static_cast<T>(2 + step), -3}, {2, 5, static_cast<T>(step + 1) / 5}});
    for (int i = 0; i < 5; ++i) {
        Triangles<T> part = i == 0 ? lumpy_ball<T>(5) : Triangles<T>{};
        if (i != 0) add_faces(part, Box<T>{{-2, 0, -3}, {2, T{0.1F}, 2}});
        const Vec3<T> axis = i == 1 ? random_vector(generator) : Vec3<T>{0, 0, 1};
        part = in_pose(part, Mat4<T>::translation({4 * generator.uniform(), 4 * generator.uniform(), 0}) *
                                 Mat4<T>::rotation(axis, 3 * generator.uniform()));
        triangles.insert(triangles.end(), part.begin(), part.end());
    }
    return triangles;
}

TYPED_TEST(SlideTest, NeverPassesThroughSticksOrJittersInRandomRooms) {
    using T = TypeParam;
    Generator<T> generator(2, Family::random);
    int rests = 0;
    for (int room = 0; room < 12; ++room) {
        const Mat4<T> pose = level_pose(generator, room);
        const Mesh<T> level = mesh_of(in_pose(random_room(generator), pose));
        Capsule<T> body{transformed(Vec3<T>{0, 0, 4}, pose),
                        transformed(Vec3<T>{0, 0, room % 3 == 0 ? T{4} : T{5}}, pose), T{0.3F}};
        if (level.any(body)) continue;
        for (int stretch = 0; stretch < 12; ++stretch) {
            const T speed = stretch % 6 == 5 ? 50 : T{0.2F};
            const Vec3<T> push = turned_by(pose, Vec3<T>{generator.uniform(), generator.uniform(), T{-0.5}} * speed);
            const auto rounding = static_cast<T>(16 * widest_gap(body, push));
            bool is_resting = false;
            Vec3<T> late_moves;
            T late_path = 0;
            for (int frame = 0; frame < 50; ++frame) {
                SCOPED_TRACE(std::to_string(room) + ": " + describe(body) + describe(push));
                const Capsule<T> before = body;
                const Vec3<T> done = walk(level, body, push);
                ASSERT_FALSE(is_sunk(level, body));
                // A slide is no longer than the push, so a short one cannot have gone round a triangle.
                ASSERT_TRUE(speed > 1 || !level.any(Segment<T>{before.a, body.a}));
                ASSERT_TRUE(contains(Box<T>{{-5, -5, -2}, {5, 5, 6}}, transformed(body.a, *pose.inverse())));
                // It gains along the push as much as it moves, and once at rest it stays so.
                ASSERT_GE(dot(done, push), dot(done, done) - rounding * length(push));
                ASSERT_TRUE(!is_resting || done == Vec3<T>{});
                is_resting = done == Vec3<T>{};
                if (frame >= 40) late_moves += done, late_path += length(done);
                if (frame < 49) continue;
                // It does not go back and forth. If it rests, no way that gains along the push is free.
                ASSERT_GE(length(late_moves), late_path / 4) << describe(done);
                if (!is_resting) continue;
                ++rests;
                for (int i = 0; i < 200; ++i) {
                    const Vec3<T> way = normalized(random_vector(generator));
                    if (dot(way, push) > length(push) / 10) {
                        ASSERT_TRUE(level.any(moved_by(body, way * (T{0.003F} + 4 * rounding)))) << describe(way);
                    }
                }
            }
        }
    }
    EXPECT_GT(rests, 10);
}

TYPED_TEST(SlideTest, KeepsThePromisesOfSweepOnHardInput) {
    using T = TypeParam;
    for_every_target_and_family<T>([&](Generator<T>& generator) {
        for (int i = 0; i < 6; ++i) {
            const Box<T> box = generator.box();
            const Triangles<T> triangles{generator.triangle(box), generator.triangle(box), generator.triangle(box)};
            const Mesh<T> level = mesh_of(triangles);
            Capsule<T> capsule = generator.capsule(box);
            capsule.radius /= 4;
            const Vec3<T> way = generator.displacement(box, generator.box(box));
            const Vec3<T> out = level.push_out(capsule), done = level.move_and_slide(capsule, way).displacement;
            if (!is_valid(capsule) || !is_valid(way) || is_sunk(level, capsule) ||
                (capsule.radius == 0 && level.any(capsule)))
                continue;
            EXPECT_EQ(out, Vec3<T>{});
            EXPECT_FALSE(is_sunk(level, moved_by(capsule, done))) << describe(capsule) << describe(way);
        }
    });
}

TYPED_TEST(SlideTest, PushesOutByTheShortWay) {
    using T = TypeParam;
    Triangles<T> faces;
    add_faces(faces, Box<T>{{T{0.3F}, -5, -5}, {1, 5, 5}});
    const Capsule<T> body{{0, 0, 1}, {0, 0, 2}, T{0.5}};
    EXPECT_EQ(mesh_of(faces).push_out(body), (Vec3<T>{T{0.3F} - T{0.5}, 0, 0}));
    add_faces(faces, Box<T>{{-1, -5, -5}, {T{-0.4F}, 5, 5}});
    EXPECT_LT(length(mesh_of(faces).push_out(body) - Vec3<T>{T{-0.05F}, 0, 0}),
              1e-6);  // to the middle, for want of room

    const Mesh<T> floor = mesh_of(terrain<T>(4, [](int, int) { return 0; }));
    EXPECT_EQ(floor.push_out(Sphere<T>{{T{0.1F}, T{0.2F}, T{0.25}}, 1}), (Vec3<T>{0, 0, T{0.75}}));
    EXPECT_EQ(floor.push_out(moved_by(body, {T{0.1F}, 0, T{-1.25}})), (Vec3<T>{0, 0, T{0.75}}));
    EXPECT_EQ(floor.push_out(Sphere<T>{{0, 0, 1}, 1}), Vec3<T>{});
    const Vec3<T> out = mesh_of(corner_of<T>(60)).push_out(moved_by(body, {T{-0.75}, T{0.1F}, 0}));
    EXPECT_LT(length(out - Vec3<T>{T{-0.25}, T{-0.1F}, 0}), 1e-5);
}

// Each place is a short way from one that the capsule has slid to.
TYPED_TEST(SlideTest, PushesOutOfRandomRooms) {
    using T = TypeParam;
    Generator<T> generator(3, Family::random);
    int pushes = 0;
    for (int room = 0; room < 12; ++room) {
        const Mat4<T> pose = level_pose(generator, room);
        const Mesh<T> level = mesh_of(in_pose(random_room(generator), pose));
        Capsule<T> body{transformed(Vec3<T>{0, 0, 4}, pose), transformed(Vec3<T>{0, 0, 5}, pose), T{0.3F}};
        for (int i = 0; i < 60 && !is_sunk(level, body); ++i) {
            walk(level, body, turned_by(pose, {generator.uniform(), generator.uniform(), -1}));
            const Vec3<T> slip = random_vector(generator) / 16;
            const Capsule<T> sunk = moved_by(body, slip);
            const Vec3<T> out = level.push_out(sunk);
            pushes += out != Vec3<T>{} ? 1 : 0;
            ASSERT_FALSE(is_sunk(level, moved_by(sunk, out))) << room << describe(sunk);
            ASSERT_FALSE(level.any(Segment<T>{sunk.a, sunk.a + out}));
            ASSERT_LT(length(out), 2 * length(slip)) << room << describe(sunk);
        }
    }
    EXPECT_GT(pushes, 100);
}

}  // namespace
}  // namespace boxen::test
