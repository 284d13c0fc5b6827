#include "scene/clashes/near_instances.hpp"

#include "base/batch.hpp"
#include "boxen/box_tree.hpp"
#include "convex/placed_box.hpp"
#include "mesh/storage/turned_boxes.hpp"
#include "scene/clashes/part.hpp"

namespace boxen::detail {
namespace {

/// Boxes that grow by this meet if their instances are within the distance, or their default tolerance. The rounding of
/// each is less than what is added for that tolerance, and that of the distance is less than 2^-10 of it.
template <Real T>
double margin_for(T distance, double reach) noexcept {
    return widen(distance) * (0.5 + 0x1p-10) + 2 * usual_tolerance<T> * reach;
}

/// A box for each instance, which is empty unless that is in the set.
template <Real T>
std::vector<Box<T>> grown_boxes(const SceneData<T>& scene, std::span<const Index> set, T distance) {
    std::vector<Box<T>> boxes(scene.instances.size());
    const auto add = [&](Index i, const Instance<T>& instance) {
        const Box<T> box = scene.tree.get(i);
        if (box.is_empty()) return;
        const double margin = margin_for(distance, placing_reach(instance));
        boxes[i] = box.expanded(narrow<T>(minimum(margin, widen(largest<T>))));
    };
    for (const Index i : set) add(i, scene.at(i));
    for (Index i = 0; set.empty() && i < boxes.size(); ++i) add(i, scene.instances[i]);
    return boxes;
}

template <Real T>
std::vector<IndexPair> pairs_of_boxes(const SceneData<T>& scene, const ClashOptions<T>& options, T distance,
                                      const Execution& execution) {
    const std::vector<Box<T>> first = grown_boxes(scene, options.a, distance);
    const BoxTree<T> tree(first, part_of(execution, 0, 0.25));
    if (options.a.empty() && options.b.empty()) return tree.pairs(part_of(execution, 0.25, 1));
    const std::vector<Box<T>> second = grown_boxes(scene, options.b, distance);
    const BoxTree<T> other(second, part_of(execution, 0.25, 0.5));
    std::vector<IndexPair> pairs = tree.pairs(other, part_of(execution, 0.5, 1));
    std::erase_if(pairs, [&](IndexPair pair) {
        return pair.first >= pair.second && !first[pair.second].is_empty() && !second[pair.first].is_empty();
    });
    return pairs;
}

/// Of the pairs whose instances are both in many, those whose turned boxes are apart, as among tilted rods.
template <Real T>
void drop_apart(const SceneData<T>& scene, T distance, std::vector<IndexPair>& pairs, Meter& meter) {
    constexpr Index many = 8;
    std::vector<Index> counts(scene.instances.size());
    for (const auto& [a, b] : pairs) ++counts[a], ++counts[b];
    std::vector<std::optional<PlacedBox>> boxes(counts.size());
    for (Index i = 0; i < counts.size(); ++i) {
        if (counts[i] < many || !scene.instances[i].frame().is_usable) continue;
        meter.add_steps(scene.instances[i].view().bvh.item_count());
        const Instance<T>& instance = scene.instances[i];
        boxes[i].emplace(turned_box_of(instance.walked()), instance.placement(),
                         margin_for(distance, placing_reach(instance)));
    }
    std::erase_if(pairs, [&](IndexPair pair) {
        meter.add_steps(1);
        return boxes[pair.first] && boxes[pair.second] && boxes[pair.first]->gap_to(*boxes[pair.second], 0) > 0;
    });
}

}  // namespace

template <Real T>
std::vector<IndexPair> near_instances(const SceneData<T>& scene, const ClashOptions<T>& options,
                                      const Execution& execution) {
    const T distance = maximum(options.clearance, options.tolerance.value_or(0));
    std::vector<IndexPair> pairs = pairs_of_boxes(scene, options, distance, execution);
    run_alone(part_of(execution, 1, 1), [&](Meter& meter) { drop_apart(scene, distance, pairs, meter); });
    return pairs;
}

template std::vector<IndexPair> near_instances(const SceneData<float>&, const ClashOptions<float>&, const Execution&);
template std::vector<IndexPair> near_instances(const SceneData<double>&, const ClashOptions<double>&, const Execution&);

}  // namespace boxen::detail
