#pragma once

#include <array>
#include <utility>

#include "boxen/exact/floats.hpp"

namespace boxen {

namespace detail {

template <class N>
concept Number = std::is_arithmetic_v<std::remove_cvref_t<N>> && sizeof(N) <= sizeof(double);

template <class V>
concept HasXyz = Number<decltype(V::x)> && Number<decltype(V::y)> && Number<decltype(V::z)>;

template <auto Count>
concept Three = (Count == 3);

/// As an array, std::array, std::span or Eigen's vector does.
template <class V>
concept DeclaresThreeElements =
    Three<std::extent_v<V>> || Three<std::tuple_size<V>::value> || Three<V::extent> || Three<V::SizeAtCompileTime>;

template <class V>
concept ComesInOtherLengths = std::is_array_v<V> || std::is_pointer_v<V> || Number<decltype(V::x)> ||
    Number<decltype(std::declval<const V&>().size())>;

template <class V>
concept HasThreeElements = Number<decltype(std::declval<const V&>()[0])> &&
    (DeclaresThreeElements<V> || !ComesInOtherLengths<V>);

}  // namespace detail

/// What Vec3::from takes: a type with the numbers x, y and z (glm, assimp) or [0], [1] and [2] (Eigen, arrays).
/// A pointer or a list of any length is none, so that many numbers are never taken for their first three.
template <class V>
concept PointLike = detail::HasXyz<std::remove_cvref_t<V>> || detail::HasThreeElements<std::remove_cvref_t<V>>;

/// A point or a direction.
template <Real T>
struct Vec3 {
    T x = 0;
    T y = 0;
    T z = 0;

    /// Converts each coordinate, rounding to nearest.
    template <PointLike V>
    [[nodiscard]] BOXEN_INLINE static constexpr Vec3 from(const V& v) {
        if constexpr (detail::HasXyz<V>) {
            return {static_cast<T>(v.x), static_cast<T>(v.y), static_cast<T>(v.z)};
        } else {
            return {static_cast<T>(v[0]), static_cast<T>(v[1]), static_cast<T>(v[2])};
        }
    }

    template <PointLike V>
    [[nodiscard]] BOXEN_INLINE constexpr V to() const {
        if constexpr (detail::HasXyz<V>) {
            using N = decltype(V::x);
            return V{static_cast<N>(x), static_cast<N>(y), static_cast<N>(z)};
        } else {
            using N = std::remove_cvref_t<decltype(std::declval<const V&>()[0])>;
            return V{static_cast<N>(x), static_cast<N>(y), static_cast<N>(z)};
        }
    }

    /// The axis is 0, 1 or 2.
    [[nodiscard]] BOXEN_INLINE constexpr T& operator[](std::integral auto axis) noexcept {
        return axis == 0 ? x : axis == 1 ? y : z;
    }
    [[nodiscard]] BOXEN_INLINE constexpr const T& operator[](std::integral auto axis) const noexcept {
        return axis == 0 ? x : axis == 1 ? y : z;
    }

    BOXEN_INLINE constexpr Vec3& operator+=(const Vec3& v) noexcept { return *this = *this + v; }
    BOXEN_INLINE constexpr Vec3& operator-=(const Vec3& v) noexcept { return *this = *this - v; }
    BOXEN_INLINE constexpr Vec3& operator*=(T s) noexcept { return *this = *this * s; }
    BOXEN_INLINE constexpr Vec3& operator/=(T s) noexcept { return *this = *this / s; }

    BOXEN_INLINE constexpr bool operator==(const Vec3& v) const noexcept { return x == v.x && y == v.y && z == v.z; }
    BOXEN_INLINE constexpr Vec3 operator-() const noexcept { return {-x, -y, -z}; }
    BOXEN_INLINE constexpr Vec3 operator+(const Vec3& v) const noexcept { return {x + v.x, y + v.y, z + v.z}; }
    BOXEN_INLINE constexpr Vec3 operator-(const Vec3& v) const noexcept { return {x - v.x, y - v.y, z - v.z}; }
    BOXEN_INLINE constexpr Vec3 operator*(T s) const noexcept { return {x * s, y * s, z * s}; }
    BOXEN_INLINE constexpr Vec3 operator/(T s) const noexcept { return {x / s, y / s, z / s}; }
};

template <Real T>
Vec3(T, T, T) -> Vec3<T>;

using Vec3f = Vec3<float>;
using Vec3d = Vec3<double>;

namespace detail {

/// A parameter that takes `{x, y, z}` ahead of any aggregate that the same braces could fill.
template <class T>
using Triple = std::type_identity_t<T>[3];

inline namespace BOXEN_ABI {

template <Real T>
BOXEN_HOT constexpr Vec3<T> pin_each(const Vec3<T>& v) noexcept {
    return {pin(v.x), pin(v.y), pin(v.z)};
}

/// dot(a, b), with nothing fused.
template <Real T>
BOXEN_HOT constexpr T rounded_dot(const Vec3<T>& a, const Vec3<T>& b) noexcept {
    return pin(pin(pin(a.x * b.x) + pin(a.y * b.y)) + pin(a.z * b.z));
}

}  // namespace BOXEN_ABI
}  // namespace detail

inline namespace BOXEN_ABI {

template <Real T>
[[nodiscard]] constexpr Vec3<T> operator*(std::type_identity_t<T> s, const Vec3<T>& v) noexcept {
    return v * s;
}

template <Real T>
[[nodiscard]] constexpr T dot(const Vec3<T>& a, const Vec3<T>& b) noexcept {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

template <Real T>
[[nodiscard]] constexpr Vec3<T> cross(const Vec3<T>& a, const Vec3<T>& b) noexcept {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// Overflows or underflows only if the result does.
template <Real T>
[[nodiscard]] BOXEN_HOST_DEVICE T length(const Vec3<T>& v) noexcept {
    return detail::narrow<T>(detail::norm(detail::widen(v.x), detail::widen(v.y), detail::widen(v.z)));
}

/// The unit vector along a finite v. The zero vector stays zero.
template <Real T>
[[nodiscard]] BOXEN_HOST_DEVICE Vec3<T> normalized(const Vec3<T>& v) noexcept {
    using namespace detail;
    const double longest = widen(maximum(absolute(v.x), maximum(absolute(v.y), absolute(v.z))));
    if (longest == 0) return {};
    const Vec3d scaled{divide(widen(v.x), longest), divide(widen(v.y), longest), divide(widen(v.z), longest)};
    return Vec3<T>::from(scaled / length(scaled));
}

/// True if every coordinate is finite. Any other point meets nothing.
template <Real T>
[[nodiscard]] BOXEN_HOT constexpr bool is_valid(const Vec3<T>& point) noexcept {
    return detail::is_finite(point.x) && detail::is_finite(point.y) && detail::is_finite(point.z);
}

}  // namespace BOXEN_ABI
}  // namespace boxen
