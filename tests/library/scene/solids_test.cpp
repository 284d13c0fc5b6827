// The solids of a scene's instances.

#include "library/mesh/spoiling.hpp"
#include "library/scene/flat_scene.hpp"
#include "support/describe.hpp"

namespace boxen::test {
namespace {

template <class T>
class SceneSolidsTest : public testing::Test {};
TYPED_TEST_SUITE(SceneSolidsTest, Reals);

template <class T>
Mesh<T> spoiled_box(const Boxd& box, unsigned how, std::size_t kept = 12) {
    Generator<double> generator(how, Family::random);
    Triangles<double> faces;
    add_box(faces, box, generator);
    faces.resize(kept);
    return mesh_of(posed<T>(spoiled(faces, how, generator), {}));
}

TYPED_TEST(SceneSolidsTest, HoldWhatTheirPlacedMeshesHold) {
    using T = TypeParam;
    Generator<T> generator(1, Family::random);
    const Boxd box{{-1, -1, -1}, {1, 1, 1}};
    const Mesh<T> meshes[] = {spoiled_box<T>(box, flipped),
                              spoiled_box<T>(box, all_both_ways),
                              spoiled_box<T>(box, flipped, 10),
                              mesh_of(with_holes<T>(lumpy_ball<T>(8), 0.4F)),
                              {}};
    Scene<T> scene;
    for (std::size_t i = 0; i < 15; ++i) scene.insert(meshes[i % 5]);
    std::vector<Vec3<T>> points(2100);
    for (Vec3<T>& point : points) point = random_vector(generator) * 4;
    points[0].x = not_a_number<T>;
    // The second round moves instances whose boundaries were kept.
    for (const unsigned threads : {1U, 2U}) {
        for (std::size_t i = 0; i < scene.size(); ++i)
            scene.update(i,
                         random_pose<T>(generator, 3) * Mat4<T>::scaling({1, generator.one_in(2) ? T{-0.5} : T{2}, 1}));
        const FlatScene<T> flat(scene);
        bool inside[2100];
        scene.contains_each(points, inside, threads);
        EXPECT_GT(std::count(inside, inside + 2100, true), 100);
        for (std::size_t i = 0; i < points.size(); ++i) {
            const auto holds = [&](const Mesh<T>& part) { return part.contains(points[i]); };
            ASSERT_EQ(inside[i], std::any_of(flat.parts.begin(), flat.parts.end(), holds)) << describe(points[i]);
            ASSERT_EQ(scene.contains(points[i]), inside[i]);
        }
    }
    EXPECT_FALSE(Scene<T>().contains({0, 0, 0}));
    EXPECT_TRUE(throws<std::invalid_argument>([&] { scene.contains_each(points, {}); }));
}

TYPED_TEST(SceneSolidsTest, SpoiltBoxesCollideAndClashAsCleanOnes) {
    using T = TypeParam;
    Generator<double> generator(2, Family::random);
    std::vector<Boxd> boxes;
    Scene<T> scene;
    for (const unsigned how : {0U, +flipped, +all_twice, +all_both_ways, flipped | some_twice, +some_both_ways}) {
        for (int i = 0; i < 4; ++i) {
            const Vec3d corner = at<double>(generator.integer(0, 4), generator.integer(0, 4), generator.integer(0, 4));
            boxes.push_back(i == 0 ? Boxd{corner / 2 - Vec3d{1, 1, 1}, corner + Vec3d{2, 2, 2}}
                                   : Boxd{corner, corner + Vec3d{1, 1, 2}});
            scene.insert(spoiled_box<T>(boxes.back(), how));
        }
    }
    std::map<std::pair<Index, Index>, ClashKind> found, expected;
    for (const Clash<T>& clash : scene.clashes()) found[{clash.a, clash.b}] = clash.kind;
    int within = 0;
    for (Index a = 0; a < boxes.size(); ++a) {
        for (Index b = a + 1; b < boxes.size(); ++b) {
            const bool meet = intersects(boxes[a], boxes[b]);
            EXPECT_EQ(scene.collides(a, b), meet);
            EXPECT_EQ(scene.collides(b, a), meet);
            within += int{meet && !scene.intersects(a, b)};
            if (meet)
                expected[{a, b}] = interiors_intersect(boxes[a], boxes[b]) ? ClashKind::overlap : ClashKind::touch;
        }
    }
    EXPECT_EQ(found, expected);
    EXPECT_GT(within, 0);
    EXPECT_TRUE(throws<std::out_of_range>([&] { (void)scene.collides(0, 99); }));
}

TYPED_TEST(SceneSolidsTest, CavitiesAreEmptyAndHolesAreSpanned) {
    using T = TypeParam;
    Generator<double> generator(3, Family::random);
    Triangles<double> hollow, tube;
    add_box(hollow, {{-3, -3, -3}, {3, 3, 3}}, generator);
    add_box(hollow, {{-2, -2, -2}, {2, 2, 2}}, generator, -1);
    add_box(tube, {{-1, -1, -1.9}, {1, 1, 1.9}}, generator);
    tube.resize(8);
    Scene<T> scene;
    scene.insert(mesh_of(posed<T>(spoiled(hollow, all_both_ways, generator), {})));
    scene.insert(mesh_of(posed<T>(tube, {})));
    // A rod that passes through both ends of the tube.
    scene.insert(spoiled_box<T>({{-0.1, -0.1, -1.95}, {0.1, 0.1, 1.95}}, flipped));
    EXPECT_FALSE(scene.collides(0, 1) || scene.collides(0, 2));
    EXPECT_TRUE(scene.collides(1, 2) && !scene.intersects(1, 2));
    const std::vector<Clash<T>> clashes = scene.clashes();
    ASSERT_EQ(clashes.size(), 1U);
    EXPECT_TRUE(clashes[0].a == 1 && clashes[0].kind == ClashKind::overlap);
}

/// The box without its top, or without its top and bottom.
void add_open_box(Triangles<double>& faces, const Boxd& box, bool has_bottom) {
    Generator<double> generator(4, Family::random);
    add_box(faces, box, generator);
    const auto is_left_out = [&](const Triangled& t) {
        return t.a.z == t.b.z && t.a.z == t.c.z && (t.a.z == box.max.z || !has_bottom);
    };
    faces.erase(std::remove_if(faces.end() - 12, faces.end(), is_left_out), faces.end());
}

template <class T>
bool do_bodies_collide(const Mesh<T>& mesh, const MeshOrConvex<T>& link, const Mat4<T>& pose) {
    bool collides[1];
    Bodies<T>({mesh, link}).collides(std::vector{pose, pose}, collides);
    return collides[0];
}

/// For a convex part that meets no triangle of the open mesh.
template <class T>
void expect_to_reach_in(const Mesh<T>& open, const Mesh<T>& part, const Mat4<T>& pose, bool does_reach) {
    Scene<T> scene;
    scene.insert(open, pose);
    scene.insert(part, pose);
    ASSERT_FALSE(scene.intersects(0, 1));
    EXPECT_EQ(scene.collides(0, 1), does_reach);
    const std::vector<Clash<T>> clashes = scene.clashes();
    ASSERT_EQ(clashes.size(), std::size_t{does_reach});
    for (const Clash<T>& clash : clashes) EXPECT_EQ(clash.kind, ClashKind::overlap);
    EXPECT_EQ(do_bodies_collide<T>(open, part, pose), does_reach);
    EXPECT_EQ(do_bodies_collide<T>(open, Convex<T>(part.vertices()), pose), does_reach);
}

/// The part is wide and flat, so it stays near the rims for a long way.
TYPED_TEST(SceneSolidsTest, ACornerThatDipsIntoALongTroughOrOneOfManyCupsCollides) {
    using T = TypeParam;
    Generator<T> poses(6, Family::random);
    Triangles<double> trough, tray;
    add_open_box(trough, {{0, 0, -1}, {400, 1, 0}}, true);
    for (double x = 0; x < 40; x += 2) {
        for (double y = 0; y < 40; y += 2) add_open_box(tray, {{x, y, -1}, {x + 1, y + 1, 0}}, true);
    }
    for (const Triangles<double>* faces : {&trough, &tray}) {
        const Mesh<T> open = mesh_of(posed<T>(*faces, {}));
        for (int round = 0; round < 8; ++round) {
            const bool is_within = round != 0;
            const Vec3<T> tip = Vec3<T>::from(Vec3d{4.5 + 4 * round, 0.5, is_within ? -0.125 : 0.125});
            ASSERT_EQ(open.contains(tip), is_within);
            std::vector<Vec3<T>> corners{{400, 400, 200}, {-400, 400, 200}, {0, -400, 200}, {0, 0, 0}};
            for (Vec3<T>& corner : corners) corner += tip;
            const Mat4<T> pose = random_pose<T>(poses, 100);
            const std::vector<Index> indices{0, 1, 2, 1, 0, 3, 2, 1, 3, 0, 2, 3};
            expect_to_reach_in(open, Mesh<T>(corners, indices), pose, is_within);
            for (Vec3<T>& corner : corners) corner.z += T{0.25};
            EXPECT_EQ(do_bodies_collide<T>(open, Convex<T>(corners, T{0.25}), pose), is_within);
        }
    }
}

TYPED_TEST(SceneSolidsTest, ARodThatPassesHundredsOfTubesAndGoesThroughOneCollides) {
    using T = TypeParam;
    Generator<T> poses(7, Family::random);
    const Mesh<T> rod = spoiled_box<T>({{0, 0, -5}, {0.25, 0.25, 605}}, 0);
    for (const int threaded : {-1, 17, 101, 222, 299}) {
        Triangles<double> tubes;
        for (int i = 0; i < 300; ++i) {
            const Vec3d corner{i == threaded ? -0.375 : 0.375, -0.375, 2.0 * i};
            add_open_box(tubes, {corner, corner + Vec3d{1, 1, 1.5}}, false);
        }
        const Mesh<T> rack = mesh_of(posed<T>(tubes, {}));
        ASSERT_EQ(rack.contains(Vec3<T>::from(Vec3d{0.125, 0.125, 2 * threaded + 0.75})), threaded >= 0);
        expect_to_reach_in(rack, rod, random_pose<T>(poses, 100), threaded >= 0);
    }
}

/// The rod is long, and its tube is far from the middle of the rack.
TYPED_TEST(SceneSolidsTest, ARodThroughAnyOpenTubeOfARackCollides) {
    using T = TypeParam;
    Generator<double> generator(4, Family::random);
    Generator<T> poses(5, Family::random);
    Triangles<double> tubes;
    for (const Vec3d corner : {Vec3d{0, 0, 0}, Vec3d{20, 0, 14}, Vec3d{0, 20, 28}, Vec3d{20, 20, 42}}) {
        add_box(tubes, {corner, corner + Vec3d{2, 2, 3}}, generator);
        tubes.resize(tubes.size() - 4);
    }
    const Mesh<T> rack = mesh_of(posed<T>(tubes, {}));
    for (int round = 0; round < 16; ++round) {
        const bool is_within = round % 2 == 0;
        const Vec3d foot{is_within ? 1.0 : 2.5, round % 4 < 2 ? 1.0 : 21.0, -70};
        const Boxd rod{foot, foot + Vec3d{0.25, 0.25, 200}};
        const Mat4<T> pose = random_pose<T>(poses, 100);
        ASSERT_EQ(rack.contains(Vec3<T>::from(Vec3d{foot.x, foot.y, foot.y < 2 ? 1.5 : 29.5})), is_within);
        Scene<T> scene;
        scene.insert(rack, pose);
        scene.insert(spoiled_box<T>(rod, 0), pose);
        ASSERT_FALSE(scene.intersects(0, 1));
        EXPECT_EQ(scene.collides(0, 1), is_within);
        const std::vector<Clash<T>> clashes = scene.clashes();
        ASSERT_EQ(clashes.size(), std::size_t{is_within});
        // The rod has a corner on the tube's axis, which is 1 from the walls.
        for (const Clash<T>& clash : clashes)
            EXPECT_TRUE(clash.kind == ClashKind::overlap && clash.depth > 0.9) << clash.depth;
        EXPECT_EQ(do_bodies_collide<T>(rack, scene.mesh(1), pose), is_within);
        EXPECT_EQ(do_bodies_collide<T>(rack, Box<T>::from(rod), pose), is_within);
    }
}

TYPED_TEST(SceneSolidsTest, AMirroredInstanceKeepsItsOutside) {
    using T = TypeParam;
    const Mesh<T> cube = spoiled_box<T>({{0, 0, 0}, {1, 1, 1}}, 0);
    Scene<T> scene;
    scene.update(scene.insert(cube), Mat4<T>::scaling({-1, 1, 1}));
    const std::vector<Ray<T>> rays(300, Ray<T>{{-0.25, 0.5, 5}, {0, 0, -1}});
    const SceneHit<T> hit = scene.first_hit(rays[0]).value();
    const MeshHit<T> own = cube.first_hit(Ray<T>{{0.25, 0.5, 5}, {0, 0, -1}}).value();
    EXPECT_EQ(describe(hit.normal), describe(Vec3<T>{0, 0, 1}));
    EXPECT_TRUE(hit.index == own.index && hit.u == own.u && hit.v == own.v);
    EXPECT_TRUE(scene.all_hits(rays[0])[0] == hit && scene.crossings(rays[0])[0] == hit);
    EXPECT_TRUE(scene.first_hit(rays[0], [](const SceneHit<T>& seen) { return seen.normal.z > 0; }) == hit);
    std::vector<std::optional<SceneHit<T>>> hits(rays.size());
    scene.first_hits(rays, hits);
    EXPECT_EQ(std::count(hits.begin(), hits.end(), hit), 300);
}

TEST(NearestRankTest, FarAboveAFineMeshTheNearestPointIsStraightBelow) {
    Triangles<float> faces;
    Scenef scene;
    for (int i = 0; i < 400; ++i) {
        const auto corner = [&](int dx, int dy) { return at<float>(i / 20 + dx, i % 20 + dy, 0) / 20; };
        faces.insert(faces.end(),
                     {{corner(0, 0), corner(1, 0), corner(1, 1)}, {corner(0, 0), corner(1, 1), corner(0, 1)}});
        scene.insert(mesh_of<float>({faces.end() - 2, faces.end()}));
    }
    on_every_target([&] {
        EXPECT_EQ(mesh_of(faces).nearest({0.63F, 0.71F, 1000})->point, (Vec3f{0.63F, 0.71F, 0}));
        EXPECT_EQ(scene.nearest({0.63F, 0.71F, 1000})->point, (Vec3f{0.63F, 0.71F, 0}));
    });
}

}  // namespace
}  // namespace boxen::test
