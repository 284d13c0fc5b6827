#include "core/testing.hpp"

namespace boxen::test {
namespace {

TEST_FLOAT_AND_DOUBLE(Plane, AgreesWithTheOracle) {
    expect_agreement<T, Plane>(3000);
}

TEST_FLOAT_AND_DOUBLE(Plane, TheOffsetIsAdded) {
    const Box<T> box{{1, 1, 1}, {2, 2, 2}};
    EXPECT_TRUE(meets(box, Plane<T>{{1, 0, 0}, -1.5}));
    EXPECT_EQ(classify(box, Plane<T>{{1, 0, 0}, 1.5}), Side::positive);
    EXPECT_EQ(classify(box, Plane<T>{{1, 0, 0}, -2.5}), Side::negative);
}

TEST_FLOAT_AND_DOUBLE(Plane, TangentAtACornerIsCrossing) {
    EXPECT_EQ(classify(centered_box<T>, Plane<T>{{1, -2, 3}, -6}), Side::crossing);
    EXPECT_EQ(classify(centered_box<T>, Plane<T>{{1, -2, 3}, stepped(T{-6}, -1)}), Side::negative);
    EXPECT_TRUE(intersects_centered(Vec3<T>{1, 1, 1}, Plane<T>{{1, -2, 3}, 6}));
    EXPECT_FALSE(intersects_centered(Vec3<T>{1, 1, 1}, Plane<T>{{1, -2, 3}, stepped(T{6}, 1)}));
}

TEST_FLOAT_AND_DOUBLE(Plane, AZeroComponentIgnoresAnUnboundedAxis) {
    const Box<T> bar{{-infinity<T>, 1, 1}, {infinity<T>, 2, 2}};
    EXPECT_EQ(classify(bar, Plane<T>{{0, 1, 1}, 0}), Side::positive);
    EXPECT_EQ(classify(bar, Plane<T>{{least_positive<T>, 1, 1}, 0}), Side::crossing);
}

TEST_FLOAT_AND_DOUBLE(Plane, EmptyBoxesAndInvalidPlanesHaveNoSide) {
    for (const Box<T>& empty : empty_boxes<T>) EXPECT_EQ(classify(empty, Plane<T>{{1, 0, 0}, 0}), Side::none);
    EXPECT_EQ(classify(unit_box<T>, Plane<T>{{1, 0, 0}, infinity<T>}), Side::none);
}

}  // namespace
}  // namespace boxen::test
