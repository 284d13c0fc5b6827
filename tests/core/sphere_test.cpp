#include <cmath>

#include "core/testing.hpp"

namespace boxen::test {
namespace {

TEST_FLOAT_AND_DOUBLE(Sphere, AgreesWithTheOracle) {
    expect_agreement<T, Sphere>(3000);
}

TEST_FLOAT_AND_DOUBLE(Sphere, IsSolid) {
    const Box<T> box{{0, 0, 0}, {2, 2, 2}};
    EXPECT_TRUE(meets(box, Sphere<T>{{1, 1, 1}, 0.5}));
    EXPECT_TRUE(meets(box, Sphere<T>{{1, 1, 1}, 50}));
    EXPECT_TRUE(meets(box, Sphere<T>{{2, 2, 2}, -0.0}));
}

TEST_FLOAT_AND_DOUBLE(Sphere, OneUlpFromTouchingACornerMisses) {
    const Sphere<T> short_of_it{{3, 4, 7}, stepped(T{7}, -1)};
    EXPECT_TRUE(meets(unit_box<T>, Sphere<T>{{3, 4, 7}, 7}));
    EXPECT_TRUE(misses(unit_box<T>, short_of_it));
    EXPECT_TRUE(may_intersect(unit_box<T>, short_of_it));
    EXPECT_FALSE(may_intersect(unit_box<T>, Sphere<T>{{3, 4, 7}, stepped(T{6}, -1)}));
}

TEST_FLOAT_AND_DOUBLE(Sphere, NearlyTouchesWhereTheSquaredRadiusJustOverflows) {
    const T radius = 2 / std::sqrt(least_normal<T>);
    Generator<T> dice(1, Family::random);
    const auto any_vector = [&] { return Vec3<T>{dice.uniform(), dice.uniform(), dice.uniform()}; };
    for (int i = 0; i < 3000; ++i) {
        const Vec3<T> point = any_vector() * radius / 4;
        const Sphere<T> sphere{point + normalized(any_vector()) * radius, radius};
        ASSERT_EQ(disagreement(Box<T>::from_point(point), sphere), "");
    }
}

TEST_FLOAT_AND_DOUBLE(Sphere, TheRadiusMayBeInfiniteButNotNegative) {
    EXPECT_TRUE(meets(unit_box<T>, Sphere<T>{{largest<T>, largest<T>, 0}, infinity<T>}));
    EXPECT_TRUE(misses(centered_box<T>, Sphere<T>{{0, 0, 0}, -1}));
    EXPECT_TRUE(misses(centered_box<T>, Sphere<T>{{0, 0, 0}, not_a_number<T>}));
    for (const Box<T>& empty : empty_boxes<T>) EXPECT_TRUE(misses(empty, Sphere<T>{{0, 0, 0}, infinity<T>}));
}

TEST_FLOAT_AND_DOUBLE(Sphere, BoundsRoundOutward) {
    const Box<T> bounds = bounds_of(Sphere<T>{{1, 1, 1}, least_positive<T>});
    EXPECT_EQ(bounds.min.x, stepped(T{1}, -1));
    EXPECT_EQ(bounds.max.x, stepped(T{1}, 1));
}

TEST_FLOAT_AND_DOUBLE(Sphere, BoundingSphereHoldsTheRadiusAndNotItsSquare) {
    EXPECT_EQ(bounding_sphere(Box<T>{{0, 0, 0}, {4, 6, 12}}), (Sphere<T>{{2, 3, 6}, 7}));
    const Sphere<T> endless = bounding_sphere(Box<T>::everything());
    EXPECT_TRUE(is_valid(endless.center));
    EXPECT_EQ(endless.radius, infinity<T>);
}

}  // namespace
}  // namespace boxen::test
