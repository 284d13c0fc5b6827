// Pairs and batches, on both containers.

#include "library/harness.hpp"

namespace boxen::test {
namespace {

template <class Container>
class ManyQueriesTest : public testing::Test {};
TYPED_TEST_SUITE(ManyQueriesTest, Containers);

template <class T>
Pairs those_that_overlap(Pairs pairs, const Boxes<T>& a, const Boxes<T>& b) {
    std::erase_if(pairs, [&](const auto& pair) { return !interiors_intersect(a[pair.first], b[pair.second]); });
    return pairs;
}

template <class Container, class... Other>
Pairs visited_pairs(const Container& container, const Other&... other) {
    Pairs visited;
    container.for_each_pair(other..., [&](Index i, Index j) { visited.emplace_back(i, j); });
    std::sort(visited.begin(), visited.end());
    return visited;
}

TYPED_TEST(ManyQueriesTest, PairsAsAPlainLoop) {
    using T = RealOf<TypeParam>;
    for_every_target_and_family<T>([](Generator<T>& generator) {
        for (const std::size_t size : {0U, 1U, 9U, 150U}) {
            Boxes<T> boxes = generator.boxes(size + 40);
            const Boxes<T> others(boxes.end() - 40, boxes.end());
            boxes.resize(size);
            const TypeParam container(boxes);
            const Pairs within = plain_pairs(boxes);
            EXPECT_EQ(container.pairs(), within);
            EXPECT_EQ(visited_pairs(container), within);
            EXPECT_EQ(container.interior_pairs(), those_that_overlap(within, boxes, boxes));
            EXPECT_EQ(container.pairs(container), plain_pairs(boxes, &boxes));

            const Pairs between = plain_pairs(boxes, &others);
            const auto expect_between = [&](const auto& other) {
                EXPECT_EQ(container.pairs(other), between);
                EXPECT_EQ(visited_pairs(container, other), between);
                EXPECT_EQ(container.interior_pairs(other), those_that_overlap(between, boxes, others));
                EXPECT_EQ(other.pairs(container), plain_pairs(others, &boxes));
            };
            expect_between(BoxTree(others));
            expect_between(BoxArray(others));
        }
    });
}

TYPED_TEST(ManyQueriesTest, AdjacentTilesAreNoInteriorPair) {
    using T = RealOf<TypeParam>;
    TypeParam paving(lattice<T>(100, 100), 2);
    EXPECT_EQ(paving.pairs().size(), 39'402U);
    EXPECT_EQ(paving.interior_pairs(2), Pairs{});
    EXPECT_EQ(paving.find(Interior{cube_at<T>(3, 4)}), Indices{304});
    paving.insert(cube_at<T>(3, 4).translated({0.5, 0, 0}));
    EXPECT_EQ(paving.interior_pairs(), (Pairs{{304, 10'000}, {404, 10'000}}));
}

TYPED_TEST(ManyQueriesTest, APairCallbackMayStopOrThrow) {
    const auto boxes = lattice<RealOf<TypeParam>>(6, 6, 6);
    const TypeParam container(boxes);
    int calls = 0;
    container.for_each_pair([&](Index, Index) { return ++calls < 100; });
    container.for_each_pair(container, [&](Index, Index) { return ++calls < 103; });
    EXPECT_EQ(calls, 103);
    const auto fail = [](Index, Index) { throw std::runtime_error("from the callback"); };
    EXPECT_TRUE(throws<std::runtime_error>([&] { container.for_each_pair(fail); }));
    expect_whole(container, boxes);
}

template <class Container, class T>
void expect_batches_equal_single_calls(Generator<T>& generator, std::size_t count, unsigned threads) {
    const Boxes<T> boxes = generator.boxes(60);
    const Container container(boxes);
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
    container.first_hits(rays, ray_hits, threads);
    container.first_hits(segments, segment_hits, threads);
    const Lists<Index> found = container.find_each(spheres, threads);
    const Lists<Neighbor<T>> nearest = container.nearest_each(points, 3, threads);
    const Lists<BoxHit<T>> all_hits = container.all_hits_each(rays, threads);
    const auto is_blocked = std::make_unique<bool[]>(count);
    container.any_hits(segments, {is_blocked.get(), count}, threads);
    ASSERT_EQ(all_hits.size(), count);
    ASSERT_EQ(found.size(), count);
    ASSERT_EQ(nearest.size(), count);
    for (std::size_t i = 0; i < count; ++i) {
        ASSERT_TRUE(same_bits(ray_hits[i], container.first_hit(rays[i]))) << i;
        ASSERT_TRUE(same_bits(segment_hits[i], container.first_hit(segments[i]))) << i;
        ASSERT_TRUE(same_bits(all_hits[i], container.all_hits(rays[i]))) << i;
        ASSERT_EQ(is_blocked[i], container.any(segments[i])) << i;
        ASSERT_EQ(Indices(found[i].begin(), found[i].end()), container.find(spheres[i])) << i;
        ASSERT_TRUE(std::vector(nearest[i].begin(), nearest[i].end()) == container.nearest(points[i], 3)) << i;
    }
}

TYPED_TEST(ManyQueriesTest, BatchesEqualSingleCalls) {
    for_every_target_and_family<RealOf<TypeParam>>([](auto& generator) {
        for (const std::size_t count : {0U, 1U, 33U}) expect_batches_equal_single_calls<TypeParam>(generator, count, 1);
    });
    Generator<RealOf<TypeParam>> generator(5, Family::random);
    for (const unsigned threads : thread_counts) expect_batches_equal_single_calls<TypeParam>(generator, 5000, threads);
}

TYPED_TEST(ManyQueriesTest, TakesTheLargestKAndThreadCount) {
    const TypeParam container(lattice<RealOf<TypeParam>>(3), ~0U);
    EXPECT_EQ(container.nearest({0, 0, 0}, ~std::size_t{0}).size(), 3U);
    EXPECT_EQ(container.nearest_each({{0, 0, 0}, {1, 1, 1}}, ~std::size_t{0}, ~0U).items.size(), 6U);
    EXPECT_EQ(container.pairs(~0U), (Pairs{{0, 1}, {1, 2}}));
}

TYPED_TEST(ManyQueriesTest, RefusesASpanOfTheWrongLength) {
    using T = RealOf<TypeParam>;
    const TypeParam container(lattice<T>(3));
    std::vector<std::optional<BoxHit<T>>> hits(2);
    EXPECT_TRUE(throws<std::invalid_argument>([&] { container.first_hits(std::vector<Ray<T>>(3), hits); }));
    EXPECT_TRUE(throws<std::invalid_argument>([&] { container.first_hits(std::vector<Segment<T>>(1), hits); }));
}

}  // namespace
}  // namespace boxen::test
