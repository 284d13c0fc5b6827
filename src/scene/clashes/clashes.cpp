#include "scene/clashes/clashes.hpp"

#include "base/batch.hpp"
#include "boxen/box_tree.hpp"
#include "mesh/pairs/mesh_pairs.hpp"
#include "scene/clashes/pair.hpp"

namespace boxen::detail {
namespace {

/// A box for each instance, which is empty unless that is in the set. Those of a pair that is within the distance, or
/// its default tolerance, meet: the rounding of each bound is less than what is added for that tolerance.
template <Real T>
std::vector<Box<T>> grown_boxes(const SceneData<T>& scene, std::span<const Index> set, T distance) {
    std::vector<Box<T>> boxes(scene.instances.size());
    const auto add = [&](Index i, const Instance<T>& instance) {
        const Box<T> box = scene.tree.get(i);
        if (box.is_empty()) return;
        const double margin = widen(distance) * (0.5 + 0x1p-10) + 2 * usual_tolerance<T> * placing_reach(instance);
        boxes[i] = box.expanded(narrow<T>(minimum(margin, widen(largest<T>))));
    };
    for (const Index i : set) add(i, scene.at(i));
    for (Index i = 0; set.empty() && i < boxes.size(); ++i) add(i, scene.instances[i]);
    return boxes;
}

/// Sorted. Two instances that are each in both sets come once.
template <Real T>
std::vector<IndexPair> near_instances(const SceneData<T>& scene, const ClashOptions<T>& options,
                                      const Execution& execution) {
    const T distance = maximum(options.clearance, options.tolerance.value_or(0));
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

}  // namespace

template <Real T>
std::vector<Clash<T>> find_clashes(const SceneData<T>& scene, const ClashOptions<T>& options,
                                   const Execution& execution) {
    std::vector<Clash<T>> clashes;
    const std::vector<IndexPair> pairs = near_instances(scene, options, part_of(execution, 0, 0.02));
    std::vector<bool> is_wanted(scene.instances.size());
    for (const auto& [a, b] : pairs) is_wanted[a] = is_wanted[b] = true;
    std::vector<Index> wanted;
    for (Index instance = 0; instance < is_wanted.size(); ++instance) {
        if (is_wanted[instance]) wanted.push_back(instance);
    }
    prepare_solids<T>(scene, wanted, part_of(execution, 0.02, 0.2));
    Executor::run(part_of(execution, 0.2, 1), [&](Executor executor) {
        std::vector<std::optional<Part<T>>> solids(scene.instances.size());
        executor.for_pieces(wanted.size(), 64, [&](std::size_t begin, std::size_t end) {
            for (const Index i : std::span(wanted).subspan(begin, end - begin))
                solids[i].emplace(scene.instances[i], Execution{});
        });

        const std::size_t grain = pairs.size() / 1024 + 1;
        std::vector<std::vector<Clash<T>>> pieces(piece_count(pairs.size(), grain));
        executor.for_pieces(pairs.size(), grain, 1, [&](std::size_t begin, std::size_t end) {
            run_metered(executor, [&](Meter& meter) {
                for (const auto& [a, b] : std::span(pairs).subspan(begin, end - begin)) {
                    std::optional<Clash<T>> clash =
                        clash_between(*solids[a], *solids[b], options.clearance, options.tolerance, meter);
                    if (!clash) continue;
                    clash->a = a;
                    clash->b = b;
                    pieces[begin / grain].push_back(*clash);
                }
            });
        });
        for (const std::vector<Clash<T>>& piece : pieces) clashes.insert(clashes.end(), piece.begin(), piece.end());
    });
    return clashes;
}

template <Real T>
bool solids_meet(const Instance<T>& a, const Instance<T>& b, const Execution& execution) {
    if (!boxen::intersects(a.loose_bounds(), b.loose_bounds())) return false;
    if (MeshPairs<T>::any({a.placed(), b.placed()}, part_of(execution, 0, 0.2))) return true;
    const Part<T> first(a, part_of(execution, 0.2, 0.5)), second(b, part_of(execution, 0.5, 0.8));
    bool is_within = false;
    run_alone(part_of(execution, 0.8, 1),
              [&](Meter& meter) { is_within = is_one_within_the_other(first, second, meter); });
    return is_within;
}

template bool solids_meet(const Instance<float>&, const Instance<float>&, const Execution&);
template bool solids_meet(const Instance<double>&, const Instance<double>&, const Execution&);
template std::vector<Clash<float>> find_clashes(const SceneData<float>&, const ClashOptions<float>&, const Execution&);
template std::vector<Clash<double>> find_clashes(const SceneData<double>&, const ClashOptions<double>&,
                                                 const Execution&);

}  // namespace boxen::detail
