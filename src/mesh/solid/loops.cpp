#include "mesh/solid/loops.hpp"

#include "base/radix_sort.hpp"

namespace boxen::detail {
namespace {

/// Cuts off runs of `most` corners, and goes on with the cycle of their chords.
template <Real T, class Take>
void cut_cycle(std::vector<Vec3<T>>& cycle, std::size_t most, const Take& take) {
    while (cycle.size() > most) {
        const std::size_t count = cycle.size();
        cycle.push_back(cycle.front());
        std::size_t kept = 0;
        for (std::size_t first = 0; first < count; first += most - 1) {
            const std::size_t length = std::min(most, count + 1 - first);
            if (length > 2) take(std::span<const Vec3<T>>(cycle).subspan(first, length));
            cycle[kept++] = cycle[first];
        }
        cycle.resize(kept);
    }
    if (cycle.size() > 2) take(cycle);
}

}  // namespace

// As many edges leave each point as reach it. So a path along unused edges goes on until it meets itself, which closes
// a cycle.
template <Real T>
void for_each_loop(UnmatchedEdges<T> unmatched, std::size_t most, Meter& meter,
                   FunctionRef<void(std::span<const Vec3<T>>)> take) {
    auto& edges = unmatched.edges;
    if (edges.empty()) return;
    const std::size_t point_count = unmatched.points.size();
    radix_sort(std::span(edges), static_cast<unsigned>(std::bit_width(point_count)),
               [](const auto& edge) { return edge.from; });
    std::vector<Index> next_edge(point_count);
    for (std::size_t i = edges.size(); i-- > 0;) next_edge[edges[i].from] = static_cast<Index>(i);

    constexpr Index off_path = ~Index{0};
    std::vector<Index> place_on_path(point_count, off_path);
    std::vector<Index> path;
    std::vector<Vec3<T>> cycle;
    for (const auto& start : edges) {
        for (Index at = start.from; start.excess != 0 || !path.empty();) {
            meter.add_steps(1);
            place_on_path[at] = static_cast<Index>(path.size());
            path.push_back(at);
            auto& edge = edges[next_edge[at]];
            BOXEN_ASSERT(edge.from == at && edge.excess != 0);
            if (--edge.excess == 0) ++next_edge[at];
            at = edge.to;
            const Index first = place_on_path[at];
            if (first == off_path) continue;
            cycle.clear();
            for (const Index point : std::span(path).subspan(first)) {
                cycle.push_back(unmatched.points[point]);
                place_on_path[point] = off_path;
            }
            path.resize(first);
            cut_cycle(cycle, most, take);
        }
    }
}

template void for_each_loop(UnmatchedEdges<float>, std::size_t, Meter&, FunctionRef<void(std::span<const Vec3f>)>);
template void for_each_loop(UnmatchedEdges<double>, std::size_t, Meter&, FunctionRef<void(std::span<const Vec3d>)>);

}  // namespace boxen::detail
