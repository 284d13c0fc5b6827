#pragma once

#include <boxen/core.hpp>

#include <array>
#include <bit>
#include <span>
#include <string>

namespace boxen::test {

/// The numbers as hexadecimal literals in braces, which paste back into a test without rounding.
std::string describe_numbers(std::span<const float> numbers);
std::string describe_numbers(std::span<const double> numbers);

/// Any shape, or other aggregate of numbers of type T, for a failure message.
template <class T, template <class> class Shape>
std::string describe(const Shape<T>& shape) {
    return describe_numbers(std::bit_cast<std::array<T, sizeof(shape) / sizeof(T)>>(shape));
}

}  // namespace boxen::test
