#pragma once

#include <optional>

#include "boxen/core/detail/vector_terms.hpp"
#include "boxen/exact/fail.hpp"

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

    /// From 16 numbers, column after column, as glm, Eigen and OpenGL hold them. Also for DirectXMath, whose
    /// "row-major" matrices act on row vectors.
    [[nodiscard]] BOXEN_INLINE static constexpr Mat4 from_column_major(const T* values) noexcept {
        Mat4 matrix;
        for (std::size_t i = 0; i < 16; ++i) matrix.rows[i % 4][i / 4] = values[i];
        return matrix;
    }

    [[nodiscard]] BOXEN_INLINE static constexpr Mat4 translation(const Vec3<T>& offset) noexcept {
        return {{{{1, 0, 0, offset.x}, {0, 1, 0, offset.y}, {0, 0, 1, offset.z}, {0, 0, 0, 1}}}};
    }

    [[nodiscard]] BOXEN_INLINE static constexpr Mat4 scaling(const Vec3<T>& factors) noexcept {
        return {{{{factors.x, 0, 0, 0}, {0, factors.y, 0, 0}, {0, 0, factors.z, 0}, {0, 0, 0, 1}}}};
    }
    template <detail::Number Factor>
    [[nodiscard]] BOXEN_INLINE static constexpr Mat4 scaling(Factor factor) noexcept {
        return scaling({static_cast<T>(factor), static_cast<T>(factor), static_cast<T>(factor)});
    }

    /// Counter-clockwise as seen from the tip of the axis, which may have any length. Throws std::invalid_argument if
    /// that is zero, or a number is not finite.
    [[nodiscard]] BOXEN_INLINE BOXEN_HOST_DEVICE static Mat4 rotation(const Vec3<T>& axis, T radians) {
        using namespace detail;
        if (!is_valid(axis) || axis == Vec3<T>{} || !is_finite(radians))
            fail<std::invalid_argument>("boxen: a rotation needs a finite angle, and a finite axis that is not zero");
        const Vec3d unit = unit_vector_of<T>([&](auto n) { return vector_term(n, axis); }, 1);
        const double sine = pin(::sin(widen(radians) / 2));
        return turned_by(::cos(widen(radians) / 2), {pin(unit.x * sine), pin(unit.y * sine), pin(unit.z * sine)});
    }

    /// The rotation of the quaternion w + x i + y j + z k, which may have any length. Throws std::invalid_argument if
    /// that is zero or not finite.
    [[nodiscard]] BOXEN_INLINE BOXEN_HOST_DEVICE static Mat4 from_quaternion(T w, T x, T y, T z) {
        using namespace detail;
        const double longest = widen(maximum(maximum(absolute(w), absolute(x)), maximum(absolute(y), absolute(z))));
        if (!is_finite(w) || !is_valid(Vec3<T>{x, y, z}) || longest == 0)
            fail<std::invalid_argument>("boxen: a quaternion must be finite and not zero");
        const auto scaled = [&](T part) { return divide(widen(part), longest); };
        return turned_by(scaled(w), {scaled(x), scaled(y), scaled(z)});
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

    /// None if the matrix is exactly singular, or if it or its inverse is not finite. However nearly singular it is,
    /// each entry is within 2^-23 of its exact value, relatively, or 2^-40 in double. An affine matrix stays affine.
    [[nodiscard]] BOXEN_INLINE BOXEN_HOST_DEVICE std::optional<Mat4> inverse() const noexcept {
        using namespace detail;
        const auto minor_without = [&](auto n, int row, int column) {
            const auto line = [&](int i) {
                return vector_of([&](int j) { return n((*this)(i + int{i >= row}, j + int{j >= column})); });
            };
            return dot_term(cross_term(line(0), line(1)), line(2));
        };
        const auto determinant = [&](auto n) {
            const auto term = [&](int column) { return n((*this)(3, column)) * minor_without(n, 3, column); };
            return (term(3) - term(2)) + (term(1) - term(0));
        };
        if (!is_valid(*this) || sign_of<T>(determinant) == 0) return std::nullopt;
        Mat4 result;
        for (int i = 0; i < (is_affine() ? 3 : 4); ++i) {
            for (int j = 0; j < 4; ++j) {
                const double ratio =
                    ratio_of<T>([&](auto n) { return minor_without(n, j, i); }, determinant, distance_tolerance<T>);
                result(i, j) = narrow<T>(pin((i + j) % 2 == 0 ? ratio : -ratio) + pin(0.0));
            }
        }
        if (!is_valid(result)) return std::nullopt;
        return result;
    }

    BOXEN_INLINE constexpr bool operator==(const Mat4&) const = default;

private:
    /// For a quaternion whose length is near 1.
    [[nodiscard]] BOXEN_INLINE BOXEN_HOST_DEVICE static Mat4 turned_by(double w, const Vec3d& v) noexcept {
        using namespace detail;
        const double half_square = pin(pin(pin(w * w) + sum_of_squares(v.x, v.y, v.z)) / 2);
        Mat4 matrix;
        for (int i = 0; i < 3; ++i) {
            const int j = next_axis(i), k = next_axis(j);
            const double along = pin(v[i] * v[j]), across = pin(w * v[k]);
            matrix(i, i) = narrow<T>(1 - divide(sum_of_squares(v[j], v[k], 0), half_square));
            matrix(i, j) = narrow<T>(divide(along - across, half_square));
            matrix(j, i) = narrow<T>(divide(along + across, half_square));
        }
        return matrix;
    }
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
