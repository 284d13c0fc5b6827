#include "library/convex/shapes.hpp"
#include "library/meshes.hpp"

namespace boxen::test {
namespace {

template <class T>
struct SeparationTest : testing::Test {};
TYPED_TEST_SUITE(SeparationTest, Reals, );

/// The stated error of a length, and that of a point, which is also rounded where it lies.
template <class T>
std::pair<double, double> errors_for(const Convex<T>& a, const Convex<T>& b) {
    const Vec3d most{largest<T>, largest<T>, largest<T>};
    const Boxd both = intersection(Boxd::from(a.bounds().merged(b.bounds())), {-most, most});
    const double diagonal = length(both.max / 4 - both.min / 4), rounding = std::numeric_limits<T>::epsilon();
    const double of_length = (0x1p-40 + 2 * rounding) * diagonal * 4 + 128 * double{least_normal<T>};
    return {of_length, of_length + rounding * length(both.max / 4 + both.min / 4) * 8};
}

/// All that can be checked without knowing the least move: the result is one that leaves them touching.
template <class T>
Separation<T> checked_separation(const KnownConvex<T>& a, const KnownConvex<T>& b) {
    const Separation<T> found = separation(a.own, b.own);
    const auto [of_length, of_point] = errors_for(a.own, b.own);
    EXPECT_NEAR(length(found.normal), 1, 4 * std::numeric_limits<T>::epsilon());
    if (!is_valid(Vec3<T>{found.distance, 0, 0}) || !is_valid(found.point_b - found.point_a)) return found;
    EXPECT_NEAR(oracle::gap_along(a.exact, b.exact, found.normal), found.distance, of_length);
    EXPECT_LE(oracle::gap<T>(found.point_a, a.exact).below, of_point);
    EXPECT_LE(oracle::gap<T>(found.point_b, b.exact).below, of_point);
    const Vec3d way = Vec3d::from(found.point_b) - Vec3d::from(found.point_a);
    EXPECT_LE(length(way - Vec3d::from(found.normal) * found.distance), 2 * of_point);
    return found;
}

int signum(double x) {
    return int{x > 0} - int{x < 0};
}

/// Gives the sign.
template <class T>
int expect_as_the_oracle(const KnownConvex<T>& a, const KnownConvex<T>& b) {
    SCOPED_TRACE(a.text + " and " + b.text);
    const double truth = oracle::signed_gap(a.exact, b.exact);
    const Separation<T> found = checked_separation(a, b);
    EXPECT_EQ(signum(found.distance), signum(truth));
    EXPECT_EQ(intersects(a.own, b.own), truth <= 0);
    if (std::abs(truth) < std::numeric_limits<T>::max() / 2) {
        EXPECT_NEAR(found.distance, truth, errors_for(a.own, b.own).first);
    }
    return signum(truth);
}

TYPED_TEST(SeparationTest, AgreesWithTheHullOfTheDifference) {
    using T = TypeParam;
    std::map<int, int> signs;
    for_every_target_and_family<T>([&](Generator<T>& generator) {
        for (int i = 0; i < 12 && !testing::Test::HasFailure();) {
            const Box<T> box = generator.box();
            if (box.is_empty()) continue;
            const KnownConvex<T> a = any_convex(generator, box), b = i++ % 8 == 0 ? a : any_convex(generator, box);
            ++signs[expect_as_the_oracle(a, b)];
        }
    });
    for (const int sign : {-1, 0, 1}) EXPECT_GT(signs[sign], 10) << sign;
}

TYPED_TEST(SeparationTest, TakesTheCasesThatBreakOthers) {
    using T = TypeParam;
    using Points = std::vector<Vec3<T>>;
    const Box<T> cube{{0, 0, 0}, {2, 2, 2}};
    const auto corners = cube.corners();
    const std::pair<Points, T> shapes[] = {
        {{corners.begin(), corners.end()}, 0},
        {{{0, 0, 2}, {2, 0, 2}, {0, 2, 2}, {2, 2, 2}, {1, 1, 4}}, 0},  // face to face with the cube
        {{{0, 0, 1}, {2, 0, 1}, {0, 2, 1}, {2, 2, 1}}, 0},
        {{{0, 0, 0}, {1, 1, 1}, {3, 3, 3}}, 0},
        {{{0, 1, 1}, {2, 1, 1}}, 1},
        {{{1, 1, 1}, {1, 1, 1}}, 0},
        {{{1, 1, 1}}, 2},
        {{{-1e6, -1e6, 0}, {1e6, -1e6, 0}, {0, 1e6, 0}, {0, 0, -1e6}}, 0},
    };
    const Mat4<T> far = Mat4<T>::translation(Vec3<T>{1, -2, 3} * static_cast<T>(sizeof(T) == 4 ? 1e5 : 1e13));
    const Mat4<T> turn = Mat4<T>::rotation({1, 2, 3}, 1);
    for (const Mat4<T>& pose : {Mat4<T>{}, far, turn, far * turn}) {
        std::vector<KnownConvex<T>> posed;
        for (auto [points, radius] : shapes) {
            for (Vec3<T>& point : points) point = transformed(point, pose);
            posed.emplace_back(points, radius);
            for (const KnownConvex<T>& other : posed) expect_as_the_oracle(other, posed.back());
        }
    }
    EXPECT_EQ(separation(cube, cube).distance, -2);
    const Separation<T> resting = separation(cube, cube.translated({1, 1, 2}));
    EXPECT_TRUE(resting.distance == 0 && resting.normal == (Vec3<T>{0, 0, 1}));
    EXPECT_EQ(separation(Sphere<T>{{1, 2, 3}, 1}, Sphere<T>{{1, 2, 3}, 2}),
              (Separation<T>{-3, {0, 0, 1}, {1, 2, 4}, {1, 2, 1}}));
    EXPECT_EQ(separation(Sphere<T>{{}, 1}, Vec3<T>{5, 0, 0}), (Separation<T>{4, {1, 0, 0}, {1, 0, 0}, {5, 0, 0}}));
}

// The oracle's search for the least move takes too long here, so the depth is only held to some other directions.
TYPED_TEST(SeparationTest, EndsOnRoundHullsOfManyPoints) {
    using T = TypeParam;
    Generator<T> generator(1, Family::random);
    for (int i = 0; i < 12; ++i) {
        const KnownConvex<T> a(round_cloud<T>(generator, 200, {}, {1, 1, 1}), 0);
        const int offset = i / 4;
        const KnownConvex<T> b =
            i == 0 ? a
                   : KnownConvex<T>(round_cloud<T>(generator, 100, random_vector(generator) * static_cast<T>(offset),
                                                   {1, 1, T{0.5}}),
                                    0);
        const Separation<T> found = checked_separation(a, b);
        on_every_target([&] { EXPECT_EQ(separation(a.own, b.own), found); });
        for (int k = 0; k < 10; ++k) {
            const Vec3<T> other = found.normal + random_vector(generator) * static_cast<T>(k * k) / 40;
            EXPECT_LE(oracle::gap_along(a.exact, b.exact, other), found.distance + errors_for(a.own, b.own).first);
        }
    }
}

TYPED_TEST(SeparationTest, ABatchGivesWhatSingleCallsDo) {
    using T = TypeParam;
    Generator<T> generator(1, Family::random);
    std::vector<Convex<T>> a, b;
    std::vector<Separation<T>> expected;
    for (int i = 0; i < 600; ++i) {
        for (auto* list : {&a, &b})
            list->emplace_back(round_cloud<T>(generator, 9, random_vector(generator), {1, 1, 1}));
        expected.push_back(separation(a.back(), b.back()));
    }
    for (const unsigned threads : thread_counts) {
        std::vector<Separation<T>> found(a.size());
        separation_each(a, b, found, threads);
        EXPECT_EQ(found, expected);
    }
    EXPECT_TRUE(throws<std::invalid_argument>([&] { separation_each(a, std::span(b).first(3), expected); }));
}

TYPED_TEST(SeparationTest, WhatIsNotValidMeetsNothing) {
    using T = TypeParam;
    const Sphere<T> all{{}, infinity<T>};
    const T nan = std::numeric_limits<T>::quiet_NaN();
    for (const Convex<T>& bad : {Convex<T>(), Convex<T>(std::vector<Vec3<T>>{}), Convex<T>({{0, 0, 0}, {nan, 0, 0}}),
                                 Convex<T>({{0, 0, 0}}, -1), Convex<T>({{0, 0, 0}}, nan), Convex<T>(Box<T>{})}) {
        EXPECT_FALSE(is_valid(bad) || intersects(bad, all) || intersects(Box<T>::everything(), bad) ||
                     !bad.bounds().is_empty());
        EXPECT_EQ(separation(bad, all), (Separation<T>{infinity<T>, {}, {}, {}}));
    }
    const Convex<T> point(Vec3<T>{1, 2, 3});
    EXPECT_TRUE(intersects(point, all) && intersects(point, Box<T>::everything()));
    EXPECT_FALSE(intersects(Box<T>{{-infinity<T>, 0, 0}, {stepped(T{1}, -1), 9, infinity<T>}}, point));
    EXPECT_EQ(separation(point, all).distance, -infinity<T>);
    EXPECT_TRUE(throws<std::domain_error>([&] { static_cast<void>(separation(point, Box<T>::everything())); }));
}

TYPED_TEST(SeparationTest, APrismHoldsItsCylinder) {
    using T = TypeParam;
    Generator<T> generator(1, Family::random);
    for (int i = 0; i < 12; ++i) {
        const Vec3<T> a = random_vector(generator) * (i % 2 == 0 ? T{1} : T{1000}), b = a + random_vector(generator);
        const std::size_t sides = i < 6 ? 3 : 16;
        const std::vector<Vec3<T>> corners = Convex<T>::cylinder(a, b, 2, sides).points();
        ASSERT_EQ(corners.size(), 2 * sides);
        std::vector<Vec3d> wide;
        wide.reserve(corners.size());
        for (const Vec3<T>& corner : corners) wide.push_back(Vec3d::from(corner) - Vec3d::from(a));
        // The rim comes nearest to the sides halfway between two corners.
        const Vec3d way = Vec3d::from(b) - Vec3d::from(a);
        for (std::size_t k = 0; k < wide.size(); ++k) {
            const Vec3d rim = normalized(cross(way, cross(wide[k] + wide[(k + 2) % wide.size()], way))) * 2 +
                              (k % 2 == 0 ? Vec3d{} : way);
            EXPECT_LE(oracle::sign_of_gap<double>(rim, {wide, 0}), 0);
            EXPECT_GT(oracle::sign_of_gap<double>(rim + (rim - way / 2) / 100, {wide, 0}), 0);
        }
    }
    const Box<T> upright = Convex<T>::cylinder({0, 0, 1}, {0, 0, 3}, 1).bounds();
    EXPECT_TRUE(upright.min.z == 1 && upright.max.z == 3 && upright.max.x >= 1 && upright.max.x < 1.00001);
    EXPECT_TRUE(throws<std::invalid_argument>([] { static_cast<void>(Convex<T>::cylinder({}, {}, 1)); }));
    EXPECT_TRUE(throws<std::invalid_argument>([] { static_cast<void>(Convex<T>::cylinder({}, {1, 0, 0}, 1, 2)); }));
}

TYPED_TEST(SeparationTest, AMeshMeetsAShapeWhereATriangleDoes) {
    using T = TypeParam;
    int counts[2] = {};
    for_every_family<T>([&](Generator<T>& generator) {
        for (int i = 0; i < 12;) {
            const Box<T> box = generator.box();
            if (box.is_empty()) continue;
            const KnownConvex<T> shape = any_convex(generator, box);
            Triangles<T> triangles;
            const bool keeps_one = i++ % 2 == 0;
            bool is_met = false;
            for (int k = 0; k < 40; ++k) {
                const Triangle<T> triangle = generator.triangle(generator.box(box));
                const bool meets = oracle::sign_of_gap<T>(triangle, shape.exact) <= 0;
                if (!meets || (keeps_one && !is_met)) triangles.push_back(triangle), is_met |= meets;
            }
            ++counts[int{is_met}];
            EXPECT_EQ(intersects(mesh_of(triangles), shape.own), is_met) << shape.text;
        }
    });
    EXPECT_GT(std::min(counts[0], counts[1]), 20);
    const Mesh<T> sheet({{0, 0, 0}, {4, 0, 0}, {0, 4, 0}}, {{0, 1, 2}});
    EXPECT_TRUE(intersects(sheet, Segment<T>{{-1, 1, 0}, {9, 1, 0}}) && intersects(Sphere<T>{{1, 1, 1}, 1}, sheet));
    EXPECT_TRUE(intersects(sheet, Vec3<T>{1, 1, 0}) && !intersects(cube_at<T>(0, 0, 1), sheet));
}

}  // namespace
}  // namespace boxen::test
