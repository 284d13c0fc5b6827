#include "core/testing.hpp"

namespace boxen::test {
namespace {

using detail::Verdict;

template <class T>
Verdict verdict(const Box<T>& box, const Ray<T>& ray) {
    return detail::line_verdict(box, PreparedRay<T>{ray});
}

TEST_FLOAT_AND_DOUBLE(Slabs, DecideClearCasesThemselves) {
    EXPECT_EQ(verdict<T>(centered_box<T>, {{-5, -4, -3}, {5, 4, 3}}), Verdict::yes);
    EXPECT_EQ(verdict<T>(centered_box<T>, {{-5, -4, -3}, {5, 1, 3}}), Verdict::no);
    EXPECT_EQ(verdict<T>(centered_box<T>, {{5, 4, 3}, {5, 4, 3}, -infinity<T>}), Verdict::yes);
    EXPECT_EQ(verdict<T>(Box<T>{}, {{-5, -4, -3}, {5, 4, 3}}), Verdict::no);
}

TEST_FLOAT_AND_DOUBLE(Slabs, DecideFlatBoxesAndAxisParallelRaysThemselves) {
    EXPECT_EQ(verdict<T>({{-1, -1, 0}, {1, 1, 0}}, {{-5, -4, -3}, {5, 4, 3}}), Verdict::yes);
    EXPECT_EQ(verdict<T>(centered_box<T>, {{-5, 1, -1}, {1, 0, -0.0}}), Verdict::yes);
    EXPECT_EQ(verdict<T>(centered_box<T>, {{-5, 2, 0}, {1, 0, 0}}), Verdict::no);
}

TEST_FLOAT_AND_DOUBLE(Slabs, LeaveGrazedEdgesAndExtremeRaysToTheExactStage) {
    EXPECT_EQ(verdict<T>(unit_box<T>, {{-3, 3, 0.5}, {1, -1, 0}}), Verdict::unsure);
    EXPECT_EQ(verdict<T>(centered_box<T>, {{-3, 0, -3}, {1, least_positive<T>, 1}}), Verdict::unsure);
}

}  // namespace
}  // namespace boxen::test
