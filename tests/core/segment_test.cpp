#include "core/testing.hpp"

namespace boxen::test {
namespace {

TEST_FLOAT_AND_DOUBLE(Segment, AgreesWithTheOracle) {
    expect_agreement<T, Segment>(2000);
}

TEST_FLOAT_AND_DOUBLE(Segment, WhollyInsideIntersectsButHitsNoSurface) {
    const Segment<T> segment{{0, 0, 0}, {0.5, 0, 0}};
    EXPECT_TRUE(meets(centered_box<T>, segment));
    EXPECT_EQ(clip(centered_box<T>, segment), (Interval<T>{0, 1}));
    EXPECT_FALSE(surface_hit(centered_box<T>, segment));
}

TEST_FLOAT_AND_DOUBLE(Segment, LevelWithAFaceButShortOfTheBoxMisses) {
    EXPECT_TRUE(misses(unit_box<T>, Segment<T>{{3, 1, 0.5}, {4, 1, 0.5}}));
}

TEST_FLOAT_AND_DOUBLE(Segment, TimeRunsFromZeroAtAToOneAtB) {
    EXPECT_EQ(entrance(unit_box<T>, Segment<T>{{3, 1, 0.5}, {-5, 1, 0.5}}), (Hit<T>{0.25, {1, 1, 0.5}, {1, 0, 0}}));
}

TEST_FLOAT_AND_DOUBLE(Segment, ItsDirectionIsNeverRounded) {
    const Vec3<T> afar{-largest<T>, 0.5, 0.5};
    EXPECT_TRUE(meets(unit_box<T>, Segment<T>{afar, {0, 0.5, 0.5}}));
    EXPECT_TRUE(misses(unit_box<T>, Segment<T>{afar, {-least_positive<T>, 0.5, 0.5}}));
    EXPECT_TRUE(meets(unit_box<T>, Segment<T>{afar, {largest<T>, 0.5, 0.5}}));
}

TEST_FLOAT_AND_DOUBLE(Segment, CollapsedIsAPoint) {
    EXPECT_TRUE(meets(unit_box<T>, Segment<T>{{1, 1, 1}, {1, 1, 1}}));
    EXPECT_TRUE(misses(unit_box<T>, Segment<T>{{1, 2, 1}, {1, 2, 1}}));
}

}  // namespace
}  // namespace boxen::test
