#pragma once

// The filter for lines: the slab test in plain T, with a margin. The vector filter reads the same data.

#include <cstring>

#include "boxen/core/box.hpp"
#include "boxen/core/line.hpp"

namespace boxen::detail {

// A line reaches the bound b of an axis at t = (b - o) / d, which is estimated as t' = (b - o) * inverse.
//
// Rounding. The direction (of a segment), its inverse, the difference and the product are rounded once each, so
// |t' - t| <= 4.01 u |t|. Two estimates are compared, which makes 8.02 u, and `above` rounds twice: 16 u covers all.
// Underflow. The product adds at most `tiny`. The difference is exact if subnormal, but may be flushed, which adds
// tiny |inverse|; that needs 0 < |o| < tiny / u, since otherwise b - o is zero or normal. `slack` is 4 times the sum.
// Overflow. An axis is used only if its inverse is normal and |o| is a harmless addend, so only the product overflows.
// Then |t| >= largest (1 - 5 u). For t' = +inf that is beyond every true time whose `above` is finite. For t' = -inf it
// is before the start of a forward line, and for other lines `above` never gives less than -largest / 2.
// Signs. t' < 0 implies t < 0, so a line with t_min >= 0 needs no margin on negative times.
template <Real T>
inline constexpr T slab_margin = 16 * roundoff<T>;

template <Real T>
struct Slabs {
    T origin[3] = {};
    T inverse[3] = {};           // infinite on a parallel axis, NaN on an unusable one
    unsigned entry_row[3] = {};  // of the bound met first, counting min.x, min.y, min.z, max.x, max.y, max.z
    unsigned exit_row[3] = {};
    T t_min = 0;
    T t_max = 0;
    T slack = 0;
    unsigned parallel_axes = 0;  // bit sets
    unsigned unusable_axes = 0;
    bool is_valid = false;
    bool is_forward = false;
    bool is_plain = false;  // valid, forward, and all three axes in use
};

inline namespace BOXEN_ABI {

template <Real T>
BOXEN_HOT Slabs<T> make_slabs(const Line<T>& line) noexcept {
    Slabs<T> slabs;
    slabs.t_min = pin(line.t_min);
    slabs.t_max = pin(line.t_max);
    slabs.slack = 4 * tiny<T>;
    slabs.is_valid = is_valid(line);
    BOXEN_UNROLL
    for (unsigned axis = 0; axis < 3; ++axis) {
        const double speed = pin(widen(line.head[axis]) - widen(line.tail[axis]));
        const T offset = absolute(line.origin[axis]);
        const unsigned flip = line.head[axis] < line.tail[axis] ? 3 : 0;
        slabs.origin[axis] = pin(line.origin[axis]);
        slabs.entry_row[axis] = axis + flip;
        slabs.exit_row[axis] = axis + 3 - flip;
        if (absolute(speed) >= double{tiny<T>} && absolute(speed) <= double{1 / tiny<T>} && offset < harmless_addend<T>)
            [[likely]] {
            slabs.inverse[axis] = narrow<T>(divide(1, speed));
            if (offset < tiny<T> / roundoff<T> && offset != 0) [[unlikely]] {
                slabs.slack += pin(absolute(slabs.inverse[axis]) * pin(4 * tiny<T>));
            }
        } else if (line.head[axis] == line.tail[axis]) {
            slabs.inverse[axis] = inf<T>();
            slabs.parallel_axes |= 1U << axis;
        } else {
            slabs.inverse[axis] = not_a_number<T>();
            slabs.unusable_axes |= 1U << axis;
        }
    }
    if (slabs.parallel_axes == 7) {  // A point. Any range gives the same answers, and a finite one prunes.
        slabs.t_min = minimum(slabs.t_min, T{0});
        slabs.t_max = 1;
    }
    slabs.is_forward = slabs.t_min >= 0;
    slabs.is_plain = slabs.is_valid && slabs.is_forward && (slabs.parallel_axes | slabs.unusable_axes) == 0;
    return slabs;
}

/// If one estimated time exceeds `above` of another, the true times are in that order.
template <Real T>
BOXEN_HOT T above(T time, T slack, bool is_forward) noexcept {
    const T grown = pin(pin(time * (1 + slab_margin<T>)) + slack);
    if (is_forward) return grown;
    return pin(maximum(maximum(grown, pin(pin(time * (1 - slab_margin<T>)) + slack)), -largest<T> / 2));
}

template <Real T>
BOXEN_HOT T time_to_row(const Box<T>& box, const Slabs<T>& slabs, unsigned axis, unsigned row) noexcept {
    static_assert(sizeof(Box<T>) == 6 * sizeof(T));
    T bound;
    std::memcpy(&bound, reinterpret_cast<const char*>(&box) + row * sizeof(T), sizeof(T));
    return pin(pin(pin(bound) - slabs.origin[axis]) * slabs.inverse[axis]);
}

/// `is_plain` is that of the slabs, passed as a constant so that the usual case sheds every branch on it.
template <Real T>
BOXEN_HOT Verdict slab_verdict(const Box<T>& box, const Slabs<T>& slabs, bool is_plain) noexcept {
    T in[3];
    T out[3];
    bool is_beside = !is_plain && !slabs.is_valid;
    BOXEN_UNROLL
    for (unsigned axis = 0; axis < 3; ++axis) {
        if (is_plain || ((slabs.parallel_axes | slabs.unusable_axes) >> axis & 1) == 0) {
            in[axis] = time_to_row(box, slabs, axis, slabs.entry_row[axis]);
            out[axis] = time_to_row(box, slabs, axis, slabs.exit_row[axis]);
        } else {
            in[axis] = slabs.t_min;
            out[axis] = slabs.t_max;
            if ((slabs.parallel_axes >> axis & 1) != 0) {
                is_beside |= clamp(slabs.origin[axis], box.min[axis], box.max[axis]) != slabs.origin[axis];
            }
        }
    }
    const bool is_forward = is_plain || slabs.is_forward;
    const T enter = maximum(maximum(in[0], in[1]), maximum(in[2], slabs.t_min));
    const T exit = minimum(minimum(out[0], out[1]), minimum(out[2], slabs.t_max));
    if (is_beside || enter > above(exit, slabs.slack, is_forward) || box.is_empty()) [[likely]] {
        return Verdict::no;
    }
    // Each entry is compared with the other axes' exits alone, or no flat box could be a sure hit.
    bool is_sure = is_plain || slabs.unusable_axes == 0;
    BOXEN_UNROLL
    for (unsigned axis = 0; axis < 3; ++axis) {
        is_sure &= above(maximum(in[axis], slabs.t_min), slabs.slack, is_forward) <
                   minimum(minimum(out[(axis + 1) % 3], out[(axis + 2) % 3]), slabs.t_max);
    }
    return is_sure ? Verdict::yes : Verdict::unsure;
}

template <Real T>
BOXEN_HOT Verdict slab_verdict(const Box<T>& box, const Slabs<T>& slabs) noexcept {
    if (slabs.is_plain) [[likely]] {
        return slab_verdict(box, slabs, true);
    }
    return slab_verdict(box, slabs, false);
}

}  // namespace BOXEN_ABI
}  // namespace boxen::detail
