#pragma once

// The last stage of a search for the nearest triangles. It is scalar, so it is compiled once for all targets.

#include <optional>

#include "base/meter.hpp"
#include "boxen/results.hpp"
#include "mesh/storage/exact_stages.hpp"

namespace boxen::detail {

/// Keeps the pair of least reported distance; of equals, the one with the lowest indices.
template <Real T>
class NearestPair {
public:
    /// The limit is on the reported distance or, if `is_limit_exact`, on the true one.
    NearestPair(T limit, bool is_limit_exact) noexcept : limit_(limit), is_limit_exact_(is_limit_exact) {
        best_.distance = limit;
    }

    /// No pair that is truly farther matters.
    [[nodiscard]] BOXEN_HOT T horizon() const noexcept {
        return best_.distance * (1 + 2 * distance_tolerance<T>)+tiny<T>;
    }

    /// Pairs that are no nearer than this are likely to tie with the best.
    [[nodiscard]] BOXEN_HOT T tying_gap() const noexcept { return best_.distance * (1 - 32 * roundoff<T>); }

    /// True if no pair within those boxes is nearer than the best.
    [[nodiscard]] BOXEN_HOT bool can_only_tie(const Box<T>& a, const Box<T>& b) const noexcept {
        return axis_gap(a, b) >= best_.distance;
    }

    /// True if no pair wins a tie whose indices are at least these.
    [[nodiscard]] BOXEN_HOT bool wins_tie(Index a, Index b) const noexcept {
        return std::pair(best_.index_a, best_.index_b) < std::pair(a, b);
    }

    /// A unit vector between the best pair, or zero.
    [[nodiscard]] BOXEN_HOT const Vec3<T>& direction() const noexcept { return direction_; }

    /// Of the best pair, if there is one.
    [[nodiscard]] BOXEN_HOT const Triangle<T>& triangle(bool is_first) const noexcept {
        return triangles_[is_first ? 0 : 1];
    }
    [[nodiscard]] BOXEN_HOT Index index(bool is_first) const noexcept {
        return is_first ? best_.index_a : best_.index_b;
    }

    void offer(Index a, const Triangle<T>& s, Index b, const Triangle<T>& t, Meter& meter) noexcept;
    [[nodiscard]] std::optional<Gap<T>> gap() const noexcept;

private:
    static constexpr Index none = ~Index{0};

    /// No pair reports less than this of its boxes. It is rounded once, so that is within the tolerance, and it never
    /// falls as a box shrinks. So a walk can pass over the many pairs that tie where flat faces stand opposite each
    /// other.
    BOXEN_HOT static T axis_gap(const Box<T>& a, const Box<T>& b) noexcept {
        const auto on = [&](int axis) { return maximum(a.min[axis] - b.max[axis], b.min[axis] - a.max[axis]); };
        return maximum(maximum(on(0), on(1)), maximum(on(2), T{0}));
    }

    T limit_;
    bool is_limit_exact_;
    Gap<T> best_{none, none, 0, {}, {}};
    Triangle<T> triangles_[2];
    Vec3<T> direction_;
};

}  // namespace boxen::detail
