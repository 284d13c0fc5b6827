#pragma once

// How sizes on different axes compare. It only shapes the tree: no answer depends on it.

#include <algorithm>
#include <span>

#include "base/sample.hpp"
#include "bvh/node.hpp"

namespace boxen::detail {

/// A weight for each axis that brings all to one unit, as for degrees beside seconds. The greatest is 1.
template <Real T>
struct Units {
    Vec3<T> weights{1, 1, 1};

    static constexpr std::size_t sample_size = 64;

    /// Judged by a sample of box_at(0) to box_at(count - 1). With too few boxes to tell, they stay as they are.
    template <class BoxAt>
    void fit(std::size_t count, const BoxAt& box_at) noexcept {
        if (count < 4 * sample_size) return;
        Box<T> sample[sample_size];
        std::size_t taken = 0;
        for_sampled_indices(count, count / sample_size, [&](std::size_t index) {
            const Box<T> box = box_at(index);
            if (taken < sample_size && !box.is_empty() && is_finite(Units{}.size_of(box))) sample[taken++] = box;
        });
        if (taken >= sample_size / 4) fit_to({sample, taken});
    }

    /// The sum of a box's edges: a size that only a point lacks.
    [[nodiscard]] BOXEN_HOT T size_of(const Box<T>& box) const noexcept {
        return (box.max.x - box.min.x) * weights.x + (box.max.y - box.min.y) * weights.y +
               (box.max.z - box.min.z) * weights.z;
    }

    /// Half the surface, but finite and positive, so that among equal areas fewer nodes win.
    [[nodiscard]] BOXEN_HOT double area_of(const Box<T>& box) const noexcept {
        const auto edge = [&](std::size_t axis) {
            return clamp(double{box.max[axis] - box.min[axis]} * double{weights[axis]}, 0x1p-480, 0x1p480);
        };
        return edge(0) * (edge(1) + edge(2)) + edge(1) * edge(2);
    }

private:
    void fit_to(std::span<const Box<T>> sample) noexcept;
};

}  // namespace boxen::detail
