// The scenes that break trees, and the work that a tree must spare.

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

TYPED_TEST(BoxTreeTest, ASweepLeavesFarBoxesUnasked) {
    using T = TypeParam;
    const BoxTree tree(lattice<T>(2000, 3, 3));
    on_every_target([&] {
        int calls = 0;
        const auto contact = tree.sweep(cube_at<T>(2001, 1, 1), {-4096, 0, 0}, [&](Index) { return ++calls > 0; });
        ASSERT_TRUE(contact);
        EXPECT_EQ(contact->index, 1999U * 9 + 4);
        EXPECT_LT(calls, 10);
    });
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
