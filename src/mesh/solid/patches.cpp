#include "mesh/solid/patches.hpp"

#include "base/disjoint_sets.hpp"

namespace boxen::detail {

Patches::Patches(std::vector<Corners> its_corners, std::size_t point_count, Meter& meter)
    : corners(std::move(its_corners)), patch_of(corners.size()), way_of(corners.size()), rims{{}, {0}} {
    struct Misoriented {
        Index low;
        EdgeUse uses[2];
    };
    std::vector<Misoriented> misoriented;
    DisjointSets sets(corners.size());
    for_each_edge(corners, point_count, meter, [&](Index low, std::span<EdgeUse> all) {
        const std::span<EdgeUse> uses = without_copies(all);
        if (uses.size() != 2) {
            add_rim(low, uses);
        } else if (uses[0].way() == uses[1].way()) {
            misoriented.push_back({low, {uses[0], uses[1]}});
        } else {
            sets.join(uses[0].face(), uses[1].face());
        }
    });
    // These come last, so that the seam of a one-sided patch lies where the mesh had one.
    for (const auto& [low, uses] : misoriented) {
        meter.add_steps(1);
        if (!sets.join(uses[0].face(), uses[1].face(), true)) add_rim(low, uses);
    }
    for (Index face = 0; face < corners.size(); ++face) {
        if (!are_distinct(corners[face])) patch_of[face] = nowhere;
        if (patch_of[face] == nowhere) continue;
        const auto [leader, is_reversed] = sets.find(face);
        patch_of[face] = leader == face ? count++ : patch_of[leader];
        way_of[face] = is_reversed ? -1 : 1;
    }
}

void Patches::add_rim(Index low, std::span<const EdgeUse> uses) {
    rim_lows.push_back(low);
    for (const EdgeUse use : uses) rims.items.push_back(use);
    rims.offsets.push_back(rims.items.size());
}

/// A copy is noted at the first of its edges, whose apex is its highest point.
std::span<EdgeUse> Patches::without_copies(std::span<EdgeUse> uses) {
    if (uses.size() == 1 || (uses.size() == 2 && uses[0].apex(corners) != uses[1].apex(corners))) return uses;
    std::sort(uses.begin(), uses.end(), [&](EdgeUse a, EdgeUse b) {
        return std::pair(a.apex(corners), a.face()) < std::pair(b.apex(corners), b.face());
    });
    std::size_t kept = 1;
    for (const EdgeUse use : uses.subspan(1)) {
        const EdgeUse original = uses[kept - 1];
        if (use.apex(corners) != original.apex(corners)) {
            uses[kept++] = use;
        } else if (use.apex(corners) > use.high()) {
            copies.push_back({use.face(), original.face(), use.way() * original.way()});
            patch_of[use.face()] = nowhere;
        }
    }
    return uses.first(kept);
}

std::size_t Patches::memory_bytes() const noexcept {
    return bytes_held(corners) + bytes_held(patch_of) + bytes_held(way_of) + bytes_held(copies) +
           bytes_held(rims.items) + bytes_held(rims.offsets) + bytes_held(rim_lows);
}

}  // namespace boxen::detail
