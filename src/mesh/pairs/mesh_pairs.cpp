#include "mesh/pairs/mesh_pairs.hpp"

#include "base/batch.hpp"
#include "bvh/traverse/sorted_pairs.hpp"
#include "mesh/pairs/nearest_pair.hpp"

namespace boxen::detail {

template <Real T>
void MeshPairs<T>::visit(const MeshPair<T>& meshes, FunctionRef<bool(IndexPair)> f, Meter& meter) {
    const auto sink = [&](std::span<const IndexPair> found) { return std::all_of(found.begin(), found.end(), f); };
    const PairTask whole = PairTask::whole(false);
    kernels<MeshPairKernels, T>().pairs(meshes, {meshes.first.own.bvh, meshes.second.own.bvh, false, sink}, {&whole, 1},
                                        meter);
}

template <Real T>
bool MeshPairs<T>::any(const MeshPair<T>& meshes, const Execution& execution) {
    bool is_found = false;
    const auto stop = [&](IndexPair /*pair*/) {
        is_found = true;
        return false;
    };
    run_alone(execution, [&](Meter& meter) { visit(meshes, stop, meter); });
    return is_found;
}

template <Real T>
std::vector<IndexPair> MeshPairs<T>::sorted(const MeshPair<T>& meshes, bool is_one_mesh, std::size_t index_end,
                                            const Execution& execution) {
    std::optional<Fans<T>> fans;
    if (is_one_mesh && meshes.first.own.turned != nullptr)
        run_alone(part_of(execution, 0, 0), [&](Meter& meter) { fans.emplace(meshes.first.own, meter); });
    const MeshPair<T> with_fans{meshes.first, meshes.second, fans ? &*fans : nullptr};
    const auto run = [&](const PairSearch<T>& search, std::span<const PairTask> tasks, Meter& meter) {
        kernels<MeshPairKernels, T>().pairs(with_fans, search, tasks, meter);
    };
    return sorted_pairs<T>({meshes.first.own.bvh, index_end}, {meshes.second.own.bvh, index_end}, is_one_mesh, run,
                           execution);
}

template <Real T>
std::optional<Gap<T>> MeshPairs<T>::nearest(const MeshPair<T>& meshes, T limit, bool is_limit_exact, Meter& meter) {
    if (!(limit >= 0) || meshes.first.own.bvh.item_count() == 0 || meshes.second.own.bvh.item_count() == 0)
        return std::nullopt;
    NearestPair<T> found(limit, is_limit_exact);
    kernels<MeshPairKernels, T>().nearest(meshes, found, meter);
    return found.gap();
}

template <Real T>
std::optional<Gap<T>> MeshPairs<T>::nearest(const MeshPair<T>& meshes, T max_distance, const Execution& execution) {
    std::optional<Gap<T>> gap;
    run_alone(execution, [&](Meter& meter) { gap = nearest(meshes, max_distance, false, meter); });
    return gap;
}

template struct MeshPairs<float>;
template struct MeshPairs<double>;

}  // namespace boxen::detail
