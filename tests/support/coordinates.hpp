#pragma once

#include <array>
#include <concepts>

namespace boxen::test {

/// A vector's component by axis. The support code uses the library's shapes as plain data and calls nothing in it.
template <class Vector>
constexpr auto& component(Vector& v, std::integral auto axis) {
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

/// A 4 x 4 matrix, row after row.
template <class T>
using RowMajor = std::array<T, 16>;

}  // namespace boxen::test
