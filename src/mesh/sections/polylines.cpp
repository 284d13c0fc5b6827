#include "mesh/sections/polylines.hpp"

#include "base/grouping.hpp"
#include "boxen/detail/gather.hpp"
#include "bvh/node.hpp"
#include "mesh/storage/exact_stages.hpp"
#include "mesh/storage/positions.hpp"

namespace boxen::detail {
namespace {

constexpr auto is_lesser_point = [](const auto& p, const auto& q) {
    return p.x != q.x ? p.x < q.x : p.y != q.y ? p.y < q.y : p.z < q.z;
};

template <Real T>
bool lies_between(const Vec3<T>& before, const Vec3<T>& point, const Vec3<T>& after) noexcept {
    const auto is_within = [&](int k) {
        return minimum(before[k], after[k]) <= point[k] && point[k] <= maximum(before[k], after[k]);
    };
    return is_within(0) && is_within(1) && is_within(2) && !TrianglePairs<T>::has_area({before, point, after});
}

}  // namespace

PathCutter::PathCutter(std::span<const Vec3d> nodes) : nodes_(nodes), places_(nodes.size(), nowhere) {}

void PathCutter::add(Index node) {
    const Index place = places_[node];
    if (place == nowhere) places_[node] = static_cast<Index>(path_.size());
    path_.push_back(node);
    if (place == nowhere) return;
    cut_from(place);
    places_[node] = place;
}

void PathCutter::finish() {
    if (path_.size() > 1) cut_from(0);
    if (!path_.empty()) places_[path_[0]] = nowhere;
    path_.clear();
}

void PathCutter::cut_from(std::size_t place) {
    for (const Index node : std::span(path_).subspan(place)) {
        found.items.push_back(nodes_[node]);
        places_[node] = nowhere;
    }
    found.offsets.push_back(found.items.size());
    path_.resize(place + 1);
}

Polylines joined(std::span<const Segmentd> segments, FunctionRef<bool(Index, Index)> goes_straight, Meter& meter) {
    struct Edge {
        Index from;
        Index to;
        Index segment;
    };
    require_within_limit(segments.size());
    meter.add_steps(segments.size());
    Positions<double> positions(2 * segments.size());
    std::vector<Edge> edges;
    edges.reserve(segments.size());
    for (Index i = 0; i < segments.size(); ++i) {
        const Index tail = positions.number_of(segments[i].a);
        if (segments[i].a != segments[i].b) edges.push_back({tail, positions.number_of(segments[i].b), i});
    }
    const std::vector<Vec3d> nodes = positions.take_points();
    const Lists<Edge> onward = grouped<Edge>(nodes.size(), [&](const auto& add) {
        for (const Edge& edge : edges) add(edge.from, edge);
    });
    std::vector<int> surplus(nodes.size());
    for (const Edge& edge : edges) ++surplus[edge.from], --surplus[edge.to];
    std::vector<bool> is_left_out(nodes.size());
    for (const auto& [from, to, segment] : edges) {
        if (surplus[to] == 0 && onward[to].size() == 1 && goes_straight(segment, onward[to][0].segment))
            is_left_out[to] = true;
    }

    std::vector<std::size_t> next = onward.offsets;
    PathCutter cutter(nodes);
    const auto has_more = [&](Index node) { return next[node] != onward.offsets[node + 1]; };
    const auto walk_from = [&](Index node) {
        for (cutter.add(node); has_more(node);) {
            node = onward.items[next[node]++].to;
            if (!is_left_out[node]) cutter.add(node);
        }
        cutter.finish();
    };
    for (Index node = 0; node < nodes.size(); ++node) {
        for (; surplus[node] > 0; --surplus[node]) walk_from(node);
    }
    for (Index node = 0; node < nodes.size(); ++node) {
        if (has_more(node) && !is_left_out[node]) walk_from(node);
    }
    return std::move(cutter.found);
}

template <Real T>
Lists<Vec3<T>> tidied(const Polylines& polylines) {
    std::vector<Vec3<T>> kept, rounded;
    kept.reserve(polylines.items.size());
    std::vector<std::span<const Vec3<T>>> lines;  // within what is kept, which never moves
    for (std::size_t i = 0; i < polylines.size(); ++i) {
        rounded.clear();
        for (const Vec3d& point : polylines[i]) rounded.push_back(narrow<T>(point) + Vec3<T>{});
        if (rounded.front() == rounded.back()) {
            std::rotate(rounded.begin(), std::min_element(rounded.begin(), rounded.end(), is_lesser_point),
                        rounded.end() - 1);
            rounded.back() = rounded.front();
        }
        const std::size_t start = kept.size();
        for (const Vec3<T>& point : rounded) {
            if (kept.size() > start + 1 && lies_between(kept.end()[-2], kept.back(), point)) kept.pop_back();
            if (kept.size() == start || kept.back() != point) kept.push_back(point);
        }
        if (kept.size() > start + 1) lines.emplace_back(kept.data() + start, kept.size() - start);
    }
    std::sort(lines.begin(), lines.end(), [](const auto& a, const auto& b) {
        return std::lexicographical_compare(a.begin(), a.end(), b.begin(), b.end(), is_lesser_point);
    });
    Lists<Vec3<T>> sorted{{}, {0}};
    sorted.items.reserve(kept.size());
    for (const std::span<const Vec3<T>> line : lines) {
        sorted.items.insert(sorted.items.end(), line.begin(), line.end());
        sorted.offsets.push_back(sorted.items.size());
    }
    return sorted;
}

template Lists<Vec3f> tidied(const Polylines&);
template Lists<Vec3d> tidied(const Polylines&);

}  // namespace boxen::detail
