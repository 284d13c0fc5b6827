#pragma once

// The filter of SlopeRay: Eisemann, Grosch, Müller and Magnor, "Fast Ray/Axis-Aligned Bounding Box Overlap Tests using
// Ray Slopes" (2007). A line meets a box if it does so in each of the three axis planes. In the plane of axes i and j
// the line is x_j = slope x_i + intercept, and it misses if, where it leaves the box's slab on i, it has yet to reach
// the slab on j, or the same with i and j exchanged. Which bounds those are depends only on the signs of the direction:
// its class, one of 26. Every slope here is d_j / d_i; the paper's listing has s_xz and s_zx the wrong way round.

#include "boxen/core/box.hpp"
#include "boxen/core/line.hpp"

namespace boxen::detail {

// With s = d_j / d_i, the value wanted is s x + (o_j - s o_i). It is bounded by slope x + intercept, term by term.
//
// Product. The slope is enclosed by s (1 +- 8 u), which covers its two roundings, the product's and the sum's.
// Intercept. s, s o_i and the difference err by 3.01 u (|o_j| + |s o_i|) at most, the margin's addition and the sum's
// rounding by one u more each: the margin is 8 u (|o_j| + |s o_i|). The ends of the range are bounded alike.
// Underflow adds `tiny` in each of at most six steps, and the margin has eight.
// Overflow. Slopes must be normal and intercepts harmless addends, or the filter is off. If the product overflows even
// with the smaller slope, the true value lies beyond every finite bound; if only with the larger, it is safely wide.
template <Real T>
inline constexpr T slope_margin = 8 * roundoff<T>;

template <Real T>
struct Enclosure {
    T low = 0;
    T high = 0;
};

template <Real T>
struct Slopes {
    Enclosure<T> slope[3][3];  // [i][j]
    Enclosure<T> intercept[3][3];
    Enclosure<T> start[3];
    Enclosure<T> end[3];
    int direction_class = 0;  // the signs of the direction as three digits in base 3
    bool is_valid = false;
};

inline namespace BOXEN_ABI {

/// The class of the zero direction, and of rays with numbers too extreme for the filter.
inline constexpr int unfiltered_class = 13;

constexpr int sign_in_class(int direction_class, int axis) noexcept {
    return direction_class / (axis == 0 ? 9 : axis == 1 ? 3 : 1) % 3 - 1;
}

/// Encloses base + a b, and clears `is_usable` if that comes near overflow.
template <Real T>
BOXEN_HOST_DEVICE Enclosure<T> enclose(T base, T a, T b, bool& is_usable) noexcept {
    const T product = pin(a * b);
    const T size = pin(absolute(base) + absolute(product));
    is_usable = is_usable && is_finite(size) && size < harmless_addend<T> / 2;
    const T margin = pin(pin(slope_margin<T> * size) + 8 * tiny<T>);
    const T value = pin(base + product);
    return {pin(value - margin), pin(value + margin)};
}

template <Real T>
BOXEN_HOST_DEVICE Enclosure<T> enclose_position(T origin, T speed, T t, bool& is_usable) noexcept {
    if (speed == 0 || t == 0) return {origin, origin};
    if (is_finite(t)) return enclose(origin, speed, t, is_usable);
    const T beyond = (speed > 0) == (t > 0) ? inf<T>() : -inf<T>();
    return {beyond, beyond};
}

/// The line's tail is zero.
template <Real T>
BOXEN_HOST_DEVICE Slopes<T> make_slopes(const Line<T>& line) noexcept {
    Slopes<T> slopes;
    slopes.is_valid = is_valid(line);
    bool is_usable = slopes.is_valid;
    for (int i = 0; i < 3 && is_usable; ++i) {
        const T speed = line.head[i];
        slopes.direction_class = 3 * slopes.direction_class + (speed > 0 ? 2 : speed < 0 ? 0 : 1);
        slopes.start[i] = enclose_position(line.origin[i], speed, pin(line.t_min), is_usable);
        slopes.end[i] = enclose_position(line.origin[i], speed, pin(line.t_max), is_usable);
        for (int j = 0; j < 3; ++j) {
            if (i == j || speed == 0 || line.head[j] == 0) continue;
            const T slope = narrow<T>(divide(widen(line.head[j]), widen(speed)));
            is_usable =
                is_usable && is_finite(slope) && absolute(slope) > 2 * tiny<T> && absolute(slope) < largest<T> / 2;
            const T margin = slope < 0 ? -slope_margin<T> : slope_margin<T>;
            slopes.slope[i][j] = {pin(slope * pin(1 - margin)), pin(slope * pin(1 + margin))};
            slopes.intercept[i][j] = enclose(line.origin[j], -slope, line.origin[i], is_usable);
        }
    }
    if (!is_usable) slopes.direction_class = unfiltered_class;
    return slopes;
}

/// The paper's test for one class. With `generous`, every rounding favours a hit, so false is a sure miss; without,
/// every rounding favours a miss, so true is a sure hit on a box that is not empty.
template <int Class, Real T>
BOXEN_HOT bool slopes_meet(const Box<T>& box, const Slopes<T>& slopes, bool generous) noexcept {
    const auto pick = [](const Enclosure<T>& range, bool high) { return high ? range.high : range.low; };
    bool misses = false;
    BOXEN_UNROLL
    for (int j = 0; j < 3; ++j) {
        const bool rises = sign_in_class(Class, j) >= 0;
        misses |= pick((rises ? slopes.start : slopes.end)[j], !generous) > box.max[j];
        misses |= pick((rises ? slopes.end : slopes.start)[j], generous) < box.min[j];
        BOXEN_UNROLL
        for (int i = 0; i < 3; ++i) {
            if (i == j || sign_in_class(Class, i) == 0 || sign_in_class(Class, j) == 0) continue;
            const T exit = pin(sign_in_class(Class, i) > 0 ? box.max[i] : box.min[i]);
            const T one = pin(slopes.slope[i][j].low * exit);
            const T other = pin(slopes.slope[i][j].high * exit);
            const bool high = rises == generous;
            const T reached =
                pin((high ? maximum(one, other) : minimum(one, other)) + pick(slopes.intercept[i][j], high));
            misses |= rises ? reached < box.min[j] : reached > box.max[j];
        }
    }
    return !misses;
}

template <int Class, Real T>
BOXEN_HOST_DEVICE Verdict slope_verdict_in_class(const Box<T>& box, const Slopes<T>& slopes) noexcept {
    if constexpr (Class == unfiltered_class) {
        return slopes.is_valid && !box.is_empty() ? Verdict::unsure : Verdict::no;
    } else {
        if (!slopes_meet<Class>(box, slopes, true) || box.is_empty()) return Verdict::no;
        return slopes_meet<Class>(box, slopes, false) ? Verdict::yes : Verdict::unsure;
    }
}

template <Real T, int... Class>
BOXEN_HOT Verdict slope_verdict(const Box<T>& box, const Slopes<T>& slopes,
                                std::integer_sequence<int, Class...> /*classes*/) noexcept {
    static constexpr Verdict (*tests[])(const Box<T>&, const Slopes<T>&) = {slope_verdict_in_class<Class, T>...};
    return tests[slopes.direction_class](box, slopes);
}

}  // namespace BOXEN_ABI
}  // namespace boxen::detail
