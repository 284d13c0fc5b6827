#pragma once

// The one order of results: by reported value, then by index.

#include <optional>

#include "boxen/containers/box_container.hpp"

namespace boxen::detail {

template <Real T>
BOXEN_HOT bool ranks_before(T value, Index index, T other_value, Index other_index) noexcept {
    return value < other_value || (value == other_value && index < other_index);
}

struct EarlierHit {
    template <class A, class B>
    bool operator()(const A& a, const B& b) const noexcept {
        return ranks_before(a.t, a.index, b.t, b.index);
    }
};

struct NearerNeighbor {
    template <Real T>
    bool operator()(const Neighbor<T>& a, const Neighbor<T>& b) const noexcept {
        return ranks_before(a.distance, a.index, b.distance, b.index);
    }
};

/// Every real hit ranks before it.
template <Real T>
inline constexpr ItemHit<T> no_hit{~Index{0}, stored_infinity<T>};

template <Real T>
BOXEN_HOT bool is_hit(const ItemHit<T>& hit) noexcept {
    return hit.index != no_hit<T>.index;
}

/// For a box that the line meets.
template <Real T>
BOXEN_HOT BoxHit<T> hit_on(Index index, const Box<T>& box, const Line<T>& line) noexcept {
    const Hit<T> hit = entry_hit(box, line);
    return {index, hit.t, hit.point, hit.normal};
}

/// The first hit so far among boxes that a line meets, or among the caller's primitives in them.
template <Real T>
struct FirstHit {
    const Line<T>& line;
    const ItemTest<T>* test = nullptr;
    ItemHit<T> best = no_hit<T>;
    Box<T> box = {};  // of the best
    EntryTimes times = {};

    /// True if the box gives the new best.
    template <bool HasTest>
    BOXEN_HOT bool offer(Index index, const Box<T>& candidate) {
        const EntryTimes entries = entry_times(candidate, line);
        ItemHit<T> hit{index, entry_time(candidate, line, entries)};
        if (!EarlierHit{}(hit, best)) return false;
        if constexpr (HasTest) {
            const std::optional<T> t = (*test)(index);
            if (!t || !(*t >= line.t_min && *t <= line.t_max)) return false;
            hit.t = greater(*t, hit.t);
            if (!EarlierHit{}(hit, best)) return false;
        }
        best = hit;
        box = candidate;
        times = entries;
        return true;
    }

    [[nodiscard]] BOXEN_HOT std::optional<BoxHit<T>> box_hit() const noexcept {
        if (!is_hit(best)) return std::nullopt;
        const Hit<T> hit = entry_hit(box, line, times, best.t);
        return BoxHit<T>{best.index, hit.t, hit.point, hit.normal};
    }
};

}  // namespace boxen::detail
