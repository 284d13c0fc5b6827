#include "mesh/sweep/capsule_sweep.hpp"

#include "boxes/filters/slab_set.hpp"

namespace boxen::detail {

template <Real T>
CapsuleSweep<T>::CapsuleSweep(const Capsule<T>& capsule, const Vec3<T>& displacement) noexcept
    : capsule_(capsule, displacement) {
    if (const auto outer = capsule_.outer()) reach_ = {bounds_around(*outer), displacement};
}

template <Real T>
std::optional<Touch<T>> CapsuleSweep<T>::run(const Level<T>& level, const Landing* landing, double leeway) {
    level.offer_to(*this);
    if (first_ && !overlapped_.empty()) {
        for (const Triangle<T>& triangle : overlapped_) {
            level.meter.add_steps(8);
            Proximity found = capsule_.proximity(triangle, 0);
            found.distance -= leeway;
            if (found.distance > 16 * tiny<double>) sunk_.push_back(found);
        }
        std::sort(sunk_.begin(), sunk_.end(), [](const auto& a, const auto& b) { return a.distance < b.distance; });
        first_.reset();
        close_.clear();
        level.offer_to(*this);
    }
    stop_short_of_rounding(landing);
    if (!first_) return std::nullopt;
    const auto [point, normal] = against(first_->barrier).contact(first_->barrier.triangle, first_->t);
    return Touch<T>{first_->barrier, first_->t, point, normal};
}

template <Real T>
std::optional<T> CapsuleSweep<T>::offer(PlacedMesh<T> mesh, Index instance, const IndexTest* keep, Meter& meter) {
    const auto time_at = [&](Place place) -> std::optional<T> {
        const Index index = mesh.own.item_at(place);
        if (!is_kept(keep, index)) return std::nullopt;
        meter.add_exact_tests(1);
        return meet({{{instance, index}, mesh.triangle_at(place)}, std::nullopt});
    };
    kernels<MeshShapeKernels, T>().sweep(mesh, reach_, first_ ? first_->t : 1, time_at, meter);
    return first_ ? std::optional(first_->t) : std::nullopt;
}

template <Real T>
std::optional<T> CapsuleSweep<T>::meet(Barrier barrier) {
    auto encounter = capsule_.meet(barrier.triangle);
    if (encounter.is_overlapped) overlapped_.push_back(barrier.triangle);
    if (encounter.stop && !sunk_.empty()) barrier.sunk_to = sunk_surface_of(barrier.triangle, *encounter.stop);
    if (barrier.sunk_to) encounter = against(barrier).meet(barrier.triangle);
    if (encounter.is_close) close_.push_back(barrier);
    if (encounter.stop && (!first_ || Stop{*encounter.stop, barrier} < *first_)) first_ = {*encounter.stop, barrier};
    return encounter.stop;
}

/// If the triangle would stop the capsule at a point of a surface that it is sunk into already, its distance to that.
/// So it is for a point that stands out of that surface's plane by less than half the depth.
template <Real T>
std::optional<double> CapsuleSweep<T>::sunk_surface_of(const Triangle<T>& triangle, T t) const noexcept {
    const Proximity met = capsule_.proximity(triangle, t);
    for (const Proximity& sunk : sunk_) {
        if (!(sunk.distance < met.distance)) break;
        const double room = (capsule_.radius() - sunk.distance) / 2 + capsule_.gap_along(sunk.normal, widen(t));
        if (met.distance * dot(met.normal, sunk.normal) >= sunk.distance - room) return sunk.distance;
    }
    return std::nullopt;
}

// Each turn takes t strictly back, and at 0 nothing is rounded.
template <Real T>
void CapsuleSweep<T>::stop_short_of_rounding(const Landing* landing) {
    for (T t = first_ ? first_->t : 1; t > 0; t = first_->t) {
        const Capsule<T> landed = landing != nullptr ? (*landing)(t) : Capsule<T>{};
        for (const Barrier& barrier : close_) {
            const MovingCapsule<T> moving = against(barrier);
            if (landing != nullptr ? !moving.is_entered(barrier.triangle, landed.a, landed.b)
                                   : !moving.is_entered_by_rounding(barrier.triangle, t))
                continue;
            const T sooner = moving.stopping_time(barrier.triangle);
            const Stop stop{sooner < t ? sooner : round_toward<T>(widen(t) / 2, false), barrier};
            if (!first_ || stop < *first_) first_ = stop;
        }
        if (!first_ || first_->t == t) break;
    }
}

template class CapsuleSweep<float>;
template class CapsuleSweep<double>;

}  // namespace boxen::detail
