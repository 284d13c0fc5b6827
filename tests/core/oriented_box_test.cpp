#include <numbers>

#include "core/testing.hpp"
#include "support/generator.hpp"

namespace boxen::test {
namespace {

/// The square |x| + |y| <= 2 about (x, y), from z = -1 to 1.
template <class T>
OrientedBox<T> diamond_at(T x, T y) {
    return {{x, y, 0}, {Vec3<T>{1, 1, 0}, Vec3<T>{-1, 1, 0}, Vec3<T>{0, 0, 1}}};
}

TEST_FLOAT_AND_DOUBLE(OrientedBox, AgreesWithTheOracle) {
    expect_agreement<T, OrientedBox>(80);
    expect_agreement<T, AtOriented>(24);
}

TEST_FLOAT_AND_DOUBLE(OrientedBox, TouchesWithParallelEdges) {
    EXPECT_TRUE(meets(unit_box<T>, diamond_at<T>(2, 2)));
    EXPECT_TRUE(misses(unit_box<T>, diamond_at<T>(2, stepped(T{2}, 1))));
    EXPECT_TRUE(intersects(diamond_at<T>(0, 0), diamond_at<T>(2, 2)));
    EXPECT_FALSE(intersects(diamond_at<T>(0, 0), diamond_at<T>(2, stepped(T{2}, 1))));
    EXPECT_NEAR(distance(unit_box<T>, diamond_at<T>(3, 3)), std::numbers::sqrt2, 1e-6);
}

TEST_FLOAT_AND_DOUBLE(OrientedBox, CollapsedIsWhatItCovers) {
    const Vec3<T> along{1, 2, 3};
    const OrientedBox<T> rod{{}, {along, along * 2, Vec3<T>{}}};
    EXPECT_TRUE(contains(rod, {3, 6, 9}));
    EXPECT_FALSE(contains(rod, {4, 8, 12}));
    EXPECT_FALSE(contains(rod, {1, 2, 2}));
    // Flat boxes in one plane are apart on no cross product of their own edges.
    OrientedBox<T> tile = diamond_at<T>(0, 0), other = diamond_at<T>(3, 3);
    tile.half_axes[2] = other.half_axes[2] = {};
    EXPECT_FALSE(intersects(tile, other));
    EXPECT_EQ(iou(tile, tile), 0);
}

TEST(OrientedBox, APointIsNotRoundedToItsType) {
    EXPECT_TRUE(contains(diamond_at<float>(0, 0), Vec3d{1, 1, 0}));
    EXPECT_FALSE(intersects(diamond_at<float>(0, 0), Vec3d{1, 1 + 1e-12, 0}));
}

TEST(OrientedBox, ReachesBeyondTheLargestNumber) {
    const double most = largest<double>;
    const OrientedBoxd rod{{most, most, 0}, {Vec3d{most, -most, 0}, Vec3d{}, Vec3d{}}};
    const Boxd endless_bar{{0, -2, 0}, {infinity<double>, -1, 0}};
    EXPECT_TRUE(misses(endless_bar, rod));
    EXPECT_EQ(distance(endless_bar, rod), 1);
}

TEST_FLOAT_AND_DOUBLE(OrientedBox, IsEnteredByAFace) {
    const T half = static_cast<T>(std::sqrt(0.5));
    const Hit<T> hit = entrance(diamond_at<T>(0, 0), Ray<T>{{5, 1, 0}, {-2, 0, 0}}).value();
    EXPECT_EQ(hit.t, 2);
    EXPECT_EQ(hit.point, (Vec3<T>{1, 1, 0}));
    EXPECT_LT(length(hit.normal - Vec3<T>{half, half, 0}), 1e-7);
    EXPECT_EQ(entrance(diamond_at<T>(0, 0), Segment<T>{{1, 1, 0}, {9, 9, 9}}), (Hit<T>{0, {1, 1, 0}, {}}));
}

TEST_FLOAT_AND_DOUBLE(OrientedBox, IsEnteredAsTheBoxThatItEquals) {
    Generator<T> generator(1, Family::lattice);
    for (int i = 0; i < 500; ++i) {
        const Box<T> box{{-2, -1, 0}, {2, 3, 2}};
        const Ray<T> ray = generator.ray(box);
        const auto expected = entrance(box, ray);
        const auto hit = entrance(OrientedBox<T>::from(box), ray);
        ASSERT_EQ(hit.has_value(), expected.has_value());
        EXPECT_TRUE(!hit || hit->normal == expected->normal);
    }
}

TEST_FLOAT_AND_DOUBLE(OrientedBox, IsMadeFromABoxAndAMatrix) {
    const Mat4<T> matrix = Mat4<T>::translation({5, 0, 0}) * Mat4<T>::from_quaternion(1, 0, 0, 1);
    const Box<T> box{{0, 0, 0}, {2, 4, 6}};
    const OrientedBox<T> turned = OrientedBox<T>::from(box, matrix);
    EXPECT_TRUE(turned == (OrientedBox<T>{{3, 1, 3}, {Vec3<T>{0, 1, 0}, Vec3<T>{-2, 0, 0}, Vec3<T>{0, 0, 3}}}));
    EXPECT_TRUE(turned == transformed(OrientedBox<T>::from(box), matrix));
    EXPECT_EQ(bounds_of(std::array{turned}), transformed(box, matrix));
    EXPECT_FALSE(is_valid(OrientedBox<T>::from({}, matrix)));
    EXPECT_THROW(std::ignore = OrientedBox<T>::from(Box<T>::everything(), matrix), std::domain_error);
    Mat4<T> projection;
    projection(3, 2) = 1;
    EXPECT_THROW(std::ignore = OrientedBox<T>::from(box, projection), std::invalid_argument);
}

TEST_FLOAT_AND_DOUBLE(Iou, OfEqualBoxesIsOneAndOfTouchingOnesZero) {
    const auto box = OrientedBox<T>::from(centered_box<T>, Mat4<T>::rotation({1, 2, 3}, 1));
    OrientedBox<T> other = box;
    EXPECT_EQ(iou(box, other), 1);
    std::swap(other.half_axes[0], other.half_axes[1]);
    EXPECT_NEAR(iou(box, other), 1, 1e-12);
    other.center = box.half_axes[0];
    EXPECT_NEAR(iou(box, other), T{1} / 3, 1e-7);
    other.center *= 2;
    EXPECT_EQ(iou(box, other), 0);
    EXPECT_EQ(iou(unit_box<T>, unit_box<T>), 1);
    EXPECT_EQ(iou(unit_box<T>, centered_box<T>), T{0.125});
    EXPECT_EQ(iou(unit_box<T>, unit_box<T>.translated({1, 0, 0})), 0);
    EXPECT_EQ(iou(Box<T>::everything(), unit_box<T>), 0);
}

TEST_FLOAT_AND_DOUBLE(Iou, OfASquareTurnedByAnEighthIsThatOfTheOctagon) {
    const auto turned = OrientedBox<T>::from(centered_box<T>, Mat4<T>::rotation({0, 0, 1}, std::numbers::pi_v<T> / 4));
    EXPECT_NEAR(iou(OrientedBox<T>::from(centered_box<T>), turned), std::sqrt(0.5), 2e-7);
}

TEST_FLOAT_AND_DOUBLE(OrientedBox, ComesFromAYawOrFromCornersInAnyOrder) {
    const auto car = OrientedBox<T>::from_center_size_yaw({100, -50, 1}, {4, 2, 1}, T{0.5});
    EXPECT_GT(iou(car, OrientedBox<T>::from(Box<T>::from_center_size({}, {4, 2, 1}),
                                            Mat4<T>::translation(car.center) * Mat4<T>::rotation({0, 0, 1}, T{0.5}))),
              0.9999);
    const OrientedBox<T> skew{{1, 2, 3}, {Vec3<T>{4, 0, 0}, {3, 1, 0}, {0, 1, 2}}};
    Generator<T> generator(1, Family::random);
    for (int round = 0; round < 60; ++round) {
        const OrientedBox<T>& box = round % 2 == 0 ? car : skew;
        std::array<Vec3<T>, 8> corners = centered_box<T>.corners();
        for (Vec3<T>& p : corners)
            p = box.center + box.half_axes[0] * p.x + box.half_axes[1] * p.y + box.half_axes[2] * p.z;
        for (std::size_t i = 8; i > 1; --i) std::swap(corners[i - 1], corners[generator.index_below(i)]);
        EXPECT_GT(iou(OrientedBox<T>::from_corners(corners), box), 0.9999);
        for (Vec3<T>& p : corners) p += Vec3<T>{generator.uniform(), generator.uniform(), generator.uniform()} / 200;
        EXPECT_GT(iou(OrientedBox<T>::from_corners(corners), box), 0.98);
        corners[0] = box.center;
        EXPECT_THROW(static_cast<void>(OrientedBox<T>::from_corners(corners)), std::invalid_argument);
        corners[0].x = not_a_number<T>;
        EXPECT_FALSE(is_valid(OrientedBox<T>::from_corners(corners)));
    }
    const Box<T> flat{{0, 0, 1}, {2, 4, 1}};
    EXPECT_EQ(bounds_of(OrientedBox<T>::from_corners(flat.corners())), flat);
    EXPECT_THROW(static_cast<void>(OrientedBox<T>::from_center_size_yaw({}, {1, -1, 1}, 0)), std::invalid_argument);
}

}  // namespace
}  // namespace boxen::test
