#pragma once

#include "scene/instances/solids.hpp"

namespace boxen::detail {

/// An instance as one side of a clash.
template <Real T>
struct Part {
    const Instance<T>& instance;
    InsideTest<T> test;
    const Solid<T>& solid;  // of its mesh
    Box<T> bounds;          // the smallest
    bool is_closed;         // its edges cancel, and its matrix has not flattened it
    double reach;           // see placing_reach
    // Its mesh's box as it lies in the world, and the unit normals of that.
    Vec3d center;
    Vec3d arms[3];
    Vec3d normals[3];

    Part(const Instance<T>& its_instance, const Execution& execution);

    /// True if some of its surface may bound nothing.
    [[nodiscard]] bool may_have_sheet() const noexcept { return !is_closed || solid.has_sheet; }
    /// Its faces, less what its own shells bury, before they are placed.
    [[nodiscard]] const MeshData<T>& boundary(Meter& meter) const;
};

/// No number that placing a vertex rounds is larger. The instance is not empty.
template <Real T>
double placing_reach(const Instance<T>& instance) noexcept;

/// No default tolerance is more than this share of the greater reach. Placing a vertex errs by 4 u of it on each axis,
/// and measuring a depth, which is done in double, by some tens of u of that.
template <Real T>
inline constexpr double usual_tolerance = (std::same_as<T, float> ? 16 : 64) * static_cast<double>(roundoff<T>);

/// A few roundings of the pair's coordinates, but little of a part that is far away for its size.
template <Real T>
double default_tolerance(const Part<T>& a, const Part<T>& b) noexcept;

/// What the boxes of two parts leave room for, but for a default tolerance.
struct Room {
    double gap = -inf<double>();       // they are at least so far apart, or can be parted by a move of minus that
    double thickness = inf<double>();  // of their common solid, at most
    double reaches[2] = {inf<double>(), inf<double>()};  // of each surface into the other solid, at most

    template <Real T>
    static Room of(const Part<T>& a, const Part<T>& b) noexcept;

    [[nodiscard]] double depth() const noexcept { return maximum(thickness, maximum(reaches[0], reaches[1])); }
};

}  // namespace boxen::detail
