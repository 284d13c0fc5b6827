#include "core/testing.hpp"

namespace boxen::test {
namespace {

static_assert(std::is_aggregate_v<Rayf> && std::is_trivially_copyable_v<Rayd>);

// The comparison asks Ray, PreparedRay and SlopeRay alike, and holds every t to 4 ulp.
TEST_FLOAT_AND_DOUBLE(Ray, AgreesWithTheOracle) {
    expect_agreement<T, Ray>(4000);
}

TEST_FLOAT_AND_DOUBLE(Ray, RunsInThePlaneOfAFace) {
    const Box<T> box{{2.5, 0, static_cast<T>(4.8)}, {5, 5, 5}};
    const Ray<T> ray{{2.5, 4, 0.5}, {0, 0, 1}};
    ASSERT_TRUE(meets(box, ray));
    EXPECT_EQ(clip(box, ray)->t_exit, 4.5);
    EXPECT_TRUE(misses(box, Ray<T>{{stepped(T{2.5}, -1), 4, 0.5}, {0, 0, 1}}));
}

TEST_FLOAT_AND_DOUBLE(Ray, AxisParallelBesideTheBoxMisses) {
    EXPECT_TRUE(misses(Box<T>{{1, 1, 1}, {5, 5, 5}}, Ray<T>{{0, 0, 0}, {1, 0, 0}}));
}

TEST_FLOAT_AND_DOUBLE(Ray, NegativeZeroIsZero) {
    const Box<T> box{{-1, -1, 1}, {1, 1, static_cast<T>(2.1)}};
    const Ray<T> ray{{0.25, 0.25, 0}, {0, -0.0, 1}};
    ASSERT_TRUE(meets(box, ray));
    EXPECT_EQ(clip(box, ray)->t_enter, 1);
}

TEST_FLOAT_AND_DOUBLE(Ray, HitsAFlatBox) {
    EXPECT_EQ(clip(Box<T>{{-1, -1, 1}, {1, 1, 1}}, Ray<T>{{0, 0, 0}, {0, 0, 1}}), (Interval<T>{1, 1}));
}

TEST_FLOAT_AND_DOUBLE(Ray, FromInsideEntersAtItsStartAndHitsTheSurfaceOnLeaving) {
    const Ray<T> ray{{0.5, 0.5, 0.5}, {0, 0, 1}};
    EXPECT_EQ(entrance(centered_box<T>, ray), (Hit<T>{0, {0.5, 0.5, 0.5}, {0, 0, 0}}));
    EXPECT_EQ(surface_hit(centered_box<T>, ray), (Hit<T>{0.5, {0.5, 0.5, 1}, {0, 0, 1}}));
}

TEST_FLOAT_AND_DOUBLE(Ray, FromAFaceHitsTheSurfaceThere) {
    const Ray<T> ray{{-3, 0, 0}, {1, 0, 0}, 2};
    EXPECT_EQ(entrance(centered_box<T>, ray), (Hit<T>{2, {-1, 0, 0}, {0, 0, 0}}));
    EXPECT_EQ(surface_hit(centered_box<T>, ray), (Hit<T>{2, {-1, 0, 0}, {-1, 0, 0}}));
}

TEST_FLOAT_AND_DOUBLE(Ray, KeepsAnEdgeThatARoundedReciprocalLoses) {
    for (int slope = 2; slope < 200; ++slope) {
        const auto y = static_cast<T>(slope);
        EXPECT_EQ(clip(Box<T>{{1, y - 1, -1}, {2, y, 1}}, Ray<T>{{0, 0, 0}, {1, y, 0}}), (Interval<T>{1, 1})) << slope;
    }
}

TEST_FLOAT_AND_DOUBLE(Ray, OnAnEdgeTheNormalIsOfTheLowestAxisCrossed) {
    EXPECT_EQ(entrance(centered_box<T>, Ray<T>{{-3, 0, -3}, {1, 0, 1}}), (Hit<T>{2, {-1, 0, -1}, {-1, 0, 0}}));
    EXPECT_EQ(entrance(centered_box<T>, Ray<T>{{1, 3, 3}, {0, -1, -1}}), (Hit<T>{2, {1, 1, 1}, {0, 1, 0}}));
}

TEST_FLOAT_AND_DOUBLE(Ray, HitsWhereAReciprocalOverflows) {
    for (const T creep : {static_cast<T>(1e-39), least_positive<T>}) {
        EXPECT_TRUE(meets(centered_box<T>, Ray<T>{{-3, 0, -3}, {1, creep, 1}}));
        EXPECT_TRUE(misses(centered_box<T>, Ray<T>{{-3, 1, -3}, {1, creep, 1}}));
    }
}

TEST_FLOAT_AND_DOUBLE(Ray, WithZeroDirectionIsItsOrigin) {
    EXPECT_TRUE(meets(centered_box<T>, Ray<T>{{0, 0, 0}, {0, 0, 0}}));
    EXPECT_TRUE(misses(centered_box<T>, Ray<T>{{2, 0, 0}, {0, 0, 0}}));
}

TEST_FLOAT_AND_DOUBLE(Ray, ARangeThatEndsOnAFaceHits) {
    const auto ranged = [](T t_min, T t_max) { return Ray<T>{{-10, 0, 0}, {3, 0, 0}, t_min, t_max}; };
    EXPECT_TRUE(meets(centered_box<T>, ranged(0, 3)));
    EXPECT_TRUE(misses(centered_box<T>, ranged(0, stepped(T{3}, -1))));
    EXPECT_TRUE(meets(centered_box<T>, Ray<T>{{10, 0, 0}, {3, 0, 0}, -3, 0}));
    EXPECT_TRUE(meets(centered_box<T>, Ray<T>{{10, 0, 0}, {3, 0, 0}, -infinity<T>, infinity<T>}));
}

TEST_FLOAT_AND_DOUBLE(Ray, TimeMayOverflowOrUnderflowWithoutChangingTheAnswer) {
    const Ray<T> slow{{-1000, 0, 0}, {least_positive<T>, 0, 0}};
    ASSERT_TRUE(meets(centered_box<T>, slow));
    EXPECT_EQ(entrance(centered_box<T>, slow), (Hit<T>{infinity<T>, {-1, 0, 0}, {-1, 0, 0}}));
    const Ray<T> fast{{-least_positive<T>, 0, 0}, {largest<T>, 0, 0}};
    EXPECT_EQ(entrance(unit_box<T>, fast), (Hit<T>{0, {0, 0, 0}, {-1, 0, 0}}));
}

TEST_FLOAT_AND_DOUBLE(Ray, GrazesAnEdgeAtTimesThatJustUnderflowOrOverflow) {
    Generator<T> dice(1, Family::random);
    for (int i = 0; i < 3000; ++i) {
        const bool is_early = i % 2 == 0;
        const T t = is_early ? least_normal<T> / 64 * (2 + dice.uniform()) : largest<T>;
        const T speed = is_early ? 0x1p40F : 0x1p-40F;
        const T way = dice.one_in(2) ? 1 : -1;
        const Vec3<T> direction = Vec3<T>{2 + dice.uniform(), 2 + dice.uniform(), 0} * speed;
        // Half of the least step later, which is where estimates of the time round apart.
        const Vec3<T> edge = (direction * t + direction / 2 * least_positive<T>)*way;
        const Box<T> box{{edge.x, -infinity<T>, -1}, {infinity<T>, edge.y, 1}};
        ASSERT_EQ(disagreement(box, Ray<T>{{}, direction, way > 0 ? 0 : -infinity<T>}), "");
    }
}

TEST_FLOAT_AND_DOUBLE(Ray, AnInfiniteBoundHasNoFace) {
    const Ray<T> ray{{0, 0, 0}, {1, 2, 3}};
    EXPECT_EQ(clip(Box<T>::everything(), ray), (Interval<T>{0, infinity<T>}));
    EXPECT_FALSE(surface_hit(Box<T>::everything(), ray));
}

TEST_FLOAT_AND_DOUBLE(Ray, InvalidRaysAndEmptyBoxesMeetNothing) {
    constexpr T inf = infinity<T>;
    const Vec3<T> x{1, 0, 0};
    for (const Ray<T>& ray :
         {Ray<T>{{inf, 0, 0}, x}, Ray<T>{x, {inf, 0, 0}}, Ray<T>{x, {0, not_a_number<T>, 0}}, Ray<T>{x, x, 2, 1},
          Ray<T>{x, x, inf, inf}, Ray<T>{x, x, -inf, -inf}, Ray<T>{x, x, 0, not_a_number<T>}}) {
        EXPECT_TRUE(misses(Box<T>::everything(), ray));
    }
    for (const Box<T>& empty : empty_boxes<T>) EXPECT_TRUE(misses(empty, Ray<T>{{-1, 0.5, 0.5}, x}));
}

TEST_FLOAT_AND_DOUBLE(Ray, PreparedFormsKeepTheRay) {
    const Ray<T> ray{{1, 2, 3}, {4, 5, 6}, 7, 8};
    EXPECT_EQ(PreparedRay<T>{ray}.ray(), ray);
    EXPECT_EQ(SlopeRay<T>{ray}.ray(), ray);
    EXPECT_EQ(ray.at(2), (Vec3<T>{9, 12, 15}));
}

}  // namespace
}  // namespace boxen::test
