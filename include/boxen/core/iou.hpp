#pragma once

// Intersection over union: the common volume of two boxes over their joint volume.

#include "boxen/core/detail/cut_cube.hpp"
#include "boxen/core/oriented_box.hpp"

namespace boxen {

namespace detail::inline BOXEN_ABI {

template <Real T>
BOXEN_OUTLINED double overlap_share(const Box<T>& a, const Box<T>& b) noexcept {
    if (!interiors_intersect(a, b) || !a.is_bounded() || !b.is_bounded()) return 0;
    const Box<T> common = intersection(a, b);
    if (common.min.x == common.max.x || common.min.y == common.max.y || common.min.z == common.max.z) return 0;
    const auto volume = [](auto n, const Box<T>& box) {
        return n(box.max.x, box.min.x) * n(box.max.y, box.min.y) * n(box.max.z, box.min.z);
    };
    return minimum(ratio_of<T>([&](auto n) { return volume(n, common); },
                               [&](auto n) { return volume(n, a) + (volume(n, b) - volume(n, common)); },
                               double{distance_tolerance<T>}),
                   1.0);
}

// The share of `smaller` that is in `larger`, worked out where `smaller` is the cube from -1 to 1. There a face of
// `larger` is a plane whose normal has a 1-norm of 1, so a length above 0.57. Within the cube, the errors of its four
// numbers move it by under 0.26 * 6 / 0.57 < 2.8 tolerances, across an area under 5.7. Six faces, over a volume of 8,
// make 12 tolerances. Cutting and summing add under 1000 u.
template <Real T>
BOXEN_HOST_DEVICE double share_within(const OrientedBox<T>& smaller, const OrientedBox<T>& larger,
                                      double tolerance) noexcept {
    const Edges<T> edges = edges_of(larger);
    CutCube cube;
    for (int k = 0; k < 3; ++k) {
        const CrossAxis<T> axis{&edges, &edges, next_axis(k), next_axis(next_axis(k))};
        const auto lean = [&](auto n, unsigned i) {
            return dot_term(axis.term(n), vector_term(n, smaller.half_axes[i]));
        };
        const auto scaled = [&](const auto& part) {
            return ratio_of<T>(
                part, [&](auto n) { return reach_term(n, axis.term(n), smaller); }, tolerance, 1);
        };
        Vec3d normal;
        for (unsigned i = 0; i < 3; ++i) normal[i] = scaled([&](auto n) { return lean(n, i); });
        for (const int side : std::array<int, 2>{1, -1}) {
            const double offset = scaled([&](auto n) {
                const auto middle = dot_term(axis.term(n), vector_term(n, larger.center, smaller.center));
                const auto reach = absolute(volume_term(n, larger));
                return side > 0 ? reach + middle : reach - middle;
            });
            if (is_finite(offset)) cube.cut(normal * side, offset);  // it is not far below 0, as the boxes overlap
        }
    }
    return minimum(cube.share(), 1.0);
}

}  // namespace detail::inline BOXEN_ABI

inline namespace BOXEN_ABI {

/// From 0 to 1, and within 2^-23 of its exact value, relatively, or 2^-40 in double. It is 0 if they have no common
/// volume, or one is unbounded, and 1 for equal boxes that have a volume.
template <Real T>
[[nodiscard]] BOXEN_HOT T iou(const Box<T>& a, const Box<T>& b) noexcept {
    return detail::bounds_overlap(a, b) ? detail::narrow<T>(detail::overlap_share(a, b)) : 0;
}

/// The same within 2^-23, absolutely, or 2^-32 in double, however thin the boxes and wherever their faces coincide.
template <Real T, std::same_as<OrientedBox<T>> Shape>
[[nodiscard]] BOXEN_HOST_DEVICE T iou(const OrientedBox<T>& a, const Shape& b) noexcept {
    using namespace detail;
    if (is_beside(a, b) || has_gap(a, b, 0) || !has_volume(a) || !has_volume(b)) return 0;
    if (a == b) return 1;
    // The result errs by at most twice as much as the share, and by the relative error of the ratio.
    constexpr double tolerance = weight_tolerance<T> / 64;
    const auto volume_of = [](const OrientedBox<T>& box) {
        return [&box](auto n) { return absolute(volume_term(n, box)); };
    };
    const bool is_a_smaller = sign_of<T>([&](auto n) { return volume_of(a)(n) - volume_of(b)(n); }) <= 0;
    const OrientedBox<T>& smaller = is_a_smaller ? a : b;
    const OrientedBox<T>& larger = is_a_smaller ? b : a;
    const double ratio = minimum(ratio_of<T>(volume_of(smaller), volume_of(larger), tolerance), 1.0);
    const double common = pin(share_within(smaller, larger, tolerance) * ratio);
    return narrow<T>(divide(common, pin(1 + pin(ratio - common))));
}

}  // namespace BOXEN_ABI
}  // namespace boxen
