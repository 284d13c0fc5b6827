#pragma once

// Segments that share their very ends, joined. A closed polyline repeats its first point.

#include "base/meter.hpp"
#include "boxen/core/segment.hpp"
#include "boxen/lists.hpp"

namespace boxen::detail {

using Polylines = Lists<Vec3d>;

inline bool is_closed_loop(std::span<const Vec3d> polyline) noexcept {
    return polyline.front() == polyline.back();
}

inline void append_polyline(Polylines& all, std::span<const Vec3d> polyline) {
    all.items.insert(all.items.end(), polyline.begin(), polyline.end());
    all.offsets.push_back(all.items.size());
}

/// At a share of the way. In halves, so that no step overflows.
inline Vec3d point_between(const Vec3d& from, const Vec3d& to, double share) noexcept {
    const auto on = [&](int k) {
        return clamp(2 * (from[k] / 2 + (to[k] / 2 - from[k] / 2) * share), minimum(from[k], to[k]),
                     maximum(from[k], to[k]));
    };
    return {on(0), on(1), on(2)};
}

/// Takes a walk from node to node, and cuts off each loop as it closes. So no polyline comes to a point twice.
class PathCutter {
public:
    explicit PathCutter(std::span<const Vec3d> nodes);

    void add(Index node);
    /// Ends the walk. What is left of it is an open polyline.
    void finish();

    Polylines found{{}, {0}};

private:
    /// Takes the path from there on, all but its first node.
    void cut_from(std::size_t place);

    std::span<const Vec3d> nodes_;
    std::vector<Index> path_;
    std::vector<Index> places_;  // of each node in the path
};

/// Each polyline runs as its segments do. All are closed if as many segments leave each point as come to it.
/// A point of just two segments is left out if goes_straight(first, second), given their places in the list.
Polylines joined(std::span<const Segmentd> segments, FunctionRef<bool(Index, Index)> goes_straight, Meter& meter);

/// Rounded, without points that repeat or lie between their neighbours, and sorted. A loop starts at its least point.
template <Real T>
Lists<Vec3<T>> tidied(const Polylines& polylines);

}  // namespace boxen::detail
