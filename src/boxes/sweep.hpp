#pragma once

// sweep against many boxes.

#include <algorithm>

#include "base/bits.hpp"
#include "base/ranking.hpp"
#include "boxen/detail/box_container.hpp"

namespace boxen::detail {

/// The impacts with the least t.
template <Real T>
struct EarliestImpacts {
    Rank<T> first;
    Impact<T> impact;
    int fewest_axes[3] = {};  // [a]: the fewest axes of any of them that has axis a

    void offer(Index index, const Impact<T>& other) {
        const Rank<T> rank{other.t(), index};
        if (rank.value > first.value) return;
        if (rank.value < first.value) std::fill_n(fewest_axes, 3, 4);
        for (unsigned axes = other.axes; axes != 0;) {
            int& fewest = fewest_axes[take_lowest(axes)];
            fewest = std::min(fewest, std::popcount(other.axes));
        }
        if (!(rank < first)) return;
        first = rank;
        impact = other;
    }

    /// On an edge either face is a true normal. The one that another box shows as a whole face is the floor or wall
    /// that the mover is on; the other is only a seam in it.
    [[nodiscard]] int normal_axis() const noexcept {
        int best = no_axis;
        for (int axis = 0; axis < 3; ++axis) {
            if ((impact.axes >> axis & 1) != 0 && (best == no_axis || fewest_axes[axis] < fewest_axes[best]))
                best = axis;
        }
        return best;
    }
};

/// Takes `box` out of an obstacle that `start` is clear of, by the shortest way back.
template <Real T>
void back_out(Box<T>& box, const Box<T>& start, const Box<T>& obstacle) noexcept {
    int best = no_axis;
    T least = 0;
    for (int axis = 0; axis < 3; ++axis) {
        const bool rising = start.max[axis] <= obstacle.min[axis] && box.max[axis] > start.max[axis];
        if (!rising && start.min[axis] < obstacle.max[axis]) continue;
        const T depth = rising ? box.max[axis] - obstacle.min[axis] : obstacle.max[axis] - box.min[axis];
        if (best == no_axis || depth < least) {
            best = axis;
            least = depth;
        }
    }
    const bool rising = start.max[best] <= obstacle.min[best] && box.max[best] > start.max[best];
    rest_against(box, start, best, rising, rising ? obstacle.min[best] : obstacle.max[best]);
}

template <class Store, Real T>
std::optional<BoxContact<T>> sweep_store(const Store& store, const Box<T>& moving, const Vec3<T>& displacement,
                                         IndexTest keep) {
    EarliestImpacts<T> earliest;
    store.sweep({moving, displacement}, [&](Index index, const Box<T>& obstacle) -> std::optional<T> {
        const std::optional<Impact<T>> impact = first_impact(moving, displacement, obstacle);
        if (!impact || !keep(index)) return std::nullopt;
        earliest.offer(index, *impact);
        return impact->t();
    });
    if (!earliest.first.is_result()) return std::nullopt;
    const Index index = earliest.first.index;
    Contact<T> contact = contact_on(earliest.normal_axis(), earliest.impact, moving, displacement, store.get(index));

    // Rounding may have pushed the box into one that it meets at almost the same time. Each turn takes a leading face
    // strictly back, so this ends. Going by index gives the same box whatever the order of visits.
    while (true) {
        std::optional<Index> entered;
        Meter meter;
        store.visit(Interior<T>{contact.box}, meter, [&](std::span<const Index> indices) {
            for (const Index other : indices) {
                if (interiors_intersect(moving, store.get(other)) || !keep(other)) continue;
                entered = std::min(entered.value_or(other), other);
            }
            return true;
        });
        if (!entered) return BoxContact<T>{index, contact.t, contact.normal, contact.box};
        back_out(contact.box, moving, store.get(*entered));
    }
}

}  // namespace boxen::detail
