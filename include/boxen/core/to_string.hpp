#pragma once

#include <charconv>
#include <iosfwd>
#include <string>

#include "boxen/core/box.hpp"

namespace boxen {

namespace detail::inline BOXEN_ABI {

inline constexpr int most_decimals = 1074;  // of the least subnormal double

/// `format` is what std::to_chars takes after the number.
template <Real T, class... Format>
std::string point_text(const Vec3<T>& point, Format... format) {
    std::string text = "(";
    for (int axis = 0; axis < 3; ++axis) {
        char number[most_decimals + 320];
        text.append(number, std::to_chars(number, number + sizeof number, point[axis], format...).ptr);
        text += axis < 2 ? ", " : ")";
    }
    return text;
}

template <Real T, class... Format>
std::string box_text(const Box<T>& box, Format... format) {
    if (box.is_empty()) return "[empty]";
    std::string text = "[";
    return text.append(point_text(box.min, format...)).append(", ").append(point_text(box.max, format...)).append("]");
}

}  // namespace detail::inline BOXEN_ABI

inline namespace BOXEN_ABI {

/// "(x, y, z)", with the shortest digits that read back as the same numbers, in any locale.
template <Real T>
[[nodiscard]] std::string to_string(const Vec3<T>& point) {
    return detail::point_text(point);
}

/// "[(min), (max)]" in the same way, or "[empty]".
template <Real T>
[[nodiscard]] std::string to_string(const Box<T>& box) {
    return detail::box_text(box);
}

/// The same with a fixed count of decimals. Throws std::invalid_argument unless that is from 0 to 1074.
template <Real T>
[[nodiscard]] std::string to_string(const Box<T>& box, int decimals) {
    if (decimals < 0 || decimals > detail::most_decimals) {
        detail::fail<std::invalid_argument>("boxen: decimals must be from 0 to 1074");
    }
    return detail::box_text(box, std::chars_format::fixed, decimals);
}

template <class Traits, Real T>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out, const Vec3<T>& point) {
    return out << to_string(point);
}

template <class Traits, Real T>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out, const Box<T>& box) {
    return out << to_string(box);
}

}  // namespace BOXEN_ABI
}  // namespace boxen
