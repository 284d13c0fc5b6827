#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include <cmath>
#include <stdexcept>

#include "core/testing.hpp"

namespace boxen::test {
namespace {

template <class T>
constexpr Frustum<T> pyramid{
    {{{{1, 0, -1}, 0}, {{-1, 0, -1}, 0}, {{0, 1, -1}, 0}, {{0, -1, -1}, 0}, {{0, 0, -1}, -1}, {{0, 0, 1}, 10}}}};

TEST_FLOAT_AND_DOUBLE(Frustum, AgreesWithTheOracle) {
    expect_agreement<T, Frustum>(800);
}

TEST_FLOAT_AND_DOUBLE(Frustum, IsRightWhereEveryProductJustUnderflows) {
    const T scale = std::sqrt(4 * least_positive<T>);
    Generator<T> dice(1, Family::random);
    const auto any_vector = [&] { return Vec3<T>{dice.uniform(), dice.uniform(), dice.uniform()} * scale; };
    Frustum<T> frustum;
    frustum.planes.fill({{0, 0, 0}, 1});
    for (int i = 0; i < 1500; ++i) {
        Frustum<T> cut = frustum;
        cut.planes[dice.index_below(6)] = {any_vector(), 0};
        ASSERT_EQ(disagreement(Box<T>::from_point(any_vector()), cut), "");
    }
}

TEST_FLOAT_AND_DOUBLE(Frustum, EmptyBoxesAndInvalidFrustaAreOutside) {
    const Box<T> not_numbers{{not_a_number<T>, 0, 0}, {not_a_number<T>, 1, 1}};
    EXPECT_EQ(classify(not_numbers, pyramid<T>), Containment::outside);
    for (const Box<T>& empty : empty_boxes<T>) EXPECT_EQ(classify(empty, Frustum<T>{}), Containment::outside);
    Frustum<T> broken = pyramid<T>;
    broken.planes[5].offset = infinity<T>;
    EXPECT_EQ(classify(Box<T>::everything(), broken), Containment::outside);
}

TEST_FLOAT_AND_DOUBLE(Frustum, ALargeBoxByACornerIsPartialButDoesNotIntersect) {
    const Box<T> box{{11, -1, -30}, {40, 1, -5}};
    EXPECT_EQ(classify(box, pyramid<T>), Containment::partial);
    EXPECT_TRUE(misses(box, pyramid<T>));
    EXPECT_TRUE(meets(box.translated({-1, 0, 0}), pyramid<T>));
}

TEST_FLOAT_AND_DOUBLE(Frustum, TheDepthRangePlacesTheNearPlane) {
    const RowMajor<T> clip{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -2, -2, 0, 0, -1, 0};
    const auto matrix = Mat4<T>::from_row_major(clip.data());
    const Box<T> box{{-0.1F, -0.1F, -0.9F}, {0.1F, 0.1F, -0.8F}};
    EXPECT_EQ(classify(box, Frustum<T>::from_matrix(matrix, Depth::zero_to_one)), Containment::outside);
    EXPECT_EQ(classify(box, Frustum<T>::from_matrix(matrix, Depth::minus_one_to_one)), Containment::inside);
}

TEST_FLOAT_AND_DOUBLE(Frustum, AFarPlaneWithAZeroNormalHoldsEverywhere) {
    const RowMajor<T> clip{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, -0.1F, 0, 0, -1, 0};
    const auto frustum = Frustum<T>::from_matrix(Mat4<T>::from_row_major(clip.data()), Depth::minus_one_to_one);
    EXPECT_EQ(classify(Box<T>{{-1, -1, -2e9}, {1, 1, -1e9}}, frustum), Containment::inside);
}

/// A camera at (1, 2, 3) that looks along +x with z up. It sees from 2 ahead to `z_far`, twice as wide as high.
template <class T>
struct Camera {
    using Matrix = glm::mat<4, 4, T>;
    using Vector = glm::vec<3, T>;

    /// Half the height at a distance of 1.
    static constexpr T spread = 0.5;
    static inline const T fov_y = 2 * std::atan(spread);

    static Frustum<T> frustum(const Matrix& projection, Depth depth) {
        const Matrix clip = projection * glm::lookAtRH(Vector(1, 2, 3), Vector(5, 2, 3), Vector(0, 0, 1));
        return Frustum<T>::from_matrix(Mat4<T>::from_column_major(&clip[0][0]), depth);
    }

    /// Checks points a hundredth inside and outside each plane, and which plane rejects them.
    static void expect_view(const Frustum<T>& frustum, T half_height_at_10, T z_far, bool reversed = false) {
        const auto at = [](T right, T up, T ahead) { return Box<T>::from_point({1 + ahead, 2 - right, 3 + up}); };
        const T h = half_height_at_10;
        for (const T scale : {T{0.99F}, T{1.01F}}) {
            std::array probes{at(-2 * h * scale, 0, 10), at(2 * h * scale, 0, 10),
                              at(0, -h * scale, 10),     at(0, h * scale, 10),
                              at(0, 0, 2 / scale),       at(0, 0, std::min<T>(z_far * scale, 1e9))};
            if (reversed) std::swap(probes[4], probes[5]);
            for (std::size_t i = 0; i < 6; ++i) {
                const bool seen = scale < 1 || (z_far == infinity<T> && i == (reversed ? 4 : 5));
                EXPECT_EQ(classify(probes[i], frustum), seen ? Containment::inside : Containment::outside) << i;
                EXPECT_EQ(classify(probes[i], frustum.planes[i]), seen ? Side::positive : Side::negative) << i;
            }
        }
    }
};

TEST_FLOAT_AND_DOUBLE(Frustum, FromGlmPerspective) {
    using C = Camera<T>;
    C::expect_view(C::frustum(glm::perspectiveRH_NO<T>(C::fov_y, 2, 2, 50), Depth::minus_one_to_one), 5, 50);
    C::expect_view(C::frustum(glm::perspectiveRH_ZO<T>(C::fov_y, 2, 2, 50), Depth::zero_to_one), 5, 50);
}

TEST_FLOAT_AND_DOUBLE(Frustum, FromGlmOrthographic) {
    using C = Camera<T>;
    C::expect_view(C::frustum(glm::orthoRH_NO<T>(-6, 6, -3, 3, 2, 50), Depth::minus_one_to_one), 3, 50);
    C::expect_view(C::frustum(glm::orthoRH_ZO<T>(-6, 6, -3, 3, 2, 50), Depth::zero_to_one), 3, 50);
}

TEST_FLOAT_AND_DOUBLE(Frustum, FromGlmWithReversedDepthOrNoFarPlane) {
    using C = Camera<T>;
    C::expect_view(C::frustum(glm::perspectiveRH_ZO<T>(C::fov_y, 2, 50, 2), Depth::zero_to_one), 5, 50, true);
    auto endless = glm::infinitePerspective<T>(C::fov_y, 2, 2);
    C::expect_view(C::frustum(endless, Depth::minus_one_to_one), 5, infinity<T>);
    endless[2][2] = 0;  // Depth is near / distance.
    endless[3][2] = 2;
    C::expect_view(C::frustum(endless, Depth::zero_to_one), 5, infinity<T>, true);
}

TEST_FLOAT_AND_DOUBLE(Frustum, PerspectiveSeesWhatGlmDoes) {
    using C = Camera<T>;
    for (const T z_far : {T{50}, infinity<T>}) {
        C::expect_view(Frustum<T>::perspective({1, 2, 3}, {5, 2, 3}, {0, 0, 1}, C::fov_y, 2, 2, z_far), 5, z_far);
    }
}

TEST_FLOAT_AND_DOUBLE(Frustum, PerspectiveRefusesACameraThatCannotBe) {
    using F = Frustum<T>;
    const Vec3<T> x{1, 0, 0};
    const Vec3<T> z{0, 0, 1};
    EXPECT_THROW((void)F::perspective(x, x, z, 1, 1, 1, 2), std::invalid_argument);
    EXPECT_THROW((void)F::perspective({}, z, z, 1, 1, 1, 2), std::invalid_argument);
    EXPECT_THROW((void)F::perspective({}, x, z, 60, 1, 1, 2), std::invalid_argument);
    EXPECT_THROW((void)F::perspective({}, x, z, 1, 0, 1, 2), std::invalid_argument);
    EXPECT_THROW((void)F::perspective({}, x, z, 1, 1, 2, 1), std::invalid_argument);
}

}  // namespace
}  // namespace boxen::test
