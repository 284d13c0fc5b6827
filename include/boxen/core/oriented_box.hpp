#pragma once

#include "boxen/core/detail/affine_image.hpp"
#include "boxen/core/detail/oriented_gaps.hpp"
#include "boxen/core/detail/separating_axes.hpp"
#include "boxen/core/mat4.hpp"

namespace boxen {

namespace detail::inline BOXEN_ABI {

/// Worked out in double, and rounded to nearest.
template <class Image, Real T>
BOXEN_HOST_DEVICE Image oriented_image(const Vec3d& center, const std::array<Vec3d, 3>& half_axes,
                                       const Mat4<T>& matrix) {
    if (is_valid(matrix) && !matrix.is_affine())
        fail<std::invalid_argument>("boxen: an oriented box needs an affine matrix");
    const auto moved = [&](const Vec3d& v, bool is_point) {
        const auto row = [&](int i) {
            const auto term = [&](int k) { return pin(widen(matrix(i, k)) * v[k]); };
            return narrow<T>(pin(pin(term(0) + term(1)) + term(2)) + pin(is_point ? widen(matrix(i, 3)) : 0));
        };
        return is_valid(matrix) ? Vec3<T>{row(0), row(1), row(2)} : Vec3<T>{not_a_number<T>(), 0, 0};
    };
    return {moved(center, true), {moved(half_axes[0], false), moved(half_axes[1], false), moved(half_axes[2], false)}};
}

/// From the centre to four corners of a box, no two of which share an edge. Also how far the corners are from fitting.
struct BoxDiagonals {
    Vec3d ways[4];
    double misfit = 0;

    /// The corners, less their mean.
    BOXEN_HOST_DEVICE explicit BoxDiagonals(std::array<Vec3d, 8> corners) noexcept {
        for (std::size_t i = 0; i < 8; i += 2) {
            for (std::size_t k = i + 2; k < 8; ++k) {
                const Vec3d other = corners[k];
                if (length(corners[i] + other) < length(corners[i] + corners[i + 1]))
                    corners[k] = corners[i + 1], corners[i + 1] = other;
            }
            misfit = maximum(misfit, length(corners[i] + corners[i + 1]));
            ways[i / 2] = pin_each(pin_each(corners[i] - corners[i + 1]) / 2);
        }
        // Such four sum to zero.
        const auto way = [&](unsigned k, unsigned flips) { return (flips >> k & 1) != 0 ? -ways[k] : ways[k]; };
        const auto excess = [&](unsigned flips) {
            return length(pin_each(ways[3] + way(0, flips)) + pin_each(way(1, flips) + way(2, flips)));
        };
        unsigned best = 0;
        for (unsigned flips = 1; flips < 8; ++flips) best = excess(flips) < excess(best) ? flips : best;
        misfit = maximum(misfit, excess(best));
        for (unsigned k = 0; k < 3; ++k) ways[k] = way(k, best);
    }
};

}  // namespace detail::inline BOXEN_ABI

/// The points center + s0 a0 + s1 a1 + s2 a2, where the a are the half axes and each |s| <= 1. They need not be
/// perpendicular, and may be zero or parallel.
template <Real T>
struct OrientedBox {
    Vec3<T> center;
    std::array<Vec3<T>, 3> half_axes;

    /// The image of a box, with its numbers rounded to nearest. An empty box, or a matrix that is not valid, gives one
    /// that is not valid. Throws std::domain_error for an unbounded box, and std::invalid_argument for a projection.
    [[nodiscard]] BOXEN_INLINE BOXEN_HOST_DEVICE static OrientedBox from(const Box<T>& box,
                                                                         const Mat4<T>& matrix = {}) {
        using namespace detail;
        if (box.is_empty()) return {{not_a_number<T>(), not_a_number<T>(), not_a_number<T>()}, {}};
        if (!box.is_bounded()) fail<std::domain_error>("boxen: an oriented box cannot be unbounded");
        Vec3d middle;
        std::array<Vec3d, 3> halves;
        for (unsigned k = 0; k < 3; ++k) {
            middle[k] = pin(midpoint(widen(box.min[k]), widen(box.max[k])));
            halves[k][k] = pin(midpoint(widen(box.max[k]), -widen(box.min[k])));
        }
        return oriented_image<OrientedBox>(middle, halves, matrix);
    }

    /// Upright, and turned by `yaw` radians about +z, as detection datasets store it. `size` is the full edge along x,
    /// y and z before the turn. Throws std::invalid_argument if that is negative.
    [[nodiscard]] BOXEN_INLINE BOXEN_HOST_DEVICE static OrientedBox from_center_size_yaw(const Vec3<T>& center,
                                                                                         const Vec3<T>& size, T yaw) {
        using namespace detail;
        if (size.x < 0 || size.y < 0 || size.z < 0)
            fail<std::invalid_argument>("boxen: the size of a box must not be negative");
        const double cosine = pin(::cos(widen(yaw))), sine = pin(::sin(widen(yaw)));
        const Vec3d half = pin_each(widen(size) / 2);
        return {center,
                {narrow<T>(Vec3d{cosine, sine, 0} * half.x), narrow<T>(Vec3d{-sine, cosine, 0} * half.y),
                 narrow<T>(Vec3d{0, 0, half.z})}};
    }

    /// The box that fits eight corners, in any order. They may be rounded, as in a file. Throws std::invalid_argument
    /// if they are off by more than a tenth of the diagonal. One that is not finite gives a box that is not valid.
    [[nodiscard]] BOXEN_INLINE BOXEN_HOST_DEVICE static OrientedBox from_corners(
        const std::array<Vec3<T>, 8>& corners) {
        using namespace detail;
        // In eighths, and from one of them, so that nothing overflows and far coordinates are rounded once.
        const Vec3d first = pin_each(widen(corners[0]) / 8);
        std::array<Vec3d, 8> ways;
        Vec3d mean;
        for (std::size_t i = 0; i < 8; ++i) {
            if (!is_valid(corners[i])) return from(Box<T>{});
            ways[i] = pin_each(pin_each(widen(corners[i]) / 8) - first);
            mean = pin_each(mean + pin_each(ways[i] / 8));
        }
        for (Vec3d& way : ways) way = pin_each(way - mean);
        const BoxDiagonals diagonals(ways);
        const auto& [a, b, c, d] = diagonals.ways;
        if (diagonals.misfit > length(a) / 5 + 8 * widen(roundoff<T>) * length(first))
            fail<std::invalid_argument>("boxen: the eight points are not the corners of a box");
        const auto axis = [](const Vec3d& p, const Vec3d& q) {
            return narrow<T>(pin_each(pin_each(p) - pin_each(q)) * 2);
        };
        return {narrow<T>(pin_each(first + mean) * 8), {axis(a + b, c + d), axis(a + c, b + d), axis(a + d, b + c)}};
    }

    BOXEN_INLINE constexpr bool operator==(const OrientedBox&) const = default;
};

template <Real T>
OrientedBox(Vec3<T>, std::array<Vec3<T>, 3>) -> OrientedBox<T>;

using OrientedBoxf = OrientedBox<float>;
using OrientedBoxd = OrientedBox<double>;

namespace detail::inline BOXEN_ABI {

template <Real T>
BOXEN_HOST_DEVICE OrientedBox<double> widen(const OrientedBox<T>& box) noexcept {
    return {widen(box.center), {widen(box.half_axes[0]), widen(box.half_axes[1]), widen(box.half_axes[2])}};
}

template <Real T>
BOXEN_HOT Edges<T> edges_of(const OrientedBox<T>& box) noexcept {
    return {{box.half_axes[0], box.half_axes[1], box.half_axes[2]}, {{}, {}, {}}};
}

/// An eighth of the signed volume, as a polynomial for sign_of.
template <class N, Real T>
BOXEN_HOT auto volume_term(N n, const OrientedBox<T>& box) noexcept {
    const auto& [a, b, c] = box.half_axes;
    return dot_term(cross_term(vector_term(n, a), vector_term(n, b)), vector_term(n, c));
}

template <Real T>
BOXEN_HOST_DEVICE bool has_volume(const OrientedBox<T>& box) noexcept {
    return sign_of<T>([&](auto n) { return volume_term(n, box); }) != 0;
}

/// How far the box reaches from its centre along an axis, as a polynomial for sign_of.
template <class N, class Axis, Real T>
BOXEN_HOT auto reach_term(N n, const Axis& axis, const OrientedBox<T>& box) noexcept {
    const auto& [a, b, c] = box.half_axes;
    return absolute(dot_term(axis, vector_term(n, a))) + absolute(dot_term(axis, vector_term(n, b))) +
           absolute(dot_term(axis, vector_term(n, c)));
}

/// 1 if the point lies above all of the box along the axis, -1 if below, else 0.
template <Real T>
BOXEN_HOST_DEVICE int side_along(const CrossAxis<T>& axis, const OrientedBox<T>& box, const Vec3<T>& point) noexcept {
    const auto excess = [&](auto n) {
        const auto along = axis.term(n);
        return absolute(dot_term(along, vector_term(n, point, box.center))) - reach_term(n, along, box);
    };
    if (sign_of<T>(excess) <= 0) return 0;
    return sign_of<T>([&](auto n) { return dot_term(axis.term(n), vector_term(n, point, box.center)); });
}

/// True if holds(axis) for one of the axes that bound the box by themselves.
template <Real T, class Test>
BOXEN_HOST_DEVICE bool any_own_axis(const OrientedBox<T>& box, const Edges<T>& edges, const Test& holds) noexcept {
    const Edges<T>* const sets[] = {&edges, &coordinate_edges<T>()};
    return any_cross_axis(sets, has_volume(box) ? 1 : 2, holds);
}

/// A number that the box does not reach from its centre along a coordinate axis. The sum rounds twice, and a difference
/// or another sum that it is compared with once more.
template <Real T>
BOXEN_HOT T reach_above(const OrientedBox<T>& box, int axis) noexcept {
    const auto& [a, b, c] = box.half_axes;
    const T sum = pin(pin(absolute(a[axis]) + absolute(b[axis])) + absolute(c[axis]));
    return pin(pin(sum * (1 + 8 * roundoff<T>)) + 2 * tiny<T>);
}

/// True only if they are apart along some coordinate axis.
template <Real T>
BOXEN_HOT bool is_beside(const Box<T>& box, const OrientedBox<T>& turned) noexcept {
    const auto is_apart = [&](int axis) {
        const T gap = maximum(pin(box.min[axis] - turned.center[axis]), pin(turned.center[axis] - box.max[axis]));
        return int{gap > reach_above(turned, axis)};
    };
    return (is_apart(0) | is_apart(1) | is_apart(2)) != 0;
}

template <Real T>
BOXEN_HOT bool is_beside(const OrientedBox<T>& a, const OrientedBox<T>& b) noexcept {
    const auto is_apart = [&](int axis) {
        return int{absolute(pin(a.center[axis] - b.center[axis])) > pin(reach_above(a, axis) + reach_above(b, axis))};
    };
    return (is_apart(0) | is_apart(1) | is_apart(2)) != 0;
}

template <Real T>
BOXEN_OUTLINED bool meets_oriented(const Box<T>& box, const OrientedBox<T>& turned) noexcept {
    if (box.is_empty() || !is_valid(turned)) return false;
    const Edges<T> edges = edges_of(turned);
    const Edges<T>* const sets[] = {&edges, &coordinate_edges<T>()};
    return !any_cross_axis(sets, 2, [&](const CrossAxis<T>& axis) {
        const int signs[3] = {axis.sign_along(0), axis.sign_along(1), axis.sign_along(2)};
        const auto lies_all = [&](int side) {
            const Vec3<T> corner = extreme_corner(box, signs, -side);
            return is_valid(corner) && side_along(axis, turned, corner) == side;
        };
        return lies_all(1) || lies_all(-1);
    });
}

/// True if the gap between two valid boxes has at least that sign on one of the `unsure` axes of OrientedGaps, or, if
/// both are flat, on an axis within their planes.
template <Real T>
BOXEN_OUTLINED bool has_gap_exactly(const OrientedBox<T>& a, const OrientedBox<T>& b, int least_sign,
                                    unsigned unsure) noexcept {
    const Edges<T> first = edges_of(a), second = edges_of(b);
    const Edges<T>* const sets[] = {&first, &second, &coordinate_edges<T>()};
    return any_cross_axis(sets, has_volume(a) || has_volume(b) ? 2 : 3, [&](const CrossAxis<T>& axis) {
        const int bit =
            axis.first != axis.second ? 6 + 3 * axis.p + axis.q : (axis.first == &first ? 3 : 6) - axis.p - axis.q;
        if (axis.second != sets[2] && (unsure >> bit & 1) == 0) return false;
        const auto gap = [&](auto n) {
            const auto along = axis.term(n);
            return absolute(dot_term(along, vector_term(n, a.center, b.center))) -
                   (reach_term(n, along, a) + reach_term(n, along, b));
        };
        return sign_of<T>(gap) >= least_sign;
    });
}

/// True if either box is not valid, or the gap between them has at least that sign, 0 or 1, on some axis.
template <Real T>
BOXEN_OUTLINED bool has_gap(const OrientedBox<T>& a, const OrientedBox<T>& b, int least_sign) noexcept {
    const OrientedBoxd wide_a = widen(a), wide_b = widen(b);
    const OrientedGaps gaps(wide_a.center, wide_a.half_axes, wide_b.center, wide_b.half_axes);
    if (gaps.is_apart || gaps.unsure == 0) return gaps.is_apart;
    return !is_valid(a) || !is_valid(b) || has_gap_exactly(a, b, least_sign, gaps.unsure);
}

}  // namespace detail::inline BOXEN_ABI

inline namespace BOXEN_ABI {

/// True if all twelve numbers are finite. Any other oriented box meets nothing.
template <Real T>
[[nodiscard]] constexpr bool is_valid(const OrientedBox<T>& box) noexcept {
    return is_valid(box.center) && is_valid(box.half_axes[0]) && is_valid(box.half_axes[1]) &&
           is_valid(box.half_axes[2]);
}

/// The smallest box that holds it; empty if it is not valid.
template <Real T>
[[nodiscard]] BOXEN_HOST_DEVICE Box<T> bounds_of(const OrientedBox<T>& box) noexcept {
    if (!is_valid(box)) return {};
    const auto row = [&](int axis) {
        const auto& a = box.half_axes;
        return Plane<T>{{a[0][axis], a[1][axis], a[2][axis]}, box.center[axis]};
    };
    return detail::affine_image(Box<T>{{-1, -1, -1}, {1, 1, 1}}, {row(0), row(1), row(2)});
}

/// Its image, with the numbers rounded to nearest. Throws std::invalid_argument for a projection.
template <Real T, std::same_as<OrientedBox<T>> Shape>
[[nodiscard]] BOXEN_HOST_DEVICE Shape transformed(const Shape& box, const Mat4<T>& matrix) {
    const OrientedBoxd wide = detail::widen(box);
    return detail::oriented_image<Shape>(wide.center, wide.half_axes, matrix);
}

/// True if the two share a point. Exact.
template <Real T, std::same_as<OrientedBox<T>> Shape>
[[nodiscard]] BOXEN_HOT bool intersects(const Box<T>& box, const Shape& oriented_box) noexcept {
    return !detail::is_beside(box, oriented_box) && detail::meets_oriented(box, oriented_box);
}

template <Real T, std::same_as<OrientedBox<T>> Shape>
[[nodiscard]] BOXEN_HOST_DEVICE bool intersects(const OrientedBox<T>& a, const Shape& b) noexcept {
    return !detail::is_beside(a, b) && !detail::has_gap(a, b, 1);
}

/// True if the point is in the box or on it. Exact: the point is not rounded to the box's type.
template <Real T, Real U = T>
[[nodiscard]] BOXEN_HOST_DEVICE bool contains(const OrientedBox<T>& box, const Vec3<U>& point) noexcept {
    using namespace detail;
    if constexpr (!std::same_as<T, U>) {
        return contains(widen(box), widen(point));
    } else {
        if (is_beside(Box<T>{point, point}, box) || !is_valid(box) || !is_valid(point)) return false;
        return !any_own_axis(box, edges_of(box), [&](const auto& axis) { return side_along(axis, box, point) != 0; });
    }
}

/// The same as contains(box, point).
template <Real T, Real U = T>
[[nodiscard]] BOXEN_HOST_DEVICE bool intersects(const OrientedBox<T>& box, const Vec3<U>& point) noexcept {
    return contains(box, point);
}

}  // namespace BOXEN_ABI
}  // namespace boxen
