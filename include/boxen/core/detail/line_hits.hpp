#pragma once

// The numbers reported where a line meets a box. The line is valid and the box is not empty.

#include <optional>

#include "boxen/core/detail/passage.hpp"
#include "boxen/core/detail/slabs.hpp"

namespace boxen::detail::inline BOXEN_ABI {

template <Real T>
BOXEN_HOT double face_time(const Box<T>& box, const Line<T>& line, int axis, bool entering) noexcept {
    return time_of(bound_met(box, line, axis, entering), line.origin[axis], line.head[axis], line.tail[axis]);
}

/// When the line enters each slab, by time_of; its start on an axis that it does not move along.
struct EntryTimes {
    double on[3];

    [[nodiscard]] BOXEN_HOT double latest() const noexcept { return maximum(maximum(on[0], on[1]), on[2]); }
    [[nodiscard]] BOXEN_HOT double second() const noexcept {
        return maximum(minimum(on[0], on[1]), minimum(maximum(on[0], on[1]), on[2]));
    }
};

template <Real T>
BOXEN_HOT EntryTimes entry_times(const Box<T>& box, const Line<T>& line) noexcept {
    const auto on = [&](int axis) {
        return moves_along(line, axis) ? face_time(box, line, axis, true) : widen(line.t_min);
    };
    return {{on(0), on(1), on(2)}};
}

template <Real T>
BOXEN_OUTLINED bool starts_inside(Box<T> box, const Line<T>& line) noexcept {
    return entry_point(box, line).axis == no_axis;
}

/// The reported t of an entrance. It is the greatest of three monotonic roundings, so a box inside another never gets a
/// lower one, and a tree can prune by it.
template <Real T>
BOXEN_HOT T entry_time(const Box<T>& box, const Line<T>& line, const EntryTimes& times) noexcept {
    const T t_min = pin(line.t_min);
    const T t = minimum(maximum(narrow<T>(times.latest()), t_min), pin(line.t_max));
    // Rounding can carry a face's time just past a start that is not 0.
    if (t_min != 0 && t > t_min && t <= above(t_min, tiny<T>, false) && starts_inside(box, line)) [[unlikely]] {
        return t_min;
    }
    return t;
}

template <Real T>
BOXEN_HOT T entry_time(const Box<T>& box, const Line<T>& line) noexcept {
    return entry_time(box, line, entry_times(box, line));
}

/// The reported t of an exit, for a line that enters at `t_enter`.
template <Real T>
BOXEN_HOST_DEVICE T exit_time(const Box<T>& box, const Line<T>& line, T t_enter) noexcept {
    double earliest = widen(line.t_max);
    for (int axis = 0; axis < 3; ++axis) {
        if (moves_along(line, axis)) earliest = minimum(face_time(box, line, axis, false), earliest);
    }
    return maximum(narrow<T>(earliest), t_enter);
}

/// The hit at an endpoint, to be reported at `t`. Its point is finite and in the box, and on the endpoint's face if it
/// has one.
template <Real T>
BOXEN_HOST_DEVICE Hit<T> hit_at(const Box<T>& box, const Line<T>& line, const Endpoint<T>& endpoint, bool entering,
                                T t) noexcept {
    Hit<T> hit{t, line.origin, {}};
    const double time = time_of(endpoint.crossing);
    BOXEN_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
        if (!moves_along(line, axis)) continue;
        const bool rises = line.head[axis] > line.tail[axis];
        T position = rises ? -largest<T> : largest<T>;
        if (endpoint.is_finite) {
            position = position_at(endpoint.crossing, time, line.origin[axis], line.head[axis], line.tail[axis]);
            if (!is_finite(position)) position = position < 0 ? -largest<T> : largest<T>;
        }
        const bool is_face = axis == endpoint.axis;
        hit.point[axis] =
            is_face ? bound_met(box, line, axis, entering) : clamp(position, box.min[axis], box.max[axis]);
        hit.normal[axis] = !is_face ? T{0} : rises == entering ? T{-1} : T{1};
    }
    return hit;
}

template <Real T>
BOXEN_OUTLINED Hit<T> general_entry_hit(Box<T> box, const Line<T>& line, T t) noexcept {
    return hit_at(box, line, entry_point(box, line), true, t);
}

/// The entrance of a line that meets the box, to be reported at `t`.
template <Real T>
BOXEN_HOT Hit<T> entry_hit(const Box<T>& box, const Line<T>& line, const EntryTimes& times, T t) noexcept {
    // The usual case, with no branch on the axis: one face's time is clear of the others' and of the start by more than
    // their errors of 3.01 u and one underflow, and no position overflows. It gives what the general case would.
    const double latest = times.latest();
    const double clear = pin(pin(latest * (1 - 16 * roundoff<double>)) - 4 * tiny<double>);
    if (is_finite(latest) && clear > maximum(times.second(), maximum(widen(line.t_min), 0.0))) [[likely]] {
        T point[3];
        T normal[3];
        T total = 0;
        BOXEN_UNROLL
        for (int axis = 0; axis < 3; ++axis) {
            const T position = narrow<T>(advanced(line.origin[axis], latest, line.head[axis], line.tail[axis]));
            const auto face = Bits<T>{0} - Bits<T>{times.on[axis] > clear};
            const auto rises = static_cast<Bits<T>>(line.head[axis] > line.tail[axis]);
            point[axis] = from_bits<T>((face & to_bits(bound_met(box, line, axis, true))) |
                                       (~face & to_bits(clamp(position, box.min[axis], box.max[axis]))));
            normal[axis] = from_bits<T>(face & (to_bits(T{1}) | rises * sign_bit<T>));
            total += absolute(position);
        }
        if (is_finite(total)) return {t, Vec3<T>::from(point), Vec3<T>::from(normal)};
    }
    return general_entry_hit(box, line, t);
}

template <Real T>
BOXEN_HOT Hit<T> entry_hit(const Box<T>& box, const Line<T>& line) noexcept {
    const EntryTimes times = entry_times(box, line);
    return entry_hit(box, line, times, entry_time(box, line, times));
}

/// The first point on a face, for a line that meets the box.
template <Real T>
BOXEN_HOST_DEVICE std::optional<Hit<T>> first_on_surface(const Box<T>& box, const Line<T>& line) noexcept {
    const Endpoint<T> entry = entry_point(box, line);
    const T t_enter = entry_time(box, line);
    if (entry.axis != no_axis) return hit_at(box, line, entry, true, t_enter);
    // The start is in the box. It may lie on a face that the line crosses, or on one that it runs along.
    for (int axis = 0; axis < 3 && entry.is_finite; ++axis) {
        for (const bool entering : std::array<bool, 2>{true, false}) {
            const Endpoint<T> face = face_point(box, line, axis, entering);
            if (face.is_finite && compare(face.crossing, entry.crossing) == 0) {
                return hit_at(box, line, face, entering, t_enter);
            }
        }
    }
    for (int axis = 0; axis < 3; ++axis) {
        const T origin = line.origin[axis];
        if (!moves_along(line, axis) && (origin == box.min[axis] || origin == box.max[axis])) {
            Hit<T> hit = hit_at(box, line, entry, true, t_enter);
            hit.normal[axis] = origin == box.min[axis] ? T{-1} : T{1};
            return hit;
        }
    }
    const Endpoint<T> exit = exit_point(box, line);
    if (exit.axis == no_axis) return std::nullopt;
    return hit_at(box, line, exit, false, exit_time(box, line, t_enter));
}

}  // namespace boxen::detail::inline BOXEN_ABI
