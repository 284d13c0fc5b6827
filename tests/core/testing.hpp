#pragma once

#include <gtest/gtest.h>

#include <boxen/core.hpp>

#include "core/comparison/judge.hpp"
#include "support/float_bits.hpp"

// Defines a test whose body runs with T = float and T = double.
#define TEST_FLOAT_AND_DOUBLE(Suite, Name) \
    template <class T>                     \
    void Suite##Name();                    \
    TEST(Suite, Name) {                    \
        {                                  \
            SCOPED_TRACE("float");         \
            Suite##Name<float>();          \
        }                                  \
        SCOPED_TRACE("double");            \
        Suite##Name<double>();             \
    }                                      \
    template <class T>                     \
    void Suite##Name()

namespace boxen::test {

template <class T>
inline constexpr Box<T> unit_box{{0, 0, 0}, {1, 1, 1}};
template <class T>
inline constexpr Box<T> centered_box{{-1, -1, -1}, {1, 1, 1}};

/// One box for each way of being empty.
template <class T>
inline constexpr std::array<Box<T>, 6> empty_boxes{{
    {},
    {{0, 1, 0}, {1, 0, 1}},
    {{not_a_number<T>, 0, 0}, {1, 1, 1}},
    {{0, 0, 0}, {1, 1, not_a_number<T>}},
    {{infinity<T>, 0, 0}, {infinity<T>, 1, 1}},
    {{0, -infinity<T>, 0}, {1, -infinity<T>, 1}},
}};

/// Holds every answer for this kind of query against the oracle, on that many inputs of each hard family.
template <class T, template <class> class Query>
void expect_agreement(int cases) {
    EXPECT_EQ((first_disagreement<T, Query>(cases)), "");
    EXPECT_EQ((first_disagreement<T, Query>(cases / 4, {.no_subnormals = true})), "") << "with flush-to-zero";
}

/// Checks `intersects` against a known answer, and all else about the pair against the oracle.
template <class T, template <class> class Shape>
::testing::AssertionResult meets_is(bool known, const Box<T>& box, const Shape<T>& shape) {
    const std::string fault = disagreement(box, shape);
    if (!fault.empty()) return ::testing::AssertionFailure() << fault;
    if (intersects(box, shape) != known) return ::testing::AssertionFailure() << "intersects is not " << known;
    return ::testing::AssertionSuccess();
}

template <class T, template <class> class Shape>
::testing::AssertionResult meets(const Box<T>& box, const Shape<T>& shape) {
    return meets_is(true, box, shape);
}

template <class T, template <class> class Shape>
::testing::AssertionResult misses(const Box<T>& box, const Shape<T>& shape) {
    return meets_is(false, box, shape);
}

}  // namespace boxen::test
