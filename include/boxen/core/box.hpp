#pragma once

#include "boxen/core/detail/measures.hpp"
#include "boxen/core/vec3.hpp"
#include "boxen/exact/fail.hpp"

namespace boxen {

namespace detail::inline BOXEN_ABI {

/// The lower mins and the higher maxes of two boxes.
template <class B>
BOXEN_HOT constexpr B spanning(const B& a, const B& b) noexcept {
    return {{minimum(a.min.x, b.min.x), minimum(a.min.y, b.min.y), minimum(a.min.z, b.min.z)},
            {maximum(a.max.x, b.max.x), maximum(a.max.y, b.max.y), maximum(a.max.z, b.max.z)}};
}

}  // namespace detail::inline BOXEN_ABI

/// The closed, solid box of the points between `min` and `max`. It is empty unless each axis holds a real number;
/// `Box{}` is empty, and all empty boxes are equal. A `min` may be -inf and a `max` +inf.
///
/// The centre, sizes and corners of an empty box throw std::domain_error. Edits round to nearest.
template <Real T>
struct Box {
    // Finite, so that Box{} means the same under -ffast-math.
    Vec3<T> min{detail::largest<T>, detail::largest<T>, detail::largest<T>};
    Vec3<T> max{-detail::largest<T>, -detail::largest<T>, -detail::largest<T>};

    /// All space.
    [[nodiscard]] BOXEN_INLINE static constexpr Box everything() noexcept {
        const T far_end = detail::inf<T>();
        return {{-far_end, -far_end, -far_end}, {far_end, far_end, far_end}};
    }

    /// Empty if the point is not finite.
    [[nodiscard]] BOXEN_INLINE static constexpr Box from_point(const Vec3<T>& point) noexcept {
        return is_valid(point) ? Box{point, point} : Box{};
    }

    /// From any two opposite corners. Empty if either holds a NaN.
    [[nodiscard]] BOXEN_INLINE static constexpr Box from_corners(const Vec3<T>& a, const Vec3<T>& b) noexcept {
        return Box{{a.x < b.x ? a.x : b.x, a.y < b.y ? a.y : b.y, a.z < b.z ? a.z : b.z},
                   {a.x < b.x ? b.x : a.x, a.y < b.y ? b.y : a.y, a.z < b.z ? b.z : a.z}}
            .canonical();
    }

    /// `size` is the full edge. Empty if it is negative.
    [[nodiscard]] BOXEN_INLINE static constexpr Box from_center_size(const Vec3<T>& center,
                                                                     const Vec3<T>& size) noexcept {
        return size.x < 0 || size.y < 0 || size.z < 0 ? Box{} : from_point(center).expanded(size / 2);
    }
    [[nodiscard]] BOXEN_INLINE static constexpr Box from_center_size(const Vec3<T>& center, T size) noexcept {
        return from_center_size(center, {size, size, size});
    }

    /// The smallest box of this type that holds the other.
    template <Real U>
    [[nodiscard]] BOXEN_INLINE static constexpr Box from(const Box<U>& other) noexcept {
        if (other.is_empty()) return {};
        if constexpr (sizeof(U) <= sizeof(T)) {
            return {Vec3<T>::from(other.min), Vec3<T>::from(other.max)};
        } else {
            Box box;
            for (int axis = 0; axis < 3; ++axis) {
                box.min[axis] = detail::round_toward<T>(other.min[axis], false);
                box.max[axis] = detail::round_toward<T>(other.max[axis], true);
            }
            return box;
        }
    }

    [[nodiscard]] BOXEN_INLINE BOXEN_HOT constexpr bool is_empty() const noexcept {
        return !(detail::holds_a_real(min.x, max.x) && detail::holds_a_real(min.y, max.y) &&
                 detail::holds_a_real(min.z, max.z));
    }

    /// False if the box reaches infinity. An empty box is bounded.
    [[nodiscard]] BOXEN_INLINE constexpr bool is_bounded() const noexcept {
        return (is_valid(min) && is_valid(max)) || is_empty();
    }

    BOXEN_INLINE constexpr bool operator==(const Box& other) const noexcept {
        return is_empty() || other.is_empty() ? is_empty() == other.is_empty() : min == other.min && max == other.max;
    }

    /// Also throws for an unbounded box.
    [[nodiscard]] BOXEN_INLINE constexpr Vec3<T> center() const {
        require_points("boxen: an empty box has no centre");
        if (!is_bounded()) detail::fail<std::domain_error>("boxen: an unbounded box has no centre");
        return {detail::midpoint(min.x, max.x), detail::midpoint(min.y, max.y), detail::midpoint(min.z, max.z)};
    }

    [[nodiscard]] BOXEN_INLINE constexpr Vec3<T> size() const {
        require_points("boxen: an empty box has no size");
        return max - min;
    }

    [[nodiscard]] BOXEN_INLINE constexpr T min_size() const {
        const Vec3<T> edges = size();
        return detail::minimum(edges.x, detail::minimum(edges.y, edges.z));
    }

    [[nodiscard]] BOXEN_INLINE constexpr T max_size() const {
        const Vec3<T> edges = size();
        return detail::maximum(edges.x, detail::maximum(edges.y, edges.z));
    }

    [[nodiscard]] BOXEN_INLINE BOXEN_HOST_DEVICE T mean_size() const {
        require_points("boxen: an empty box has no size");
        return detail::mean_edge(min, max);
    }

    /// 0, 1 or 2, by exact size; the lowest of equals.
    [[nodiscard]] BOXEN_INLINE BOXEN_HOST_DEVICE int longest_axis() const {
        require_points("boxen: an empty box has no longest axis");
        return detail::longest_edge(min, max);
    }

    /// 0 for an empty or flat box, even an unbounded one.
    [[nodiscard]] BOXEN_INLINE BOXEN_HOST_DEVICE T volume() const noexcept {
        return is_empty() ? 0 : detail::volume(min, max);
    }
    [[nodiscard]] BOXEN_INLINE BOXEN_HOST_DEVICE T surface_area() const noexcept {
        return is_empty() ? 0 : detail::area(min, max);
    }

    /// z varies fastest, then y.
    [[nodiscard]] BOXEN_INLINE constexpr std::array<Vec3<T>, 8> corners() const {
        require_points("boxen: an empty box has no corners");
        std::array<Vec3<T>, 8> points;
        for (std::size_t i = 0; i < 8; ++i) {
            points[i] = {(i & 4) != 0 ? max.x : min.x, (i & 2) != 0 ? max.y : min.y, (i & 1) != 0 ? max.z : min.z};
        }
        return points;
    }

    /// The distance from the origin (from the z axis, for the xy forms) to the farthest corner; 0 for an empty box.
    [[nodiscard]] BOXEN_INLINE BOXEN_HOST_DEVICE T origin_radius() const noexcept { return length(reach()); }
    [[nodiscard]] BOXEN_INLINE BOXEN_HOST_DEVICE T origin_radius_squared() const noexcept {
        return detail::rounded_dot(reach(), reach());
    }
    [[nodiscard]] BOXEN_INLINE BOXEN_HOST_DEVICE T origin_radius_xy() const noexcept { return length(reach_xy()); }
    [[nodiscard]] BOXEN_INLINE BOXEN_HOST_DEVICE T origin_radius_xy_squared() const noexcept {
        return detail::rounded_dot(reach_xy(), reach_xy());
    }

    /// Moves each face out by the margin. Shrunk too far, the box is empty.
    [[nodiscard]] BOXEN_INLINE constexpr Box expanded(const Vec3<T>& margin) const noexcept {
        return is_empty() ? Box{} : Box{min - margin, max + margin}.canonical();
    }
    [[nodiscard]] BOXEN_INLINE constexpr Box expanded(T margin) const noexcept {
        return expanded({margin, margin, margin});
    }

    [[nodiscard]] BOXEN_INLINE constexpr Box translated(const Vec3<T>& offset) const noexcept {
        return is_empty() ? Box{} : Box{min + offset, max + offset}.canonical();
    }

    /// The smallest box that holds both. An empty box, or a point that is not finite, adds nothing.
    [[nodiscard]] BOXEN_INLINE BOXEN_HOT constexpr Box merged(const Box& other) const noexcept {
        if (other.is_empty()) return canonical();
        if (is_empty()) return other;
        return detail::spanning(*this, other);
    }
    [[nodiscard]] BOXEN_INLINE BOXEN_HOT constexpr Box merged(const Vec3<T>& point) const noexcept {
        if (!is_valid(point)) return canonical();
        if (is_empty()) return {point, point};
        return detail::spanning(*this, Box{point, point});
    }
    [[nodiscard]] BOXEN_INLINE BOXEN_HOT constexpr Box merged(const detail::Triple<T>& point) const noexcept {
        return merged(Vec3<T>::from(point));
    }

    BOXEN_INLINE constexpr Box& expand(const Vec3<T>& margin) noexcept { return *this = expanded(margin); }
    BOXEN_INLINE constexpr Box& expand(T margin) noexcept { return *this = expanded(margin); }
    BOXEN_INLINE constexpr Box& translate(const Vec3<T>& offset) noexcept { return *this = translated(offset); }
    BOXEN_INLINE BOXEN_HOT constexpr Box& merge(const Box& other) noexcept { return *this = merged(other); }
    BOXEN_INLINE BOXEN_HOT constexpr Box& merge(const Vec3<T>& point) noexcept { return *this = merged(point); }
    BOXEN_INLINE BOXEN_HOT constexpr Box& merge(const detail::Triple<T>& point) noexcept {
        return *this = merged(point);
    }

private:
    [[nodiscard]] BOXEN_INLINE BOXEN_HOT constexpr Box canonical() const noexcept { return is_empty() ? Box{} : *this; }

    BOXEN_INLINE constexpr void require_points(const char* message) const {
        if (is_empty()) detail::fail<std::domain_error>(message);
    }

    [[nodiscard]] BOXEN_INLINE BOXEN_HOST_DEVICE Vec3<T> reach() const noexcept {
        if (is_empty()) return {};
        return {detail::maximum(-min.x, max.x), detail::maximum(-min.y, max.y), detail::maximum(-min.z, max.z)};
    }

    [[nodiscard]] BOXEN_INLINE BOXEN_HOST_DEVICE Vec3<T> reach_xy() const noexcept { return {reach().x, reach().y, 0}; }
};

template <Real T>
Box(Vec3<T>, Vec3<T>) -> Box<T>;

using Boxf = Box<float>;
using Boxd = Box<double>;

inline namespace BOXEN_ABI {

/// False for an empty box, which meets nothing.
template <Real T>
[[nodiscard]] constexpr bool is_valid(const Box<T>& box) noexcept {
    return !box.is_empty();
}

}  // namespace BOXEN_ABI
}  // namespace boxen
