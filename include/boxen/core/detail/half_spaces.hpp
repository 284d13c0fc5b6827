#pragma once

// Whether a box and several half-spaces share a point.
//
// By Farkas' lemma they do not exactly if the box lies wholly behind some blend of the planes with weights >= 0. The
// box's greatest value on a blend is convex in the weights, and linear between the places where a component of the
// blended normal is zero. So it is least at a blend of k planes whose normal is zero on k - 1 axes, for k up to 4. The
// weights of that blend are minors of the normals.

#include "boxen/core/detail/orientation.hpp"
#include "boxen/core/plane.hpp"

namespace boxen::detail::inline BOXEN_ABI {

/// The normal fills columns 0 to 2, and the offset column 3.
template <Real T>
BOXEN_HOT const T& entry(const Plane<T>& plane, int column) noexcept {
    return column == 3 ? plane.offset : plane.normal[column];
}

template <Real T, std::size_t K>
using PlaneSet = std::array<const Plane<T>*, K>;

template <Real T, std::size_t K>
BOXEN_HOST_DEVICE PlaneSet<T, K - 1> without(const PlaneSet<T, K>& planes, std::size_t left_out) noexcept {
    PlaneSet<T, K - 1> rest;
    for (std::size_t i = 0; i + 1 < K; ++i) rest[i] = planes[i < left_out ? i : i + 1];
    return rest;
}

/// The determinant of K planes on K columns.
template <class N, Real T, std::size_t K>
BOXEN_HOST_DEVICE auto minor_of(N n, const PlaneSet<T, K>& planes, const int* columns) noexcept;

/// The sum of value(plane) times its weight: the minor of the other planes on `columns`, with alternating sign.
template <class N, Real T, std::size_t K, class Value>
BOXEN_HOST_DEVICE auto blend(N n, const PlaneSet<T, K>& planes, const int* columns, const Value& value) noexcept {
    const auto term = [&](std::size_t i) { return value(*planes[i]) * minor_of(n, without(planes, i), columns); };
    if constexpr (K == 2) {
        return term(0) - term(1);
    } else if constexpr (K == 3) {
        return term(0) - term(1) + term(2);
    } else {
        return (term(0) - term(1)) + (term(2) - term(3));
    }
}

template <class N, Real T, std::size_t K>
BOXEN_HOST_DEVICE auto minor_of(N n, const PlaneSet<T, K>& planes, const int* columns) noexcept {
    const auto first = [&](const Plane<T>& plane) { return n(entry(plane, columns[0])); };
    if constexpr (K == 1) {
        return first(*planes[0]);
    } else {
        return blend(n, planes, columns + 1, first);
    }
}

template <Real T, std::size_t K>
BOXEN_HOST_DEVICE int minor_sign(const PlaneSet<T, K>& planes, const int* columns) noexcept {
    return sign_of<T>([&](auto n) { return minor_of(n, planes, columns); });
}

/// True if the planes have a blend with positive weights whose normal is zero on the K - 1 axes from `first_axis` on,
/// and the box lies wholly behind it.
template <Real T, std::size_t K>
BOXEN_HOST_DEVICE bool blend_separates(const Box<T>& box, const PlaneSet<T, K>& planes, int first_axis) noexcept {
    int columns[4] = {3, first_axis, next_axis(first_axis), next_axis(next_axis(first_axis))};
    const int* const zeroed = columns + 1;
    const int orientation = minor_sign(without(planes, 0), zeroed);
    if (orientation == 0) return false;
    for (std::size_t i = 1; i < K; ++i) {
        if (minor_sign(without(planes, i), zeroed) != (i % 2 == 0 ? orientation : -orientation)) return false;
    }
    if constexpr (K == 4) {
        return orientation * minor_sign(planes, columns) < 0;
    } else {
        int normal[3] = {};
        for (std::size_t i = K; i < 4; ++i) {
            columns[0] = columns[i];
            normal[columns[i]] = minor_sign(planes, columns);
        }
        const Vec3<T> corner = extreme_corner(box, normal, orientation);
        const auto value = [&](auto n) {
            return blend(n, planes, zeroed, [&](const Plane<T>& plane) { return plane_value(n, plane, corner); });
        };
        return is_valid(corner) && orientation * sign_of<T>(value) < 0;
    }
}

/// Tries the blends of `chosen` with one or more of the planes in [next, end).
template <Real T, std::size_t K>
BOXEN_HOST_DEVICE bool any_blend_separates(const Box<T>& box, const PlaneSet<T, K>& chosen, const Plane<T>* next,
                                           const Plane<T>* end) noexcept {
    PlaneSet<T, K + 1> planes;
    if constexpr (K > 0) {
        for (std::size_t i = 0; i < K; ++i) planes[i] = chosen[i];
    }
    for (; next != end; ++next) {
        planes[K] = next;
        if constexpr (K > 0) {
            for (int axis = 0; axis < (K < 3 ? 3 : 1); ++axis) {
                if (blend_separates(box, planes, axis)) return true;
            }
        }
        if constexpr (K < 3) {
            if (any_blend_separates(box, planes, next + 1, end)) return true;
        }
    }
    return false;
}

}  // namespace boxen::detail::inline BOXEN_ABI
