#include "library/convex/shapes.hpp"
#include "library/meshes.hpp"

namespace boxen::test {
namespace {

template <class T>
struct BodiesTest : testing::Test {};
TYPED_TEST_SUITE(BodiesTest, Reals, );

template <class T>
using NearestBodies = std::optional<BodySeparation<T>>;

template <class T>
Mesh<T> box_mesh(const Box<T>& box) {
    Triangles<T> triangles;
    add_faces(triangles, box);
    return mesh_of(triangles);
}

template <class T>
std::vector<bool> collisions_of(const Bodies<T>& bodies, const std::vector<Mat4<T>>& poses, unsigned threads = 1) {
    const std::size_t count = poses.size() / bodies.size();
    const auto results = std::make_unique<bool[]>(count);
    bodies.collides(poses, {results.get(), count}, threads);
    std::vector<bool> list(results.get(), results.get() + count);
    return list;
}

template <class T>
std::vector<NearestBodies<T>> separations_of(const Bodies<T>& bodies, const std::vector<Mat4<T>>& poses,
                                             T limit = infinity<T>, unsigned threads = 1) {
    std::vector<NearestBodies<T>> results(poses.size() / bodies.size());
    bodies.separations(poses, results, limit, threads);
    return results;
}

/// From the calls for one pair, and a loop over the triangles.
template <class T>
T distance_by_loop(const MeshOrConvex<T>& a, const Mat4<T>& pose_a, const MeshOrConvex<T>& b, const Mat4<T>& pose_b) {
    if (a.convex() && b.convex())
        return separation(transformed(*a.convex(), pose_a), transformed(*b.convex(), pose_b)).distance;
    if (a.convex()) return distance_by_loop(b, pose_b, a, pose_a);
    Scene<T> scene;
    scene.insert(*a.mesh(), pose_a);
    if (b.mesh()) return scene.collides(0, scene.insert(*b.mesh(), pose_b)) ? 0 : scene.closest_points(0, 1)->distance;
    const Convex<T> shape = transformed(*b.convex(), pose_b);
    T least = scene.contains(shape.points()[0]) ? 0 : infinity<T>;
    for (std::size_t i = 0; i < a.mesh()->size(); ++i)
        least = std::min(least, separation(shape, scene.triangle(0, i)).distance);
    return std::max(least, T{0});
}

template <class T>
std::vector<MeshOrConvex<T>> mixed_bodies(Generator<T>& generator) {
    Triangles<T> rod;
    add_faces(rod, Box<T>{{-2, 0, 0}, {2, T{0.1F}, T{0.1F}}});
    const Mat4<T> tilt = Mat4<T>::rotation({1, 1, 1}, 1);
    for (Triangle<T>& t : rod) t = {transformed(t.a, tilt), transformed(t.b, tilt), transformed(t.c, tilt)};
    return {mesh_of(lumpy_ball<T>(6, 2)),
            mesh_of(lumpy_ball<T>(3, 0.2)),
            mesh_of(rod),
            Sphere<T>{{T{0.1F}, 0, 0}, T{0.3F}},
            Capsule<T>{{0, 0, 0}, {1, 1, 0}, T{0.1F}},
            OrientedBox<T>::from(cube_at<T>(0), tilt),
            Convex<T>(round_cloud<T>(generator, 20, {}, {1, T{0.2F}, T{0.4F}}), T{0.05F})};
}

template <class T>
std::vector<Mat4<T>> random_poses(Generator<T>& generator, std::size_t count, T spread, T shift = 0) {
    std::vector<Mat4<T>> poses(count);
    for (Mat4<T>& pose : poses) {
        pose = Mat4<T>::translation(random_vector(generator) * spread + Vec3<T>{shift, -shift, shift}) *
               Mat4<T>::rotation(random_vector(generator), 3 * generator.uniform()) *
               Mat4<T>::scaling({1, 1, generator.one_in(4) ? T{-1} : T{1}});
    }
    return poses;
}

TYPED_TEST(BodiesTest, EachKindOfPairAnswersAsSingleCallsDo) {
    using T = TypeParam;
    Generator<T> generator(1, Family::random);
    const std::vector<MeshOrConvex<T>> shapes = mixed_bodies(generator);
    int counts[2] = {};
    for (std::size_t pair = 0; pair < shapes.size() * shapes.size(); ++pair) {
        const MeshOrConvex<T>&a = shapes[pair / shapes.size()], &b = shapes[pair % shapes.size()];
        const Bodies<T> bodies({a, b});
        const T shift = pair % 3 == 0 ? 1000 : 0,
                error = 64 * std::numeric_limits<T>::epsilon() * (shift + 4) + T{1e-10F};
        const std::vector<Mat4<T>> poses = random_poses<T>(generator, 2 * 12, T{1.2F}, shift);
        const std::vector<bool> collide = collisions_of(bodies, poses);
        const std::vector<NearestBodies<T>> nearest = separations_of(bodies, poses);
        for (std::size_t i = 0; i < collide.size(); ++i) {
            SCOPED_TRACE(std::to_string(pair) + " in " + std::to_string(i));
            const T expected = distance_by_loop(a, poses[2 * i], b, poses[2 * i + 1]);
            const BodySeparation<T> found = nearest[i].value();
            ++counts[int{collide[i]}];
            EXPECT_EQ(collide[i], expected <= 0);
            EXPECT_EQ(found.distance, expected);
            EXPECT_LE(length(found.point_b - found.point_a - found.normal * found.distance), error);
            EXPECT_LE(distance_by_loop<T>(a, poses[2 * i], found.point_a, {}), error);
            EXPECT_LE(distance_by_loop<T>(b, poses[2 * i + 1], found.point_b, {}), error);
        }
    }
    EXPECT_GT(std::min(counts[0], counts[1]), 100);
}

// With more than 48 bodies, the pairs come from a tree.
TYPED_TEST(BodiesTest, TheNearestPairIsTheLeastOfAllOnAnyThreads) {
    using T = TypeParam;
    Generator<T> generator(2, Family::random);
    for (const Index size : {7U, 56U}) {
        std::vector<MeshOrConvex<T>> shapes;
        while (shapes.size() < size) shapes.push_back(mixed_bodies(generator)[shapes.size() % 7]);
        std::vector<std::pair<Index, Index>> pairs;
        for (Index i = 0; i < size * size; ++i) {
            if (i / size < i % size) pairs.emplace_back(i / size, i % size);
        }
        const std::vector<Mat4<T>> poses = random_poses<T>(generator, 40 * size, size == 7 ? 4 : 22);
        const Bodies<T> all(shapes);
        const std::vector<NearestBodies<T>> nearest = separations_of(all, poses),
                                            near = separations_of(all, poses, T{0.5});
        const std::vector<bool> collide = collisions_of(all, poses);
        EXPECT_TRUE(std::count(collide.begin(), collide.end(), true) % 40 != 0);
        for (std::size_t i = 0; i < nearest.size(); ++i) {
            EXPECT_EQ(collide[i], nearest[i].value().distance <= 0);
            EXPECT_EQ(near[i], nearest[i]->distance <= 0.5 ? nearest[i] : std::nullopt);
            if (size != 7) continue;
            std::tuple least(infinity<T>, size, size);
            for (const auto& [a, b] : pairs)
                least = std::min(
                    least, {distance_by_loop(shapes[a], poses[i * size + a], shapes[b], poses[i * size + b]), a, b});
            EXPECT_EQ(std::tuple(nearest[i]->distance, nearest[i]->a, nearest[i]->b), least);
        }
        on_every_target([&] {
            EXPECT_EQ(separations_of(Bodies<T>(shapes, pairs), poses, infinity<T>, 3), nearest);
            EXPECT_EQ(collisions_of(Bodies<T>(shapes, pairs), poses, 3), collide);
        });
    }
}

TYPED_TEST(BodiesTest, ALinkWithinAnObstacleCollides) {
    using T = TypeParam;
    Triangles<T> faces;
    add_faces(faces, Box<T>{{-4, -4, -4}, {4, 4, 4}});
    const Mesh<T> closed = mesh_of(faces);
    faces.pop_back();
    const MeshOrConvex<T> obstacles[] = {closed, mesh_of(faces), closed.bounds()},
                          links[] = {box_mesh(cube_at<T>(0)), Sphere<T>{{}, 1}};
    const Mat4<T> away = Mat4<T>::translation({9, 0, 0});
    for (const MeshOrConvex<T>& obstacle : obstacles) {
        for (const MeshOrConvex<T>& link : links) {
            EXPECT_EQ(collisions_of(Bodies<T>({obstacle, link}), {{}, {}, {}, away}), (std::vector{true, false}));
            EXPECT_EQ(collisions_of(Bodies<T>({link, obstacle}), {{}, {}, {}, away}), (std::vector{true, false}));
        }
    }
}

TYPED_TEST(BodiesTest, ALinkThatReachesInThroughAHoleCollides) {
    using T = TypeParam;
    Triangles<T> faces;
    add_faces(faces, Box<T>{{0, 0, 0}, {20, 2, 2}});
    std::erase_if(faces, [](const Triangle<T>& t) { return t.a.z == 2 && t.b.z == 2 && t.c.z == 2; });
    const Mesh<T> trough = mesh_of(faces);
    const Vec3<T> above{10, 1, 4}, within{1, 1, T{1.75}}, near{1, 1, T{2.125}};
    ASSERT_TRUE(trough.contains(within) && !trough.contains(near));
    const auto collides = [&](const MeshOrConvex<T>& link) -> bool {
        return collisions_of(Bodies<T>({trough, link}), {{}, {}})[0];
    };
    EXPECT_TRUE(collides(Segment<T>{above, within}) && collides(Segment<T>{within, above}));
    EXPECT_TRUE(collides(Sphere<T>{{10, 1, T{2.25}}, T{0.75}}));
    EXPECT_FALSE(collides(Segment<T>{above, near}));
}

TYPED_TEST(BodiesTest, OnlyListedPairsCountAndTouchingCollides) {
    using T = TypeParam;
    const Mesh<T> cube = box_mesh(cube_at<T>(0));
    const std::vector<MeshOrConvex<T>> shapes{cube, cube, cube_at<T>(0), Mesh<T>()};
    const auto poses = [](T x) { return std::vector<Mat4<T>>{{}, {}, Mat4<T>::translation({x, 0, 0}), {}}; };
    const Bodies<T> listed(shapes, {{2, 1}, {0, 2}, {3, 0}});
    EXPECT_TRUE(collisions_of(listed, poses(1))[0] && !collisions_of(listed, poses(stepped(T{1}, 1)))[0]);
    const BodySeparation<T> found = separations_of(listed, poses(3))[0].value();
    EXPECT_TRUE(found.a == 2 && found.b == 1 && found.distance == 2 && found.normal == (Vec3<T>{-1, 0, 0}));
    EXPECT_TRUE(separations_of(listed, poses(3), T{2})[0] && !separations_of(listed, poses(3), stepped(T{2}, -1))[0]);
    const Bodies<T> none(shapes, std::vector<std::pair<Index, Index>>{});
    EXPECT_TRUE(collisions_of(Bodies<T>(shapes), poses(3))[0] && !collisions_of(none, poses(0))[0] &&
                !separations_of(none, poses(0))[0]);
    EXPECT_FALSE(collisions_of(Bodies<T>(shapes, {}), poses(0))[0]);
}

TYPED_TEST(BodiesTest, ABadPoseIsRefusedWithItsIndex) {
    using T = TypeParam;
    const Bodies<T> bodies({box_mesh(cube_at<T>(3)), Sphere<T>{{}, 1}});
    const auto message_for = [&](std::size_t place, const Mat4<T>& pose) {
        std::vector<Mat4<T>> poses(6);
        poses[place] = pose;
        bool results[] = {true, true, true};
        std::string message = message_of<std::invalid_argument>([&] { bodies.collides(poses, results); });
        EXPECT_TRUE(results[0] && results[1] && results[2]);
        EXPECT_EQ(message_of<std::invalid_argument>([&] { separations_of(bodies, poses); }), message);
        return message;
    };
    Mat4<T> transposed;
    transposed.rows[3][0] = 5;
    EXPECT_EQ(message_for(4, Mat4<T>::translation({std::numeric_limits<T>::quiet_NaN(), 0, 0})),
              "boxen: the pose of body 0 in configuration 2 is not finite");
    EXPECT_TRUE(message_for(3, transposed).starts_with("boxen: the pose of body 1 in configuration 1 is not affine"));
    EXPECT_TRUE(message_for(5, Mat4<T>::scaling(2)).ends_with("it has a radius"));
    EXPECT_TRUE(message_for(0, Mat4<T>::scaling(std::numeric_limits<T>::max())).ends_with("the largest number"));
    EXPECT_TRUE(throws<std::invalid_argument>([&] { collisions_of(bodies, std::vector<Mat4<T>>(3)); }));
    EXPECT_TRUE(throws<std::invalid_argument>([] { Bodies<T>({Sphere<T>{{}, -1}}); }));
    EXPECT_TRUE(throws<std::invalid_argument>([] { Bodies<T>({cube_at<T>(0)}, {{0, 0}}); }));
    EXPECT_TRUE(throws<std::out_of_range>([] { Bodies<T>({cube_at<T>(0)}, {{0, 1}}); }));
}

}  // namespace
}  // namespace boxen::test
