#pragma once

// Two convex polytopes are apart exactly if their shadows are, on some axis that is square to two of their edges. That
// needs edges in three independent directions. Where there may be fewer, the coordinate axes join them, as if one shape
// had grown by a box too small to matter. Parallel edges give the zero axis, which is known exactly and passed over.

#include "boxen/core/detail/vector_terms.hpp"
#include "boxen/core/triangle.hpp"

namespace boxen::detail::inline BOXEN_ABI {

/// Three directions, each to[i] - from[i].
template <Real T>
struct Edges {
    Vec3<T> to[3];
    Vec3<T> from[3];

    [[nodiscard]] BOXEN_HOT Arrow<T> operator[](int i) const noexcept { return {to[i], from[i]}; }
};

/// In a function, since a kernel cannot refer to the host's constants.
template <Real T>
BOXEN_HOT const Edges<T>& coordinate_edges() noexcept {
    static constexpr Edges<T> edges{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {{}, {}, {}}};
    return edges;
}

/// The direction p x q.
template <Real T>
struct CrossAxis {
    const Edges<T>* first;
    const Edges<T>* second;
    int p;  // of the first
    int q;  // of the second

    [[nodiscard]] BOXEN_HOT auto term(auto n) const noexcept {
        return cross_term(vector_term(n, first->to[p], first->from[p]), vector_term(n, second->to[q], second->from[q]));
    }

    [[nodiscard]] BOXEN_HOST_DEVICE int sign_along(int axis) const noexcept {
        return sign_of<T>([&](auto n) { return cross_term(n, (*first)[p], (*second)[q], axis); });
    }

    [[nodiscard]] BOXEN_HOST_DEVICE bool is_zero() const noexcept {
        return sign_along(0) == 0 && sign_along(1) == 0 && sign_along(2) == 0;
    }

    [[nodiscard]] BOXEN_HOST_DEVICE CrossAxis reversed() const noexcept { return {second, first, q, p}; }
};

/// True if holds(axis) for an axis from the first `count` sets of edges. Those within one set come first, and of them
/// the one without edge 0.
template <Real T, class Test>
BOXEN_HOST_DEVICE bool any_cross_axis(const Edges<T>* const* sets, int count, const Test& holds) noexcept {
    for (int apart = 0; apart < count; ++apart) {
        for (int set = 0; set + apart < count; ++set) {
            for (int i = 0; i < (apart == 0 ? 3 : 9); ++i) {
                const CrossAxis<T> axis{sets[set], sets[set + apart], (i + 1) % 3, (i + 2 + i / 3) % 3};
                if (!axis.is_zero() && holds(axis)) return true;
            }
        }
    }
    return false;
}

}  // namespace boxen::detail::inline BOXEN_ABI
