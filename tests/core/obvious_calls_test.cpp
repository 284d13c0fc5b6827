#include <vector>

#include "core/testing.hpp"

namespace boxen::test {
namespace {

static_assert(std::is_same_v<decltype(Box{Vec3f{}, Vec3f{}}), Boxf>);
static_assert(std::is_same_v<decltype(Ray{Vec3d{}, Vec3d{}}), Rayd>);
static_assert(std::is_same_v<decltype(Sphere{Vec3f{}, 1}), Spheref>);
static_assert(std::is_same_v<decltype(PreparedRay{Rayf{}}), PreparedRayf>);
static_assert(std::is_same_v<decltype(SlopeRay{Rayd{}}), SlopeRayd>);

template <class... Shape>
constexpr bool are_plain_data = ((std::is_aggregate_v<Shape> && std::is_trivially_copyable_v<Shape>)&&...);
static_assert(are_plain_data<Segmentf, Planed, Spheref, Triangled, Frustumf, Hitd, Mat4f, Contactd, Intervalf>);

TEST_FLOAT_AND_DOUBLE(ObviousCalls, ABracedTripleIsAPoint) {
    const Box<T> box{{0, 0, 0}, {4, 4, 4}};
    EXPECT_TRUE(contains(box, {1, 2, 3}));
    EXPECT_TRUE(contains(box, {0, 0, 0}));
    EXPECT_TRUE(contains(box, {0.5, 2, 3.5F}));
    EXPECT_FALSE(intersects(box, {1, 2, 5}));
    EXPECT_EQ(box.merged({0, 0, 5}).max.z, 5);
    EXPECT_TRUE(intersects_centered({1, 1, 1}, Plane<T>{{1, 0, 0}, 1}));
}

TEST_FLOAT_AND_DOUBLE(ObviousCalls, TwoBracedTriplesAreABox) {
    EXPECT_TRUE(contains(centered_box<T>, {{0, 0, 0}, {1, 1, 1}}));
    EXPECT_EQ(unit_box<T>.merged({{-1, -1, -1}, {0, 0, 0}}), centered_box<T>);
}

TEST(ObviousCalls, NamesDoNotClashWithTheStandardLibrary) {
    using std::distance;
    using std::to_string;
    const std::vector<Boxf> boxes{unit_box<float>, unit_box<float>.translated({3, 0, 0})};
    EXPECT_EQ(distance(boxes.begin(), boxes.end()), 2);
    EXPECT_EQ(distance(boxes[0], boxes[1]), 2);
    EXPECT_EQ(to_string(1) + to_string(Boxf{}), "1[empty]");
}

}  // namespace
}  // namespace boxen::test
