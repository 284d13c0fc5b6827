#pragma once

// The leaves of a Mesh for boxes and points. They are scalar, so they are compiled once for all targets.

#include "base/bits.hpp"
#include "filters/triangle_lanes.hpp"
#include "mesh/parity.hpp"

namespace boxen::detail {

/// Those of the lanes whose triangle meets the box.
template <Real T>
BOXEN_OUTLINED unsigned triangles_meeting(const Box<T>& box, const TriangleLanes<T>& triangles,
                                          unsigned lanes) noexcept {
    unsigned found = 0;
    while (lanes != 0) {
        const unsigned lane = take_lowest(lanes);
        const Triangle<T> triangle = triangles.get(lane);
        found |= unsigned{boxen::contains(box, triangle.a) || intersects(box, triangle)} << lane;
    }
    return found;
}

/// What some triangles are to the line upward from a point.
enum class Parity { even, odd, on_surface };

template <Real T>
BOXEN_OUTLINED Parity parity_above(const Vec3<T>& point, const TriangleLanes<T>& triangles, unsigned lanes) noexcept {
    bool is_odd = false;
    while (lanes != 0) {
        const Triangle<T> triangle = triangles.get(take_lowest(lanes));
        if (lies_on(triangle, point)) return Parity::on_surface;
        is_odd = is_odd != crosses_above(triangle, point);
    }
    return is_odd ? Parity::odd : Parity::even;
}

}  // namespace boxen::detail
