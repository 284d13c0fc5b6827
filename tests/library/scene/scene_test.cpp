#include "library/scene/flat_scene.hpp"
#include "library/work.hpp"
#include "support/describe.hpp"

namespace boxen::test {
namespace {

template <class T>
struct SceneTest : testing::Test {};
TYPED_TEST_SUITE(SceneTest, Reals, );

/// Turned; then as it is, far, scaled, mirrored, nearly singular, singular, or collapsed to a point.
template <class T>
Mat4<T> awkward_matrix(Generator<T>& generator, int kind) {
    const T thin = std::numeric_limits<T>::epsilon() * static_cast<T>(generator.integer(1, 3000));
    const Vec3<T> factors[] = {{1, 1, 1}, {1, 1, 1}, {T{0.01F}, 3, 20}, {-1, 1, 1}, {1, thin, 1}, {1, 0, 1}, {0, 0, 0}};
    const Mat4<T> shaped =
        random_pose<T>(generator, 2) * Mat4<T>::scaling(factors[kind % 7]) * random_pose<T>(generator, 1);
    return kind % 7 == 1 ? Mat4<T>::translation(at<T>(1, -2, 3) * T{sizeof(T) == 4 ? 1e4F : 1e13F}) * shaped : shaped;
}

template <class T>
Scene<T> awkward_scene(Generator<T>& generator) {
    const Mesh<T> meshes[] = {mesh_of(lumpy_ball<T>(5)), mesh_of(lumpy_ball<T>(2)), mesh_of(lumpy_ball<T>(3, 1, 300))};
    Scene<T> scene;
    for (int i = 0; i < 14; ++i) scene.insert(meshes[i % 3], awkward_matrix(generator, i));
    scene.insert(meshes[0], scene.matrix(0));
    return scene;
}

template <class T>
Scene<T> hard_scene(Generator<T>& generator) {
    const Boxes<T> boxes = generator.boxes(2);
    Triangles<T> triangles;
    for (std::size_t i = 0; i < 10; ++i) triangles.push_back(generator.triangle(boxes[i % 2]));
    Scene<T> scene;
    scene.insert(mesh_of(triangles));
    scene.insert(scene.mesh(0), random_pose<T>(generator, 0));
    for (int i = 0; i < 4; ++i) {
        const auto matrix = Mat4<T>::from_row_major(generator.matrix(boxes[0]).data());
        if (is_valid(matrix) && matrix.is_affine()) scene.insert(scene.mesh(0), matrix);
    }
    return scene;
}

template <class T>
Triangle<T> some_triangle(Generator<T>& generator, const Mesh<T>& mesh) {
    return mesh.triangle(generator.index_below(mesh.size()));
}

template <class T, class Line>
void expect_flat_hits(const Scene<T>& scene, const FlatScene<T>& flat, const Line& line) {
    SCOPED_TRACE(describe(line));
    EXPECT_TRUE(flat.agree(scene.first_hit(line), flat.mesh.first_hit(line)));
    EXPECT_TRUE(flat.agree(scene.all_hits(line), flat.mesh.all_hits(line)));
    EXPECT_TRUE(flat.agree(scene.crossings(line), flat.mesh.crossings(line)));
    EXPECT_EQ(scene.any(line), flat.mesh.any(line));
    const auto is_odd = [](const SceneHit<T>& hit) { return hit.instance % 2 == 1; };
    const auto is_odd_flat = [&](const MeshHit<T>& hit) { return flat.instance_of(hit.index) % 2 == 1; };
    EXPECT_TRUE(flat.agree(scene.first_hit(line, is_odd), flat.mesh.first_hit(line, is_odd_flat)));
    EXPECT_EQ(scene.any(line, is_odd), flat.mesh.any(line, is_odd_flat));
}

template <class T>
void expect_flat_finds(const Scene<T>& scene, const FlatScene<T>& flat, const detail::Query<T>& shape) {
    Indices expected;
    flat.mesh.find(shape, expected);
    for (Index& index : expected) index = flat.instance_of(index);
    expected.erase(std::unique(expected.begin(), expected.end()), expected.end());
    Indices found;
    scene.find(shape, found);
    EXPECT_EQ(found, expected) << "shape " << shape.shape.index();
    EXPECT_EQ(scene.count(shape), expected.size());
}

template <class T>
void expect_flat_answers(const Scene<T>& scene, const FlatScene<T>& flat, Generator<T>& generator) {
    const Triangle<T> target = some_triangle(generator, flat.mesh);
    const Probe<T> probe = Probe<T>::aimed(generator, {bounds_of(target)});
    expect_flat_hits(scene, flat, generator.ray(target));
    expect_flat_hits(scene, flat, probe.ray);
    expect_flat_hits(scene, flat, probe.segment);
    expect_flat_hits(scene, flat, Segment<T>{probe.point, target.a});
    for (const Vec3<T>& point : {probe.point, target.b}) {
        const auto nearest = flat.mesh.nearest(point);
        EXPECT_TRUE(flat.agree(scene.nearest(point), nearest)) << describe(point);
        EXPECT_TRUE(!nearest || flat.agree(scene.nearest(point, nearest->distance), nearest));
    }
    EXPECT_TRUE(
        flat.agree(scene.sweep(probe.capsule, probe.displacement), flat.mesh.sweep(probe.capsule, probe.displacement)));
    for (const detail::Query<T>& shape :
         std::initializer_list<detail::Query<T>>{target.c, probe.box, probe.ray, probe.plane, probe.sphere,
                                                 probe.triangle, probe.frustum, probe.oriented_box, probe.capsule})
        expect_flat_finds(scene, flat, shape);
}

template <class T>
void expect_flat_pairs(const Scene<T>& scene, const FlatScene<T>& flat, std::size_t a, std::size_t b) {
    SCOPED_TRACE(testing::Message() << "instances " << a << " and " << b);
    const Pairs pairs = flat.parts[a].pairs(flat.parts[b]);
    EXPECT_EQ(scene.pairs(a, b), pairs);
    EXPECT_EQ(scene.intersects(a, b), !pairs.empty());
    EXPECT_TRUE(scene.closest_points(a, b) == closest_points(flat.parts[a], flat.parts[b]));
    EXPECT_EQ(scene.bounds(a), flat.parts[a].bounds());
}

template <class T>
void expect_flat_batches(const Scene<T>& scene, const FlatScene<T>& flat, const std::vector<Ray<T>>& rays,
                         unsigned threads = 1) {
    std::vector<std::optional<SceneHit<T>>> hits(rays.size());
    std::vector<std::optional<MeshHit<T>>> expected(rays.size());
    const auto any = std::make_unique<bool[]>(rays.size());
    scene.first_hits(rays, hits, threads);
    scene.any_hits(rays, {any.get(), rays.size()}, threads);
    flat.mesh.first_hits(rays, expected);
    for (std::size_t i = 0; i < rays.size(); ++i) {
        ASSERT_TRUE(flat.agree(hits[i], expected[i])) << i << describe(rays[i]);
        ASSERT_EQ(any[i], expected[i].has_value()) << i << describe(rays[i]);
    }
}

TYPED_TEST(SceneTest, AwkwardMatricesAnswerAsTheFlatMesh) {
    using T = TypeParam;
    Generator<T> generator(1, Family::random);
    on_every_target([&] {
        const Scene<T> scene = awkward_scene(generator);
        const FlatScene<T> flat(scene);
        EXPECT_EQ(scene.bounds(), flat.mesh.bounds());
        for (int i = 0; i < 30; ++i) expect_flat_answers(scene, flat, generator);
        for (std::size_t a = 0; a < scene.size(); ++a)
            expect_flat_pairs(scene, flat, a, (a + 1 + a % 3) % scene.size());
    });
}

TYPED_TEST(SceneTest, HardInputsAnswerAsTheFlatMesh) {
    using T = TypeParam;
    for_every_target_and_family<T>([](Generator<T>& generator) {
        const Scene<T> scene = hard_scene(generator);
        const FlatScene<T> flat(scene);
        EXPECT_EQ(scene.bounds(), flat.mesh.bounds());
        expect_flat_answers(scene, flat, generator);
        expect_flat_pairs(scene, flat, generator.index_below(scene.size() - 1), scene.size() - 1);
        std::vector<Ray<T>> rays(40);
        for (Ray<T>& ray : rays) ray = generator.ray(some_triangle(generator, flat.mesh));
        expect_flat_batches(scene, flat, rays);
    });
}

TYPED_TEST(SceneTest, PacketsAndStreamsAnswerAsTheFlatMesh) {
    using T = TypeParam;
    Generator<T> generator(2, Family::random);
    on_every_target([&] {
        const Scene<T> scene = awkward_scene(generator);
        const FlatScene<T> flat(scene);
        std::vector<Ray<T>> camera, sun, aimed;
        for (const Mesh<T>& part : flat.parts) {
            const Vec3<T> way = random_vector(generator), aim = some_triangle(generator, part).a;
            for (int i = 0; i < 64; ++i) {
                const Vec3<T> aside = at<T>(i % 8 - 4, i / 8 - 4, 0) / 40;
                camera.push_back({aim - way * 9, way * 9 + aside});
                sun.push_back({aim - way * 9 + aside, way});
            }
        }
        for (int i = 0; i < 500; ++i) aimed.push_back(generator.ray(some_triangle(generator, flat.mesh)));
        for (const auto& rays : {camera, sun, aimed, random_rays<T>(generator, 4)})
            expect_flat_batches(scene, flat, rays);
        expect_flat_batches(scene, flat, camera, 0);
        const auto lists = scene.all_hits_each(aimed, 2);
        const auto expected = flat.mesh.all_hits_each(aimed);
        EXPECT_EQ(lists.offsets, expected.offsets);
        EXPECT_TRUE(flat.agree(lists.items, expected.items));
        std::vector<Vec3<T>> points(200);
        for (Vec3<T>& point : points) point = random_vector(generator) * 5;
        std::vector<std::optional<ScenePoint<T>>> found(points.size());
        scene.nearest_each(points, found, 2, T{0.5});
        for (std::size_t i = 0; i < points.size(); ++i)
            EXPECT_TRUE(flat.agree(found[i], flat.mesh.nearest(points[i], T{0.5})));
    });
}

TYPED_TEST(SceneTest, NoRayLeaksAtTheSeamsOfTurnedTiles) {
    using T = TypeParam;
    Generator<T> generator(3, Family::random);
    const Mat4<T> pose = random_pose<T>(generator, 100);
    Scene<T> wall;
    for (int x = 0; x < 8; ++x) {
        const Vec3<T> a = at<T>(x, 0, 0), b = at<T>(x + 1, 0, 0), up = at<T>(0, 1, 0);
        wall.insert(mesh_of<T>({{a, b, b + up}, {a, b + up, a + up}}), pose);
    }
    for (int i = 0; i < 2000; ++i) {
        const Vec3<T> seam{static_cast<T>(1 + i % 7), T{0.5} + generator.uniform() / 3, 0};
        const Vec3<T> eye = transformed(seam + random_vector(generator) + at<T>(0, 0, 3), pose);
        const Ray<T> ray{eye, transformed(seam, pose) - eye};
        ASSERT_EQ(wall.crossings(ray).size(), 1U);
        const SceneHit<T> hit = wall.first_hit(ray).value();
        const auto again = wall.first_hit(wall.ray_from(hit.instance, hit.index, hit.point, -ray.direction));
        EXPECT_FALSE(again && again->instance == hit.instance && again->index == hit.index);
    }
}

TYPED_TEST(SceneTest, SurvivesEditsAndCopiesStayAsTheyWere) {
    using T = TypeParam;
    Generator<T> generator(4, Family::random);
    const Mesh<T> ball = mesh_of(lumpy_ball<T>(2));
    Scene<T> scene;
    scene.insert(Mesh<T>());
    for (int i = 0; i < 40; ++i) scene.insert(ball, random_pose<T>(generator, 6));
    const Scene<T> copy = scene;
    const FlatScene<T> before(copy);
    for (int i = 0; i < 600; ++i) {
        const std::size_t slot = generator.index_below(scene.size());
        if (scene.is_removed(slot)) {
            EXPECT_LE(scene.insert(ball, random_pose<T>(generator, 6)), slot);
        } else {
            generator.one_in(4) ? scene.remove(slot) : scene.update(slot, random_pose<T>(generator, 6));
        }
    }
    const FlatScene<T> after(scene);
    EXPECT_EQ(scene.bounds(), after.mesh.bounds());
    expect_flat_batches(scene, after, random_rays<T>(generator, 6));
    expect_flat_batches(copy, before, random_rays<T>(generator, 6));
    for (int i = 0; i < 10; ++i) expect_flat_answers(scene, after, generator);
}

TYPED_TEST(SceneTest, RefusesBadInputAndChangesNothing) {
    using T = TypeParam;
    const Mesh<T> ball = mesh_of(lumpy_ball<T>(2));
    Scene<T> scene;
    EXPECT_FALSE(scene.first_hit(Ray<T>{{}, {1, 0, 0}}) || scene.nearest({}) || !scene.clashes(1).empty());
    EXPECT_TRUE(scene.bounds().is_empty());
    const auto moved = Mat4<T>::translation({1, 2, 3});
    scene.insert(ball, moved);
    scene.remove(scene.insert(ball));
    Mat4<T> projective, endless;
    projective.rows[3][0] = 1;
    endless.rows[0][3] = infinity<T>;
    for (const Mat4<T>& matrix : {projective, endless}) {
        EXPECT_TRUE(throws<std::invalid_argument>([&] { scene.insert(ball, matrix); }));
        EXPECT_TRUE(throws<std::invalid_argument>([&] { scene.update(0, matrix); }));
    }
    for (const std::size_t absent : {1U, 2U}) {
        EXPECT_TRUE(throws<std::out_of_range>([&] { scene.update(absent, moved); }));
        EXPECT_TRUE(throws<std::out_of_range>([&] { scene.remove(absent); }));
        EXPECT_TRUE(throws<std::out_of_range>([&] { static_cast<void>(scene.intersects(0, absent)); }));
    }
    EXPECT_TRUE(throws<std::out_of_range>([&] { static_cast<void>(scene.ray_from(0, ball.size(), {}, {})); }));
    EXPECT_TRUE(throws<std::invalid_argument>([&] { static_cast<void>(scene.clashes(-1)); }));
    EXPECT_TRUE(scene.size() == 2 && scene.is_removed(1) && scene.matrix(0) == moved);
}

TYPED_TEST(SceneTest, SharesItsMeshesAndPrunesWithinThem) {
    using T = TypeParam;
    Generator<T> generator(5, Family::random);
    const Mesh<T> ball = mesh_of(lumpy_ball<T>(40));
    Scene<T> scene;
    for (int i = 0; i < 300; ++i) scene.insert(ball, random_pose<T>(generator, 12));
    EXPECT_LT(scene.memory_bytes(), 2 * ball.memory_bytes());
    const std::vector<Ray<T>> rays = random_rays<T>(generator, 12);
    std::vector<std::optional<SceneHit<T>>> hits(rays.size());
    const Work work = work_of([&](const Execution& how) { scene.first_hits(std::span(rays), hits, how); });
    EXPECT_LT(work.nodes, 60);
    EXPECT_LT(work.exact_tests, 1.5);
}

}  // namespace
}  // namespace boxen::test
