#include "support/describe.hpp"

#include <sstream>
#include <vector>

namespace boxen::test {

std::string describe_numbers(std::span<const double> numbers) {
    std::ostringstream text;
    text << std::hexfloat << '{';
    for (const double& x : numbers) text << (&x == numbers.data() ? "" : ", ") << x;
    text << '}';
    return text.str();
}

std::string describe_numbers(std::span<const float> numbers) {
    return describe_numbers(std::vector<double>(numbers.begin(), numbers.end()));
}

}  // namespace boxen::test
