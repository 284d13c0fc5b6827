#include "scene/bodies/configuration.hpp"

#include "boxen/box_tree.hpp"

namespace boxen::detail {

template <Real T>
Configuration<T>::Configuration(const BodiesData<T>& data, Meter& meter)
    : data_(data), meter_(meter), tests_(meter), bodies_(data.bodies.begin(), data.bodies.end()) {}

template <Real T>
void Configuration<T>::pose(std::span<const Mat4<T>> poses) {
    meter_.add_steps(2 * poses.size());
    for (std::size_t i = 0; i < poses.size(); ++i) bodies_[i].pose(poses[i]);
}

template <Real T>
std::span<const IndexPair> Configuration<T>::pairs_within(double distance) {
    if (data_.pairs) return *data_.pairs;
    std::vector<Boxd> boxes;
    for (const PosedBody<T>& body : bodies_) {
        PlacedBox grown = body.box();
        grown.margin += 0.51 * distance;
        boxes.push_back(body.is_empty() ? Boxd{} : grown.bounds());
    }
    return near_pairs_ = BoxTreed(boxes, meter_.nested()).pairs(meter_.nested());
}

template <Real T>
double Configuration<T>::least_distance_above() const {
    std::vector<Vec3d> samples;
    for (const PosedBody<T>& body : bodies_) {
        if (!body.is_empty()) samples.push_back(widen(body.sample()));
    }
    const Lists<Neighbord> found = BoxTreed(samples, meter_.nested()).nearest_each(samples, 2, meter_.nested());
    double least = inf<double>();
    for (std::size_t i = 0; i < found.size() && found[i].size() == 2; ++i) least = minimum(least, found[i][1].distance);
    return least;
}

template <Real T>
bool Configuration<T>::collides() {
    const std::span<const IndexPair> pairs = pairs_within(0);
    return std::any_of(pairs.begin(), pairs.end(), [&](IndexPair pair) {
        PosedBody<T>&a = bodies_[pair.first], &b = bodies_[pair.second];
        meter_.add_steps(1);
        return !a.is_empty() && !b.is_empty() && a.box().gap_to(b.box(), 0) <= 0 && tests_.collide(a, b);
    });
}

template <Real T>
std::optional<BodySeparation<T>> Configuration<T>::nearest(T max_distance) {
    T limit = max_distance;
    // A pair that is truly a little farther may report the limit.
    const auto horizon = [&] { return maximum(widen(limit), 0.0) * (1 + 4 * widen(distance_tolerance<T>)); };
    const std::span<const IndexPair> pairs =
        pairs_within(data_.pairs ? horizon() : minimum(horizon(), least_distance_above()));
    candidates_.clear();
    for (std::size_t place = 0; place < pairs.size(); ++place) {
        const PosedBody<T>&a = bodies_[pairs[place].first], &b = bodies_[pairs[place].second];
        meter_.add_steps(1);
        if (!a.is_empty() && !b.is_empty()) candidates_.push_back({a.box().gap_to(b.box(), horizon()), place});
    }
    std::sort(candidates_.begin(), candidates_.end());

    std::optional<BodySeparation<T>> best;
    std::size_t best_place = pairs.size();
    for (const auto& [gap, place] : candidates_) {
        if (gap > horizon()) break;
        const auto [a, b] = pairs[place];
        // A pair with a mesh is never below 0.
        if (!(bodies_[a].is_convex() && bodies_[b].is_convex()) &&
            std::pair(limit, best_place) < std::pair(T{0}, place))
            continue;
        const std::optional<Separation<T>> found = tests_.separation(bodies_[a], bodies_[b], horizon(), gap <= 0);
        if (!found || !(std::pair(found->distance, place) < std::pair(limit, best_place))) continue;
        best = {a, b, found->distance, found->normal, found->point_a, found->point_b};
        limit = found->distance;
        best_place = place;
    }
    return best;
}

template class Configuration<float>;
template class Configuration<double>;

}  // namespace boxen::detail
