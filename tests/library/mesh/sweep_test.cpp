#include "library/mesh/levels.hpp"

namespace boxen::test {
namespace {

template <class T>
struct MeshSweepTest : testing::Test {};
TYPED_TEST_SUITE(MeshSweepTest, Reals, );

TYPED_TEST(MeshSweepTest, StopsShortOfWhatTheOracleSaysItWouldEnter) {
    using T = TypeParam;
    int contacts = 0, passes = 0;
    for_every_target_and_family<T>([&](Generator<T>& generator) {
        for (int i = 0; i < 9; ++i) {
            const Box<T> box = generator.box();
            const Triangles<T> triangles{generator.triangle(box), generator.triangle(box), generator.triangle(box)};
            Capsule<T> capsule = generator.capsule(box);
            const Vec3<T> way = generator.displacement(box, generator.box(box));
            capsule.radius /= 4;
            capsule = moved_by(capsule, way * static_cast<T>(-generator.integer(0, 2)) / 2);
            const auto contact = mesh_of(triangles).sweep(capsule, way);
            if (!is_valid(capsule) || !is_valid(way)) {
                EXPECT_FALSE(contact);
                continue;
            }
            SCOPED_TRACE(describe(capsule) + describe(way));
            const T t = contact ? contact->t : 1;
            ++(contact ? contacts : passes);
            ASSERT_TRUE(t >= 0 && t <= 1);
            for (const Triangle<T>& triangle : triangles) {
                if (oracle::sign_of_gap<T>(capsule, triangle) < 0) continue;
                const Capsule<T> thinned = thinned_where_sunk(capsule, triangles);
                EXPECT_GE(oracle::sign_of_least_gap<T>(thinned, way, t, triangle), 0) << describe(triangle);
                EXPECT_GE(oracle::sign_of_gap<T>(moved_by(thinned, way * t), triangle), 0) << describe(triangle);
            }
            if (!contact || !is_valid(moved_by(capsule, way * t))) continue;
            const T gap = oracle::gap<T>(moved_by(capsule, way * t), triangles[contact->index]).below;
            EXPECT_LE(gap, widest_gap(capsule, way));
        }
    });
    EXPECT_GT(contacts, 20);
    EXPECT_GT(passes, 20);
}

// Either would compile to something else than it says: a thin capsule, and a count of threads.
template <class Surface>
constexpr bool sweeps_two_braced_members = requires(Surface surface) {
    surface.sweep({{0, 0, 5}, 1}, {0, 0, -8});
};
static_assert(!sweeps_two_braced_members<Meshf> && !sweeps_two_braced_members<Scened>);

TYPED_TEST(MeshSweepTest, RestsSlidesAndLeavesFreely) {
    using T = TypeParam;
    const Mesh<T> floor = mesh_of(terrain<T>(4, [](int, int) { return 0; }));
    const Sphere<T> resting{{T{0.75}, T{0.25}, 1}, 1};
    for (const Vec3<T>& way : {Vec3<T>{}, Vec3<T>{T{2.1F}, T{-3.3F}, 0}, Vec3<T>{1, 0, 1}})
        EXPECT_FALSE(floor.sweep(resting, way));
    EXPECT_EQ(floor.sweep(resting, {0, 0, -1}), (MeshContact<T>{72, 0, {T{0.75}, T{0.25}, 0}, {0, 0, 1}}));

    const MeshContact<T> landing = floor.sweep(Sphere<T>{{T{0.75}, T{0.25}, 5}, 1}, {0, 0, -8}).value();
    EXPECT_TRUE(landing.t < 0.5 && landing.t > 0.499999) << landing.t;
    EXPECT_EQ(landing.normal, (Vec3<T>{0, 0, 1}));

    const Sphere<T> sunk{{T{0.75}, T{0.25}, T{0.5}}, 1};
    EXPECT_FALSE(floor.sweep(sunk, {0, 0, 9}));
    EXPECT_EQ(floor.sweep(sunk, {0, 0, -9}).value().t, 0);

    for (const T foot : {T{0}, T{-0.5}}) {
        for (const T radius : {T{0}, T{0.125}}) {
            const Capsule<T> planted{{T{0.75}, T{0.25}, foot}, {T{0.75}, T{0.25}, 2}, radius};
            EXPECT_EQ(floor.sweep(planted, {0, 0, -8}), (MeshContact<T>{72, 0, {T{0.75}, T{0.25}, 0}, {0, 0, 1}}));
            EXPECT_FALSE(floor.sweep(planted, {0, 0, 8}));
        }
    }

    const Sphere<T> point{{0, 0, 1}, 0};
    EXPECT_NEAR(floor.sweep(point, {0, 0, -1e6}).value().t, 1e-6, 1e-11);
    EXPECT_FALSE(floor.sweep(Sphere<T>{{-9, 0, 0}, 0}, {18, 1, 0}));
    EXPECT_TRUE(floor.sweep(Capsule<T>{{-9, 0, -1}, {-9, 0, 1}, 0}, {18, 1, 0}));
}

TYPED_TEST(MeshSweepTest, ASunkShapePassesInnerEdgesButNoWall) {
    using T = TypeParam;
    const Mesh<T> square({{0, 0, 0}, {4, 0, 0}, {4, 4, 0}, {0, 4, 0}}, {{0, 1, 2}, {0, 2, 3}});
    EXPECT_FALSE(square.sweep(Sphere<T>{{3, 1, T{0.49F}}, T{0.5}}, {-2, 2, 0}));

    // Flat up to x = 1, and falling from there. A wall stands at y = 3.
    Triangles<T> triangles = terrain<T>(4, [](int x, int) { return std::min(0, 1 - x) * 0.125; });
    add_faces(triangles, Box<T>{{-4, 3, 0}, {4, 4, 2}});
    const Mesh<T> floor = mesh_of(triangles);
    Generator<T> generator(1, Family::random);
    for (int i = 0; i < 100; ++i) {
        const Vec3<T> foot{generator.uniform(), generator.uniform(), i % 2 == 0 ? T{0.499F} : T{0.3F}};
        const Capsule<T> sunk{foot, foot + Vec3<T>{0, 0, 1}, T{0.5}};
        EXPECT_FALSE(floor.sweep(sunk, {4 * generator.uniform(), generator.uniform(), 0})) << describe(sunk);
        const MeshContact<T> wall = floor.sweep(sunk, {0, 4, 0}).value();
        EXPECT_NEAR(foot.y + 4 * wall.t, 2.5, 1e-5);
        EXPECT_EQ(wall.normal, (Vec3<T>{0, -1, 0}));
        EXPECT_EQ(floor.sweep(sunk, {1, 0, T{-0.01F}}).value().t, 0);
    }
}

/// The loop of a game. False if the move neither was used up nor came to rest between surfaces that block it.
template <class T>
[[nodiscard]] bool slide(const Mesh<T>& level, Capsule<T>& body, Vec3<T> way) {
    std::vector<Vec3<T>> normals;
    for (int turn = 0; turn < 16; ++turn) {
        const auto contact = level.sweep(body, way);
        body = moved_by(body, way * (contact ? contact->t : 1));
        if (!contact) return true;
        if (contact->t * length(way) > body.radius / 1024) normals.clear();
        way *= 1 - contact->t;
        way -= contact->normal * dot(way, contact->normal);
        const auto makes_crease = [&](const Vec3<T>& normal) {
            return dot(way, normal) < 0 && length(cross(normal, contact->normal)) > T{1} / 1024;
        };
        if (const auto other = std::find_if(normals.begin(), normals.end(), makes_crease); other != normals.end()) {
            const Vec3<T> crease = normalized(cross(*other, contact->normal));
            way = crease * dot(way, crease);
            const auto blocks = [&](const Vec3<T>& normal) { return dot(way, normal) < -length(way) / 1024; };
            if (std::any_of(normals.begin(), normals.end(), blocks)) return true;
        }
        normals.push_back(contact->normal);
    }
    return false;
}

TYPED_TEST(MeshSweepTest, ACharacterNeverSticksOnARamp) {
    using T = TypeParam;
    Generator<T> generator(1, Family::random);
    for (const double shift : {0.0, 300.0}) {
        const Mesh<T> ramp = mesh_of(terrain<T>(12, [&](int x, int y) { return shift + 0.3 * x + 0.1 * y; }));
        for (int path = 0; path < 10; ++path) {
            const T foot = static_cast<T>(shift + 2);
            Capsule<T> body{{0, 0, foot}, {0, 0, foot + 1}, T{0.4F}};
            ASSERT_TRUE(slide(ramp, body, {0, 0, -4})) << describe(body);
            const Vec3<T> pace = normalized(Vec3<T>{generator.uniform(), generator.uniform(), 0}) / 16;
            for (int frame = 0; frame < 100; ++frame) {
                const Vec3<T> before = body.a;
                ASSERT_TRUE(slide(ramp, body, pace + Vec3<T>{0, 0, T{-0.04F}})) << describe(body);
                ASSERT_GT(dot(body.a - before, pace), dot(pace, pace) / 2) << describe(body);
                ASSERT_FALSE(ramp.any(Capsule<T>{body.a, body.b, stepped(body.radius, -1)}));
            }
        }
    }
}

// A closed room with seams in its floor, a ramp that ends in a corner, and a lumpy thing to climb.
TYPED_TEST(MeshSweepTest, ACharacterStaysInItsRoomOnAThousandPaths) {
    using T = TypeParam;
    Generator<T> generator(1, Family::random);
    const auto ground = [](double x) { return std::max(0.0, 0.35 * (x - 2)); };
    Triangles<T> triangles = terrain<T>(6, [&](int x, int) { return ground(x); });
    const Box<T> room{{-6, -6, -1}, {6, 6, 8}};
    add_faces(triangles, room);
    const Triangles<T> lump = lumpy_ball<T>(12, 1.5);
    triangles.insert(triangles.end(), lump.begin(), lump.end());
    const Mesh<T> level = mesh_of(triangles), rock = mesh_of(lump);
    for (int path = 0; path < 1000; ++path) {
        const Vec3<T> start = random_vector(generator) * 5;
        Capsule<T> body{{start.x, start.y, 3}, {start.x, start.y, path % 2 == 0 ? T{3} : T{4}}, T{0.3F}};
        const T speed = path % 10 == 0 ? 1e5 : path % 10 == 1 ? 30 : 0.5;
        const Vec3<T> pace = Vec3<T>{generator.uniform(), generator.uniform(), 0} * speed;
        for (int frame = 0; frame < 8; ++frame) {
            ASSERT_TRUE(slide(level, body, pace + Vec3<T>{0, 0, -1})) << describe(body);
            ASSERT_FALSE(level.any(Capsule<T>{body.a, body.b, stepped(body.radius, -1)})) << describe(body);
            ASSERT_TRUE(contains(room, body.b) && body.a.z > ground(body.a.x) && !rock.contains(body.a))
                << describe(body);
        }
        // Wherever it has ended, it can get away again: to the middle of the room, or up.
        const Vec3<T> before = body.a, away = normalized(Vec3<T>{0, 0, 6} - body.a) / 4;
        ASSERT_TRUE(slide(level, body, away)) << describe(body);
        ASSERT_GT(length(body.a - before), 0.01) << describe(body);
    }
}

}  // namespace
}  // namespace boxen::test
