// The verbs that BoxArray and BoxTree share.

#include <list>
#include <set>
#include <thread>

#include "library/harness.hpp"

namespace boxen::test {
namespace {

template <class Container>
class ContainerTest : public testing::Test {};
TYPED_TEST_SUITE(ContainerTest, Containers);

TYPED_TEST(ContainerTest, AnswersAsAPlainLoop) {
    using T = RealOf<TypeParam>;
    for_every_target_and_family<T>([](Generator<T>& generator) {
        for (const std::size_t size : edge_sizes) {
            const Boxes<T> boxes = generator.boxes(size);
            expect_plain_answers(TypeParam(boxes), boxes, generator, 2);
        }
    });
}

/// A container, and a plain vector that is edited in step with it.
template <class Container, class T = RealOf<Container>>
struct Twins {
    Container container;
    Boxes<T> boxes;
    std::set<Index> removed;

    void insert(const Box<T>& box) {
        const Index index = removed.empty() ? static_cast<Index>(boxes.size()) : *removed.begin();
        if (removed.erase(index) == 0) boxes.emplace_back();
        boxes[index] = box;
        EXPECT_EQ(container.insert(box), index);
    }

    /// Out of ten edits, `inserts` insert, and the rest update or remove.
    void edit(Generator<T>& generator, const Box<T>& box, int inserts) {
        if (boxes.empty() || generator.integer(1, 10) <= inserts) return insert(box);
        const auto index = static_cast<Index>(generator.integer(0, static_cast<int>(boxes.size()) - 1));
        ASSERT_EQ(container.is_removed(index), removed.contains(index));
        if (removed.contains(index)) return;
        if (generator.one_in(2)) {
            container.update(index, boxes[index] = box);
        } else {
            container.remove(index);
            removed.insert(index);
            boxes[index] = {};
        }
    }

    void refit(Boxes<T> moved) {
        container.refit(moved);
        for (const Index index : removed) moved[index] = {};
        boxes = std::move(moved);
    }
};

TYPED_TEST(ContainerTest, SurvivesEditsOnHardBoxes) {
    using T = RealOf<TypeParam>;
    for_every_target_and_family<T>([](Generator<T>& generator) {
        Twins<TypeParam> twins;
        for (const int inserts : {8, 5, 0, 6}) {
            for (const Box<T>& box : generator.boxes(100)) twins.edit(generator, box, inserts);
            expect_plain_answers(twins.container, twins.boxes, generator, 1);
        }
        twins.refit(generator.boxes(twins.boxes.size()));
        expect_plain_answers(twins.container, twins.boxes, generator, 1);
    });
}

TYPED_TEST(ContainerTest, SurvivesALongMixOfEditsAndQueries) {
    using T = RealOf<TypeParam>;
    Generator<T> generator(2, Family::random);
    Twins<TypeParam> twins;
    for (int round = 0; round < 120 && !this->HasFailure(); ++round) {
        const int inserts = round % 40 < 15 ? 6 : round % 40 < 35 ? 0 : 2;
        for (const Box<T>& box : scattered<T>(generator, 500, 0.5F)) twins.edit(generator, box, inserts);
        if (round % 25 == 24) twins.refit(scattered<T>(generator, twins.boxes.size(), 0.5F));
        expect_plain_answers(twins.container, twins.boxes, generator, 1);
    }
}

TYPED_TEST(ContainerTest, CanBeEmptiedAndFilledAgain) {
    using T = RealOf<TypeParam>;
    const Boxes<T> boxes = lattice<T>(7, 7, 7);
    Generator<T> generator(3, Family::lattice);
    TypeParam container(boxes);
    for (std::size_t i = 0; i < boxes.size(); ++i) container.remove(i);
    expect_plain_answers(container, Boxes<T>(boxes.size()), generator, 3);
    for (const Box<T>& box : boxes) container.insert(box);
    expect_plain_answers(container, boxes, generator, 3);
}

TYPED_TEST(ContainerTest, ReserveAndShrinkToFitChangeOnlyTheMemory) {
    using T = RealOf<TypeParam>;
    Generator<T> generator(7, Family::random);
    Boxes<T> boxes = scattered<T>(generator, 10'000, 0.3F);
    TypeParam container(boxes);
    const std::size_t built_bytes = container.memory_bytes();
    container.reserve(40'000);
    EXPECT_GT(container.memory_bytes(), 3 * built_bytes);
    expect_whole(container, boxes);
    for (std::size_t i = 0; i < boxes.size(); ++i) {
        if (i % 100 == 0) continue;
        container.remove(i);
        boxes[i] = {};
    }
    container.shrink_to_fit();
    EXPECT_EQ(container.memory_bytes(), TypeParam(boxes).memory_bytes());
    EXPECT_TRUE(container.is_removed(9999));
    for (const Index lowest_removed : {1U, 2U})
        EXPECT_EQ(container.insert(boxes[lowest_removed] = boxes[0]), lowest_removed);
    expect_plain_answers(container, boxes, generator, 2);
    EXPECT_TRUE(throws<std::length_error>([&] { container.reserve(container.max_size() + 1); }));

    TypeParam unused;
    unused.shrink_to_fit();
    unused.reserve(100);
    expect_whole(unused, Boxes<T>{});
}

TYPED_TEST(ContainerTest, AnEmptyBoxKeepsItsSlot) {
    using T = RealOf<TypeParam>;
    TypeParam container{cube_at<T>(0), cube_at<T>(1), Box<T>{}};
    container.update(0, {});
    EXPECT_FALSE(container.is_removed(0));
    EXPECT_FALSE(container.is_removed(2));
    EXPECT_EQ(container.insert(cube_at<T>(3)), 3U);
    container.update(2, cube_at<T>(2));
    expect_whole(container, Boxes<T>{{}, cube_at<T>(1), cube_at<T>(2), cube_at<T>(3)});
}

TYPED_TEST(ContainerTest, CopiesAreIndependentAndMovesLeaveAnEmptyContainer) {
    using T = RealOf<TypeParam>;
    const Boxes<T> boxes = lattice<T>(100);
    TypeParam original(boxes);
    const TypeParam copy = original;
    TypeParam assigned{cube_at<T>(-1)};
    assigned = original;
    original.remove(5);
    expect_whole(copy, boxes);
    expect_whole(assigned, boxes);

    assigned = std::move(original);
    EXPECT_EQ(assigned.insert(boxes[5]), 5U);
    expect_whole(assigned, boxes);
    Generator<T> generator(4, Family::lattice);
    expect_plain_answers(original, Boxes<T>{}, generator, 2);  // NOLINT(bugprone-use-after-move): it is promised
    EXPECT_EQ(original.insert(boxes[0]), 0U);
    EXPECT_GE(copy.memory_bytes(), boxes.size() * sizeof(Box<T>));
}

/// Says that it is too long for any container, and has nothing to read.
struct TooManyBoxes {
    [[nodiscard]] std::size_t size() const { return BoxArrayf::max_size() + 1; }
    [[nodiscard]] const Boxf* begin() const { return nullptr; }
    [[nodiscard]] const Boxf* end() const { return nullptr; }
};

TYPED_TEST(ContainerTest, RefusesBadArgumentsAndStaysWhole) {
    using T = RealOf<TypeParam>;
    Boxes<T> boxes = lattice<T>(20);
    TypeParam container(boxes);
    container.remove(3);
    boxes[3] = {};
    for (const std::size_t index : {std::size_t{3}, std::size_t{20}, std::size_t{1} << 32, ~std::size_t{0}}) {
        EXPECT_TRUE(throws<std::out_of_range>([&] { container.update(index, boxes[0]); })) << index;
        EXPECT_TRUE(throws<std::out_of_range>([&] { container.remove(index); })) << index;
        EXPECT_EQ(throws<std::out_of_range>([&] { (void)container[index]; }), index != 3);
        EXPECT_EQ(throws<std::out_of_range>([&] { (void)container.is_removed(index); }), index != 3);
    }
    EXPECT_TRUE(throws<std::invalid_argument>([&] { container.refit(lattice<T>(19)); }));
    EXPECT_TRUE(throws<std::invalid_argument>([&] { container.refit(lattice<T>(21)); }));
    EXPECT_TRUE(throws<std::length_error>([&] { container = TypeParam(TooManyBoxes{}); }));
    expect_whole(container, boxes);
}

TYPED_TEST(ContainerTest, ACallbackMayStopQueryOrThrow) {
    using T = RealOf<TypeParam>;
    const Boxes<T> boxes = lattice<T>(300);
    const TypeParam container(boxes);
    const Ray<T> along{{-1, 0, 0}, {1, 0, 0}};
    on_every_target([&] {
        for (const int wanted : {1, 2, 299}) {
            int calls = 0;
            container.for_each(along, [&](Index) { return ++calls < wanted; });
            EXPECT_EQ(calls, wanted);
        }
        std::size_t touches = 0;
        container.for_each(along, [&](Index i) { container.for_each(boxes[i], [&](Index) { ++touches; }); });
        EXPECT_EQ(touches, 300U + 2 * 299);

        const auto fail = [](Index) -> bool { throw std::runtime_error("from the callback"); };
        const auto fail_test = [&](Index index, const Ray<T>&) { return std::optional<T>(fail(index)); };
        EXPECT_TRUE(throws<std::runtime_error>([&] { container.for_each(along, fail); }));
        EXPECT_TRUE(throws<std::runtime_error>([&] { (void)container.first_hit(along, fail); }));
        EXPECT_TRUE(throws<std::runtime_error>([&] { (void)container.first_hit_with(along, fail_test); }));
        EXPECT_TRUE(throws<std::runtime_error>([&] { (void)container.sweep(cube_at<T>(-2), {9, 0, 0}, fail); }));
        expect_whole(container, boxes);
    });
}

TYPED_TEST(ContainerTest, FirstHitWithTakesANanForAMiss) {
    using T = RealOf<TypeParam>;
    const TypeParam container(lattice<T>(3));
    const auto hit = container.first_hit_with(Segment<T>{{-1, 0, 0}, {3, 0, 0}}, [](Index index, const Segment<T>&) {
        return std::optional(index == 0 ? not_a_number<T> : index == 1 ? T{2} : T{0});
    });
    EXPECT_TRUE(hit == (ItemHit<T>{2, 0.75F}));
}

TYPED_TEST(ContainerTest, FirstHitWithTakesFalseAndInfinityForMisses) {
    using T = RealOf<TypeParam>;
    const TypeParam container(lattice<T>(3));
    const auto first_by = [&](auto test) {
        return container.first_hit_with(Ray<T>{{-1, 0, 0}, {0.25F, 0, 0}, 0.5F}, test);
    };
    EXPECT_FALSE(first_by([](Index, const Ray<T>&) { return false; }));
    EXPECT_FALSE(first_by([](Index, const Ray<T>&) { return std::optional(false); }));
    EXPECT_FALSE(first_by([](Index, const Ray<T>&) { return infinity<T>; }));
    EXPECT_TRUE(first_by([](Index i, const Ray<T>&) { return i == 1; }) == (ItemHit<T>{1, 8}));
    EXPECT_TRUE(first_by([](Index i, const Ray<T>&) { return i == 2 ? 13 : infinity<T>; }) == (ItemHit<T>{2, 13}));
    const auto always = [](Index, const Segment<T>&) { return true; };
    EXPECT_TRUE(container.first_hit_with(Segment<T>{{-1, 0, 0}, {3, 0, 0}}, always) == (ItemHit<T>{0, 0.25F}));
}

TYPED_TEST(ContainerTest, ConcurrentQueriesAgreeWithThePlainLoop) {
    using T = RealOf<TypeParam>;
    Generator<T> scene(5, Family::random);
    Boxes<T> boxes = scattered<T>(scene, 600, 1);
    TypeParam container(boxes);
    container.refit(boxes = scattered<T>(scene, 600, 1));
    container.update(0, boxes[0] = cube_at<T>(9));
    std::vector<std::jthread> readers(4);
    std::uint64_t seed = 0;
    for (std::jthread& reader : readers) {
        reader = std::jthread([&, generator = Generator<T>(++seed, Family::random)]() mutable {
            expect_plain_answers(container, boxes, generator, 10);
        });
    }
}

struct Crate {
    int x;
    [[nodiscard]] Boxf bounds() const { return cube_at<float>(x); }
};

TYPED_TEST(ContainerTest, IsBuiltFromAnyRangeOfBoundedThings) {
    using T = RealOf<TypeParam>;
    expect_whole(TypeParam(std::list<Crate>{{0}, {1}}), lattice<T>(2));
    expect_whole(TypeParam(std::array{Spheref{{0.5F, 0.5F, 0.5F}, 0.5F}}), lattice<T>(1));
    const T points[] = {1, 2, 3, 0, not_a_number<T>, 0, 0, 0};
    expect_whole(TypeParam(PointView<T>{points, 2, 4 * sizeof(T)}), Boxes<T>{{{1, 2, 3}, {1, 2, 3}}, {}});
    EXPECT_EQ(TypeParam(lattice<T>(3)).find({1, 0, 0}), (Indices{0, 1}));
}

static_assert(std::same_as<decltype(BoxArray(Boxes<double>())), BoxArrayd>);
static_assert(std::same_as<decltype(BoxTree(std::vector<Trianglef>(), 2)), BoxTreef>);
static_assert(!std::constructible_from<BoxArrayf, Boxes<double>> && !std::constructible_from<BoxTreef, Boxes<double>>);

TYPED_TEST(ContainerTest, DoesNotRoundAPointOfDoubles) {
    using T = RealOf<TypeParam>;
    const TypeParam container(lattice<T>(2));
    on_every_target([&] {
        EXPECT_EQ(container.find(Vec3d{stepped(1.0, -1), 0, 0}), Indices{0});
        EXPECT_EQ(container.find(Vec3d{stepped(1.0, 1), 0, 0}), Indices{1});
        EXPECT_FALSE(container.any(Vec3d{0, -least_positive<double>, 0}));
        EXPECT_FALSE(container.any(Vec3d{1e300, 0, 0}));
    });
}

TEST(BoxArrayTest, MaskRefusesASpanOfTheWrongLength) {
    const BoxArrayf array(lattice<float>(65));
    for (const std::size_t length : {0U, 1U, 3U}) {
        std::vector<std::uint64_t> words(length);
        EXPECT_TRUE(throws<std::invalid_argument>([&] { array.mask(cube_at<float>(0), words); })) << length;
    }
}

}  // namespace
}  // namespace boxen::test
