#include "mesh/pairs/nearest_pair.hpp"

#include <tuple>

namespace boxen::detail {

template <Real T>
void NearestPair<T>::offer(Index a, const Triangle<T>& s, Index b, const Triangle<T>& t, Meter& meter) noexcept {
    if ((wins_tie(a, b) && can_only_tie(hull(s), hull(t))) || (a == best_.index_a && b == best_.index_b)) return;
    meter.add_exact_tests(1);
    const Hull<3> ours = hull_of(s.a, s.b, s.c), theirs = hull_of(t.a, t.b, t.c);
    T distance = 0;
    Gjk gjk(ours, theirs);
    if (!TrianglePairs<T>::meet(s, t)) {
        const T reach = is_limit_exact_ ? minimum(horizon(), limit_) : horizon();
        if (is_finite(reach) && !gjk.is_within({widen(reach)})) return;
        distance = maximum(narrow<T>(gjk.settle().excess(0, distance_tolerance<T>)), axis_gap(hull(s), hull(t)));
        if (is_limit_exact_) distance = minimum(distance, limit_);
    }
    if (!(std::tie(distance, a, b) < std::tie(best_.distance, best_.index_a, best_.index_b))) return;
    if (distance < best_.distance && distance > 0) direction_ = narrow<T>(gjk.direction(1.0 / 1024));
    best_ = {a, b, distance, {}, {}};
    triangles_[0] = s;
    triangles_[1] = t;
}

template <Real T>
std::optional<Gap<T>> NearestPair<T>::gap() const noexcept {
    if (best_.index_a == none) return std::nullopt;
    const auto [point_a, point_b] = TrianglePairs<T>::closest_points(triangles_[0], triangles_[1], best_.distance == 0);
    return Gap<T>{best_.index_a, best_.index_b, best_.distance, point_a, point_b};
}

template class NearestPair<float>;
template class NearestPair<double>;

}  // namespace boxen::detail
