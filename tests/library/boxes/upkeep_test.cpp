// A tree stays good at a bounded cost for each edit, and on awkward scenes. All is judged by counts of nodes.

#include "library/work.hpp"

namespace boxen::test {
namespace {

template <class T>
class UpkeepTest : public testing::Test {};
TYPED_TEST_SUITE(UpkeepTest, Reals);

/// The nodes visited to find some of the queries, on average.
template <class T, class Shape>
double nodes_to_find(const BoxTree<T>& tree, const std::vector<Shape>& queries) {
    const auto query_at = [&](std::size_t i) { return queries[i * 7919 % queries.size()]; };
    return work_of([&](const auto& how) { static_cast<void>(tree.find_each(Indexed(query_count, query_at), how)); })
        .nodes;
}

template <class T>
void expect_nearly_fresh(const BoxTree<T>& tree, const Boxes<T>& boxes) {
    ASSERT_EQ(detail::health_of(tree).first_broken_invariant, "");
    const BoxTree<T> fresh(boxes);
    Generator<T> generator(9, Family::random);
    const std::vector<Ray<T>> rays = random_rays<T>(generator, 4);
    EXPECT_LE(nodes_to_find(tree, boxes), 1.5 * nodes_to_find(fresh, boxes));
    EXPECT_LE(work_of(casting(tree, rays)).nodes, 1.5 * work_of(casting(fresh, rays)).nodes);
}

/// A tree of 30,000 boxes has over 5,000 nodes, and no edit may renew more than 64 of them.
template <class T>
struct Watched {
    static constexpr std::size_t size = 30'000;

    BoxTree<T> tree;
    std::uint64_t renewed = 0;
    std::uint64_t most_at_once = 0;

    void note_edit() {
        const std::uint64_t before = std::exchange(renewed, detail::health_of(tree, false).nodes_renewed);
        most_at_once = std::max(most_at_once, renewed - before);
    }

    void expect_bounded() const {
        EXPECT_GT(most_at_once, 0U);
        EXPECT_LE(most_at_once, 64U);
    }
};

TYPED_TEST(UpkeepTest, BoxesThatCreepOrFlyKeepItGood) {
    using T = TypeParam;
    for (const T speed : {T{0.05F}, T{1}}) {
        SCOPED_TRACE(speed);
        Generator<T> generator(2, Family::random);
        Boxes<T> boxes = scattered<T>(generator, Watched<T>::size, 0.3F);
        std::vector<Vec3<T>> steps(boxes.size());
        for (Vec3<T>& step : steps) step = random_vector(generator) * (speed / 4);
        Watched<T> watched{BoxTree<T>(boxes)};
        for (int frame = 1; frame <= (speed < 1 ? 40 : 8); ++frame) {
            for (Index i = 0; i < boxes.size(); ++i) {
                watched.tree.update(i, boxes[i] = boxes[i].translated(steps[i]));
                watched.note_edit();
            }
            if (frame % 4 == 0) expect_nearly_fresh(watched.tree, boxes);
        }
        watched.expect_bounded();
    }
}

TYPED_TEST(UpkeepTest, InsertionInAnyOrderBuildsItWell) {
    using T = TypeParam;
    Generator<T> generator(3, Family::random);
    Boxes<T> boxes = scattered<T>(generator, Watched<T>::size, 0.3F);
    for (int round = 0; round < 2; ++round) {
        Watched<T> watched;
        for (const Box<T>& box : boxes) {
            watched.tree.insert(box);
            watched.note_edit();
        }
        watched.expect_bounded();
        expect_nearly_fresh(watched.tree, boxes);
        std::sort(boxes.begin(), boxes.end(), [](const auto& a, const auto& b) { return a.min.x < b.min.x; });
    }
}

TYPED_TEST(UpkeepTest, ABoxThatJigglesCostsNextToNothing) {
    using T = TypeParam;
    Generator<T> generator(4, Family::random);
    const Boxes<T> boxes = scattered<T>(generator, Watched<T>::size, 0.3F);
    Watched<T> watched{BoxTree<T>(boxes)};
    for (int i = 1; i <= 200'000; ++i) {
        watched.tree.update(0, boxes[0].translated({static_cast<T>(i % 2) / 1000, 0, 0}));
        watched.note_edit();
    }
    watched.expect_bounded();
    EXPECT_LT(watched.renewed, 5000U);
    expect_nearly_fresh(watched.tree, boxes);
}

TYPED_TEST(UpkeepTest, ARefitThatSwapsRigidClustersKeepsItGood) {
    using T = TypeParam;
    Generator<T> generator(5, Family::random);
    const Boxes<T> parts = scattered<T>(generator, 50'000, 2);
    const Boxes<T> sites = lattice<T>(10, 10, 10);
    const auto placed = [&](std::size_t stride) {
        Boxes<T> boxes;
        for (std::size_t i = 0; i < parts.size(); ++i) {
            const Vec3<T> offset = sites[i % 1000 * stride % 1000].min - Vec3<T>{5, 5, 5};
            boxes.push_back(Box<T>{parts[i].min / 16, parts[i].max / 16}.translated(offset));
        }
        return boxes;
    };
    BoxTree<T> tree(placed(1));
    tree.refit(placed(617));
    expect_nearly_fresh(tree, placed(617));
}

TYPED_TEST(UpkeepTest, RodsAlongEveryAxisCostNoMoreThanThreeTrees) {
    using T = TypeParam;
    Generator<T> generator(6, Family::random);
    Boxes<T> rods;
    Boxes<T> by_axis[3];
    for (int i = 0; i < 30'000; ++i) {
        Vec3<T> size{0.01F, 0.01F, 0.01F};
        size[i % 3] = 4;
        by_axis[i % 3].push_back(rods.emplace_back(Box<T>::from_center_size(random_vector(generator) * 4, size)));
    }
    const std::vector<Ray<T>> rays = random_rays<T>(generator, 4);
    std::vector<Vec3<T>> points(rays.size());
    for (std::size_t i = 0; i < rays.size(); ++i) points[i] = rays[i].origin;
    double for_points = 0;
    double for_rays = 0;
    for (const Boxes<T>& some : by_axis) {
        for_points += nodes_to_find(BoxTree(some), points);
        for_rays += work_of(casting(BoxTree(some), rays)).nodes;
    }
    EXPECT_LE(nodes_to_find(BoxTree(rods), points), 1.5 * for_points);
    EXPECT_LE(work_of(casting(BoxTree(rods), rays)).nodes, 1.5 * for_rays);
}

TYPED_TEST(UpkeepTest, AnAxisInOtherUnitsCostsNoMore) {
    using T = TypeParam;
    Generator<T> generator(7, Family::random);
    const Boxes<T> boxes = scattered<T>(generator, 20'000, 0.3F);
    const double usual = nodes_to_find(BoxTree(boxes), boxes);
    for (const T scale : {T{0x1p30F}, T{0x1p-30F}}) {
        Boxes<T> scaled = boxes;
        BoxTree<T> grown;
        for (Box<T>& box : scaled) {
            box.min.z *= scale;
            box.max.z *= scale;
            grown.insert(box);
        }
        EXPECT_LE(nodes_to_find(BoxTree(scaled), scaled), 1.2 * usual) << scale;
        EXPECT_LE(nodes_to_find(grown, scaled), 2 * usual) << scale;
    }
}

}  // namespace
}  // namespace boxen::test
