#pragma once

// The leaves of a Mesh for boxes and points. They are scalar, so they are compiled once for all targets.

#include "base/bits.hpp"
#include "filters/triangle_lanes.hpp"
#include "mesh/kernels.hpp"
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

/// Adds the triangles in those lanes.
template <Real T>
[[gnu::noinline]] void add_passages(const Vec3<T>& point, Way way, const TriangleLanes<T>& triangles, unsigned lanes,
                                    Passages& passages) noexcept {
    // A turn of space that takes the way to +z. If the way falls, it reverses two axes.
    const auto turned = [&](const Vec3<T>& v) {
        const int i = next_axis(way.axis);
        return way.rises ? Vec3<T>{v[i], v[next_axis(i)], v[way.axis]} : Vec3<T>{v[i], -v[next_axis(i)], -v[way.axis]};
    };
    while (lanes != 0) {
        const Triangle<T> t = triangles.get(take_lowest(lanes));
        passages.is_on_surface = passages.is_on_surface || lies_on(t, point);
        passages.count += crossing_above(Triangle<T>{turned(t.a), turned(t.b), turned(t.c)}, turned(point));
    }
}

}  // namespace boxen::detail
