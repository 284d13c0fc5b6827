#pragma once

// What rays and segments have in common.

#include "boxen/core/vec3.hpp"

namespace boxen {

/// Where a ray or segment meets a box. `normal` is the outward axis of the face, or zero for a start in the box.
template <Real T>
struct Hit {
    T t = 0;
    Vec3<T> point;
    Vec3<T> normal;

    BOXEN_INLINE constexpr bool operator==(const Hit&) const = default;
};

/// The part of a ray or segment that lies in a box.
template <Real T>
struct Interval {
    T t_enter = 0;
    T t_exit = 0;

    BOXEN_INLINE constexpr bool operator==(const Interval&) const = default;
};

using Hitf = Hit<float>;
using Hitd = Hit<double>;
using Intervalf = Interval<float>;
using Intervald = Interval<double>;

namespace detail {

/// origin + t (head - tail) for t in [t_min, t_max]. The direction stays a difference, so a segment's is not rounded.
template <Real T>
struct Line {
    Vec3<T> origin;
    Vec3<T> head;
    Vec3<T> tail;
    T t_min = 0;
    T t_max = 0;
};

/// Specialised for each shape that is a line, with `static Line<T> line(const Shape&)`.
template <class Shape>
struct LineTraits {};

template <Real T>
struct LineTraits<Line<T>> {
    BOXEN_INLINE BOXEN_HOT static constexpr Line<T> line(const Line<T>& self) noexcept { return self; }
};

template <class Shape, class T>
concept LineOf = std::same_as<decltype(LineTraits<Shape>::line(std::declval<const Shape&>())), Line<T>>;

inline namespace BOXEN_ABI {

template <class Shape>
BOXEN_HOT constexpr auto as_line(const Shape& shape) noexcept {
    return LineTraits<Shape>::line(shape);
}

template <Real T>
BOXEN_HOT constexpr bool is_valid(const Line<T>& line) noexcept {
    return is_valid(line.origin) && is_valid(line.head) && is_valid(line.tail) && holds_a_real(line.t_min, line.t_max);
}

}  // namespace BOXEN_ABI
}  // namespace detail
}  // namespace boxen
