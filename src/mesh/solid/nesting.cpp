#include "mesh/solid/nesting.hpp"

#include "mesh/solid/junctions.hpp"

namespace boxen::detail {
namespace {

/// An open shell with less room than this is a sheet or a piece of some surface, and one with more is a part with
/// holes.
constexpr double least_room = 1.0 / 50;

template <Real T>
class Nesting {
public:
    Nesting(const ShelledMesh<T>& mesh, Solid<T>& solid, Meter& meter) noexcept
        : mesh_(mesh), shells_(mesh.shells), solid_(solid), meter_(meter) {}

    void run() {
        if (std::any_of(shells_.begin(), shells_.end(), [](const Shell& shell) { return !shell.is_closed; })) {
            is_boundary_stale_ = true;
            leave_out_sheets();
            turn_open_shells_together();
            turn_open_parts();
        }
        turn_cavities();
        renew_boundary();
    }

private:
    static constexpr std::size_t sample_count = 8;

    /// The winding number in front of a piece of a closed surface is a whole one, and in front of a lone sheet a half.
    /// Small sheets are not asked, since a soup has nothing else, and they do little harm. One too narrow to be
    /// sampled is all rim, where rounding rules the number.
    void leave_out_sheets() {
        double area = 0;
        for (const Shell& shell : shells_) area += shell.area;
        const Vec3d size = (widen(solid_.bounds.max) / 2 - widen(solid_.bounds.min) / 2) * solid_.hairline.scale;
        const auto is_sheet = [&](Index i) {
            if (shells_[i].area < area / 64) return false;
            if (shells_[i].area < 0x1p-38 * dot(size, size)) return true;
            if (is_part(shells_[i])) return false;
            return share_where(i, [](double w) { return absolute(w - std::floor(w) - 0.5) < 0.0625; }) >= 0.75;
        };
        for (const Index sheet : open_shells_where(is_sheet)) {
            multiply(sheet, 0);
            solid_.has_sheet = true;
        }
    }

    /// Pieces of a surface have no inside of their own. They are turned if the mesh as a whole is inside out.
    void turn_open_shells_together() {
        Vec3d centroid;
        double area = 0, volume = 0;
        for (const Shell& shell : shells_) {
            centroid += shell.centroid * shell.area;
            area += shell.area;
        }
        for (const Shell& shell : shells_) {
            const double own = shell.volume + dot(shell.normal, shell.centroid - centroid / area) / 3;
            volume += is_inside_out(shell) ? -own : own;
        }
        are_open_shells_turned_ = volume < 0 && is_roomy(volume, area, 0x1p-12);
        if (!are_open_shells_turned_) return;
        for (const Index i : open_shells_where([&](Index open) { return shells_[open].agreement != 0; }))
            multiply(i, -1);
    }

    /// One that faces inward is no cavity if that makes the winding number negative. A double-sided one within the rest
    /// is.
    void turn_open_parts() {
        const auto is_wrong = [&](Index i) {
            if (!is_part(shells_[i])) return false;
            if (shells_[i].volume < 0) return share_where(i, [](double w) { return w < -0.5; }) >= 0.25;
            return shells_.size() > 1 && shells_[i].agreement == 0 &&
                   share_where(i, [](double w) { return w > 0.5; }) == 1;
        };
        for (const Index i : open_shells_where(is_wrong)) multiply(i, -1);
    }

    /// Largest first, a closed shell is a cavity if it lies within the rest, unless it was given facing as they were.
    void turn_cavities() {
        if (shells_.size() < 2) return;
        const bool has_inward =
            std::any_of(shells_.begin(), shells_.end(), [](const Shell& shell) { return shell.agreement < 0; });
        std::vector<std::pair<double, Index>> order;
        for (Index i = 0; i < shells_.size(); ++i) {
            const Shell& shell = shells_[i];
            if (shell.is_closed && shell.volume > 0 && (shell.agreement <= 0 || has_inward))
                order.emplace_back(-shell.volume, i);
        }
        if (order.empty()) return;
        std::sort(order.begin(), order.end());
        renew_boundary();

        std::vector<std::int8_t>& weights = solid_.weights;
        std::vector<std::int8_t> given = weights;
        for (Index i = 0; i < shells_.size(); ++i) {
            for (const Index face : faces_of(i)) given[face] = times(weights[face], way_given(shells_[i], false));
        }
        const InsideTest<T> all = solid_.test(mesh_.data);
        Cutter<T> cutter(all.mesh(), meter_);
        for (const auto& [minus_volume, i] : order) {
            const std::span<const Index> faces = faces_of(i);
            for (const Index face : faces) {
                weights[face] = times(weights[face], -1);
                given[face] = 0;
            }
            const bool is_cavity =
                shells_[i].agreement * way_around(faces, given) <= 0 && lies_within(all, cutter, faces);
            for (const Index face : faces) {
                given[face] = times(weights[face], -way_given(shells_[i], is_cavity));
                weights[face] = times(weights[face], is_cavity ? 1 : -1);
            }
        }
    }

    /// For a shell that faces inward: 1 if what is around it was given facing outward, -1 if inside out, and 0 if that
    /// is not clear.
    int way_around(std::span<const Index> faces, std::span<const std::int8_t> given) {
        for (const Index face : faces) {
            const Facet<T> facet = facet_of(face);
            if (solid_.weights[face] == 0 || facet.is_thin()) continue;
            const Vec3<T> point = facet.in_world(inner_point(facet.corners), 1);
            if (!is_valid(point)) continue;
            const auto& table = kernels<MeshInsideKernels, T>();
            auto winding =
                static_cast<double>(table.passages({{mesh_.data.view}, given.data()}, point, {}, meter_).count);
            if (solid_.boundary && !solid_.boundary->empty()) {
                const double share = table.rough_boundary_share(*solid_.boundary, point, {}, 0x1p-10, meter_).value;
                winding += are_open_shells_turned_ ? -share : share;
            }
            return int{winding > 0.5} - int{winding < -0.5};
        }
        return 0;
    }

    /// True if a shell that faces inward makes the winding number negative nowhere. It may touch the surface of the
    /// rest, but must not be that surface.
    bool lies_within(const InsideTest<T>& all, Cutter<T>& cutter, std::span<const Index> faces) {
        const auto is_above = [&](const Vec3<T>& point, double level) {
            const auto is_enough = [&](Share sum) { return sum.error < maximum(absolute(sum.value - level), 0.0625); };
            const std::optional<Share> winding = all.rough_winding(point, is_enough, meter_);
            return !winding || winding->value > level;
        };
        bool is_within = true, is_surrounded = false;
        for (const Index face : faces) {
            const Facet<T> facet = facet_of(face);
            if (solid_.weights[face] == 0 || facet.is_thin()) continue;
            cutter.start(facet);
            cutter.cut([&](Polygon piece, std::int64_t crossing_weight) {
                if (crossing_weight != 0 || !is_within) return is_within;
                const Vec3d foot = inner_point(piece);
                is_within = is_above(facet.in_world(foot, 1), -0.5);
                is_surrounded = is_surrounded || is_above(facet.in_world(foot, -1), 0.5);
                return false;
            });
            if (!is_within) return false;
        }
        return is_surrounded;
    }

    /// True if two thirds of it were given against its weights, as a mirror leaves a part.
    static bool is_inside_out(const Shell& shell) noexcept { return shell.agreement <= -1.0 / 3; }
    /// Against its weights before it was found to be a cavity or not. 0 if it was mostly inward, but might be merely
    /// spoilt.
    static int way_given(const Shell& shell, bool is_cavity) noexcept {
        if (is_cavity) return shell.agreement > 0 ? 1 : -1;
        return is_inside_out(shell) ? -1 : int{shell.agreement >= 0};
    }
    static bool is_part(const Shell& shell) noexcept { return is_roomy(shell.volume, shell.area, least_room); }
    static std::int8_t times(int weight, int factor) noexcept { return static_cast<std::int8_t>(weight * factor); }

    template <class Test>
    std::vector<Index> open_shells_where(const Test& test) const {
        std::vector<Index> found;
        for (Index i = 0; i < shells_.size(); ++i) {
            if (!shells_[i].is_closed && shells_[i].area > 0 && test(i)) found.push_back(i);
        }
        return found;
    }

    /// Of samples spread over a shell's area, the share in front of which test(winding number) holds.
    template <class Test>
    double share_where(Index shell, const Test& test) {
        renew_boundary();
        const InsideTest<T> all = solid_.test(mesh_.data);
        const auto is_enough = [](Share sum) { return sum.error < 0x1p-6; };
        const double step = shells_[shell].area / sample_count;
        double ahead = step / 2, asked = 0, passed = 0;
        for (const Index face : faces_of(shell)) {
            meter_.add_steps(1);
            const Facet<T> facet = facet_of(face);
            ahead -= length(cross(facet.corners[1], facet.corners[2])) / 2;
            if (ahead > 0) continue;
            const double count = std::floor(-ahead / step) + 1;
            ahead += count * step;
            if (solid_.weights[face] == 0 || facet.is_thin()) continue;
            const auto winding = all.rough_winding(facet.in_world(inner_point(facet.corners), 1), is_enough, meter_);
            asked += count;
            passed += winding && test(winding->value) ? count : 0;
        }
        return asked > 0 ? passed / asked : 0;
    }

    [[nodiscard]] Facet<T> facet_of(Index face) const noexcept {
        return {as_weighted(mesh_.data.triangle(face), solid_.weights[face]), solid_.hairline};
    }

    std::span<const Index> faces_of(Index shell) {
        const std::vector<Index>& patch_of = mesh_.patches.patch_of;
        if (faces_.size() == 0) {
            faces_ = grouped<Index>(shells_.size(), [&](const auto& add) {
                for (Index face = 0; face < patch_of.size(); ++face) {
                    if (patch_of[face] != nowhere) add(mesh_.shell_of[patch_of[face]], face);
                }
            });
        }
        return faces_[shell];
    }

    /// The weights of an open shell, by -1 or 0.
    void multiply(Index i, int factor) {
        for (const Index face : faces_of(i)) solid_.weights[face] = times(solid_.weights[face], factor);
        Shell& shell = shells_[i];
        shell.area *= factor * factor;
        shell.volume *= factor;
        shell.normal *= factor;
        shell.agreement *= factor;
        is_boundary_stale_ = true;
    }

    void renew_boundary() {
        if (!std::exchange(is_boundary_stale_, false)) return;
        const Patches& patches = mesh_.patches;
        UnmatchedEdges<T> open;
        std::vector<Index> numbers(mesh_.points.size(), nowhere);
        const auto number_of = [&](Index point) {
            if (numbers[point] == nowhere) {
                numbers[point] = static_cast<Index>(open.points.size());
                open.points.push_back(mesh_.points[point]);
            }
            return numbers[point];
        };
        open.edges.reserve(patches.rims.size());
        for (std::size_t rim = 0; rim < patches.rims.size(); ++rim) {
            meter_.add_steps(1);
            std::int64_t excess = 0;
            for (const EdgeUse use : patches.rims[rim]) excess += use.way() * solid_.weights[use.face()];
            if (excess == 0) continue;
            const Index low = number_of(patches.rim_lows[rim]);
            open.add(low, number_of(patches.rims[rim][0].high()), excess);
        }
        solid_.boundary = open.edges.empty() ? nullptr : std::make_unique<Boundary<T>>(open, meter_.nested());
        solid_.open_edges = std::move(open);
    }

    const ShelledMesh<T>& mesh_;
    std::span<Shell> shells_;
    Solid<T>& solid_;
    Meter& meter_;
    Lists<Index> faces_;  // of each shell, once they are wanted
    bool is_boundary_stale_ = false;
    bool are_open_shells_turned_ = false;
};

}  // namespace

template <Real T>
void nest_shells(const ShelledMesh<T>& mesh, Solid<T>& solid, Meter& meter) {
    Nesting<T>(mesh, solid, meter).run();
}

template void nest_shells(const ShelledMesh<float>&, Solid<float>&, Meter&);
template void nest_shells(const ShelledMesh<double>&, Solid<double>&, Meter&);

}  // namespace boxen::detail
