#include "mesh/solid/shells.hpp"

#include "base/disjoint_sets.hpp"
#include "boxen/core/detail/triangle_meetings.hpp"
#include "mesh/solid/junctions.hpp"

namespace boxen::detail {
namespace {

/// Of a patch as it runs.
struct PatchMeasures {
    Vec3d centroid;
    Vec3d normal;
    double area = 0;
    double volume = 0;       // from its centroid
    double votes = 0;        // the area that was given this way, less that given the other way
    double voters = 0;       // both together
    double free_length = 0;  // of the edges that it shares with no other patch
    // The least of its faces, since a stray copy only adds to them.
    Index listings = ~Index{0};
    Index net_listings = ~Index{0};

    [[nodiscard]] double volume_from(const Vec3d& apex) const noexcept {
        return volume + dot(normal, centroid - apex) / 3;
    }

    [[nodiscard]] int given_way() const noexcept { return absolute(votes) <= 0x1p-20 * area ? 0 : votes > 0 ? 1 : -1; }
};

std::vector<PatchMeasures> measure_patches(const Patches& patches, std::span<const Vec3d> points,
                                           std::vector<Index>& largest_faces, Meter& meter) {
    // Of the copies of each face, and how many more of them run its way than the other.
    std::vector<std::pair<int, int>> copies(patches.copies.empty() ? 0 : patches.corners.size());
    for (const Patches::Copy& copy : patches.copies) {
        ++copies[copy.original].first;
        copies[copy.original].second += copy.way;
    }
    std::vector<PatchMeasures> measures(patches.count);
    // Sums are taken from a corner of the patch, so that one far away keeps its digits.
    std::vector<Index> anchors(patches.count, nowhere);
    std::vector<double> largest_areas(patches.count, -1);
    largest_faces.resize(patches.count);
    for (Index face = 0; face < patches.corners.size(); ++face) {
        meter.add_steps(1);
        const Index patch = patches.patch_of[face];
        if (patch == nowhere) continue;
        const auto [a, b, c] = patches.corners[face];
        if (anchors[patch] == nowhere) anchors[patch] = a;
        const Vec3d ab = points[b] - points[a], ac = points[c] - points[a];
        const Vec3d middle = points[a] - points[anchors[patch]] + (ab + ac) * (1.0 / 3);
        const Vec3d normal = cross(ab, ac) * (0.5 * patches.way_of[face]);
        const double area = square_root(dot(normal, normal));
        const int net = 1 + (copies.empty() ? 0 : copies[face].second);
        PatchMeasures& sum = measures[patch];
        sum.centroid += middle * area;
        sum.normal += normal;
        sum.area += area;
        sum.volume += dot(normal, middle) * (1.0 / 3);
        sum.votes += area * std::clamp(net, -1, 1) * patches.way_of[face];
        sum.voters += net != 0 ? area : 0;
        sum.listings = std::min(sum.listings, static_cast<Index>(1 + (copies.empty() ? 0 : copies[face].first)));
        sum.net_listings = std::min(sum.net_listings, static_cast<Index>(std::abs(net)));
        if (area > largest_areas[patch]) {
            largest_areas[patch] = area;
            largest_faces[patch] = face;
        }
    }
    for (Index patch = 0; patch < patches.count; ++patch) {
        PatchMeasures& sum = measures[patch];
        const Vec3d offset = sum.area > 0 ? sum.centroid / sum.area : Vec3d{};
        sum.volume -= dot(sum.normal, offset) / 3;
        sum.centroid = points[anchors[patch]] + offset;
    }
    return measures;
}

/// Orders the faces of an edge counter-clockwise as seen from `to`. Of faces that coincide, the same patch is the
/// higher at all their edges. False if one has no area.
bool sort_around_edge(const Patches& patches, std::span<const Vec3d> points, const Vec3d& from, const Vec3d& to,
                      std::span<EdgeUse> uses) {
    const auto apex_of = [&](EdgeUse use) -> const Vec3d& { return points[use.apex(patches.corners)]; };
    // The first sign of the face's normal that is not 0. It tells the two halves of a plane apart.
    const auto leaning = [&](EdgeUse use) {
        int sign = 0;
        for (int axis = 0; axis < 3 && sign == 0; ++axis) sign = turn(from, to, apex_of(use), axis);
        return sign;
    };
    if (std::any_of(uses.begin(), uses.end(), [&](EdgeUse use) { return leaning(use) == 0; })) return false;
    const auto turn_between = [&](EdgeUse a, EdgeUse b) { return side_of_near({from, to, apex_of(a)}, apex_of(b)); };
    const EdgeUse first = uses[0];
    const auto second_half = std::partition(uses.begin(), uses.end(), [&](EdgeUse use) {
        const int side = turn_between(first, use);
        return side > 0 || (side == 0 && leaning(use) == leaning(first));
    });
    const auto comes_first = [&](EdgeUse a, EdgeUse b) {
        if (const int side = turn_between(a, b); side != 0) return side > 0;
        const std::pair rank_a(patches.patch_of[a.face()], a.face()), rank_b(patches.patch_of[b.face()], b.face());
        return leaning(a) > 0 ? rank_a < rank_b : rank_b < rank_a;
    };
    std::sort(uses.begin(), second_half, comes_first);
    std::sort(second_half, uses.end(), comes_first);
    return true;
}

/// The edges at which different patches end.
struct Junctions {
    Lists<EdgeUse> uses{{}, {0}};
    std::vector<double> lengths;
    std::vector<bool> have_order;

    /// Adds the other rims to the free lengths of their patches.
    Junctions(const Patches& patches, std::span<const Vec3d> points, std::span<PatchMeasures> measures, Meter& meter) {
        const auto patch_of = [&](EdgeUse use) { return patches.patch_of[use.face()]; };
        std::vector<int> excesses(patches.count);
        std::vector<EdgeUse> ending;
        for (std::size_t rim = 0; rim < patches.rims.size(); ++rim) {
            const std::span<const EdgeUse> all = patches.rims[rim];
            meter.add_steps(all.size());
            // A patch that only passes through the edge does not end there.
            ending.clear();
            for (const EdgeUse use : all) excesses[patch_of(use)] += patches.way_along(use);
            for (const EdgeUse use : all) {
                if (excesses[patch_of(use)] != 0) ending.push_back(use);
            }
            for (const EdgeUse use : all) excesses[patch_of(use)] = 0;
            if (ending.empty()) continue;

            const Vec3d &from = points[patches.rim_lows[rim]], &to = points[all[0].high()];
            const double size = maximum(square_root(dot(to - from, to - from)), tiny<double>);
            const Index first = patch_of(ending[0]);
            if (std::all_of(ending.begin(), ending.end(), [&](EdgeUse use) { return patch_of(use) == first; })) {
                measures[first].free_length += size;
                continue;
            }
            have_order.push_back(ending.size() == 2 || sort_around_edge(patches, points, from, to, ending));
            lengths.push_back(size);
            uses.items.insert(uses.items.end(), ending.begin(), ending.end());
            uses.offsets.push_back(uses.items.size());
        }
    }
};

/// `place_of` gives the place of each patch among the members of its shell.
Complex complex_of(const Patches& patches, std::span<const PatchMeasures> measures, std::span<const Index> members,
                   std::span<const Index> place_of, const Vec3d& centroid, const Junctions& junctions,
                   std::span<const Index> own_junctions) {
    Complex complex;
    for (const Index patch : members) {
        const PatchMeasures& m = measures[patch];
        const int given = m.given_way() * static_cast<int>(std::clamp<Index>(m.net_listings, 1, 64));
        complex.patches.push_back({m.area, m.volume_from(centroid), m.volume, m.free_length, given, m.listings});
    }
    for (const Index junction : own_junctions) {
        for (const EdgeUse use : junctions.uses[junction])
            complex.junctions.items.push_back({place_of[patches.patch_of[use.face()]], patches.way_along(use)});
        complex.junctions.offsets.push_back(complex.junctions.items.size());
        complex.lengths.push_back(junctions.lengths[junction]);
        complex.has_order &= junctions.have_order[junction];
    }
    return complex;
}

/// A flat sheet that is double-sided has no side to prefer. Rounding alone gives a sliver some u of its length cubed.
int weight_alone(const PatchMeasures& patch) noexcept {
    if (patch.given_way() != 0) return patch.given_way();
    const double rim = patch.free_length;
    if (rim > 0 && (!is_roomy(patch.volume, patch.area, 0x1p-10) || absolute(patch.volume) < 0x1p-50 * rim * rim * rim))
        return 0;
    return patch.volume < 0 ? -1 : 1;
}

}  // namespace

Shells::Shells(const Patches& patches, std::span<const Vec3d> points, Meter& meter) {
    std::vector<PatchMeasures> measures = measure_patches(patches, points, largest_faces, meter);
    const Junctions junctions(patches, points, measures, meter);
    const auto patch_of = [&](EdgeUse use) { return patches.patch_of[use.face()]; };
    DisjointSets sets(patches.count);
    for (std::size_t i = 0; i < junctions.uses.size(); ++i) {
        for (const EdgeUse use : junctions.uses[i]) sets.join(patch_of(junctions.uses[i][0]), patch_of(use));
    }
    all.resize(sets.number(shell_of));
    const Lists<Index> members_of = grouped<Index>(all.size(), [&](const auto& add) {
        for (Index patch = 0; patch < patches.count; ++patch) add(shell_of[patch], patch);
    });
    const Lists<Index> junctions_of = grouped<Index>(all.size(), [&](const auto& add) {
        for (Index i = 0; i < junctions.uses.size(); ++i) add(shell_of[patch_of(junctions.uses[i][0])], i);
    });

    std::vector<int> patch_weights(patches.count);
    std::vector<Index> place_of(patches.count);
    for (Index i = 0; i < all.size(); ++i) {
        Shell& shell = all[i];
        const std::span<const Index> members = members_of[i];
        meter.add_steps(members.size());
        shell.centroid = measures[members[0]].centroid;
        for (Index place = 0; const Index patch : members) {
            place_of[patch] = place++;
            shell.area += measures[patch].area;
            if (shell.area > 0)
                shell.centroid += (measures[patch].centroid - shell.centroid) * (measures[patch].area / shell.area);
        }
        if (members.size() == 1) {
            patch_weights[members[0]] = weight_alone(measures[members[0]]);
        } else {
            const Weighing weighing = weigh(
                complex_of(patches, measures, members, place_of, shell.centroid, junctions, junctions_of[i]), meter);
            for (const Index patch : members) {
                patch_weights[patch] = weighing.weights[place_of[patch]];
                if (weighing.is_double_sided[place_of[patch]]) measures[patch].votes = measures[patch].voters = 0;
            }
        }

        double votes = 0, voters = 0;
        for (const Index patch : members) {
            const int weight = patch_weights[patch];
            const PatchMeasures& m = measures[patch];
            shell.volume += weight * m.volume_from(shell.centroid);
            shell.normal += m.normal * static_cast<double>(weight);
            votes += std::clamp(weight, -1, 1) * m.votes;
            voters += weight != 0 ? m.voters : 0;
            shell.is_closed &= weight == 0 || m.free_length == 0;
            has_sheet |= weight == 0 && m.free_length > 0;
        }
        for (const Index junction : junctions_of[i]) {
            std::int64_t excess = 0;
            for (const EdgeUse use : junctions.uses[junction])
                excess += patches.way_along(use) * patch_weights[patch_of(use)];
            shell.is_closed &= excess == 0;
        }
        shell.agreement = absolute(votes) > 0x1p-20 * shell.area ? votes / voters : 0;
        if (shell.is_closed || shell.agreement == 0 ? shell.volume < 0 : shell.agreement < 0) {
            for (const Index patch : members) patch_weights[patch] = -patch_weights[patch];
            shell.volume = -shell.volume;
            shell.normal = -shell.normal;
            shell.agreement = -shell.agreement;
        }
    }

    weights.resize(patches.corners.size());
    for (Index face = 0; face < weights.size(); ++face) {
        if (const Index patch = patches.patch_of[face]; patch != nowhere)
            weights[face] = static_cast<std::int8_t>(patch_weights[patch] * patches.way_of[face]);
    }
}

}  // namespace boxen::detail
