#include "core/testing.hpp"
#include "support/describe.hpp"
#include "support/generator.hpp"
#include "support/oracle.hpp"

namespace boxen::test {
namespace {

TEST_FLOAT_AND_DOUBLE(ConvexPairs, AgreeWithTheOracleInEitherOrder) {
    int counts[2] = {};
    for (const Family family : all_families) {
        Generator<T> generator(1, family);
        for (int i = 0; i < 12; ++i) {
            const Box<T> box = generator.box();
            const Vec3<T> point = generator.point(box);
            const auto for_shapes = [&](const auto& f) {
                f(generator.point({point, point}));
                f(generator.segment({point, point}));
                f(generator.sphere({point, point}));
                f(generator.capsule({point, point}));
            };
            const auto check = [&](const auto& a, const auto& b) {
                const bool truth = oracle::meet(a, b);
                ++counts[int{truth}];
                EXPECT_EQ(intersects(a, b), truth) << describe(a) << describe(b);
                EXPECT_EQ(intersects(b, a), truth) << describe(a) << describe(b);
            };
            const OrientedBox<T> turned = generator.oriented_box(box);
            for_shapes([&](const auto& a) {
                for_shapes([&](const auto& b) { check(a, b); });
                check(a, turned);
            });
            check(generator.triangle(box), turned);
            check(generator.capsule(box), box);
        }
    }
    EXPECT_GT(std::min(counts[0], counts[1]), 500);
}

TEST_FLOAT_AND_DOUBLE(ConvexPairs, TheSumOfTwoRadiiIsNotRounded) {
    const Sphere<T> large{{0, 0, 0}, stepped(T{1}, -1)}, small{{1, 0, 0}, 1 - large.radius};
    const Sphere<T> smaller{small.center, stepped(small.radius, -1)};
    EXPECT_TRUE(intersects(large, small) && !intersects(large, smaller));
    const Capsule<T> rod{{0, -1, 0}, {0, 1, 0}, large.radius};
    EXPECT_TRUE(intersects(rod, small) && !intersects(rod, smaller));
}

}  // namespace
}  // namespace boxen::test
