#pragma once

// The filter for two oriented boxes: the separating-axis test in double, with one bound for all fifteen axes.
//
// Along p x q, the gap is |(p x q) . d| less |(p x q) . r| for each of the other four half axes, where d is the way
// between the centres. Let S be the sum of the sizes of all components of d and the six half axes. The six terms of a
// triple product sum to at most (S / 3)^3 in size. Each is rounded six times, d included, and four more times in the
// sum of the five products. So a gap errs by under 10.01 u * 5 S^3 / 27 < 2 u S^3, and twice that covers the bound's
// own rounding. S is raised by 2^-300, so that u S^3 is far above the underflows, which come to under 45 (S + 1) tiny.
// Below 2^300, nothing overflows.

#include <array>

#include "boxen/core/vec3.hpp"

namespace boxen::detail::inline BOXEN_ABI {

class OrientedGaps {
public:
    /// Bit i is for the face of the first box that half axis i leads to, and bit 3 + i for that of the second. Bit
    /// 6 + 3 i + j is for the cross product of half axis i of the first and j of the second.
    static constexpr unsigned all_axes = (1U << 15) - 1;

    bool is_apart = false;       // surely, by more than 0
    unsigned unsure = all_axes;  // unless so: the axes on which the gap may be 0 or more

    BOXEN_HOT OrientedGaps(const Vec3d& center_a, const std::array<Vec3d, 3>& a, const Vec3d& center_b,
                           const std::array<Vec3d, 3>& b) noexcept {
        const Vec3d d = pin_each(center_b - center_a);
        double size = pin(size_of(d) + 0x1p-300);
        for (unsigned i = 0; i < 3; ++i) size = pin(size + pin(size_of(a[i]) + size_of(b[i])));
        if (!is_finite(size) || size > 0x1p300) return;
        error_ = pin(pin(size * size) * pin(size * (4 * roundoff<double>)));

        Shadows on_a, on_b;
        test_faces(a, b, d, 0, on_a);
        test_faces(b, a, d, 3, on_b);
        if (is_apart) return;
        for (unsigned i = 0; i < 3; ++i) {
            const Vec3d moment = rounded_cross(d, a[i]);
            for (unsigned j = 0; j < 3; ++j) {
                const double reach = pin(pin(on_a[(i + 1) % 3][j] + on_a[(i + 2) % 3][j]) +
                                         pin(on_b[(j + 1) % 3][i] + on_b[(j + 2) % 3][i]));
                judge(6 + 3 * i + j, rounded_dot(moment, b[j]), reach);
            }
        }
    }

private:
    /// [i][j]: the size of the other's half axis j along the normal of face i.
    using Shadows = double[3][3];

    BOXEN_HOT static double size_of(const Vec3d& v) noexcept {
        return pin(pin(absolute(v.x) + absolute(v.y)) + absolute(v.z));
    }

    BOXEN_HOT static Vec3d rounded_cross(const Vec3d& p, const Vec3d& q) noexcept {
        return pin_each(pin_each(Vec3d{p.y * q.z, p.z * q.x, p.x * q.y}) -
                        pin_each(Vec3d{p.z * q.y, p.x * q.z, p.y * q.x}));
    }

    BOXEN_HOT void test_faces(const std::array<Vec3d, 3>& own, const std::array<Vec3d, 3>& other, const Vec3d& d,
                              unsigned first_bit, Shadows& shadows) noexcept {
        for (unsigned i = 0; i < 3; ++i) {
            const Vec3d normal = rounded_cross(own[(i + 1) % 3], own[(i + 2) % 3]);
            for (unsigned j = 0; j < 3; ++j) shadows[i][j] = absolute(rounded_dot(normal, other[j]));
            judge(first_bit + i, rounded_dot(normal, d),
                  pin(pin(absolute(rounded_dot(normal, own[i])) + shadows[i][0]) + pin(shadows[i][1] + shadows[i][2])));
        }
    }

    BOXEN_HOT void judge(unsigned bit, double way, double reach) noexcept {
        const double gap = pin(absolute(way) - reach);
        is_apart |= gap > error_;
        unsure &= ~(unsigned{gap < -error_} << bit);
    }

    double error_ = 0;
};

}  // namespace boxen::detail::inline BOXEN_ABI
