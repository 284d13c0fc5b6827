#include "core/testing.hpp"
#include "support/flush_to_zero.hpp"

namespace boxen::test {
namespace {

enum class Stage { estimate, unrounded, big_integers };

/// The stage that decided, and the sign.
using Decision = std::pair<Stage, int>;

/// How sign_of decides a b - c d.
template <class T>
Decision decide(T a, T b, T c, T d) {
    Stage last = Stage::estimate;
    const int sign = detail::sign_of<T>([&](auto n) {
        if (std::is_same_v<decltype(n), detail::AsUnrounded<T>>) last = Stage::unrounded;
        if (std::is_same_v<decltype(n), detail::AsExact>) last = Stage::big_integers;
        return n(a) * n(b) - n(c) * n(d);
    });
    return {last, sign};
}

TEST_FLOAT_AND_DOUBLE(Sign, TheEstimateDecidesOrdinaryInput) {
    EXPECT_EQ(decide<T>(3, 5, 2, 7), (Decision{Stage::estimate, 1}));
    EXPECT_EQ(decide<T>(0.1F, 0.2F, 0.3F, 0.4F), (Decision{Stage::estimate, -1}));
}

TEST_FLOAT_AND_DOUBLE(Sign, TiesOnAGridNeedNoBigIntegers) {
    EXPECT_EQ(decide<T>(6, 35, 10, 21), (Decision{Stage::unrounded, 0}));
    EXPECT_EQ(decide<T>(0, static_cast<T>(0.1), static_cast<T>(0.3), 0), (Decision{Stage::unrounded, 0}));
}

TEST(Sign, BigIntegersDecideWhatRoundingHides) {
    EXPECT_EQ(decide(1 + 0x1p-52, 1 - 0x1p-52, 1.0, 1.0), (Decision{Stage::big_integers, -1}));
    EXPECT_EQ(decide(0.1, 0.3, 0.3, 0.1), (Decision{Stage::big_integers, 0}));
}

TEST(Sign, BigIntegersDecideWhatOverflowsOrUnderflows) {
    constexpr double least = least_positive<double>;
    EXPECT_EQ(decide(largest<double>, 3.0, largest<double>, 2.0), (Decision{Stage::big_integers, 1}));
    EXPECT_EQ(decide(least, least, least, 2 * least), (Decision{Stage::big_integers, -1}));
    const FlushToZero flushing;
    EXPECT_EQ(decide(least_normal<double>, 0.5, least_normal<double>, 0.25), (Decision{Stage::big_integers, 1}));
}

// (a - b)^3 (a + b)^3 = (a^2 - b^2)^3, at the highest degree and across the whole range of exponents.
TEST_FLOAT_AND_DOUBLE(Sign, AnIdentityIsZeroAndTheLeastNumberTipsIt) {
    Generator<T> generator(1, Family::mixed);
    for (int i = 0; i < 2000; ++i) {
        const Box<T> numbers = generator.box();
        const T a = i == 0 ? largest<T> : numbers.min.x;
        const T b = i == 0 ? least_positive<T> : numbers.max.y;
        const int tip = i % 3 - 1;
        const T least = least_positive<T>;
        const int sign = detail::sign_of<T>([&](auto n) {
            const auto squares = n(a) * n(a) - n(b) * n(b);
            const auto cube = [](const auto& x) { return x * x * x; };
            return cube(n(a, b)) * cube(n(a, -b)) - cube(squares) +
                   cube(n(static_cast<T>(tip) * least)) * cube(n(least));
        });
        ASSERT_EQ(sign, tip) << numbers;
    }
}

// Powers of two round nowhere, so only the range of the second stage keeps it from overflow and underflow.
TEST(Sign, SixthPowersDifferAtEveryScale) {
    for (int exponent = -1074; exponent < 1023; ++exponent) {
        const double x = std::ldexp(1, exponent);
        const int sign = detail::sign_of<double>([&](auto n) {
            const auto fifth = n(x) * n(x) * n(x) * n(x) * n(x);
            return fifth * n(2 * x) - fifth * n(x) + (n(1.0) * n(1.0) - n(1.0) * n(1.0));
        });
        ASSERT_EQ(sign, 1) << exponent;
    }
}

// A kernel's stack is small.
static_assert(sizeof(detail::AsExact{}(1.0F) * detail::AsExact{}(1.0F) * detail::AsExact{}(1.0F)) < 200);

}  // namespace
}  // namespace boxen::test
