#include "core/testing.hpp"

namespace boxen::test {
namespace {

template <class T>
Mat4<T> matrix_of(const RowMajor<T>& rows) {
    return Mat4<T>::from_row_major(rows.data());
}

// An affine image must equal the smallest representable box around the exact one.
TEST_FLOAT_AND_DOUBLE(Transform, AgreesWithTheOracle) {
    expect_agreement<T, Mat4>(1000);
}

TEST_FLOAT_AND_DOUBLE(Transform, MatricesActOnColumnVectors) {
    const RowMajor<T> numbers{0, -1, 0, 5, 1, 0, 0, 6, 0, 0, 2, 7, 0, 0, 0, 1};
    const Mat4<T> m = matrix_of(numbers);
    EXPECT_EQ(m(0, 3), 5);
    EXPECT_EQ(Mat4<T>::from_column_major(numbers.data())(3, 0), 5);
    EXPECT_EQ(transformed(Vec3<T>{1, 2, 3}, m), (Vec3<T>{3, 7, 13}));
    Mat4<T> shift;
    shift(0, 3) = 10;
    EXPECT_EQ(transformed(Vec3<T>{1, 2, 3}, m * shift), (Vec3<T>{3, 17, 13}));
    EXPECT_TRUE(m * Mat4<T>{} == m);
}

TEST_FLOAT_AND_DOUBLE(Transform, CoversAllEightCorners) {
    const auto turn = matrix_of<T>({1, -1, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1});
    EXPECT_EQ(transformed(unit_box<T>, turn), (Box<T>{{-1, 0, 0}, {1, 2, 1}}));
}

TEST_FLOAT_AND_DOUBLE(Transform, EmptyStaysEmptyAndZeroTimesInfinityIsZero) {
    for (const Box<T>& empty : empty_boxes<T>) EXPECT_TRUE(transformed(empty, Mat4<T>{}).is_empty());
    const Box<T> bar{{-infinity<T>, 1, 2}, {0, 3, 4}};
    EXPECT_EQ(transformed(bar, Mat4<T>{}), bar);
    Mat4<T> broken;
    broken(1, 2) = not_a_number<T>;
    EXPECT_TRUE(transformed(unit_box<T>, broken).is_empty());
}

TEST_FLOAT_AND_DOUBLE(Transform, ProjectiveDividesByWAndIsAllSpaceIfThatCanBeZero) {
    const auto by_z = matrix_of<T>({1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0, 1, 0});
    EXPECT_EQ(transformed(Box<T>{{-2, 4, 2}, {2, 8, 4}}, by_z), (Box<T>{{-1, 1, 0.25}, {1, 4, 0.5}}));
    EXPECT_EQ(transformed(Vec3<T>{2, 8, 4}, by_z), (Vec3<T>{0.5, 2, 0.25}));
    EXPECT_EQ(transformed(unit_box<T>, by_z), Box<T>::everything());
}

TEST_FLOAT_AND_DOUBLE(Transform, RoundsOutwardWhenSubnormalResultsAreFlushed) {
    Mat4<T> shrink;
    shrink(3, 3) = 8;
    const Box<T> box{{-least_normal<T>, 0, 0}, {least_normal<T>, 1, 1}};
    EXPECT_EQ(disagreement(box, shrink, {.no_subnormals = true}), "");
}

}  // namespace
}  // namespace boxen::test
