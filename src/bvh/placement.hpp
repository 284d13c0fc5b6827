#pragma once

#include "boxen/core/transform.hpp"
#include "boxen/core/triangle.hpp"

namespace boxen::detail {

/// An affine matrix that puts a mesh in the world, where each vertex is transformed(vertex, matrix).
///
/// Each step of that call is monotonic, rounding included. So on each axis, no point of a box goes beyond the corner
/// that the signs of the row pick, and boxes need no margin.
template <Real T>
struct Placement {
    Mat4<T> matrix;
    unsigned negatives[3] = {};  // of each row, the set of columns
    T stretch = 1;               // the largest sum of the sizes in a row, and at least tiny / u
    T shift = 0;                 // the largest size in the last column

    Placement() noexcept = default;

    explicit Placement(const Mat4<T>& affine) noexcept : matrix(affine) {
        for (unsigned i = 0; i < 9; ++i) negatives[i / 3] |= unsigned{matrix(i / 3, i % 3) < 0} << i % 3;
        stretch = tiny<T> / roundoff<T>;
        for (int row = 0; row < 3; ++row) {
            stretch = maximum(stretch, absolute(matrix(row, 0)) + absolute(matrix(row, 1)) + absolute(matrix(row, 2)));
            shift = maximum(shift, absolute(matrix(row, 3)));
        }
    }

    [[nodiscard]] BOXEN_HOT T coordinate(int axis, T x, T y, T z) const noexcept {
        return matrix(axis, 0) * x + matrix(axis, 1) * y + matrix(axis, 2) * z + matrix(axis, 3);
    }

    [[nodiscard]] BOXEN_HOT Vec3<T> operator()(const Vec3<T>& p) const noexcept {
        return {coordinate(0, p.x, p.y, p.z), coordinate(1, p.x, p.y, p.z), coordinate(2, p.x, p.y, p.z)};
    }

    /// A direction.
    [[nodiscard]] BOXEN_HOT Vec3<T> turn(const Vec3<T>& v) const noexcept {
        const auto row = [&](int i) { return matrix(i, 0) * v.x + matrix(i, 1) * v.y + matrix(i, 2) * v.z; };
        return {row(0), row(1), row(2)};
    }

    [[nodiscard]] BOXEN_HOT Triangle<T> operator()(const Triangle<T>& t) const noexcept {
        return {(*this)(t.a), (*this)(t.b), (*this)(t.c)};
    }

    /// Holds every placed point of a box that is not empty, if its bounds are finite.
    [[nodiscard]] BOXEN_HOT Box<T> operator()(const Box<T>& box) const noexcept {
        Box<T> placed;
        BOXEN_UNROLL
        for (int axis = 0; axis < 3; ++axis) {
            const auto end = [&](unsigned highs) {
                const auto at = [&](int k) { return (highs >> k & 1) != 0 ? box.max[k] : box.min[k]; };
                return coordinate(axis, at(0), at(1), at(2));
            };
            placed.min[axis] = end(negatives[axis]);
            placed.max[axis] = end(~negatives[axis]);
        }
        return placed;
    }

    /// The largest |m0 x| + |m1 y| + |m2 z| of any row within the box, to 4 u. Subnormal factors may be flushed, so
    /// each is raised by tiny / u.
    [[nodiscard]] double turned_size(const Box<T>& box) const noexcept {
        constexpr double floor = tiny<T> / roundoff<T>;
        double size = 0;
        for (int row = 0; row < 3; ++row) {
            double sum = floor;
            for (int k = 0; k < 3; ++k)
                sum += (absolute(widen(matrix(row, k))) + floor) * (widen(maximum(-box.min[k], box.max[k])) + floor);
            size = maximum(size, sum);
        }
        return size;
    }

    [[nodiscard]] double offset_size() const noexcept { return widen(shift); }
};

}  // namespace boxen::detail
