#include "core/testing.hpp"

namespace boxen::test {
namespace {

TEST_FLOAT_AND_DOUBLE(Triangle, AgreesWithTheOracle) {
    expect_agreement<T, Triangle>(2500);
}

TEST_FLOAT_AND_DOUBLE(Triangle, CollapsedIsThePointOrSegmentThatItCovers) {
    EXPECT_TRUE(misses(Box<T>{{2, 2, 2}, {3, 3, 3}}, Triangle<T>{{0, 0, 0}, {0, 0, 0}, {0, 0, 0}}));
    EXPECT_TRUE(meets(unit_box<T>, Triangle<T>{{2, 0, 0}, {0, 2, 0}, {3, -1, 0}}));
    EXPECT_TRUE(misses(unit_box<T>, Triangle<T>{{3, 0, 0}, {0, 3, 0}, {2, 1, 0}}));
}

TEST_FLOAT_AND_DOUBLE(Triangle, ZeroAxesSeparateNothing) {
    EXPECT_TRUE(meets(Box<T>{{-2, -2, -2}, {2, 2, 2}}, Triangle<T>{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}));
}

TEST_FLOAT_AND_DOUBLE(Triangle, LyingInAFaceIsNotRoundedAway) {
    constexpr float z = -1.980401039123535F;
    const Box<T> box{{0.283733367919922F, -98.44776916503906F, z},
                     {128.36233520507812F, 3.240192413330078F, 31.00979995727539F}};
    EXPECT_TRUE(meets(box, Triangle<T>{{25.288267135620117F, 8.671939849853516F, z},
                                       {16.12582778930664F, -21.297039031982422F, z},
                                       {19.586576461791992F, -26.554182052612305F, z}}));
}

TEST_FLOAT_AND_DOUBLE(Triangle, TangentAtACornerMeets) {
    EXPECT_TRUE(meets(unit_box<T>, Triangle<T>{{3, 0, 0}, {0, 3, 0}, {0, 0, 3}}));
    EXPECT_TRUE(misses(unit_box<T>, Triangle<T>{{3, 0, 0}, {0, 3, 0}, {0, 0, stepped(T{3}, 1)}}));
}

TEST_FLOAT_AND_DOUBLE(Triangle, EmptyBoxesAndInvalidTrianglesMeetNothing) {
    for (const Box<T>& empty : empty_boxes<T>) EXPECT_TRUE(misses(empty, Triangle<T>{{2, 0, 0}, {0, 2, 0}, {0, 0, 2}}));
    EXPECT_TRUE(misses(unit_box<T>, Triangle<T>{{0, 0, 0}, {1, 1, 1}, {0, not_a_number<T>, 0}}));
}

}  // namespace
}  // namespace boxen::test
