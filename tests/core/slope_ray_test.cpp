#include <cmath>

#include "core/testing.hpp"
#include "support/describe.hpp"
#include "support/oracle.hpp"

namespace boxen::test {
namespace {

// In every class the filter must be right, and must itself decide nearly all ordinary cases, hits and misses alike.
TEST_FLOAT_AND_DOUBLE(SlopeRay, EachOfThe26ClassesFiltersRightly) {
    constexpr int cases = 400;
    for (int code = 0; code < 27; ++code) {
        const std::array signs{code / 9 - 1, code / 3 % 3 - 1, code % 3 - 1};
        if (signs == std::array{0, 0, 0}) continue;
        Generator<T> generator(static_cast<std::uint64_t>(code), Family::random);
        int sure_hits = 0;
        int sure_misses = 0;
        for (int i = 0; i < cases; ++i) {
            const Box<T> box = generator.box().expanded(1);
            Ray<T> ray;
            for (std::size_t axis = 0; axis < 3; ++axis) {
                ray.direction[axis] = static_cast<T>(signs[axis]) * std::abs(generator.uniform());
                ray.origin[axis] = 4 * generator.uniform() - 6 * ray.direction[axis];
            }
            const bool hits = oracle::intersects(box, ray);
            const detail::Verdict verdict = detail::line_verdict(box, SlopeRay<T>{ray});
            ASSERT_NE(verdict, hits ? detail::Verdict::no : detail::Verdict::yes) << describe(box) << describe(ray);
            sure_hits += verdict == detail::Verdict::yes ? 1 : 0;
            sure_misses += verdict == detail::Verdict::no ? 1 : 0;
            // The same direction, through a corner as nearly as rounding allows.
            ray.origin = box.corners()[generator.index_below(8)] - ray.direction * 3;
            ASSERT_EQ(disagreement(box, ray), "");
        }
        EXPECT_GT(std::min(sure_hits, sure_misses), cases / 10) << "class " << code;
        EXPECT_GT(sure_hits + sure_misses, cases - 4) << "class " << code;
    }
}

TEST_FLOAT_AND_DOUBLE(SlopeRay, IsRightWhereSlopeTimesBoundJustOverflows) {
    for (int run = 100; run < 400; ++run) {
        const Ray<T> ray{{0, 0, 0}, {static_cast<T>(run), 1576, 0}};
        for (const int steps : {-1, 0, 1}) {
            const T x = stepped(largest<T> / 1576 * ray.direction.x, steps);
            ASSERT_EQ(disagreement(Box<T>{{0, largest<T>, -1}, {x, infinity<T>, 1}}, ray), "");
        }
    }
}

}  // namespace
}  // namespace boxen::test
