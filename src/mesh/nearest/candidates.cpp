#include "mesh/nearest/candidates.hpp"

namespace boxen::detail {

template <Real T>
void Candidates<T>::settle() {
    for (; count_ != 0; --count_) {
        const auto [lower, place] = waiting_[count_ - 1];
        if (lower > bound_) continue;
        const Index index = mesh_.own.bvh.item_at(place);
        if (best_.value == 0 && index > best_.index) continue;
        meter_.add_exact_tests(1);
        const Approach<T> approach(mesh_.triangle_at(place), point_);
        const Rank<T> rank{approach.distance(), index};
        if (!(rank < best_)) continue;
        best_ = rank;
        bound_ = minimum(rank.value, bound_);
        winner_ = approach;
    }
}

template <Real T>
std::optional<MeshPoint<T>> Candidates<T>::nearest() const noexcept {
    if (!winner_) return std::nullopt;
    const auto [u, v, point] = winner_->nearest(best_.value);
    return MeshPoint<T>{best_.index, best_.value, u, v, point};
}

template class Candidates<float>;
template class Candidates<double>;

}  // namespace boxen::detail
