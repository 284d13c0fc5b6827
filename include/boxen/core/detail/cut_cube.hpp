#pragma once

// The cube from -1 to 1, cut by planes. Each corner is kept or dropped once for all its faces, so the surface stays
// closed whatever rounding does, and the volume is continuous where faces coincide (as in Powell and Abel, 2015).

#include "boxen/core/vec3.hpp"

namespace boxen::detail::inline BOXEN_ABI {

/// It takes up to six cuts.
class CutCube {
public:
    BOXEN_HOST_DEVICE CutCube() noexcept {
        for (int i = 0; i < 8; ++i) {
            // Neighbours mirror each other, so they list their edges in opposite orders.
            const auto slot = [](int corner, int axis) {
                return std::popcount(unsigned(corner)) % 2 == 0 ? axis : 2 - axis;
            };
            for (int axis = 0; axis < 3; ++axis) {
                const int other = i ^ 1 << axis;
                corners_[i][axis] = (i >> axis & 1) != 0 ? 1 : -1;
                link(3 * i + slot(i, axis), 3 * other + slot(other, axis));
            }
            is_kept_[i] = true;
        }
    }

    /// Keeps the points with dot(normal, p) <= offset.
    BOXEN_HOST_DEVICE void cut(const Vec3d& normal, double offset) noexcept {
        const auto height = [&](int i) {
            const auto term = [&](int axis) { return pin(normal[axis] * corners_[i][axis]); };
            return pin(pin(pin(term(0) + term(1)) + term(2)) - offset);
        };
        const int old = count_;
        for (int i = 0; i < old; ++i) is_kept_[i] = is_kept_[i] && height(i) <= 0;
        for (int end = 0; end < 3 * old; ++end) {
            const int from = end / 3, to = other_end_[end] / 3;
            if (!is_kept_[from] || is_kept_[to]) continue;
            const double share = divide(height(from), pin(height(from) - height(to)));
            for (int axis = 0; axis < 3; ++axis) {
                const double start = corners_[from][axis];
                corners_[count_][axis] = pin(start + pin(share * pin(corners_[to][axis] - start)));
            }
            is_kept_[count_] = true;
            link(end, 3 * count_++);
        }
        // Each new corner is joined to the one that is reached by going round what is left of a face.
        for (int i = old; i < count_; ++i) {
            int end = 3 * i;
            do end = next_in_face(end);
            while (end < 3 * old);
            link(end, 3 * i + 2);
        }
    }

    /// The share of the cube that is left.
    [[nodiscard]] BOXEN_HOST_DEVICE double share() const noexcept {
        double sum = 0;
        for (int first = 0; first < 3 * count_; ++first) {
            if (!is_kept_[first / 3]) continue;
            // A face is summed as a fan, from the lowest of its ends.
            double face = 0;
            int end = next_in_face(first);
            for (int next = 0; end > first; end = next) {
                next = next_in_face(end);
                face = pin(face + determinant(corners_[first / 3], corners_[end / 3], corners_[next / 3]));
            }
            if (end == first) sum = pin(sum + face);
        }
        return divide(absolute(sum), 48);
    }

private:
    /// A cut at most doubles the corners that are kept, and adds at most 3/2 of them.
    static constexpr unsigned capacity = 12U << 6;

    BOXEN_HOST_DEVICE void link(int a, int b) noexcept {
        other_end_[a] = static_cast<std::int16_t>(b);
        other_end_[b] = static_cast<std::int16_t>(a);
    }

    [[nodiscard]] BOXEN_HOST_DEVICE int next_in_face(int end) const noexcept {
        const int arrival = other_end_[end];
        return arrival % 3 == 2 ? arrival - 2 : arrival + 1;
    }

    [[nodiscard]] BOXEN_HOST_DEVICE static double determinant(const double* a, const double* b,
                                                              const double* c) noexcept {
        const auto term = [&](int i, int j, int k) { return pin(a[i] * pin(pin(b[j] * c[k]) - pin(b[k] * c[j]))); };
        return pin(pin(term(0, 1, 2) + term(1, 2, 0)) + term(2, 0, 1));
    }

    double corners_[capacity][3];
    std::int16_t other_end_[3 * capacity];  // of each edge; corner i has the ends 3 i to 3 i + 2, in turning order
    bool is_kept_[capacity];
    int count_ = 8;
};

}  // namespace boxen::detail::inline BOXEN_ABI
