#include "mesh/sweep/capsule_sweep.hpp"

#include "boxes/filters/slab_set.hpp"

namespace boxen::detail {

template <Real T>
CapsuleSweep<T>::CapsuleSweep(const Capsule<T>& capsule, const Vec3<T>& displacement) noexcept
    : capsule_(capsule, displacement) {
    if (const auto outer = capsule_.outer()) reach_ = {bounds_around(*outer), displacement};
}

template <Real T>
std::optional<T> CapsuleSweep<T>::offer(PlacedMesh<T> mesh, Index instance, const IndexTest* keep, Meter& meter) {
    const auto time_at = [&](Place place) -> std::optional<T> {
        const Obstacle obstacle{{instance, mesh.own.item_at(place)}, mesh.triangle_at(place)};
        if (!is_kept(keep, obstacle.id.second)) return std::nullopt;
        meter.add_exact_tests(1);
        const auto [is_close, t] = capsule_.meet(obstacle.triangle);
        if (is_close) close_.push_back(obstacle);
        if (t && (!first_ || Stop{*t, obstacle} < *first_)) first_ = {*t, obstacle};
        return t;
    };
    kernels<MeshShapeKernels, T>().sweep(mesh, reach_, first_ ? first_->t : 1, time_at, meter);
    return first_ ? std::optional(first_->t) : std::nullopt;
}

template <Real T>
std::optional<typename CapsuleSweep<T>::Found> CapsuleSweep<T>::contact() const {
    std::optional<Stop> first = first_;
    // Each turn takes t strictly back, and at 0 nothing is rounded.
    for (T t = first ? first->t : 1; t > 0; t = first->t) {
        for (const Obstacle& obstacle : close_) {
            if (!capsule_.is_entered_by_rounding(obstacle.triangle, t)) continue;
            const T sooner = capsule_.stopping_time(obstacle.triangle);
            const Stop stop{sooner < t ? sooner : round_toward<T>(widen(t) / 2, false), obstacle};
            if (!first || stop < *first) first = stop;
        }
        if (!first || first->t == t) break;
    }
    if (!first) return std::nullopt;
    const auto [point, normal] = capsule_.contact(first->obstacle.triangle, first->t);
    return Found{first->obstacle.id.first, {first->obstacle.id.second, first->t, point, normal}};
}

template class CapsuleSweep<float>;
template class CapsuleSweep<double>;

}  // namespace boxen::detail
