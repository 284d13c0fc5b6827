// A batch of lines gives what single calls give, bit for bit, however it is cut into packets and streams.

#include "library/meshes.hpp"
#include "support/describe.hpp"

namespace boxen::test {
namespace {

template <class T>
class LineBatchTest : public testing::Test {};
TYPED_TEST_SUITE(LineBatchTest, Reals);

template <class T>
using Rays = std::vector<Ray<T>>;

/// Gives the number of lines that hit.
template <class Scene, class Path>
std::size_t expect_single_answers(const Scene& scene, const std::vector<Path>& lines, unsigned threads = 1) {
    using Hit = typename decltype(scene.first_hit(lines[0]))::value_type;
    // Wrong answers to begin with, so that one left unwritten shows.
    std::vector<std::optional<Hit>> expected;
    std::vector<std::optional<Hit>> hits;
    const auto any = std::make_unique<bool[]>(lines.size());
    for (const Path& line : lines) {
        any[expected.size()] = !scene.any(line);
        expected.push_back(scene.first_hit(line));
        hits.push_back(expected.back() ? std::nullopt : std::optional(Hit{}));
    }
    scene.first_hits(lines, hits, threads);
    scene.any_hits(lines, {any.get(), lines.size()}, threads);
    for (std::size_t i = 0; i < lines.size() && !testing::Test::HasFailure(); ++i) {
        EXPECT_TRUE(same_bits(hits[i], expected[i])) << i << ": " << describe(lines[i]);
        EXPECT_EQ(any[i], expected[i].has_value()) << i << ": " << describe(lines[i]);
    }
    return lines.size() - static_cast<std::size_t>(std::count(expected.begin(), expected.end(), std::nullopt));
}

/// A mesh, and the tree of its triangles' boxes.
template <class T>
struct BothScenes {
    Mesh<T> mesh;
    BoxTree<T> tree;

    explicit BothScenes(const Triangles<T>& triangles) : mesh(mesh_of(triangles)), tree(triangles) {}

    /// As rays, and as segments that end at t = 1. Gives the number of rays that hit the mesh.
    std::size_t expect(const Rays<T>& rays, unsigned threads = 1) const {
        std::vector<Segment<T>> segments;
        for (const Ray<T>& ray : rays) segments.push_back({ray.origin, ray.at(1)});
        expect_single_answers(mesh, segments, threads);
        expect_single_answers(tree, segments, threads);
        expect_single_answers(tree, rays, threads);
        return expect_single_answers(mesh, rays, threads);
    }
};

/// Scan lines of `width` pixels over [-1, 1]^2, from above. A camera's straddle the signs of x and y.
template <class T>
Rays<T> picture(int width, int height, bool is_parallel, const Vec3<T>& tilt = {}) {
    Rays<T> rays;
    for (int i = 0; i < width * height; ++i) {
        const Vec3<T> steps = at<T>(2 * (i % width) - width, 2 * (i / width) - height, 0);
        const Vec3<T> pixel{steps.x / static_cast<T>(width), steps.y / static_cast<T>(height), 0};
        const Vec3<T> eye = tilt + at<T>(0, 0, 3);
        rays.push_back(is_parallel ? Ray<T>{pixel + eye, -eye} : Ray<T>{eye, pixel - eye});
    }
    return rays;
}

template <class T>
void shuffle(Generator<T>& generator, Rays<T>& rays) {
    for (std::size_t i = rays.size(); i > 1; --i) std::swap(rays[i - 1], rays[generator.index_below(i)]);
}

// Each hard ray comes with copies that are a few ulps off, which makes a packet, and then all are shuffled into
// streams.
TYPED_TEST(LineBatchTest, EqualsSingleCallsOnHardRays) {
    using T = TypeParam;
    for_every_target_and_family<T>([](Generator<T>& generator) {
        for (const std::size_t size : {1U, 9U, 40U}) {
            Triangles<T> triangles;
            for (const Box<T>& box : generator.boxes(size)) triangles.push_back(generator.triangle(box));
            Rays<T> rays;
            for (int i = 0; i < 8; ++i) {
                const Triangle<T>& target = triangles[generator.index_below(size)];
                const Ray<T> hard = i % 2 == 0 ? generator.ray(target) : generator.ray(bounds_of(target));
                for (int copy = 0; copy < 8; ++copy) {
                    Ray<T>& ray = rays.emplace_back(hard);
                    T& number = (generator.one_in(2) ? ray.origin : ray.direction)[generator.integer(0, 2)];
                    if (copy > 1 && number != 0 && std::isfinite(number))
                        number = stepped(number, generator.integer(-3, 3));
                }
            }
            const BothScenes<T> scenes(triangles);
            scenes.expect(rays);
            shuffle(generator, rays);
            scenes.expect(rays);
        }
    });
}

TYPED_TEST(LineBatchTest, EqualsSingleCallsOnPicturesAtAnyScale) {
    using T = TypeParam;
    const double far_away = sizeof(T) == 4 ? 1e4 : 1e12;
    const double huge = sizeof(T) == 4 ? 0x1p35 : 0x1p327;
    const double small = sizeof(T) == 4 ? 0x1p-16 : 0x1p-304;
    for (const auto& place : {std::pair{1.0, 0.0}, {small, 0.0}, {huge, 0.0}, {1.0, far_away}}) {
        const BothScenes<T> scenes(lumpy_ball<T>(10, place.first, place.second));
        const auto scale = static_cast<T>(place.first);
        const auto shift = Vec3<T>::from(Vec3d{1, -1, 1} * place.second);
        on_every_target([&] {
            for (const bool is_parallel : {false, true}) {
                Rays<T> rays = picture<T>(52, 6, is_parallel, place.second == 0 ? Vec3<T>{} : Vec3<T>{1, 0.3F, 0});
                for (Ray<T>& ray : rays) ray = {ray.origin * scale + shift, ray.direction * scale};
                EXPECT_GT(scenes.expect(rays), rays.size() / 3);
            }
        });
    }
}

// Faces coincide and are listed twice, and the rays run through their edges and corners or within their planes.
TYPED_TEST(LineBatchTest, EqualsSingleCallsAmongCubes) {
    using T = TypeParam;
    Generator<T> generator(1, Family::lattice);
    Triangles<T> triangles;
    for (const Box<T>& cube : lattice<T>(4, 4, 3)) {
        for (int copies = generator.integer(-1, 2); copies > 0; --copies)
            add_faces(triangles, Box<T>{cube.min / 2, cube.max / 2}.translated({-1, -1, -1}));
    }
    const BothScenes<T> scenes(triangles);
    on_every_target([&] {
        for (const Vec3<T>& tilt : {Vec3<T>{}, Vec3<T>{3, 0, 0}, Vec3<T>{0.7F, -1.3F, 0}}) {
            Rays<T> rays = picture<T>(32, 8, generator.one_in(2), tilt);
            EXPECT_GT(scenes.expect(rays), 50U);
            for (Ray<T>& ray : rays) ray.origin = ray.at(1);
            shuffle(generator, rays);
            scenes.expect(rays);
        }
    });
}

// Each end of the range lies at a reported time, or an ulp beside it.
TYPED_TEST(LineBatchTest, EqualsSingleCallsWhereRangesEndAtHits) {
    using T = TypeParam;
    const BothScenes<T> scenes(lumpy_ball<T>(8));
    Generator<T> generator(2, Family::random);
    Rays<T> rays = picture<T>(64, 8, false, {0.4F, 0.2F, 0});
    for (Ray<T>& ray : rays) {
        const auto hit = scenes.mesh.first_hit(ray);
        if (!hit) continue;
        const T t = generator.one_in(2) ? hit->t : scenes.tree.first_hit(ray).value().t;
        (generator.one_in(2) ? ray.t_min : ray.t_max) = stepped(t, generator.integer(-1, 1));
    }
    on_every_target([&] {
        scenes.expect(rays);
        Rays<T> shuffled = rays;
        shuffle(generator, shuffled);
        scenes.expect(shuffled);
    });
}

TYPED_TEST(LineBatchTest, EqualsSingleCallsAtEveryLengthWithStrangeRaysAmongThem) {
    using T = TypeParam;
    const BothScenes<T> scenes(lumpy_ball<T>(8));
    Generator<T> generator(3, Family::random);
    Rays<T> all = picture<T>(100, 11, false);
    for (std::size_t i = 300; i < all.size(); ++i) {
        Ray<T>& ray = all[i];
        if (i / 40 % 3 == 0) ray = {random_vector(generator), random_vector(generator)};
        const Ray<T> strange[] = {
            {{not_a_number<T>, 0, 0}, ray.direction},  {ray.origin, {}},
            {ray.origin, ray.direction, -infinity<T>}, {ray.origin, ray.direction, -T{0}},
            {ray.origin, ray.direction, 2, 1},         {ray.origin, ray.direction, 0, not_a_number<T>},
            {{-T{0}, 0, 0.9F}, {0, -T{0}, -1}},        {ray.origin, ray.direction * largest<T> / 8},
            {ray.origin, {least_positive<T>, 0, -1}}};
        if (generator.one_in(9)) ray = strange[generator.index_below(std::size(strange))];
    }
    on_every_target([&] {
        for (const std::ptrdiff_t length : {0, 1, 11, 12, 13, 15, 16, 17, 31, 32, 33, 63, 64, 65, 255, 256, 257}) {
            const auto first = all.begin() + generator.integer(200, 800);
            scenes.expect({first, first + length});
        }
    });
    for (const unsigned threads : thread_counts) scenes.expect(all, threads);
}

// More branches wait than a stream's stack holds, and more ties than it settles.
TYPED_TEST(LineBatchTest, EqualsSingleCallsAmongManyEqualItems) {
    using T = TypeParam;
    BoxTree<T> onion;
    for (int i = 0; i < 3000; ++i) onion.insert(cube_at<T>(0).expanded(static_cast<T>(i % 2 == 0 ? 0 : i) / 4096));
    const BothScenes<T> scenes(Triangles<T>(300, {{-1, -1, 0}, {1, -1, 0.5F}, {0, 1, 0}}));
    Generator<T> generator(4, Family::random);
    Rays<T> rays = picture<T>(20, 3, false);
    for (int i = 0; i < 40; ++i) rays.push_back({random_vector(generator), random_vector(generator)});
    on_every_target([&] {
        EXPECT_GT(scenes.expect(rays), 10U);
        EXPECT_GT(expect_single_answers(onion, rays), 10U);
    });
}

TYPED_TEST(LineBatchTest, AllHitsEachListsWhatSingleCallsDo) {
    using T = TypeParam;
    const BothScenes<T> scenes(lumpy_ball<T>(8));
    const Rays<T> rays = picture<T>(30, 20, true);
    std::vector<Segment<T>> segments;
    for (const Ray<T>& ray : rays) segments.push_back({ray.origin, ray.at(1)});
    const auto expect_lists = [](const auto& scene, const auto& lines, unsigned threads) {
        const auto lists = scene.all_hits_each(lines, threads);
        ASSERT_EQ(lists.size(), lines.size());
        EXPECT_GT(lists.items.size(), lines.size() / 2);
        for (std::size_t i = 0; i < lines.size(); ++i) ASSERT_TRUE(same_bits(lists[i], scene.all_hits(lines[i]))) << i;
    };
    on_every_target([&] {
        expect_lists(scenes.mesh, rays, 1);
        expect_lists(scenes.mesh, segments, 2);
        expect_lists(scenes.tree, rays, 0);
        expect_lists(scenes.tree, segments, 1);
    });
}

TYPED_TEST(LineBatchTest, NothingIsHitInAnEmptySceneAndWrongLengthsAreRefused) {
    using T = TypeParam;
    const BothScenes<T> scenes({});
    const Rays<T> rays = picture<T>(20, 2, true);
    EXPECT_EQ(scenes.expect(rays), 0U);
    EXPECT_EQ(scenes.mesh.all_hits_each(rays).offsets, std::vector<std::size_t>(41));
    bool too_few[39];
    EXPECT_TRUE(throws<std::invalid_argument>([&] { scenes.mesh.any_hits(rays, too_few); }));
    EXPECT_TRUE(throws<std::invalid_argument>([&] { scenes.tree.any_hits(rays, too_few); }));
}

}  // namespace
}  // namespace boxen::test
