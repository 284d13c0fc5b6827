#pragma once

#include "bvh/ordinary.hpp"
#include "bvh/placement.hpp"
#include "mesh/storage/turned_lanes.hpp"

namespace boxen::detail {

/// Halving bounds can underflow, and a matrix stretches what is lost. u times this covers it.
template <Real T>
inline constexpr T least_probed_size = tiny<T> / roundoff<T>;

/// A box or triangle as it lies in the world, for bounds on its distance from others.
template <Real T>
struct GapProbe {
    Box<T> bounds;
    Vec3<T> center;
    Vec3<T> arms[3];     // half axes, or the ways to the corners
    Vec3<T> normals[2];  // two ways in which it is thin, or zero. A triangle's own is the first
    Vec3<T> longest;     // about the way in which it is long
    T reach = 0;         // rounding has moved it by under 12 u of this on each axis
    bool is_triangle = false;

    /// A box that is not empty.
    BOXEN_HOT static GapProbe of(const Box<T>& box) noexcept {
        const auto [x, y, z] = (box.max - box.min) / 2;
        GapProbe probe{box, (box.min + box.max) / 2, {{x, 0, 0}, {0, y, 0}, {0, 0, z}}, {}, {}, largest_in(box)};
        probe.longest = probe.arms[x >= maximum(y, z) ? 0 : y >= z ? 1 : 2];
        return probe;
    }

    BOXEN_HOT static GapProbe of(const Triangle<T>& t) noexcept {
        const Vec3<T> center = (t.a + t.b + t.c) * (T{1} / 3), e = t.b - t.a, f = t.c - t.a;
        const Vec3<T> normal = cross(e, f), longest = dot(e, e) > dot(f, f) ? e : f;
        const Box<T> bounds = hull(t);
        return {bounds,
                center,
                {t.a - center, t.b - center, t.c - center},
                {normal, cross(normal, longest)},
                longest,
                largest_in(bounds),
                true};
    }

    /// A box of a tree.
    BOXEN_HOT static GapProbe of(const Box<T>& box, const Placement<T>& placement) noexcept {
        const auto column = [&](int k) {
            return Vec3<T>{placement.matrix(0, k), placement.matrix(1, k), placement.matrix(2, k)};
        };
        return of(box, (box.min + box.max) / 2, column(0), column(1), column(2), (box.max - box.min) / 2, placement);
    }

    /// One that also has a turned box.
    BOXEN_HOT static GapProbe of(const Box<T>& box, const TurnedBox<T>& turned,
                                 const Placement<T>& placement) noexcept {
        const auto axis = [&](int k) { return placement.turn(turned.axes[k]); };
        return of(box, turned.center, axis(0), axis(1), axis(2), turned.halves, placement);
    }

private:
    BOXEN_HOT static GapProbe of(const Box<T>& box, const Vec3<T>& center, const Vec3<T>& u, const Vec3<T>& v,
                                 const Vec3<T>& w, const Vec3<T>& halves, const Placement<T>& placement) noexcept {
        const auto [x, y, z] = halves;
        const T size = largest_in({center, center}) + x + y + z + least_probed_size<T>;
        return {placement(box),
                placement(center),
                {u * x, v * y, w * z},
                {w, v},
                u,
                placement.stretch * size + placement.shift};
    }

    BOXEN_HOT static T largest_in(const Box<T>& box) noexcept {
        const auto on = [&](int axis) { return maximum(absolute(box.min[axis]), absolute(box.max[axis])); };
        return maximum(on(0), maximum(on(1), on(2)));
    }
};

/// A box as a turned one.
template <Real T>
BOXEN_HOT TurnedBox<T> unturned(const Box<T>& box) noexcept {
    return {(box.min + box.max) / 2, {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, (box.max - box.min) / 2};
}

}  // namespace boxen::detail
