#include "bvh/build/split.hpp"

#include <algorithm>

#include "base/ranking.hpp"
#include "bvh/build/split_kernels.hpp"

namespace boxen::detail {

template <Real T>
std::size_t split_by_area(std::span<Item<T>> items, const Shaping<T>& shaping) {
    const std::size_t first = kernels<SplitKernels, T>().cut(items, shaping);
    return first > 0 && first < items.size() ? first : split_in_half(items, shaping.units);
}

template <Real T>
std::size_t split_in_half(std::span<Item<T>> items, const Units<T>& units) {
    const auto center = [](const Item<T>& item, std::size_t axis) {
        return clamp(item.values[axis], -moderate<T>, moderate<T>) -
               clamp(item.values[axis + 4], -moderate<T>, moderate<T>);
    };
    Box<T> centers;
    const Sampled<T> sample(items, Sample::small);
    for (std::size_t k = 0; k < sample.size; ++k) {
        const Item<T>& item = sample[k];
        const Vec3<T>& weights = units.weights;
        centers.merge({center(item, 0) * weights.x, center(item, 1) * weights.y, center(item, 2) * weights.z});
    }
    const auto axis = static_cast<std::size_t>(centers.longest_axis());
    const std::size_t half = (items.size() + 2 * node_width - 1) / (2 * node_width) * node_width;
    std::nth_element(items.data(), items.data() + half, items.data() + items.size(),
                     [&](const Item<T>& a, const Item<T>& b) {
                         return Rank<T>{center(a, axis), a.index()} < Rank<T>{center(b, axis), b.index()};
                     });
    return half;
}

template std::size_t split_by_area(std::span<Item<float>>, const Shaping<float>&);
template std::size_t split_by_area(std::span<Item<double>>, const Shaping<double>&);
template std::size_t split_in_half(std::span<Item<float>>, const Units<float>&);
template std::size_t split_in_half(std::span<Item<double>>, const Units<double>&);

}  // namespace boxen::detail
