// What only BoxTree has, and the scenes that break trees.

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "library/harness.hpp"
#include "support/describe.hpp"

namespace boxen::test {
namespace {

template <class T>
class BoxTreeTest : public testing::Test {};
TYPED_TEST_SUITE(BoxTreeTest, Reals);

/// Checks a tree built at once, one built by insertion, and one refitted to the boxes from another scene.
template <class T>
void expect_survives(const Boxes<T>& boxes, int probes = 3) {
    Generator<T> generator(1, Family::lattice);
    const BoxTree<T> built(boxes);
    const auto ask_built = [&] { expect_plain_answers(built, boxes, generator, 1); };
    const bool is_large = boxes.size() > large_scene;
    is_large ? ask_built() : on_every_target(ask_built);
    BoxTree<T> grown;
    for (const Box<T>& box : boxes) grown.insert(box);
    expect_plain_answers(grown, boxes, generator, probes);
    BoxTree<T> refitted(scattered<T>(generator, boxes.size(), 1), 2);
    refitted.refit(boxes);
    expect_plain_answers(refitted, boxes, generator, probes);
    if (is_large) return;
    const Pairs expected = plain_pairs(boxes);
    EXPECT_TRUE(built.pairs() == expected);
    EXPECT_TRUE(grown.pairs(2) == expected);
}

template <class T>
Boxes<T> boxes_for_every_exponent(Box<T> (*box_of)(T power)) {
    Boxes<T> boxes;
    for (T power = least_positive<T>; power < infinity<T>; power *= 2) boxes.push_back(box_of(power));
    return boxes;
}

TYPED_TEST(BoxTreeTest, SurvivesNoBoxAndOneBox) {
    expect_survives(lattice<TypeParam>(0));
    expect_survives(lattice<TypeParam>(1));
}

TYPED_TEST(BoxTreeTest, SurvivesIdenticalBoxes) {
    expect_survives(Boxes<TypeParam>(100'000, cube_at<TypeParam>(0)), 1);
}

TYPED_TEST(BoxTreeTest, PairsIdenticalBoxes) {
    const Boxes<TypeParam> boxes(2000, cube_at<TypeParam>(0));
    EXPECT_TRUE(BoxTree(boxes).pairs() == plain_pairs(boxes));
}

TYPED_TEST(BoxTreeTest, SurvivesPowersOfTwoOverTheWholeRange) {
    using T = TypeParam;
    expect_survives(boxes_for_every_exponent<T>([](T x) { return Box<T>{{x / 2, x / 2, x / 2}, {x, x, x}}; }));
    expect_survives(boxes_for_every_exponent<T>([](T x) { return Box<T>{{-x, 0, 0}, {-x, 1, 1}}; }));
}

TYPED_TEST(BoxTreeTest, SurvivesDeeplyNestedBoxes) {
    using T = TypeParam;
    expect_survives(boxes_for_every_exponent<T>([](T x) { return Box<T>{{-x, -x, -x}, {x, x, x}}; }));
    Boxes<T> onion(20'000);
    for (std::size_t i = 0; i < onion.size(); ++i) onion[i] = cube_at<T>(0).expanded(static_cast<T>(i));
    expect_survives(onion, 1);
}

TYPED_TEST(BoxTreeTest, SurvivesUnboundedEmptyAndNanBoxesAmongOthers) {
    using T = TypeParam;
    Boxes<T> boxes = lattice<T>(10, 10, 10);
    for (std::size_t i = 0; i + 5 < boxes.size(); i += 19) {
        boxes[i].min[i % 3] = -infinity<T>;
        boxes[i + 1].max[i % 3] = infinity<T>;
        boxes[i + 2].min[i % 3] = not_a_number<T>;
        boxes[i + 3].min[i % 3] = boxes[i + 3].max[i % 3] = infinity<T>;
        boxes[i + 4] = {};
        boxes[i + 5] = Box<T>::everything();
    }
    expect_survives(boxes, 10);
}

TYPED_TEST(BoxTreeTest, SurvivesOneHugeBoxAmongTinyOnes) {
    using T = TypeParam;
    Generator<T> generator(2, Family::random);
    Boxes<T> boxes = scattered<T>(generator, 2000, 1e-4F);
    boxes[1000] = cube_at<T>(0).expanded(largest<T>);
    expect_survives(boxes, 10);
}

TYPED_TEST(BoxTreeTest, SurvivesEverythingOnOneLine) {
    using T = TypeParam;
    Boxes<T> boxes;
    for (int i = 0; i < 2000; ++i) boxes.push_back(Box<T>::from_point(at<T>(0, i * 7919 % 1500, 0)));
    expect_survives(boxes);
}

TYPED_TEST(BoxTreeTest, SurvivesSortedInsertion) {
    expect_survives(lattice<TypeParam>(50'000), 1);
}

TYPED_TEST(BoxTreeTest, SurvivesRaysAlongTheFacesOfALattice) {
    using T = TypeParam;
    const Boxes<T> boxes = lattice<T>(8, 8, 8);
    const BoxTree<T> tree(boxes);
    Generator<T> generator(3, Family::lattice);
    on_every_target([&] {
        for (int i = 0; i < 24; ++i) {
            Probe<T> probe = Probe<T>::aimed(generator, boxes);
            probe.ray = {at<T>(generator.integer(0, 8), generator.integer(0, 8), generator.integer(0, 8)), {}};
            probe.ray.direction[i % 3] = 1;
            probe.ray.direction *= i % 2 == 0 ? T{1} : T{-1};
            probe.segment = {probe.ray.origin, probe.ray.at(3)};
            expect_plain_answers(tree, boxes, probe);
        }
    });
}

// A thread whose rays go alike walks the tree in another way, so each ray is cast a number of times.
TYPED_TEST(BoxTreeTest, FindsTheFirstOfFacesAFewUlpApartHoweverOftenAsked) {
    using T = TypeParam;
    Generator<T> generator(4, Family::random);
    const auto near_one = [&] {
        return 1 + static_cast<T>(generator.integer(0, 40)) * std::numeric_limits<T>::epsilon();
    };
    Boxes<T> boxes(300);
    for (Box<T>& box : boxes) {
        box = Box<T>::from_corners(random_vector(generator), random_vector(generator));
        box.min.x = near_one();
        box.max.x = generator.one_in(3) ? box.min.x : 3;
    }
    const BoxTree<T> tree(boxes);
    on_every_target([&] {
        for (const int repeats : {1, 16}) {
            for (int i = 0; i < 100; ++i) {
                const Vec3<T> aim{1, random_vector(generator).y, random_vector(generator).z};
                const Vec3<T> way = Vec3<T>{4, 0, 0} + random_vector(generator);
                const Ray<T> ray{aim - way, way, generator.one_in(3) ? near_one() : 0};
                const auto expected = plain_first_hit(boxes, ray);
                for (int k = 0; k < repeats; ++k) ASSERT_TRUE(tree.first_hit(ray) == expected) << describe(ray);
            }
        }
    });
}

TYPED_TEST(BoxTreeTest, AnswersWhereEveryTimeAndSquaredDistanceOverflows) {
    using T = TypeParam;
    const T far = largest<T> / 1024;
    Boxes<T> boxes = lattice<T>(5, 5, 5);
    for (Box<T>& box : boxes) box = {(box.min + Vec3<T>{1, 1, 1}) * far, (box.max + Vec3<T>{1, 1, 1}) * far};
    const BoxTree<T> tree(boxes);
    const Ray<T> slow{{0, 0, 0}, {0x1p-20F, 0x1.2p-20F, 0x1.1p-20F}};
    const auto expected = plain_first_hit(boxes, slow);
    ASSERT_TRUE(expected && expected->t == infinity<T>);
    on_every_target([&] {
        for (int k = 0; k < 32; ++k) ASSERT_TRUE(tree.first_hit(slow) == expected);
        for (int k = 0; k < 32; ++k) ASSERT_EQ(tree.nearest({0, 0, 0})[0].index, 0U);
    });
}

TYPED_TEST(BoxTreeTest, FirstHitWithLeavesFarBoxesUnasked) {
    using T = TypeParam;
    int calls = 0;
    const auto hit = BoxTree(lattice<T>(10'000)).first_hit_with(Ray<T>{{10'001, 0, 0}, {-1, 0, 0}}, [&](Index, auto&) {
        ++calls;
        return std::optional<T>(0);
    });
    EXPECT_TRUE(hit == (ItemHit<T>{9999, 1}));
    EXPECT_LT(calls, 100);
}

TYPED_TEST(BoxTreeTest, PairsAsAPlainLoop) {
    using T = TypeParam;
    for_every_target_and_family<T>([](Generator<T>& generator) {
        for (const std::size_t size : {0U, 1U, 9U, 150U}) {
            Boxes<T> boxes = generator.boxes(size + 40);
            const Boxes<T> others(boxes.end() - 40, boxes.end());
            boxes.resize(size);
            const BoxTree<T> tree(boxes);
            const BoxTree<T> other(others);
            EXPECT_EQ(tree.pairs(), plain_pairs(boxes));
            EXPECT_EQ(tree.pairs(other), plain_pairs(boxes, &others));
            EXPECT_EQ(other.pairs(tree), plain_pairs(others, &boxes));
            EXPECT_EQ(tree.pairs(tree), plain_pairs(boxes, &boxes));

            Pairs visited;
            const auto visit = [&](Index i, Index j) { visited.emplace_back(i, j); };
            const auto take_sorted = [&] {
                std::sort(visited.begin(), visited.end());
                return std::exchange(visited, {});
            };
            tree.for_each_pair(visit);
            EXPECT_EQ(take_sorted(), tree.pairs());
            tree.for_each_pair(other, visit);
            EXPECT_EQ(take_sorted(), tree.pairs(other));
        }
    });
}

TYPED_TEST(BoxTreeTest, APairCallbackMayStopOrThrow) {
    const auto boxes = lattice<TypeParam>(6, 6, 6);
    const BoxTree tree(boxes);
    int calls = 0;
    tree.for_each_pair([&](Index, Index) { return ++calls < 100; });
    tree.for_each_pair(tree, [&](Index, Index) { return ++calls < 103; });
    EXPECT_EQ(calls, 103);
    const auto fail = [](Index, Index) { throw std::runtime_error("from the callback"); };
    EXPECT_TRUE(throws<std::runtime_error>([&] { tree.for_each_pair(fail); }));
    expect_whole(tree, boxes);
}

TYPED_TEST(BoxTreeTest, BuildAndPairsDoNotDependOnThreads) {
    using T = TypeParam;
    Generator<T> generator(4, Family::random);
    const Boxes<T> boxes = scattered<T>(generator, 70'000, 0.1F);
    const Boxes<T> others = scattered<T>(generator, 100, 1);
    const Pairs between = plain_pairs(boxes, &others);
    const BoxTree<T> lone(boxes);
    Pairs within;
    for (Index i = 0; i < boxes.size(); ++i) {
        for (const Index j : lone.find(boxes[i])) {
            if (i < j) within.emplace_back(i, j);
        }
    }
    for (const unsigned threads : thread_counts) {
        SCOPED_TRACE(threads);
        const BoxTree<T> tree(boxes, threads);
        expect_plain_answers(tree, boxes, generator, 1);
        EXPECT_TRUE(tree.pairs(threads) == within);
        EXPECT_TRUE(tree.pairs(BoxTree(others), threads) == between);
    }
}

template <class T>
void expect_batches_equal_single_calls(Generator<T>& generator, std::size_t count, unsigned threads) {
    const Boxes<T> boxes = generator.boxes(60);
    const BoxTree<T> tree(boxes);
    std::vector<Ray<T>> rays;
    std::vector<Segment<T>> segments;
    std::vector<Sphere<T>> spheres;
    std::vector<Vec3<T>> points;
    for (std::size_t i = 0; i < count; ++i) {
        const Box<T>& target = boxes[i % boxes.size()];
        rays.push_back(generator.ray(target));
        segments.push_back(generator.segment(target));
        spheres.push_back(generator.sphere(target));
        points.push_back(generator.point(target));
    }
    std::vector<std::optional<BoxHit<T>>> ray_hits(count, BoxHit<T>{});
    auto segment_hits = ray_hits;
    tree.first_hits(rays, ray_hits, threads);
    tree.first_hits(segments, segment_hits, threads);
    const Lists<Index> found = tree.find_each(spheres, threads);
    const Lists<Neighbor<T>> nearest = tree.nearest_each(points, 3, threads);
    ASSERT_EQ(found.size(), count);
    ASSERT_EQ(nearest.size(), count);
    for (std::size_t i = 0; i < count; ++i) {
        ASSERT_TRUE(same_bits(ray_hits[i], tree.first_hit(rays[i]))) << i;
        ASSERT_TRUE(same_bits(segment_hits[i], tree.first_hit(segments[i]))) << i;
        ASSERT_EQ(Indices(found[i].begin(), found[i].end()), tree.find(spheres[i])) << i;
        ASSERT_TRUE(std::vector(nearest[i].begin(), nearest[i].end()) == tree.nearest(points[i], 3)) << i;
    }
}

TYPED_TEST(BoxTreeTest, BatchesEqualSingleCalls) {
    for_every_target_and_family<TypeParam>([](auto& generator) {
        for (const std::size_t count : {0U, 1U, 33U}) expect_batches_equal_single_calls(generator, count, 1);
    });
    Generator<TypeParam> generator(5, Family::random);
    for (const unsigned threads : thread_counts) expect_batches_equal_single_calls(generator, 5000, threads);
}

TYPED_TEST(BoxTreeTest, TakesTheLargestKAndThreadCount) {
    const BoxTree tree(lattice<TypeParam>(3), ~0U);
    EXPECT_EQ(tree.nearest({0, 0, 0}, ~std::size_t{0}).size(), 3U);
    EXPECT_EQ(tree.nearest_each({{0, 0, 0}, {1, 1, 1}}, ~std::size_t{0}, ~0U).items.size(), 6U);
    EXPECT_EQ(tree.pairs(~0U), (Pairs{{0, 1}, {1, 2}}));
}

TEST(BoxTreeBatchTest, RefusesASpanOfTheWrongLength) {
    const BoxTreef tree(lattice<float>(3));
    std::vector<std::optional<BoxHit<float>>> hits(2);
    EXPECT_TRUE(throws<std::invalid_argument>([&] { tree.first_hits(std::vector<Rayf>(3), hits); }));
    EXPECT_TRUE(throws<std::invalid_argument>([&] { tree.first_hits(std::vector<Segmentf>(1), hits); }));
}

#ifdef __linux__
TEST(BoxTreeBatchTest, StartsNoThreadUnasked) {
    const auto running = [] { return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {}); };
    const auto before = running();
    const Boxes<float> boxes = lattice<float>(40, 40, 40);
    const BoxTreef tree(boxes);
    EXPECT_EQ(tree.find_each(boxes).items.size(), boxes.size() + 2 * tree.pairs().size());
    EXPECT_LE(running(), before);
}
#endif

}  // namespace
}  // namespace boxen::test
