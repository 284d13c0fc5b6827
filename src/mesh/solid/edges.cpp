#include "mesh/solid/edges.hpp"

#include "base/batch.hpp"
#include "mesh/storage/positions.hpp"

namespace boxen::detail {

template <Real T>
Welded<T>::Welded(const MeshData<T>& mesh, Meter& meter) : corners(mesh.size(), {nowhere, nowhere, nowhere}) {
    if (mesh.size() == 0) return;
    // Where faces share their vertices, each is looked up once.
    const std::size_t vertex_count = mesh.faces->vertex_count;
    std::vector<Index> known(vertex_count < 3 * mesh.size() ? vertex_count : 0, nowhere);
    Positions<T> positions(std::min(vertex_count, 3 * mesh.size()));
    for (Index face = 0; face < mesh.size(); ++face) {
        meter.add_steps(1);
        const Place place = mesh.layout->places[face];
        if (place == nowhere) continue;
        const Triangle<T> t = mesh.view.triangle_at(place);
        for (std::size_t i = 0; i < 3; ++i) {
            Index& number = known.empty() ? corners[face][i] : known[mesh.faces->corners[face][i]];
            if (number == nowhere) number = positions.number_of(i == 0 ? t.a : i == 1 ? t.b : t.c);
            corners[face][i] = number;
        }
    }
    points = positions.take_points();
}

template <Real T>
UnmatchedEdges<T> unmatched_edges(const MeshData<T>& mesh, const Execution& execution) {
    UnmatchedEdges<T> unmatched;
    run_alone(execution, [&](Meter& meter) {
        Welded<T> welded(mesh, meter);
        for_each_edge(welded.corners, welded.points.size(), meter, [&](Index low, std::span<EdgeUse> uses) {
            std::int64_t excess = 0;
            for (const EdgeUse use : uses) excess += use.way();
            unmatched.add(low, uses[0].high(), excess);
        });
        unmatched.points = std::move(welded.points);
    });
    const bool is_open =
        std::any_of(unmatched.edges.begin(), unmatched.edges.end(), [](const auto& edge) { return edge.is_open(); });
    mesh.closure = is_open ? Closure::open : Closure::closed;
    return unmatched;
}

template <Real T>
std::vector<Index> repeated_faces(const MeshData<T>& mesh) {
    Meter meter;
    const Welded<T> welded(mesh, meter);
    std::vector<std::pair<Corners, Index>> faces;
    for (Index face = 0; face < mesh.size(); ++face) {
        Corners corners = welded.corners[face];
        std::sort(corners.begin(), corners.end());
        if (corners[0] != nowhere) faces.emplace_back(corners, face);
    }
    std::sort(faces.begin(), faces.end());
    std::vector<Index> repeated;
    for (std::size_t i = 1; i < faces.size(); ++i) {
        if (faces[i].first == faces[i - 1].first) repeated.push_back(faces[i].second);
    }
    std::sort(repeated.begin(), repeated.end());
    return repeated;
}

template struct Welded<float>;
template struct Welded<double>;
template std::vector<Index> repeated_faces(const MeshData<float>&);
template std::vector<Index> repeated_faces(const MeshData<double>&);
template UnmatchedEdges<float> unmatched_edges(const MeshData<float>&, const Execution&);
template UnmatchedEdges<double> unmatched_edges(const MeshData<double>&, const Execution&);

}  // namespace boxen::detail
