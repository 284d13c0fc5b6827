#pragma once

#include "boxen/core/box_line.hpp"

namespace boxen {

/// The points from a (t = 0) to b (t = 1). Tests never round b - a.
template <Real T>
struct Segment {
    Vec3<T> a;
    Vec3<T> b;

    BOXEN_INLINE constexpr bool operator==(const Segment&) const = default;
};

template <Real T>
Segment(Vec3<T>, Vec3<T>) -> Segment<T>;

using Segmentf = Segment<float>;
using Segmentd = Segment<double>;

template <Real T>
struct detail::LineTraits<Segment<T>> {
    BOXEN_INLINE BOXEN_HOT static constexpr Line<T> line(const Segment<T>& segment) noexcept {
        return {segment.a, segment.b, segment.a, 0, 1};
    }
};

inline namespace BOXEN_ABI {

/// True if both ends are finite. Any other segment meets nothing.
template <Real T>
[[nodiscard]] constexpr bool is_valid(const Segment<T>& segment) noexcept {
    return is_valid(segment.a) && is_valid(segment.b);
}

/// Empty if the segment is not valid.
template <Real T>
[[nodiscard]] constexpr Box<T> bounds_of(const Segment<T>& segment) noexcept {
    return is_valid(segment) ? Box<T>::from_corners(segment.a, segment.b) : Box<T>{};
}

}  // namespace BOXEN_ABI
}  // namespace boxen
