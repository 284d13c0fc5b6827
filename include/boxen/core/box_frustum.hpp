#pragma once

// A box against a frustum. Each answer is exact for the planes as stored.

#include "boxen/core/detail/half_spaces.hpp"
#include "boxen/core/detail/plane_lanes.hpp"
#include "boxen/core/frustum.hpp"

namespace boxen {

enum class Containment { outside, partial, inside };

namespace detail::inline BOXEN_ABI {

template <Real T>
BOXEN_OUTLINED bool reaches_every_plane(const Box<T>& box, const Frustum<T>& frustum) noexcept {
    if (box.is_empty() || !is_valid(frustum)) return false;
    for (const Plane<T>& plane : frustum.planes) {
        if (extreme_sign(box, plane, 1) < 0) return false;
    }
    return true;
}

}  // namespace detail::inline BOXEN_ABI

inline namespace BOXEN_ABI {

/// The usual culling test: false if the box is empty or wholly behind one plane. It can be true for a box just beyond
/// an edge or corner of the frustum.
template <Real T>
[[nodiscard]] BOXEN_HOT bool may_intersect(const Box<T>& box, const Frustum<T>& frustum) noexcept {
    const detail::Verdict verdict = detail::reach_verdict(box, frustum);
    return verdict == detail::Verdict::unsure ? detail::reaches_every_plane(box, frustum)
                                              : verdict == detail::Verdict::yes;
}

/// `outside` unless may_intersect, `inside` if no point of the box is behind any plane, else `partial`.
template <Real T>
[[nodiscard]] BOXEN_HOST_DEVICE Containment classify(const Box<T>& box, const Frustum<T>& frustum) noexcept {
    if (!may_intersect(box, frustum)) return Containment::outside;
    for (const Plane<T>& plane : frustum.planes) {
        if (detail::extreme_sign(box, plane, -1) < 0) return Containment::partial;
    }
    return Containment::inside;
}

/// True if a point is in both, with no false positive at the frustum's edges and corners.
template <Real T>
[[nodiscard]] BOXEN_HOST_DEVICE bool intersects(const Box<T>& box, const Frustum<T>& frustum) noexcept {
    if (!may_intersect(box, frustum)) return false;
    Plane<T> cutting[6];
    Plane<T>* end = cutting;
    for (const Plane<T>& plane : frustum.planes) {
        if (detail::extreme_sign(box, plane, -1) < 0) *end++ = plane;
    }
    return !detail::any_blend_separates(box, detail::PlaneSet<T, 0>{}, cutting, end);
}

}  // namespace BOXEN_ABI
}  // namespace boxen
