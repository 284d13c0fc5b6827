#pragma once

#include "boxen/core/detail/affine_image.hpp"
#include "boxen/core/mat4.hpp"

namespace boxen {

namespace detail::inline BOXEN_ABI {

template <Real T>
BOXEN_HOT Plane<T> row_of(const Mat4<T>& matrix, int row) noexcept {
    return {{matrix(row, 0), matrix(row, 1), matrix(row, 2)}, matrix(row, 3)};
}

/// Widens one axis of the image to hold x / w, where w is not zero.
template <Real T, class Value>
BOXEN_HOST_DEVICE void hold_ratio(Box<T>& image, int axis, const Value& x, const Value& w) noexcept {
    const T nearest = narrow<T>(quotient(x.limbs(), w.limbs()));
    const T guess = is_finite(nearest) ? nearest : nearest < 0 ? -largest<T> : largest<T>;
    const auto excess = [&](T bound) { return (AsExact{}(bound)*w - x).sign() * w.sign(); };
    image.min[axis] = minimum(image.min[axis], step_until(guess, false, [&](T low) { return excess(low) <= 0; }));
    image.max[axis] = maximum(image.max[axis], step_until(guess, true, [&](T high) { return excess(high) >= 0; }));
}

// While w keeps one sign, the image is the convex hull of the images of the corners and, for an unbounded box, of the
// limits along its endless directions.
template <Real T>
BOXEN_OUTLINED Box<T> projective_image(const Box<T>& box, const Mat4<T>& matrix) noexcept {
    if (box.is_empty() || !is_valid(matrix)) return {};
    const Plane<T> w = row_of(matrix, 3);
    const Side side = classify(box, w);
    if (side == Side::crossing) return Box<T>::everything();
    const AsExact n;
    Box<T> image;
    for (int axis = 0; axis < 3; ++axis) {
        const Plane<T> row = row_of(matrix, axis);
        for (int choice = 0; choice < 8; ++choice) {
            Vec3<T> corner;
            for (int k = 0; k < 3; ++k) {
                const bool high = (choice >> k & 1) != 0;
                corner[k] = high ? box.max[k] : box.min[k];
                if (is_finite(corner[k])) continue;
                corner[k] = clamp(T{0}, box.min[k], box.max[k]);
                if (w.normal[k] != 0) {
                    hold_ratio(image, axis, n(row.normal[k]), n(w.normal[k]));
                } else if (row.normal[k] != 0) {
                    const bool upward = ((row.normal[k] > 0) == high) == (side == Side::positive);
                    (upward ? image.max : image.min)[axis] = upward ? inf<T>() : -inf<T>();
                }
            }
            hold_ratio(image, axis, plane_value(n, row, corner), plane_value(n, w, corner));
        }
    }
    return image;
}

}  // namespace detail::inline BOXEN_ABI

inline namespace BOXEN_ABI {

/// A box around the exact image of the box. For an affine matrix it is the smallest there is. A projective one divides
/// by w, and gives all space if w can be 0. An empty box, or a matrix that is not valid, gives the empty box.
template <Real T>
[[nodiscard]] BOXEN_HOST_DEVICE Box<T> transformed(const Box<T>& box, const Mat4<T>& matrix) noexcept {
    using namespace detail;
    if (!matrix.is_affine()) return projective_image(box, matrix);
    return affine_image(box, {row_of(matrix, 0), row_of(matrix, 1), row_of(matrix, 2)});
}

/// The image of a point, divided by w. Each step rounds to nearest, in the same order on every CPU.
template <Real T>
[[nodiscard]] BOXEN_HOST_DEVICE Vec3<T> transformed(const Vec3<T>& point, const Mat4<T>& matrix) noexcept {
    using namespace detail;
    const auto row = [&](int i) {
        const auto term = [&](int k) { return pin(pin(matrix(i, k)) * pin(point[k])); };
        return pin(pin(pin(term(0) + term(1)) + term(2)) + matrix(i, 3));
    };
    if (matrix.is_affine()) return {row(0), row(1), row(2)};
    const double w = widen(row(3));
    return {narrow<T>(divide(widen(row(0)), w)), narrow<T>(divide(widen(row(1)), w)),
            narrow<T>(divide(widen(row(2)), w))};
}

}  // namespace BOXEN_ABI
}  // namespace boxen
