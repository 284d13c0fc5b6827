#include "library/harness.hpp"

namespace boxen::test {
namespace {

template <class T>
class BoundsBatchTest : public testing::Test {};
TYPED_TEST_SUITE(BoundsBatchTest, Reals);

/// The buffer ends with the last point, so that a sanitizer sees a read past it. Its gaps hold the largest number.
template <class T>
std::vector<T> interleaved(const std::vector<Vec3<T>>& points, std::size_t stride_bytes) {
    if (points.empty()) return {};
    const std::size_t bytes = (points.size() - 1) * stride_bytes + sizeof(Vec3<T>);
    std::vector<T> buffer((bytes + sizeof(T) - 1) / sizeof(T), largest<T>);
    for (std::size_t i = 0; i < points.size(); ++i) {
        std::memcpy(reinterpret_cast<char*>(buffer.data()) + i * stride_bytes, &points[i], sizeof(Vec3<T>));
    }
    return buffer;
}

template <class T>
void expect_scalar_bounds(const std::vector<Vec3<T>>& points, const Mat4<T>& matrix) {
    const Box<T> plain = bounds_of(points);
    const Box<T> image = bounds_of(points, matrix);
    constexpr std::size_t packed = sizeof(Vec3<T>);
    for (const std::size_t stride : {std::size_t{0}, packed, packed + 1, packed + sizeof(T), 11 * sizeof(T)}) {
        const std::vector<T> buffer = interleaved(points, stride == 0 ? packed : stride);
        const PointView<T> view{buffer.data(), points.size(), stride};
        ASSERT_EQ(bounds_of_batch(view), plain) << points.size() << " points, stride " << stride;
        ASSERT_EQ(bounds_of_batch(view, matrix), image) << points.size() << " points, stride " << stride;
    }
}

TYPED_TEST(BoundsBatchTest, EqualsTheScalarBounds) {
    using T = TypeParam;
    for_every_target_and_family<T>([](Generator<T>& generator) {
        for (const std::size_t size : edge_sizes) {
            const Box<T> box = generator.box();
            std::vector<Vec3<T>> points(size);
            for (Vec3<T>& point : points) point = generator.point(box);
            expect_scalar_bounds(points, Mat4<T>::from_row_major(generator.matrix(box).data()));
        }
    });
}

TYPED_TEST(BoundsBatchTest, SeesAnOutlierAndSkipsABadPointAtEveryPlace) {
    using T = TypeParam;
    on_every_target([] {
        for (const T x : {T{-5}, T{5}, not_a_number<T>, infinity<T>, -infinity<T>}) {
            for (std::size_t place = 0; place < 70; ++place) {
                std::vector<Vec3<T>> points(70, {1, 2, 3});
                points[place] = {4, -4, 4};
                points[place][place % 3] = x;
                expect_scalar_bounds(points, {});
            }
        }
    });
}

TYPED_TEST(BoundsBatchTest, SkipsABadPointFarIntoALongBuffer) {
    using T = TypeParam;
    Generator<T> generator(1, Family::random);
    std::vector<Vec3<T>> points(10'007);
    for (Vec3<T>& point : points) point = random_vector(generator);
    points[7001] = {9, not_a_number<T>, 9};
    on_every_target([&] { expect_scalar_bounds(points, {}); });
}

TYPED_TEST(BoundsBatchTest, SeesTheFirstPointsOfALongBufferAtEveryAlignment) {
    using T = TypeParam;
    constexpr std::size_t count = 1100;
    on_every_target([] {
        for (std::size_t start = 0; start < 16; ++start) {
            for (std::size_t place = 0; place < 20; ++place) {
                std::vector<T> numbers(start + 3 * count);
                numbers[start + 3 * place] = -1;
                numbers.back() = 2;
                ASSERT_EQ(bounds_of_batch(PointView<T>{&numbers[start], count}), (Box<T>{{-1, 0, 0}, {0, 0, 2}}));
            }
        }
    });
}

TYPED_TEST(BoundsBatchTest, RefusesAStrideShorterThanAPoint) {
    const TypeParam numbers[6] = {};
    const PointView<TypeParam> view{numbers, 2, 3};
    EXPECT_TRUE(throws<std::invalid_argument>([&] { (void)bounds_of_batch(view); }));
    EXPECT_TRUE(throws<std::invalid_argument>([&] { (void)bounds_of_batch(view, {}); }));
}

}  // namespace
}  // namespace boxen::test
