#include "mesh/nearest/candidates.hpp"

namespace boxen::detail {

template <Real T>
void Candidates<T>::settle() {
    for (; count_ != 0; --count_) {
        const auto [lower, place] = waiting_[count_ - 1];
        if (lower > bound_) continue;
        const Index index = mesh_.own.item_at(place);
        if (best_.value == 0 && index > best_.index) continue;
        meter_.add_exact_tests(1);
        const Approach<T> approach(mesh_.triangle_at(place), point_);
        const Rank<double> rank{approach.wide_distance(), index};
        if (!(rank < best_) || narrow<T>(rank.value) > bound_) continue;
        best_ = rank;
        bound_ = narrow<T>(rank.value);
        winner_ = approach;
    }
}

template <Real T>
std::optional<MeshPoint<T>> Candidates<T>::nearest() const noexcept {
    if (!winner_) return std::nullopt;
    const T distance = narrow<T>(best_.value);
    const auto [u, v, point] = winner_->nearest(distance);
    return MeshPoint<T>{best_.index, distance, u, v, point};
}

template class Candidates<float>;
template class Candidates<double>;

}  // namespace boxen::detail
