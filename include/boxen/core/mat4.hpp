#pragma once

#include "boxen/core/vec3.hpp"

namespace boxen {

/// A 4 x 4 matrix that acts on column vectors. `Mat4{}` is the identity.
template <Real T>
struct Mat4 {
    std::array<std::array<T, 4>, 4> rows{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};

    /// From 16 numbers, row after row, as NumPy and assimp hold them.
    [[nodiscard]] BOXEN_INLINE static constexpr Mat4 from_row_major(const T* values) noexcept {
        Mat4 matrix;
        for (std::size_t i = 0; i < 16; ++i) matrix.rows[i / 4][i % 4] = values[i];
        return matrix;
    }

    /// From 16 numbers, column after column, as glm, Eigen and OpenGL hold them.
    [[nodiscard]] BOXEN_INLINE static constexpr Mat4 from_column_major(const T* values) noexcept {
        Mat4 matrix;
        for (std::size_t i = 0; i < 16; ++i) matrix.rows[i % 4][i / 4] = values[i];
        return matrix;
    }

    [[nodiscard]] BOXEN_INLINE constexpr T& operator()(std::integral auto row, std::integral auto column) noexcept {
        return rows[static_cast<std::size_t>(row)][static_cast<std::size_t>(column)];
    }
    [[nodiscard]] BOXEN_INLINE constexpr const T& operator()(std::integral auto row,
                                                             std::integral auto column) const noexcept {
        return rows[static_cast<std::size_t>(row)][static_cast<std::size_t>(column)];
    }

    /// True if the last row is (0, 0, 0, 1).
    [[nodiscard]] BOXEN_INLINE constexpr bool is_affine() const noexcept {
        return rows[3][0] == 0 && rows[3][1] == 0 && rows[3][2] == 0 && rows[3][3] == 1;
    }

    /// The matrix that applies `first`, then this one.
    [[nodiscard]] BOXEN_INLINE constexpr Mat4 operator*(const Mat4& first) const noexcept {
        Mat4 product{{}};
        for (std::size_t i = 0; i < 16; ++i) {
            for (std::size_t k = 0; k < 4; ++k) product.rows[i / 4][i % 4] += rows[i / 4][k] * first.rows[k][i % 4];
        }
        return product;
    }

    BOXEN_INLINE constexpr bool operator==(const Mat4&) const = default;
};

using Mat4f = Mat4<float>;
using Mat4d = Mat4<double>;

inline namespace BOXEN_ABI {

/// True if every entry is finite.
template <Real T>
[[nodiscard]] constexpr bool is_valid(const Mat4<T>& matrix) noexcept {
    for (std::size_t i = 0; i < 16; ++i) {
        if (!detail::is_finite(matrix(i / 4, i % 4))) return false;
    }
    return true;
}

}  // namespace BOXEN_ABI
}  // namespace boxen
