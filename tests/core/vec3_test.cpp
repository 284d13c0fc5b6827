#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <span>
#include <vector>

#include "core/testing.hpp"

namespace boxen::test {
namespace {

static_assert(std::is_aggregate_v<Vec3f> && std::is_trivially_copyable_v<Vec3d> && sizeof(Vec3f) == 12);
static_assert(PointLike<glm::vec3> && PointLike<std::array<int, 3>> && PointLike<double[3]>);
static_assert(!PointLike<std::array<float, 4>> && !PointLike<float[2]> && !PointLike<std::vector<float>>);
static_assert(PointLike<std::span<const float, 3>> && !PointLike<std::span<const float>> && !PointLike<const float*>);
static_assert(!PointLike<glm::vec2> && !PointLike<std::array<long double, 3>>);

template <int Size>
struct LikeEigen {
    enum { SizeAtCompileTime = Size };
    [[nodiscard]] int size() const;
    float operator[](int axis) const;
};
static_assert(PointLike<LikeEigen<3>> && !PointLike<LikeEigen<2>> && !PointLike<LikeEigen<-1>>);

TEST_FLOAT_AND_DOUBLE(Vec3, Arithmetic) {
    using V = Vec3<T>;
    const V a{1, 2, 3};
    const V b{4, -6, 8};
    EXPECT_EQ(a + b, (V{5, -4, 11}));
    EXPECT_EQ(a - b, (V{-3, 8, -5}));
    EXPECT_EQ(-a, (V{-1, -2, -3}));
    EXPECT_EQ(a * 2, (V{2, 4, 6}));
    EXPECT_EQ(2 * a, a * 2);
    EXPECT_EQ(b / 2, (V{2, -3, 4}));
    EXPECT_EQ(dot(a, b), 16);
    EXPECT_EQ(cross(a, b), (V{34, 4, -14}));
    V c = a;
    EXPECT_EQ((((c += b) -= a) *= 3) /= 2, (V{6, -9, 12}));
    c[1] = 7;
    EXPECT_EQ((V{c[2], c[1], c[0]}), (V{12, 7, 6}));
}

TEST_FLOAT_AND_DOUBLE(Vec3, LengthNeitherOverflowsNorUnderflowsOnTheWay) {
    for (const T scale : {T{1}, least_positive<T>, 1 / least_normal<T> / 4}) {
        EXPECT_EQ(length(Vec3<T>{2, -3, 6} * scale), 7 * scale);
        EXPECT_EQ(normalized(Vec3<T>{0, -5, 0} * scale), (Vec3<T>{0, -1, 0}));
    }
    EXPECT_EQ(normalized(Vec3<T>{}), Vec3<T>{});
}

TEST_FLOAT_AND_DOUBLE(Vec3, ConvertsFromAndToOtherLibraries) {
    const Vec3<T> v{1, 2, 3};
    const double raw[3] = {1, 2, 3};
    EXPECT_EQ(Vec3<T>::from(raw), v);
    EXPECT_EQ(Vec3<T>::from(glm::vec3(1, 2, 3)), v);
    EXPECT_EQ(Vec3<T>::from(std::array{1, 2, 3}), v);
    EXPECT_TRUE(v.template to<glm::dvec3>() == glm::dvec3(1, 2, 3));
    EXPECT_TRUE((v.template to<std::array<float, 3>>() == std::array<float, 3>{1, 2, 3}));
}

}  // namespace
}  // namespace boxen::test
