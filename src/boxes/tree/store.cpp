#include "boxes/tree/store.hpp"

#include "bvh/traverse/sorted_pairs.hpp"

namespace boxen::detail {

template <Real T>
void TreeStore<T>::first_hits(Lines<T> lines, std::span<std::optional<BoxHit<T>>> hits,
                              const Execution& execution) const {
    answer_each("first_hits", lines, hits, execution, [&](Lines<T> some, auto results, Meter& meter) {
        kernels<TreeRayKernels, T>().first_hits(this->view(), some, results, meter);
    });
}

template <Real T>
void TreeStore<T>::any_hits(Lines<T> lines, std::span<bool> hits, const Execution& execution) const {
    answer_each("any_hits", lines, hits, execution, [&](Lines<T> some, auto results, Meter& meter) {
        kernels<TreeRayKernels, T>().any_hits(this->view(), some, results, meter);
    });
}

template <Real T>
Lists<BoxHit<T>> TreeStore<T>::all_hits_each(Lines<T> lines, const Execution& execution) const {
    const auto write = [&](std::size_t begin, std::size_t end, auto& writer, Meter& meter) {
        kernels<TreeRayKernels, T>().all_hits_each(this->view(), this->places(), lines.subspan(begin, end - begin),
                                                   writer, meter);
    };
    return list_each<BoxHit<T>>(lines.size(), execution, write);
}

template <Real T>
Lists<Index> TreeStore<T>::find_each(std::size_t count, ShapeAt<T> shape_at, const Execution& execution) const {
    return list_each<Index>(count, execution, [&](std::size_t begin, std::size_t end, auto& writer, Meter& meter) {
        kernels<TreeKernels, T>().find_each(this->view(), this->size(), shape_at, begin, end, writer, meter);
    });
}

template <Real T>
Lists<Neighbor<T>> TreeStore<T>::nearest_each(std::span<const Vec3<T>> points, std::size_t k,
                                              const Execution& execution) const {
    const auto write = [&](std::size_t begin, std::size_t end, auto& writer, Meter& meter) {
        kernels<TreeKernels, T>().nearest_each(this->view(), points.subspan(begin, end - begin), k, writer, meter);
    };
    return list_each<Neighbor<T>>(points.size(), execution, write);
}

template <Real T>
std::vector<IndexPair> TreeStore<T>::pairs(const TreeStore* other, Touching touching,
                                           const Execution& execution) const {
    const auto side = [](const TreeStore& tree) { return PairSide<T>{tree.view(), tree.size()}; };
    const TreeKernels<T>& table = kernels<TreeKernels, T>();
    const auto run = touching == Touching::counts ? table.pairs : table.interior_pairs;
    return sorted_pairs<T>(side(*this), side(other != nullptr ? *other : *this), other == nullptr, run, execution);
}

template <Real T>
void TreeStore<T>::visit_pairs(const TreeStore* other, PairSink sink) const {
    const PairSearch<T> search{this->view(), (other != nullptr ? other : this)->view(), other == nullptr, sink};
    const PairTask whole = PairTask::whole(other == nullptr);
    Meter meter;
    kernels<TreeKernels, T>().pairs(search, {&whole, 1}, meter);
}

template class TreeStore<float>;
template class TreeStore<double>;

}  // namespace boxen::detail
