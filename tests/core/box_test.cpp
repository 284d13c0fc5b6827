#include <stdexcept>

#include "core/testing.hpp"

namespace boxen::test {
namespace {

static_assert(std::is_aggregate_v<Boxf> && std::is_trivially_copyable_v<Boxd> && sizeof(Boxf) == 24);
static_assert(!is_valid(Boxf{}) && is_valid(Boxf::everything()) && is_valid(Boxd::from_point({1, 2, 3})));
static_assert(Boxf{}.is_empty() && Boxf{}.merged({1, 2, 3}).expanded(1).center() == Vec3f{1, 2, 3});

TEST_FLOAT_AND_DOUBLE(Box, MeasuresAndEditsAgreeWithTheOracle) {
    expect_agreement<T, Edit>(400);
}

TEST_FLOAT_AND_DOUBLE(Box, Constructors) {
    using B = Box<T>;
    EXPECT_EQ(B::from_corners({4, 6, 8}, {5, 1, 0}), (B{{4, 1, 0}, {5, 6, 8}}));
    EXPECT_EQ(B::from_point({1, 2, 3}), (B{{1, 2, 3}, {1, 2, 3}}));
    EXPECT_EQ(B::from_center_size({1, 2, 3}, 2), (B{{0, 1, 2}, {2, 3, 4}}));
    EXPECT_EQ(B::from_center_size({1, 2, 3}, {2, 0, 6}), (B{{0, 2, 0}, {2, 2, 6}}));
    EXPECT_EQ(B::from_center_size({1, 2, 3}, infinity<T>), B::everything());
    EXPECT_TRUE(B::from_center_size({1, 2, 3}, -least_positive<T>).is_empty());
    EXPECT_TRUE(B::from_point({0, infinity<T>, 0}).is_empty());
    EXPECT_TRUE(B::from_corners({not_a_number<T>, 0, 0}, {1, 1, 1}).is_empty());
    EXPECT_TRUE(B::from_corners({0, 0, 0}, {1, 1, not_a_number<T>}).is_empty());
}

TEST(Box, ConversionRoundsOutward) {
    const Boxf narrow = Boxf::from(Boxd{{0.1, -1e300, -1e-300}, {0.1, 1e300, 1e-300}});
    const float inf = infinity<float>;
    EXPECT_EQ(narrow, (Boxf{{stepped(0.1F, -1), -inf, -least_positive<float>}, {0.1F, inf, least_positive<float>}}));
    EXPECT_EQ(Boxf::from(Boxd::from(narrow)), narrow);
    EXPECT_TRUE(Boxf::from(Boxd{{1 + 1e-12, 0, 0}, {1, 1, 1}}).is_empty());
}

TEST_FLOAT_AND_DOUBLE(Box, Measures) {
    const Box<T> box{{-3, 1, -12}, {1, 4, -4}};
    EXPECT_EQ(box.center(), (Vec3<T>{-1, 2.5, -8}));
    EXPECT_EQ(box.size(), (Vec3<T>{4, 3, 8}));
    EXPECT_EQ(box.min_size(), 3);
    EXPECT_EQ(box.mean_size(), 5);
    EXPECT_EQ(box.max_size(), 8);
    EXPECT_EQ(box.longest_axis(), 2);
    EXPECT_EQ(box.volume(), 96);
    EXPECT_EQ(box.surface_area(), 136);
    EXPECT_EQ(box.origin_radius(), 13);
    EXPECT_EQ(box.origin_radius_squared(), 169);
    EXPECT_EQ(box.origin_radius_xy(), 5);
    EXPECT_EQ(box.origin_radius_xy_squared(), 25);
}

TEST_FLOAT_AND_DOUBLE(Box, CornersVaryFastestInZ) {
    const std::array<Vec3<T>, 8> expected{
        {{1, 2, 3}, {1, 2, 6}, {1, 5, 3}, {1, 5, 6}, {4, 2, 3}, {4, 2, 6}, {4, 5, 3}, {4, 5, 6}}};
    EXPECT_EQ((Box<T>{{1, 2, 3}, {4, 5, 6}}.corners()), expected);
}

TEST_FLOAT_AND_DOUBLE(Box, VerbsEditInPlace) {
    using B = Box<T>;
    B box = unit_box<T>;
    box.expand(1);
    EXPECT_EQ(box, (B{{-1, -1, -1}, {2, 2, 2}}));
    box.expand({-1, 0, 1}).translate({1, 1, 2});
    EXPECT_EQ(box, (B{{1, 0, 0}, {2, 3, 5}}));
    box.merge({7, 1, 1}).merge(B{{0, -4, 0}, {1, 1, 1}});
    EXPECT_EQ(box, (B{{0, -4, 0}, {7, 3, 5}}));
}

TEST_FLOAT_AND_DOUBLE(Box, ShrunkToAPointIsRealAndFurtherIsEmpty) {
    EXPECT_EQ(centered_box<T>.expanded(-1), Box<T>::from_point({0, 0, 0}));
    EXPECT_FALSE(centered_box<T>.expanded(-1).is_empty());
    EXPECT_TRUE(centered_box<T>.expanded({0, stepped(T{-1}, -1), 0}).is_empty());
    EXPECT_TRUE(centered_box<T>.expanded(-2).expanded(5).is_empty());
}

TEST_FLOAT_AND_DOUBLE(Box, EmptyBoxesAreEqualNeutralAndStayEmpty) {
    for (const Box<T>& empty : empty_boxes<T>) {
        EXPECT_EQ(disagreement(empty, Edit<T>{{9, 9, 9}}), "");
        EXPECT_EQ(empty, Box<T>{});
        EXPECT_NE(empty, unit_box<T>);
        EXPECT_EQ(unit_box<T>.merged(empty), unit_box<T>);
        EXPECT_EQ(empty.merged(unit_box<T>), unit_box<T>);
        EXPECT_EQ(empty.merged({5, 6, 7}), Box<T>::from_point({5, 6, 7}));
        EXPECT_TRUE(empty.expanded(infinity<T>).is_empty());
    }
}

TEST_FLOAT_AND_DOUBLE(Box, EmptyBoxesHaveNoCentreSizeOrCorners) {
    for (const Box<T>& empty : empty_boxes<T>) {
        EXPECT_THROW((void)empty.center(), std::domain_error);
        EXPECT_THROW((void)empty.size(), std::domain_error);
        EXPECT_THROW((void)empty.min_size(), std::domain_error);
        EXPECT_THROW((void)empty.mean_size(), std::domain_error);
        EXPECT_THROW((void)empty.max_size(), std::domain_error);
        EXPECT_THROW((void)empty.longest_axis(), std::domain_error);
        EXPECT_THROW((void)empty.corners(), std::domain_error);
    }
}

TEST_FLOAT_AND_DOUBLE(Box, UnboundedBoxesTakeZeroTimesInfinityAsZero) {
    constexpr T inf = infinity<T>;
    const Box<T> sheet{{0, -inf, 2}, {inf, inf, 2}};
    const Box<T> line{{1, -inf, 2}, {1, inf, 2}};
    EXPECT_THROW((void)sheet.center(), std::domain_error);
    EXPECT_FALSE(sheet.is_bounded());
    EXPECT_EQ(sheet.size(), (Vec3<T>{inf, inf, 0}));
    EXPECT_EQ(sheet.volume(), 0);
    EXPECT_EQ(sheet.surface_area(), inf);
    EXPECT_EQ(line.surface_area(), 0);
    EXPECT_EQ(Box<T>::everything().volume(), inf);
}

TEST_FLOAT_AND_DOUBLE(Box, DoesNotGrowWhenMovedEveryFrame) {
    Box<T> box{{64, 64, 64}, {65, 65, 65}};
    for (int frame = 0; frame < 1000; ++frame) box.translate(Vec3<T>{1, 2, 3} / 70);
    EXPECT_EQ(box.size(), (Vec3<T>{1, 1, 1}));
}

}  // namespace
}  // namespace boxen::test
