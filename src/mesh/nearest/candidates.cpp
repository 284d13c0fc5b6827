#include "mesh/nearest/candidates.hpp"

namespace boxen::detail {

template <Real T>
void Candidates<T>::settle() {
    for (; count_ != 0; --count_) {
        const Waiting& waiting = waiting_[count_ - 1];
        for (unsigned lanes = waiting.lanes; lanes != 0;) {
            const unsigned lane = take_lowest(lanes);
            const Index index = waiting.leaf->item(lane);
            if (waiting.lower[lane] > bound_ || (best_.value == 0 && index > best_.index)) continue;
            meter_.add_exact_tests(1);
            const Approach<T> approach(mesh_.in_world(waiting.leaf->get(lane)), point_);
            const Rank<double> rank{approach.wide_distance(), index};
            if (!(rank < best_) || narrow<T>(rank.value) > bound_) continue;
            best_ = rank;
            bound_ = narrow<T>(rank.value);
            winner_ = approach;
        }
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
