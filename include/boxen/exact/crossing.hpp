#pragma once

#include "boxen/exact/rounding.hpp"

namespace boxen::detail::inline BOXEN_ABI {

/// The exact time (to - from) / (head - tail) at which something moving along an axis reaches a coordinate.
/// All four are finite, and head > tail.
template <Real T>
struct Crossing {
    T to = 0;
    T from = 0;
    T head = 1;
    T tail = 0;
};

/// head must differ from tail.
template <Real T>
BOXEN_HOT Crossing<T> make_crossing(T to, T from, T head, T tail) noexcept {
    return head > tail ? Crossing<T>{to, from, head, tail} : Crossing<T>{from, to, tail, head};
}

/// The sign of a - b.
template <Real T>
BOXEN_HOT int compare(const Crossing<T>& a, const Crossing<T>& b) noexcept {
    return sign_of<T>(
        [&](auto n) { return n(a.to, a.from) * n(b.head, b.tail) - n(b.to, b.from) * n(a.head, a.tail); });
}

BOXEN_OUTLINED inline double extreme_time(double to, double from, double head, double tail) noexcept {
    return quotient(AsExact{}(to, from).limbs(), AsExact{}(head, tail).limbs());
}

/// (to - from) / (head - tail) after three roundings in double, so within 3.01 u, and monotonic in `to`. Every reported
/// time comes from here, which gives it the same bits on every CPU. `to` may be infinite.
template <Real T>
BOXEN_HOT double time_of(T to, T from, T head, T tail) noexcept {
    const double offset = pin(widen(to) - widen(from));
    const double speed = pin(widen(head) - widen(tail));
    if constexpr (std::same_as<T, double>) {
        const bool overflowed = !is_finite(speed) || (!is_finite(offset) && is_finite(to));
        const bool flushed = speed == 0 || (offset == 0 && to != from);
        if (overflowed || flushed) [[unlikely]] {
            if (!is_finite(to)) return head > tail ? to : -to;
            return extreme_time(to, from, head, tail);
        }
    }
    return divide(offset, speed);
}

template <Real T>
BOXEN_HOT double time_of(const Crossing<T>& crossing) noexcept {
    return time_of(crossing.to, crossing.from, crossing.head, crossing.tail);
}

/// start + time * (head - tail), in plain arithmetic.
template <Real T>
BOXEN_HOT double advanced(T start, double time, T head, T tail) noexcept {
    return pin(widen(start) + pin(time * pin(widen(head) - widen(tail))));
}

/// The same, where the time is the crossing's. Only the result can overflow or underflow.
template <Real T>
BOXEN_HOT T position_at(const Crossing<T>& crossing, double time, T start, T head, T tail) noexcept {
    const double position = advanced(start, time, head, tail);
    if constexpr (std::same_as<T, double>) {
        if (!is_finite(position) || (absolute(time) < tiny<T> && crossing.to != crossing.from)) [[unlikely]] {
            const AsExact n;
            const auto speed = n(crossing.head, crossing.tail);
            return quotient((n(start) * speed + n(crossing.to, crossing.from) * n(head, tail)).limbs(), speed.limbs());
        }
    }
    return narrow<T>(position);
}

}  // namespace boxen::detail::inline BOXEN_ABI
