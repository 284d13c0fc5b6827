#include "mesh/solid/solid.hpp"

#include "base/batch.hpp"
#include "mesh/solid/nesting.hpp"

namespace boxen::detail {
namespace {

/// Those of an earlier refit, if the same corners still meet. Else they are made in `room`.
template <Real T>
const Patches& patches_of(const MeshData<T>& mesh, Welded<T>& welded, std::optional<Patches>& room, Meter& meter) {
    if (mesh.is_refitted()) {
        const Patches& kept =
            mesh.faces->patches.get([&] { return Patches(welded.corners, welded.points.size(), meter); });
        if (kept.corners == welded.corners) return kept;
    }
    return room.emplace(std::move(welded.corners), welded.points.size(), meter);
}

/// Of a face that is listed both ways, the copy counts that needs no turning.
void prefer_copies_as_given(const Patches& patches, std::vector<std::int8_t>& weights) noexcept {
    for (const auto& [face, original, way] : patches.copies) {
        if (way < 0 && weights[original] < 0)
            weights[face] = static_cast<std::int8_t>(-std::exchange(weights[original], 0));
    }
}

/// For the patches that have a free edge and no weight. Each runs as most of its faces were given.
std::vector<std::int8_t> ways_of_sheets(const Patches& patches, std::span<const std::int8_t> weights) {
    std::vector<bool> has_free_edge(patches.count);
    for (std::size_t rim = 0; rim < patches.rims.size(); ++rim) {
        if (patches.rims[rim].size() == 1) has_free_edge[patches.patch_of[patches.rims[rim][0].face()]] = true;
    }
    std::vector<std::int64_t> votes(patches.count);
    std::vector<std::int8_t> ways(weights.size());
    for (std::size_t face = 0; face < ways.size(); ++face) {
        const Index patch = patches.patch_of[face];
        if (patch != nowhere && has_free_edge[patch] && weights[face] == 0)
            votes[patch] += ways[face] = patches.way_of[face];
    }
    for (std::size_t face = 0; face < ways.size(); ++face) {
        if (ways[face] != 0 && votes[patches.patch_of[face]] < 0) ways[face] = static_cast<std::int8_t>(-ways[face]);
    }
    return ways;
}

}  // namespace

template <Real T>
Solid<T>::Solid(const MeshData<T>& mesh, const Execution& execution) : bounds(mesh.view.bvh.bounds()) {
    if (bounds.is_empty()) return;
    run_alone(execution, [&](Meter& meter) {
        Welded<T> welded(mesh, meter);
        const auto is_float = [](const Vec3<T>& point) { return widen(narrow<float>(widen(point))) == widen(point); };
        hairline = Hairline::of(bounds, std::all_of(welded.points.begin(), welded.points.end(), is_float));
        std::vector<Vec3d> scaled(welded.points.size());
        for (std::size_t i = 0; i < scaled.size(); ++i) scaled[i] = widen(welded.points[i]) * hairline.scale;

        std::optional<Patches> room;
        const Patches& patches = patches_of(mesh, welded, room, meter);
        Shells shells(patches, scaled, meter);
        weights = std::move(shells.weights);
        has_sheet = shells.has_sheet;
        nest_shells<T>({mesh, patches, welded.points, shells.shell_of, shells.all}, *this, meter);
        seeds = std::move(shells.largest_faces);
        std::sort(seeds.begin(), seeds.end());
        if (has_sheet) sheet_ways = ways_of_sheets(patches, weights);
        prefer_copies_as_given(patches, weights);
    });
    if (std::all_of(weights.begin(), weights.end(), [](int weight) { return weight == 1; }))
        weights = std::vector<std::int8_t>();
}

template <Real T>
std::size_t Solid<T>::memory_bytes() const noexcept {
    return bytes_held(weights) + bytes_held(open_edges.points) + bytes_held(open_edges.edges) + bytes_held(seeds) +
           bytes_held(sheet_ways) + (boundary ? boundary->memory_bytes() : 0);
}

template struct Solid<float>;
template struct Solid<double>;

}  // namespace boxen::detail
