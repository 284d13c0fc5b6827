#pragma once

#include <optional>

#include "boxen/core/overlap.hpp"
#include "boxen/exact/crossing.hpp"

namespace boxen {

/// Where a moving box first runs into another.
template <Real T>
struct Contact {
    T t = 0;         ///< The share of the displacement made, within 4 ulp.
    Vec3<T> normal;  ///< Of the obstacle's face; zero if the boxes overlapped at the start.
    Box<T> box;      ///< The moved box, touching that face exactly.

    BOXEN_INLINE constexpr bool operator==(const Contact&) const = default;
};

using Contactf = Contact<float>;
using Contactd = Contact<double>;

namespace detail::inline BOXEN_ABI {

/// The exact start of an overlap, and the set of axes on which it starts then: several on an edge, none if the boxes
/// overlap from the first.
template <Real T>
struct Impact {
    Crossing<T> when;
    unsigned axes = 0;

    [[nodiscard]] BOXEN_HOST_DEVICE T t() const noexcept { return minimum(absolute(narrow<T>(time_of(when))), T{1}); }
};

// On each axis the boxes overlap during an open interval of time. They collide if the three share a time in [0, 1].
template <Real T>
BOXEN_HOST_DEVICE std::optional<Impact<T>> first_impact(const Box<T>& moving, const Vec3<T>& displacement,
                                                        const Box<T>& obstacle) noexcept {
    if (moving.is_empty() || obstacle.is_empty() || !is_valid(displacement)) return std::nullopt;
    Impact<T> impact;
    Crossing<T> end{1, 0, 1, 0};
    for (int axis = 0; axis < 3; ++axis) {
        const bool is_before = moving.max[axis] <= obstacle.min[axis];
        const bool is_after = moving.min[axis] >= obstacle.max[axis];
        if ((is_before && displacement[axis] <= 0) || (is_after && displacement[axis] >= 0)) return std::nullopt;
        if (displacement[axis] == 0) continue;
        const Crossing<T> max_to_min = make_crossing(obstacle.min[axis], moving.max[axis], displacement[axis], T{0});
        const Crossing<T> min_to_max = make_crossing(obstacle.max[axis], moving.min[axis], displacement[axis], T{0});
        const Crossing<T>& meeting = displacement[axis] > 0 ? max_to_min : min_to_max;
        const Crossing<T>& parting = displacement[axis] > 0 ? min_to_max : max_to_min;
        if (is_finite(parting.to) && is_finite(parting.from) && compare(parting, end) < 0) end = parting;
        if (!is_before && !is_after) continue;
        const int order = impact.axes == 0 ? 1 : compare(meeting, impact.when);
        if (order > 0) impact = {meeting, 0};
        if (order >= 0) impact.axes |= 1U << axis;
    }
    if (compare(impact.when, end) >= 0) return std::nullopt;
    return impact;
}

/// Shifts a box along an axis until its leading face is at `wall`, but no face to behind where it was in `start`.
template <Real T>
BOXEN_HOST_DEVICE void rest_against(Box<T>& box, const Box<T>& start, int axis, bool rising, T wall) noexcept {
    const T start_lead = rising ? start.max[axis] : start.min[axis];
    const T start_trail = rising ? start.min[axis] : start.max[axis];
    T trail = start_trail;
    if (start_trail == start_lead) {
        trail = wall;
    } else if (is_finite(start_trail) && wall != start_lead) {
        trail = position_at(Crossing<T>{1, 0, 1, 0}, 1.0, wall, start_trail, start_lead);
        trail = rising ? clamp(trail, start_trail, wall) : clamp(trail, wall, start_trail);
    }
    box.min[axis] = rising ? trail : wall;
    box.max[axis] = rising ? wall : trail;
}

/// The contact of an impact, on the face of `axis`, which is one of the impact's.
template <Real T>
BOXEN_HOST_DEVICE Contact<T> contact_on(int axis, const Impact<T>& impact, const Box<T>& moving,
                                        const Vec3<T>& displacement, const Box<T>& obstacle) noexcept {
    Contact<T> contact{impact.t(), {}, moving};
    if (impact.axes == 0) return contact;
    const double time = minimum(time_of(impact.when), 1.0);
    for (int k = 0; k < 3; ++k) {
        const bool rising = displacement[k] > 0;
        if ((impact.axes >> k & 1) != 0) {
            rest_against(contact.box, moving, k, rising, rising ? obstacle.min[k] : obstacle.max[k]);
            continue;
        }
        for (T* bound : std::array<T*, 2>{&contact.box.min[k], &contact.box.max[k]}) {
            if (!is_finite(*bound)) continue;
            *bound = position_at(impact.when, time, *bound, displacement[k], T{0});
            if (!is_finite(*bound)) *bound = rising ? largest<T> : -largest<T>;
        }
        contact.box.min[k] = minimum(contact.box.min[k], contact.box.max[k]);
    }
    contact.normal[axis] = displacement[axis] > 0 ? T{-1} : T{1};
    return contact;
}

}  // namespace detail::inline BOXEN_ABI

inline namespace BOXEN_ABI {

/// The first contact, if interiors_intersect holds for some t in [0, 1] as `moving` goes by t * displacement. So
/// resting, sliding and leaving are free. Exact. On an edge, the normal is that of the lowest axis.
template <Real T>
[[nodiscard]] BOXEN_HOST_DEVICE std::optional<Contact<T>> sweep(const Box<T>& moving, const Vec3<T>& displacement,
                                                                const Box<T>& obstacle) noexcept {
    const auto impact = detail::first_impact(moving, displacement, obstacle);
    if (!impact) return std::nullopt;
    return detail::contact_on(std::countr_zero(impact->axes), *impact, moving, displacement, obstacle);
}

}  // namespace BOXEN_ABI
}  // namespace boxen
