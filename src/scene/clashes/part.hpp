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

    Part(const Instance<T>& its_instance, const Execution& execution);

    /// True if both closed parts hold some point beside the endless line through t.a and t.b: a point that is moved
    /// from it by an infinitesimal towards t.c, and by a far smaller one to either side. The triangle has an area.
    [[nodiscard]] bool overlaps_beside(const Part& other, const Triangle<T>& t, Meter& meter) const;
};

}  // namespace boxen::detail
