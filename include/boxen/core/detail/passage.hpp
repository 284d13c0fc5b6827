#pragma once

// The exact stage for lines: where one enters and leaves a box. The line is valid and the box is not empty.

#include "boxen/core/box.hpp"
#include "boxen/core/line.hpp"
#include "boxen/exact/crossing.hpp"

namespace boxen::detail::inline BOXEN_ABI {

inline constexpr int no_axis = -1;

/// Where a line enters or leaves a box: on a face of `axis`, or else at an end of its own range, which may be endless.
template <Real T>
struct Endpoint {
    Crossing<T> crossing;
    int axis = no_axis;
    bool is_finite = false;
};

template <Real T>
BOXEN_HOT Endpoint<T> range_end(const T& t) noexcept {
    return {{pin(t), 0, 1, 0}, no_axis, is_finite(t)};
}

template <Real T>
BOXEN_HOT bool moves_along(const Line<T>& line, int axis) noexcept {
    return line.head[axis] != line.tail[axis];
}

template <Real T>
BOXEN_HOT T bound_met(const Box<T>& box, const Line<T>& line, int axis, bool entering) noexcept {
    const T bounds[2] = {box.max[axis], box.min[axis]};
    return bounds[(line.head[axis] > line.tail[axis]) == entering];
}

/// Not finite if the line never crosses that face.
template <Real T>
BOXEN_HOT Endpoint<T> face_point(const Box<T>& box, const Line<T>& line, int axis, bool entering) noexcept {
    const T bound = bound_met(box, line, axis, entering);
    return {make_crossing(bound, line.origin[axis], line.head[axis], line.tail[axis]), axis,
            moves_along(line, axis) && is_finite(bound)};
}

/// The latest of the line's start and its entries into the slabs. Ties go to the start, then to the lowest axis.
template <Real T>
BOXEN_HOST_DEVICE Endpoint<T> entry_point(const Box<T>& box, const Line<T>& line) noexcept {
    Endpoint<T> latest = range_end(line.t_min);
    for (int axis = 0; axis < 3; ++axis) {
        const Endpoint<T> face = face_point(box, line, axis, true);
        if (face.is_finite && (!latest.is_finite || compare(face.crossing, latest.crossing) > 0)) latest = face;
    }
    return latest;
}

/// The earliest of the line's exits from the slabs and its end. Ties go to the lowest axis, then to the end.
template <Real T>
BOXEN_HOST_DEVICE Endpoint<T> exit_point(const Box<T>& box, const Line<T>& line) noexcept {
    Endpoint<T> earliest = range_end(line.t_max);
    for (int axis = 2; axis >= 0; --axis) {
        const Endpoint<T> face = face_point(box, line, axis, false);
        if (face.is_finite && (!earliest.is_finite || compare(face.crossing, earliest.crossing) <= 0)) earliest = face;
    }
    return earliest;
}

template <Real T>
BOXEN_OUTLINED bool passes_through(const Box<T>& box, const Line<T>& line) noexcept {
    for (int axis = 0; axis < 3; ++axis) {
        const T origin = line.origin[axis];
        if (!moves_along(line, axis) && (origin < box.min[axis] || origin > box.max[axis])) return false;
    }
    const Endpoint<T> entry = entry_point(box, line);
    const Endpoint<T> exit = exit_point(box, line);
    return !entry.is_finite || !exit.is_finite || entry.axis == exit.axis ||
           compare(entry.crossing, exit.crossing) <= 0;
}

}  // namespace boxen::detail::inline BOXEN_ABI
