#pragma once

// What is inside an instance.

#include "scene/instances/data.hpp"

namespace boxen::detail {

template <Real T>
struct Solid {
    const Instance<T>& instance;
    const Shells& shells;
    Box<T> bounds;   // the smallest
    bool is_closed;  // and not flattened by its matrix

    Solid(const Instance<T>& its_instance, const Execution& execution);

    /// For a way out, with so many more triangles left by their front than by their back.
    [[nodiscard]] bool is_inside_by(int count) const noexcept {
        return shells.is_closed && !shells.do_edges_cancel ? count % 2 != 0 : count != 0;
    }

    /// For a point that is not on the surface. An open mesh holds it if five of the six ways along the axes say so.
    [[nodiscard]] bool holds(const Vec3<T>& point, Meter& meter) const;

    /// True if both closed solids hold some point beside the endless line through t.a and t.b: a point that is moved
    /// from it by an infinitesimal towards t.c, and by a far smaller one to either side. The triangle has an area.
    [[nodiscard]] bool overlaps_beside(const Solid& other, const Triangle<T>& t, Meter& meter) const;
};

}  // namespace boxen::detail
