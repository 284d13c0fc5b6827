#include "core/testing.hpp"

namespace boxen::test {
namespace {

TEST_FLOAT_AND_DOUBLE(Overlap, PointsAgreeWithTheOracle) {
    expect_agreement<T, Vec3>(500);
}

TEST_FLOAT_AND_DOUBLE(Overlap, BoxesAgreeWithTheOracle) {
    expect_agreement<T, Box>(500);
}

TEST_FLOAT_AND_DOUBLE(Overlap, TouchingCountsButIsNoCollision) {
    const Box<T> at_corner{{1, 1, 1}, {2, 2, 2}};
    EXPECT_TRUE(meets(unit_box<T>, at_corner));
    EXPECT_FALSE(interiors_intersect(unit_box<T>, at_corner));
    EXPECT_EQ(intersection(unit_box<T>, at_corner), Box<T>::from_point({1, 1, 1}));
    EXPECT_TRUE(misses(unit_box<T>, Box<T>{{1, stepped(T{1}, 1), 1}, {2, 2, 2}}));
    EXPECT_TRUE(meets(unit_box<T>, Vec3<T>{-0.0, -0.0, -0.0}));
}

TEST_FLOAT_AND_DOUBLE(Overlap, AFlatWallMeetsAndBlocks) {
    const Box<T> wall{{-1, -1, 0}, {1, 1, 0}};
    EXPECT_TRUE(meets(centered_box<T>, wall));
    EXPECT_TRUE(interiors_intersect(centered_box<T>, wall));
    EXPECT_FALSE(interiors_intersect(wall, wall));
}

TEST_FLOAT_AND_DOUBLE(Overlap, ABoxHoldsItself) {
    EXPECT_TRUE(contains(unit_box<T>, unit_box<T>));
    EXPECT_TRUE(contains(Box<T>::everything(), Box<T>::everything()));
    EXPECT_FALSE(contains(unit_box<T>, centered_box<T>));
}

TEST_FLOAT_AND_DOUBLE(Overlap, ShadowsIgnoreZ) {
    EXPECT_TRUE(intersects_xy(unit_box<T>, unit_box<T>.translated({1, 1, 9})));
    EXPECT_FALSE(intersects_xy(unit_box<T>, unit_box<T>.translated({0, 2, 0})));
}

TEST_FLOAT_AND_DOUBLE(Overlap, AnEmptyBoxMeetsNothingAndIsInEveryBox) {
    for (const Box<T>& empty : empty_boxes<T>) {
        EXPECT_TRUE(misses(Box<T>::everything(), empty));
        EXPECT_TRUE(misses(empty, Box<T>::everything()));
        EXPECT_TRUE(misses(empty, Vec3<T>{0.5, 0.5, 0.5}));
        EXPECT_TRUE(contains(unit_box<T>, empty));
        EXPECT_TRUE(contains(Box<T>{}, empty));
    }
}

TEST_FLOAT_AND_DOUBLE(Overlap, APointThatIsNotFiniteIsNowhere) {
    EXPECT_TRUE(misses(unit_box<T>, Vec3<T>{not_a_number<T>, not_a_number<T>, not_a_number<T>}));
    EXPECT_TRUE(misses(Box<T>::everything(), Vec3<T>{0, infinity<T>, 0}));
}

TEST(Overlap, ADoublePointIsNotRoundedToFloat) {
    EXPECT_FALSE(contains(unit_box<float>, Vec3d{1 + 1e-12, 0, 0}));
    EXPECT_FALSE(contains(unit_box<float>, Vec3d{0, -1e-300, 0}));
    EXPECT_TRUE(contains(Boxf::everything(), Vec3d{1e300, 0, 0}));
}

}  // namespace
}  // namespace boxen::test
