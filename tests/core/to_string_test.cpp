#include <charconv>
#include <cstring>
#include <sstream>
#include <stdexcept>

#include "core/testing.hpp"

namespace boxen::test {
namespace {

TEST_FLOAT_AND_DOUBLE(ToString, GivesTheShortestDigitsOrFixedDecimals) {
    const Box<T> box{{static_cast<T>(0.1), -2, -infinity<T>}, {static_cast<T>(1.26), 0, 3}};
    EXPECT_EQ(to_string(box), "[(0.1, -2, -inf), (1.26, 0, 3)]");
    EXPECT_EQ(to_string(box, 1), "[(0.1, -2.0, -inf), (1.3, 0.0, 3.0)]");
    EXPECT_THROW((void)to_string(box, -1), std::invalid_argument);
    std::ostringstream out;
    out << box << box.max;
    EXPECT_EQ(out.str(), to_string(box) + "(1.26, 0, 3)");
    for (const Box<T>& empty : empty_boxes<T>) EXPECT_EQ(to_string(empty), "[empty]");
}

TEST_FLOAT_AND_DOUBLE(ToString, ReadsBackExactly) {
    Generator<T> generator(1, Family::mixed);
    for (int i = 0; i < 200; ++i) {
        const Box<T> box = generator.box();
        const std::string text = to_string(box);
        const char* next = text.data();
        std::array<T, 6> numbers{};
        for (T& number : numbers) {
            next += std::strspn(next, "[(), ");
            next = std::from_chars(next, text.data() + text.size(), number).ptr;
        }
        ASSERT_EQ(std::bit_cast<Box<T>>(numbers), box) << text;
    }
}

TEST(ToString, HasRoomForTheLongestNumber) {
    const std::string text = to_string(Boxd::from_point({-largest<double>, 0, 0}), 1074);
    EXPECT_EQ(text.find(','), std::strlen("[(-.") + 309 + 1074);
}

}  // namespace
}  // namespace boxen::test
