#pragma once

// No box along the axes fits a long thin thing that is tilted, such as a strip of a pipe or a sector of a fan. Where
// the lanes of a node overlap for that reason, each gets a second box, turned to fit. They only prune.

#include "bvh/node.hpp"

namespace boxen::detail {

/// Its axes are square to each other and of unit length to within a few roundings, and the first is about the longest.
/// Each point that it bounds is center + the sum of t[k] axes[k] for some |t[k]| <= halves[k], and also has
/// |axes[k] . (point - center)| <= halves[k]. All is of Ordinary size, and no half is below root_of_tiny.
template <Real T>
struct TurnedBox {
    Vec3<T> center;
    Vec3<T> axes[3];
    Vec3<T> halves;
};

template <Real T>
struct alignas(32) TurnedLanes {
    T centers[3][node_width];
    T axes[3][3][node_width];  // by axis of the box, and component
    T halves[3][node_width];

    [[nodiscard]] BOXEN_HOT TurnedBox<T> get(unsigned lane) const noexcept {
        const auto at = [&](const auto& rows) { return Vec3<T>{rows[0][lane], rows[1][lane], rows[2][lane]}; };
        return {at(centers), {at(axes[0]), at(axes[1]), at(axes[2])}, at(halves)};
    }

    void set(unsigned lane, const TurnedBox<T>& box) noexcept {
        for (unsigned i = 0; i < 3; ++i) {
            centers[i][lane] = box.center[i];
            halves[i][lane] = box.halves[i];
            for (unsigned k = 0; k < 3; ++k) axes[k][i][lane] = box.axes[k][i];
        }
    }
};

}  // namespace boxen::detail
