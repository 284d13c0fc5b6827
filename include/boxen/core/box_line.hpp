#pragma once

// A box against a Ray, PreparedRay, SlopeRay or Segment.

#include "boxen/core/detail/line_hits.hpp"

namespace boxen {

namespace detail::inline BOXEN_ABI {

/// A shape that brings its own filter offers it as LineTraits::verdict.
template <Real T, class Shape>
BOXEN_HOT Verdict line_verdict(const Box<T>& box, const Shape& shape) noexcept {
    if constexpr (requires { LineTraits<Shape>::verdict(box, shape); }) {
        return LineTraits<Shape>::verdict(box, shape);
    } else {
        return slab_verdict(box, make_slabs(as_line(shape)));
    }
}

}  // namespace detail::inline BOXEN_ABI

inline namespace BOXEN_ABI {

/// True if a point of the ray or segment is in the box or on it. Exact.
template <Real T, detail::LineOf<T> Shape>
[[nodiscard]] BOXEN_HOT bool intersects(const Box<T>& box, const Shape& line) noexcept {
    const detail::Verdict verdict = detail::line_verdict(box, line);
    if (verdict != detail::Verdict::unsure) [[likely]] {
        return verdict == detail::Verdict::yes;
    }
    return detail::passes_through(box, detail::as_line(line));
}

/// The range of t in which the ray or segment is in the box. Each end is within 4 ulp and within the line's range.
template <Real T, detail::LineOf<T> Shape>
[[nodiscard]] BOXEN_HOST_DEVICE std::optional<Interval<T>> clip(const Box<T>& box, const Shape& line) noexcept {
    if (!intersects(box, line)) return std::nullopt;
    const T t_enter = detail::entry_time(box, detail::as_line(line));
    return Interval<T>{t_enter, detail::exit_time(box, detail::as_line(line), t_enter)};
}

/// The first point in the solid box. From inside, or on a face, that is the line's start, with a zero normal.
template <Real T, detail::LineOf<T> Shape>
[[nodiscard]] BOXEN_HOST_DEVICE std::optional<Hit<T>> entrance(const Box<T>& box, const Shape& line) noexcept {
    if (!intersects(box, line)) return std::nullopt;
    return detail::entry_hit(box, detail::as_line(line));
}

/// The first point on one of the six faces, also from inside. An infinite bound has no face.
template <Real T, detail::LineOf<T> Shape>
[[nodiscard]] BOXEN_HOST_DEVICE std::optional<Hit<T>> surface_hit(const Box<T>& box, const Shape& line) noexcept {
    if (!intersects(box, line)) return std::nullopt;
    return detail::first_on_surface(box, detail::as_line(line));
}

}  // namespace BOXEN_ABI
}  // namespace boxen
