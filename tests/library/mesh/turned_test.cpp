// Turned boxes only prune: on long tilted triangles, every query answers as a loop over the core's exact routines does,
// and with little work.

#include "library/long_triangles.hpp"
#include "library/scene/flat_scene.hpp"
#include "library/work.hpp"
#include "support/describe.hpp"

namespace boxen::test {
namespace {

template <class T>
class TurnedTest : public testing::Test {};
TYPED_TEST_SUITE(TurnedTest, Reals);

/// Tilted, and then small, large, far away, or sheared and mirrored.
template <class T>
std::vector<Mat4<T>> hard_poses() {
    const auto scaled = [](T by) { return Mat4<T>::scaling({by, by, by}) * tilt<T>(); };
    const T far_away = sizeof(T) == 4 ? T{3000} : T{1e11F};
    return {tilt<T>(), scaled(T{1e-6F}), scaled(T{1e7F}),
            Mat4<T>::translation({far_away, -far_away, far_away}) * tilt<T>(),
            Mat4<T>::scaling({-3, 1, T{0.2F}}) * tilt<T>()};
}

/// Each pose twice: as a mesh of the placed triangles, which is refitted from the tilted one, and as an instance of
/// that.
template <class T>
void for_hard_poses(const Triangles<T>& upright,
                    const std::function<void(const Triangles<T>&, const Mesh<T>&, const Scene<T>&)>& body) {
    const Triangles<T> tilted = placed_by(upright, tilt<T>());
    const Mesh<T> source = mesh_of(tilted);
    bool is_refitted = false;
    for (const Mat4<T>& pose : hard_poses<T>()) {
        const Triangles<T> placed = placed_by(tilted, pose * *tilt<T>().inverse());
        std::vector<Vec3<T>> vertices;
        for (const auto& [a, b, c] : placed) vertices.insert(vertices.end(), {a, b, c});
        Scene<T> scene;
        scene.insert(source, pose * *tilt<T>().inverse());
        is_refitted = !is_refitted;
        if (!testing::Test::HasFailure())
            body(placed, is_refitted ? source.refitted(vertices) : mesh_of(placed), scene);
    }
}

template <class T>
const Triangle<T>& any_of(const Triangles<T>& triangles, Generator<T>& generator) {
    return triangles[static_cast<std::size_t>(generator.integer(0, static_cast<int>(triangles.size()) - 1))];
}

/// At corners and edges, along triangles, and along axes; from near, from afar and from the surface.
template <class T>
std::vector<Ray<T>> hard_rays(const Triangles<T>& triangles, Generator<T>& generator) {
    const Box<T> bounds = bounds_of(triangles);
    std::vector<Ray<T>> rays;
    for (int i = 0; i < 48; ++i) {
        const auto [a, b, c] = any_of(triangles, generator);
        const Vec3<T> aim = std::array{a, (a + c) / 2, (a + b + c) / 3}[static_cast<std::size_t>(i % 3)];
        const Vec3<T> step = random_vector(generator) * bounds.mean_size();
        Vec3<T> along_axis;
        along_axis[i / 8 % 3] = step.x;
        const Vec3<T> ways[] = {step,
                                step * 1000,
                                along_axis,
                                {step.x, 0, step.z},
                                c - a + step / 4096,
                                c - b,
                                aim - any_of(triangles, generator).b};
        const Vec3<T>& way = ways[i % 7];
        rays.push_back(
            {aim - way, way, i % 16 == 15 ? T{-1} : T{0}, i % 5 == 0 ? T{1} : std::numeric_limits<T>::infinity()});
    }
    return rays;
}

template <class T>
std::vector<MeshHit<T>> hits_by_loop(const Triangles<T>& triangles, const Ray<T>& ray) {
    std::vector<MeshHit<T>> hits;
    for (Index i = 0; i < triangles.size(); ++i) {
        if (const auto hit = surface_hit(triangles[i], ray))
            hits.push_back({i, hit->t, hit->u, hit->v, hit->point, hit->normal});
    }
    std::sort(hits.begin(), hits.end(),
              [](const auto& a, const auto& b) { return std::pair(a.t, a.index) < std::pair(b.t, b.index); });
    return hits;
}

TYPED_TEST(TurnedTest, RaysHitAsALoop) {
    using T = TypeParam;
    Generator<T> generator(1, Family::random);
    for_hard_poses<T>(cylinder<T>(200, 1, 10, Caps::from_center), [&](const auto& triangles, const auto& mesh,
                                                                      const auto& scene) {
        const std::vector<Ray<T>> rays = hard_rays(triangles, generator);
        std::vector<std::vector<MeshHit<T>>> expected;
        expected.reserve(rays.size());
        for (const Ray<T>& ray : rays) expected.push_back(hits_by_loop(triangles, ray));
        const FlatScene<T> flat(scene);
        on_every_target([&] {
            std::vector<std::optional<MeshHit<T>>> batch(rays.size());
            std::vector<std::optional<SceneHit<T>>> placed_batch(rays.size());
            mesh.first_hits(rays, batch);
            scene.first_hits(rays, placed_batch);
            for (std::size_t i = 0; i < rays.size(); ++i) {
                SCOPED_TRACE(describe(rays[i]));
                const auto first = expected[i].empty() ? std::nullopt : std::optional(expected[i][0]);
                EXPECT_TRUE(same_bits(mesh.all_hits(rays[i]), expected[i]) &&
                            flat.agree(scene.all_hits(rays[i]), expected[i]));
                EXPECT_TRUE(same_bits(mesh.first_hit(rays[i]), first) && flat.agree(scene.first_hit(rays[i]), first));
                EXPECT_TRUE(same_bits(batch[i], first) && flat.agree(placed_batch[i], first));
                EXPECT_TRUE(mesh.any(rays[i]) == first.has_value() && scene.any(rays[i]) == first.has_value());
            }
        });
    });
}

TYPED_TEST(TurnedTest, PointsAndShapesAnswerAsALoop) {
    using T = TypeParam;
    Generator<T> generator(2, Family::random);
    for_hard_poses<T>(cylinder<T>(150, 1, 10, Caps::from_rim), [&](const auto& triangles, const auto& mesh,
                                                                   const auto& scene) {
        const T size = mesh.bounds().mean_size();
        for (int i = 0; i < 12; ++i) {
            const auto [a, b, c] = any_of(triangles, generator);
            const Vec3<T> point = (i % 2 == 0 ? a : (a + b + c) / 3) +
                                  random_vector(generator) *
                                      (size * std::array<T, 3>{0, T{1e-4F}, T{0.1F}}[static_cast<std::size_t>(i % 3)]);
            SCOPED_TRACE(describe(point));
            const Neighbor<T> nearest = nearest_by_loop(triangles, point).value();
            const Sphere<T> sphere{point, nearest.distance};
            const Box<T> box = Box<T>::from_corners(point, i % 4 == 0 ? point : b);
            Indices in_sphere, in_box;
            std::size_t crossings = 0;
            for (Index k = 0; k < triangles.size(); ++k) {
                if (intersects(triangles[k], sphere)) in_sphere.push_back(k);
                if (intersects(box, triangles[k])) in_box.push_back(k);
                crossings += surface_hit(triangles[k], Ray<T>{point, {T{0.31F}, T{-0.77F}, T{0.53F}}}) ? 1U : 0U;
            }
            on_every_target([&] {
                EXPECT_EQ(mesh.nearest(point).value().index, nearest.index);
                EXPECT_EQ(scene.nearest(point).value().index, nearest.index);
                EXPECT_EQ(mesh.find(sphere), in_sphere);
                EXPECT_EQ(mesh.find(box), in_box);
                EXPECT_EQ(scene.count(sphere), in_sphere.empty() ? 0U : 1U);
                const bool is_inside = nearest.distance == 0 || crossings % 2 == 1;
                EXPECT_TRUE(mesh.contains(point, Inside::even_odd) == is_inside && scene.contains(point) == is_inside);
            });
        }
    });
}

TYPED_TEST(TurnedTest, ASweepStopsAtTheSameTriangleAsAmongFew) {
    using T = TypeParam;
    Generator<T> generator(3, Family::random);
    const Triangles<T> triangles = placed_by(cylinder<T>(300, 1, 10, Caps::none), tilt<T>());
    const Mesh<T> mesh = mesh_of(triangles);
    // In a heap of large triangles that it keeps none of, no box is turned.
    Triangles<T> buried = triangles;
    for (int i = 0; i < 3000; ++i)
        buried.push_back({random_vector(generator) * 12, random_vector(generator) * 12, random_vector(generator) * 12});
    const Mesh<T> heap = mesh_of(buried);
    for (int i = 0; i < 20; ++i) {
        const Sphere<T> ball{transformed(Vec3<T>{T{0.6F}, 0, 5 + 4 * generator.uniform()}, tilt<T>()), T{0.2F}};
        const Vec3<T> move = random_vector(generator);
        EXPECT_TRUE(mesh.sweep(ball, move) == heap.sweep(ball, move, [&](Index k) { return k < triangles.size(); }));
    }
}

/// Of meshes of one leaf each, which have no turned boxes.
template <class T>
std::vector<Mesh<T>> in_eights(const Triangles<T>& triangles) {
    std::vector<Mesh<T>> pieces;
    for (auto first = triangles.begin(); first < triangles.end(); first += 8)
        pieces.push_back(mesh_of<T>({first, first + 8}));
    return pieces;
}

TYPED_TEST(TurnedTest, TwoMeshesPairAsTheirPiecesDo) {
    using T = TypeParam;
    const Triangles<T> upright = cylinder<T>(96, 1, 10, Caps::from_center);
    // Side by side and touching but for rounding; crossing; cap to cap; apart.
    const Mat4<T> beside[] = {Mat4<T>::translation({2, 0, 3}), Mat4<T>::rotation({1, 0, 0}, T{0.3F}),
                              Mat4<T>::translation({T{0.2F}, 0, T{10.5F}}),
                              Mat4<T>::translation({T{2.5F}, 0, 0}) * Mat4<T>::rotation({1, 0, 0}, T{0.3F})};
    const std::vector<Mat4<T>> poses = hard_poses<T>();
    const Mesh<T> tilted = mesh_of(placed_by(upright, tilt<T>()));
    for (std::size_t n = 0; n < 10 && !this->HasFailure(); ++n) {
        SCOPED_TRACE(n);
        Scene<T> scene;
        scene.insert(tilted, poses[n % 5] * *tilt<T>().inverse());
        scene.insert(n % 3 == 0 ? mesh_of(upright) : tilted,
                     poses[n % 5] * beside[n % 4] * (n % 3 == 0 ? Mat4<T>() : *tilt<T>().inverse()));
        Triangles<T> placed[2];
        for (std::size_t i = 0; i < 2 * upright.size(); ++i) placed[i % 2].push_back(scene.triangle(i % 2, i / 2));
        const std::vector<Mesh<T>> ours = in_eights(placed[0]), theirs = in_eights(placed[1]);
        Pairs meeting;
        std::optional<std::tuple<T, Index, Index>> nearest;
        for (Index i = 0; i < ours.size(); ++i) {
            for (Index k = 0; k < theirs.size(); ++k) {
                for (const auto& [a, b] : ours[i].pairs(theirs[k])) meeting.emplace_back(8 * i + a, 8 * k + b);
                const auto gap = closest_points(ours[i], theirs[k],
                                                nearest ? std::get<0>(*nearest) : std::numeric_limits<T>::infinity());
                if (!gap) continue;
                const std::tuple rank(gap->distance, 8 * i + gap->index_a, 8 * k + gap->index_b);
                nearest = std::min(rank, nearest.value_or(rank));
            }
        }
        std::sort(meeting.begin(), meeting.end());
        const Mesh<T> a = mesh_of(placed[0]), b = mesh_of(placed[1]);
        on_every_target([&] {
            EXPECT_TRUE(scene.pairs(0, 1) == meeting && a.pairs(b) == meeting);
            for (const Gap<T>& gap : {scene.closest_points(0, 1).value(), closest_points(a, b).value()})
                EXPECT_EQ(std::tuple(gap.distance, gap.index_a, gap.index_b), nearest.value());
        });
    }
}

// The middle and the half sizes of the speck's box underflow to zero.
TYPED_TEST(TurnedTest, ASpeckThatIsScaledUpMeetsWhatItsImageDoes) {
    using T = TypeParam;
    const T least = least_positive<T>, scale = std::ldexp(T{1}, std::numeric_limits<T>::max_exponent - 1);
    const T size = least * scale;
    Scene<T> scene;
    scene.insert(mesh_of<T>({{{least, 0, 0}, {0, least, 0}, {0, 0, least}}}), Mat4<T>::scaling(scale));
    const Triangles<T> tube = placed_by(cylinder<T>(400, 0.3, 10, Caps::none), Mat4<T>::scaling(size) * tilt<T>());
    scene.insert(mesh_of(tube));
    Pairs expected;
    for (Index i = 0; i < tube.size(); ++i) {
        if (intersects(scene.triangle(0, 0), tube[i])) expected.emplace_back(0, i);
    }
    EXPECT_GT(expected.size(), 100U);
    EXPECT_EQ(scene.pairs(0, 1), expected);
    EXPECT_EQ(scene.pairs(1, 0).size(), expected.size());
}

TYPED_TEST(TurnedTest, AFanThatIsFoldedOverCrossesItself) {
    using T = TypeParam;
    for (const Caps caps : {Caps::from_center, Caps::from_rim}) {
        Triangles<T> upright = cylinder<T>(400, 1, 3, caps);
        EXPECT_EQ(mesh_of(upright).self_intersections(), Pairs());
        // One corner of a triangle of the top goes a quarter of the way round, so that it lies on others.
        const auto folded = static_cast<Index>(
            std::find_if(upright.begin() + 500, upright.end(), [](const auto& t) { return t.a.z == 3; }) -
            upright.begin());
        upright[folded].c = upright[folded + 400].c;
        for (const Triangles<T>& triangles : {upright, placed_by(upright, tilt<T>())}) {
            Pairs expected, found = mesh_of(triangles).self_intersections();
            for (Index i = 0; i < triangles.size(); ++i) {
                if (i != folded && !mesh_of<T>({triangles[i], triangles[folded]}).self_intersections().empty())
                    expected.push_back(std::minmax(i, folded));
            }
            EXPECT_EQ(found, expected);
            EXPECT_GT(expected.size(), triangles == upright ? 90U : 0U);
        }
    }
}

TYPED_TEST(TurnedTest, ATiltedTubeTakesLittleWork) {
    using T = TypeParam;
    Generator<T> generator(4, Family::random);
    const Triangles<T> tube = placed_by(cylinder<T>(2000, 1, 10, Caps::from_center), Mat4<T>::translation({0, 0, -5}));
    const std::vector<Ray<T>> rays = random_rays<T>(generator, 1);
    std::vector<Vec3<T>> points;
    points.reserve(rays.size());
    for (const Ray<T>& ray : rays) points.push_back(ray.origin);
    std::vector<std::optional<MeshPoint<T>>> found(points.size());
    const auto inside = std::make_unique<bool[]>(points.size());
    const Mesh<T> upright = mesh_of(tube), tilted = mesh_of(placed_by(tube, tilt<T>()));
    const auto growth = [&](const auto& ask) {
        return work_of([&](const auto& how) { ask(tilted, how); }).nodes /
               work_of([&](const auto& how) { ask(upright, how); }).nodes;
    };
    EXPECT_LE(growth([&](const auto& mesh, const auto& how) { casting(mesh, rays)(how); }), 3);
    EXPECT_LE(growth([&](const auto& mesh, const auto& how) { mesh.nearest_each(points, found, how); }), 3);
    EXPECT_LE(growth([&](const auto& mesh, const auto& how) {
                  mesh.contains_each(points, {inside.get(), points.size()}, how);
              }),
              6);
}

TYPED_TEST(TurnedTest, FansTakeWorkInProportionToTheirSize) {
    using T = TypeParam;
    const auto growth = [](Caps caps, const auto& ask) {
        const auto work = [&](int sides) {
            const Triangles<T> triangles = cylinder<T>(sides, 1, 3, caps);
            const Work done = work_of([&](const auto& how) { ask(triangles, how); });
            return done.nodes + done.exact_tests;
        };
        return work(3000) / work(300);
    };
    for (const Caps caps : {Caps::from_center, Caps::from_rim}) {
        EXPECT_LE(
            growth(caps, [](const auto& t, const auto& how) { static_cast<void>(mesh_of(t).self_intersections(how)); }),
            20);
        EXPECT_LE(growth(caps,
                         [](const auto& t, const auto& how) {
                             static_cast<void>(mesh_of(placed_by(t, tilt<T>())).self_intersections(how));
                         }),
                  20);
        EXPECT_LE(
            growth(caps,
                   [](const auto& t, const auto& how) {
                       const Mesh<T> above = mesh_of(placed_by(t, Mat4<T>::translation({0, 0, T{3.3F}})));
                       static_cast<void>(mesh_of(t).closest_points(above, std::numeric_limits<T>::infinity(), how));
                   }),
            20);
    }
}

TYPED_TEST(TurnedTest, TiltedRodsClashOnlyWhereTheyAreNear) {
    using T = TypeParam;
    const Triangles<T> rod = cylinder<T>(8, 0.1, 20, Caps::from_center);
    for (const Mat4<T>& pose : {tilt<T>(), Mat4<T>::translation({500, -300, 100}) * tilt<T>()}) {
        // In a row, a unit apart, but for three: one overlaps its neighbour, one touches it, and one is 0.05 from it.
        Scene<T> scene;
        for (int i = 0; i < 40; ++i) {
            const T x = static_cast<T>(i) - (i == 5 ? T{0.9F} : i == 15 ? T{8} / 10 : i == 25 ? T{0.75F} : 0);
            scene.insert(mesh_of(placed_by(rod, pose * Mat4<T>::translation({x, 0, 0}))));
        }
        std::vector<std::tuple<Index, Index, ClashKind>> found;
        for (const Clash<T>& clash : scene.clashes(T{0.06F})) found.emplace_back(clash.a, clash.b, clash.kind);
        EXPECT_EQ(found, (decltype(found){
                             {4, 5, ClashKind::overlap}, {14, 15, ClashKind::touch}, {24, 25, ClashKind::close}}));
    }
}

}  // namespace
}  // namespace boxen::test
