#include "scene/clashes/clashes.hpp"

#include "base/batch.hpp"
#include "mesh/pairs/mesh_pairs.hpp"
#include "scene/clashes/near_instances.hpp"
#include "scene/clashes/pair.hpp"

namespace boxen::detail {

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
              [&](Meter& meter) { is_within = buried_point(first, second, meter).has_value(); });
    return is_within;
}

template bool solids_meet(const Instance<float>&, const Instance<float>&, const Execution&);
template bool solids_meet(const Instance<double>&, const Instance<double>&, const Execution&);
template std::vector<Clash<float>> find_clashes(const SceneData<float>&, const ClashOptions<float>&, const Execution&);
template std::vector<Clash<double>> find_clashes(const SceneData<double>&, const ClashOptions<double>&,
                                                 const Execution&);

}  // namespace boxen::detail
