#include <glm/vec3.hpp>

#include <list>
#include <stdexcept>
#include <vector>

#include "core/testing.hpp"

namespace boxen::test {
namespace {

struct Crate {
    float x = 0;
    [[nodiscard]] Boxf bounds() const { return Boxf::from_center_size({x, 0, 0}, 2); }
};

/// It looks like a point too.
struct Ball {
    float x = 0;
    float y = 0;
    float z = 0;
    [[nodiscard]] Boxf bounds() const { return Boxf::from_center_size({x, y, z}, 2); }
};

struct Pole {
    double height = 0;
};

}  // namespace
}  // namespace boxen::test

template <>
struct boxen::bounds_traits<boxen::test::Pole> {
    static Boxd bounds(const test::Pole& pole) { return {{0, 0, 0}, {0, 0, pole.height}}; }
};

namespace boxen::test {
namespace {

static_assert(Bounded<Vec3f> && Bounded<glm::vec3> && Bounded<Boxd> && Bounded<Segmentf> && Bounded<Sphered> &&
              Bounded<Trianglef> && Bounded<Crate> && Bounded<Pole>);
static_assert(!Bounded<Rayf> && !Bounded<Planef> && !Bounded<Frustumf> && !Bounded<int>);

template <class T>
constexpr std::array<Vec3<T>, 4> points{{{1, 5, -2}, {-3, 6, 0}, {2, 4, 1}, {90, 90, 90}}};
template <class T>
constexpr Box<T> around_first_three{{-3, 4, -2}, {2, 6, 1}};

template <class T>
Mat4<T> shift_in_x() {
    Mat4<T> matrix;
    matrix(0, 3) = 10;
    return matrix;
}

TEST_FLOAT_AND_DOUBLE(Bounds, OfARangeSkipPointsThatAreNotFinite) {
    std::list<Vec3<T>> list(points<T>.begin(), points<T>.end() - 1);
    list.push_front({not_a_number<T>, 50, 50});
    list.push_back({50, infinity<T>, 50});
    EXPECT_EQ(bounds_of(list), around_first_three<T>);
    EXPECT_EQ(bounds_of(list, shift_in_x<T>()), around_first_three<T>.translated({10, 0, 0}));
    EXPECT_TRUE(bounds_of(std::vector<Vec3<T>>{}).is_empty());
}

TEST_FLOAT_AND_DOUBLE(Bounds, OfACallback) {
    const auto get = [](std::size_t i) { return points<T>[i]; };
    EXPECT_EQ(bounds_of(3U, get), around_first_three<T>);
    EXPECT_TRUE(bounds_of(0U, get).is_empty());
    const std::array<Vec3<T>, 3> one_finite{{{infinity<T>, 50, 50}, {1, 1, 1}, {50, 50, not_a_number<T>}}};
    EXPECT_EQ(bounds_of(3U, [&](std::size_t i) { return one_finite[i]; }), (Box<T>{{1, 1, 1}, {1, 1, 1}}));
    const std::array<Box<T>, 2> one_empty{{{{9, 0, 0}, {8, 50, 50}}, unit_box<T>}};
    EXPECT_EQ(bounds_of(2U, [&](std::size_t i) { return one_empty[i]; }), unit_box<T>);
}

TEST_FLOAT_AND_DOUBLE(Bounds, OfIndexedPointsSkipNegativeIndices) {
    const std::vector<int> faces{0, 1, -1, 2, 0, -1};
    const auto get = [](int i) { return points<T>.at(static_cast<std::size_t>(i)); };
    const Box<T> shifted = around_first_three<T>.translated({10, 0, 0});
    EXPECT_EQ(bounds_of_indexed(faces, points<T>), around_first_three<T>);
    EXPECT_EQ(bounds_of_indexed(faces, get), around_first_three<T>);
    EXPECT_EQ(bounds_of_indexed(faces, points<T>, shift_in_x<T>()), shifted);
    EXPECT_EQ(bounds_of_indexed(faces, get, shift_in_x<T>()), shifted);
    EXPECT_TRUE(bounds_of_indexed({-1}, points<T>).is_empty());
    EXPECT_THROW((void)bounds_of_indexed({0, 4}, points<T>), std::out_of_range);
}

TEST_FLOAT_AND_DOUBLE(Bounds, OfPackedAndInterleavedBuffers) {
    const std::array<T, 9> packed{1, 5, -2, -3, 6, 0, 2, 4, 1};
    const std::array<T, 13> with_uv{1, 5, -2, 99, 99, -3, 6, 0, 99, 99, 2, 4, 1};
    const PointView<T> view{with_uv.data(), 3, 5 * sizeof(T)};
    EXPECT_EQ(bounds_of(PointView<T>{packed.data(), 3}), around_first_three<T>);
    EXPECT_EQ(bounds_of(view), around_first_three<T>);
    EXPECT_EQ(bounds_of(view, shift_in_x<T>()), around_first_three<T>.translated({10, 0, 0}));
    EXPECT_EQ(bounds_of_indexed({1}, view), Box<T>::from_point(points<T>[1]));
    EXPECT_TRUE(bounds_of(PointView<T>{}).is_empty());
    EXPECT_THROW((void)bounds_of(PointView<T>{with_uv.data(), 3, 5}), std::invalid_argument);
}

TEST_FLOAT_AND_DOUBLE(Bounds, OfRangesOfShapes) {
    EXPECT_EQ(bounds_of(std::vector<Box<T>>{unit_box<T>, Box<T>{}}), unit_box<T>);
    EXPECT_EQ(bounds_of({Sphere<T>{{0, 0, 0}, 1}, Sphere<T>{{9, 9, 9}, -1}}), centered_box<T>);
    EXPECT_EQ(bounds_of(std::array{Triangle<T>{points<T>[0], points<T>[1], points<T>[2]}}), around_first_three<T>);
}

TEST(Bounds, OfTheCallersTypes) {
    EXPECT_EQ(bounds_of(Crate{}), centered_box<float>);
    EXPECT_EQ(bounds_of(std::vector<Crate>{{0}, {5}}), (Boxf{{-1, -1, -1}, {6, 1, 1}}));
    EXPECT_EQ(bounds_of(std::vector<Ball>{{0, 0, 0}, {5, 0, 0}}), (Boxf{{-1, -1, -1}, {6, 1, 1}}));
    EXPECT_EQ(bounds_of(std::vector<Pole>{{2}, {3}}), (Boxd{{0, 0, 0}, {0, 0, 3}}));
    EXPECT_EQ(bounds_of(std::vector<glm::vec3>{{0, 1, 0}, {1, 0, 1}}), unit_box<float>);
    EXPECT_EQ(bounds_of(std::vector<std::array<double, 3>>{{0.1, 1, 0}}), Boxd::from_point({0.1, 1, 0}));
}

}  // namespace
}  // namespace boxen::test
