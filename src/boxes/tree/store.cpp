#include "boxes/tree/store.hpp"

#include "bvh/traverse/sorted_pairs.hpp"

namespace boxen::detail {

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
