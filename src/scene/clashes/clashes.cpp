// If two solids overlap, their common part is a polyhedron, and each of its edges lies between two triangles. Either
// two triangles cross; or an edge of one lies in the plane of another that is not parallel; or the surfaces share no
// line there, and the whole patch is inside the other solid. So it is enough to look beside those edges, and beside one
// edge of each patch.

#include "scene/clashes/clashes.hpp"

#include <tuple>

#include "base/batch.hpp"
#include "mesh/nearest/kernels.hpp"
#include "mesh/pairs/mesh_pairs.hpp"
#include "mesh/shapes/leaves.hpp"
#include "mesh/storage/exact_stages.hpp"
#include "mesh/storage/scale.hpp"
#include "scene/clashes/depth.hpp"

namespace boxen::detail {
namespace {

/// The corner that is alone in not lying in the plane, or -1.
int corner_off_plane(CornerSides sides) noexcept {
    const int off = int{sides.a != 0} + int{sides.b != 0} + int{sides.c != 0};
    return off != 1 ? -1 : sides.a != 0 ? 0 : sides.b != 0 ? 1 : 2;
}

template <Real T>
class ClashTest {
public:
    ClashTest(const Part<T>& a, const Part<T>& b, Meter& meter) : solids_{&a, &b}, meter_(meter) {}

    std::optional<Clash<T>> run(T clearance) {
        const MeshPair<T> meshes{solids_[0]->instance.placed(), solids_[1]->instance.placed()};
        if (boxen::intersects(solids_[0]->bounds, solids_[1]->bounds)) {
            MeshPairs<T>::visit(
                meshes, [&](IndexPair pair) { return note_meeting(pair); }, meter_);
            if (const auto clash = classify()) return clash;
        }
        const std::optional<Gap<T>> gap =
            clearance > 0 ? MeshPairs<T>::nearest(meshes, clearance, true, meter_) : std::nullopt;
        if (!gap) return std::nullopt;
        return Clash<T>{0, 0, ClashKind::close, gap->distance, 0, gap->point_a, gap->point_b};
    }

    /// For surfaces that do not meet.
    bool is_one_within_the_other() { return buried_patch(0) || buried_patch(1); }

private:
    /// Of a triangle of one of the solids.
    struct Edge {
        int solid;
        Index triangle;
        int opposite_corner;

        bool operator==(const Edge&) const = default;
        bool operator<(const Edge& e) const noexcept {
            return std::tie(solid, triangle, opposite_corner) < std::tie(e.solid, e.triangle, e.opposite_corner);
        }
    };

    [[nodiscard]] Triangle<T> triangle(int solid, Index index) const noexcept {
        return solids_[solid]->instance.triangle(index);
    }

    /// False if they cross.
    bool note_meeting(IndexPair pair) {
        const Triangle<T> s = triangle(0, pair.first), t = triangle(1, pair.second);
        const CornerSides of_s = sides_of(t, s), of_t = sides_of(s, t);
        do_cross_ = TrianglePairs<T>::cross(s, t, of_s, of_t);
        if (do_cross_ || !meeting_) meeting_ = pair;
        if (const int corner = corner_off_plane(of_s); corner >= 0) edges_.push_back({0, pair.first, corner});
        if (const int corner = corner_off_plane(of_t); corner >= 0) edges_.push_back({1, pair.second, corner});
        return !do_cross_;
    }

    bool overlaps_beside(const Edge& edge) {
        Triangle<T> t = triangle(edge.solid, edge.triangle);
        if (edge.opposite_corner != 2) std::swap(edge.opposite_corner == 0 ? t.a : t.b, t.c);
        return TrianglePairs<T>::has_area(t) &&
               solids_[edge.solid]->overlaps_beside(*solids_[1 - edge.solid], t, meter_);
    }

    /// A point of a triangle that lies within the other solid.
    struct Buried {
        int solid;
        Index triangle;
        Vec3<T> point;
    };

    /// Of a whole patch.
    std::optional<Buried> buried_patch(int solid) {
        const Part<T>&own = *solids_[solid], &other = *solids_[1 - solid];
        const auto is_buried = [&](Index index) {
            const Triangle<T> t = triangle(solid, index);
            // Where the surfaces do not meet, any vertex tells, and that serves a flattened part too.
            if (!meeting_) return other.test.contains(t.a, meter_);
            return boxen::contains(other.bounds, hull(t)) && overlaps_beside({solid, index, 2});
        };
        bool has_collapsed_seed = false;
        for (const Index seed : own.solid.seeds) {
            if (is_buried(seed)) return Buried{solid, seed, triangle(solid, seed).a};
            has_collapsed_seed |= meeting_ && !TrianglePairs<T>::has_area(triangle(solid, seed)) &&
                                  TrianglePairs<T>::has_area(own.instance.walked().triangle(seed));
        }
        meter_.add_steps(own.solid.seeds.size());
        // The matrix has flattened it, but may have left others of its patch an area.
        for (Index index = 0; has_collapsed_seed && index < own.instance.mesh().size(); ++index) {
            if (is_valid(triangle(solid, index)) && is_buried(index))
                return Buried{solid, index, triangle(solid, index).a};
        }
        return meeting_ || other.test.changes_only_at_faces() ? std::nullopt : entering_by_a_hole(solid);
    }

    /// A surface can pass into an open solid and meet none of its triangles. Each triangle is tried where it comes
    /// nearest to the middle, unless rounding could take that point across the other surface.
    std::optional<Buried> entering_by_a_hole(int solid) {
        const Part<T>& other = *solids_[1 - solid];
        const auto rounding = narrow<T>(
            16 * roundoff<T> * (largest_coordinate(other.bounds) + largest_coordinate(solids_[solid]->bounds)));
        std::optional<Buried> found;
        for_triangles_near<T>(solids_[solid]->instance.placed(), other.bounds, meter_,
                              [&](const Triangle<T>& t, Index index) {
                                  if (found && found->triangle < index) return;
                                  const Vec3<T> point = closest_point(t, other.bounds.center());
                                  if (other.test.contains(point, meter_) &&
                                      !kernels<MeshPointKernels, T>().nearest_placed(other.instance.placed(), point,
                                                                                     rounding, nullptr, meter_))
                                      found = {solid, index, point};
                              });
        return found;
    }

    /// The deepest that is found, or else a point that they have in common.
    Clash<T> measured(ClashKind kind, std::optional<Buried> buried, bool may_be_deep) {
        Vec3<T> common;
        if (meeting_) {
            common =
                TrianglePairs<T>::closest_points(triangle(0, meeting_->first), triangle(1, meeting_->second), true)[0];
        } else {
            common = buried->point;
        }
        Clash<T> clash{0, 0, kind, 0, 0, common, common};
        Intrusion<T> best;
        for (int solid = 0; solid < 2 && may_be_deep; ++solid) {
            Entry<T> entry{0, common, std::nullopt};
            if (buried && buried->solid == solid) {
                entry.triangle = buried->triangle;
            } else if (meeting_) {
                entry.triangle = solid == 0 ? meeting_->first : meeting_->second;
                entry.wall = triangle(1 - solid, solid == 0 ? meeting_->second : meeting_->first);
            } else {
                continue;
            }
            best = deepest_intrusion(solids_[solid]->instance, entry, *solids_[1 - solid], best, meter_);
            if (best.depth <= clash.depth) continue;
            clash = {0, 0, ClashKind::overlap, 0, best.depth, best.point, best.exit};
            if (solid == 1) std::swap(clash.point_a, clash.point_b);
        }
        return clash;
    }

    std::optional<Clash<T>> classify() {
        if (do_cross_) return measured(ClashKind::overlap, std::nullopt, true);
        const bool are_closed = solids_[0]->is_closed && solids_[1]->is_closed;
        if (!are_closed && meeting_) return measured(ClashKind::touch, std::nullopt, true);
        if (boxen::interiors_intersect(solids_[0]->bounds, solids_[1]->bounds) || !meeting_) {
            std::sort(edges_.begin(), edges_.end());
            if (std::any_of(edges_.begin(), std::unique(edges_.begin(), edges_.end()),
                            [&](const Edge& edge) { return overlaps_beside(edge); }))
                return measured(ClashKind::overlap, std::nullopt, true);
            for (int solid = 0; solid < 2; ++solid) {
                if (const auto buried = buried_patch(solid)) return measured(ClashKind::overlap, buried, true);
            }
        }
        if (meeting_)
            return measured(ClashKind::touch, std::nullopt, solids_[0]->solid.has_sheet || solids_[1]->solid.has_sheet);
        return std::nullopt;
    }

    const Part<T>* solids_[2];
    Meter& meter_;
    std::optional<IndexPair> meeting_;
    bool do_cross_ = false;
    std::vector<Edge> edges_;  // that lie in the plane of a triangle that they may meet
};

/// Sorted. Rounding keeps order, so a box that is truly within the clearance meets the grown one.
template <Real T>
std::vector<IndexPair> near_instances(const SceneData<T>& scene, T clearance, Meter& meter) {
    std::vector<IndexPair> pairs;
    for (Index a = 0; a < scene.instances.size(); ++a) {
        const Box<T> box = scene.tree.get(a);
        if (box.is_empty()) continue;
        const auto start = static_cast<std::ptrdiff_t>(pairs.size());
        const Vec3<T> margin{clearance, clearance, clearance};
        scene.for_instances_near(Box<T>{box.min - margin, box.max + margin}, meter, [&](Index b) {
            if (b > a) pairs.emplace_back(a, b);
            return true;
        });
        std::sort(pairs.begin() + start, pairs.end());
    }
    return pairs;
}

}  // namespace

template <Real T>
std::vector<Clash<T>> find_clashes(const SceneData<T>& scene, T clearance, const Execution& execution) {
    std::vector<Clash<T>> clashes;
    std::vector<IndexPair> pairs;
    run_alone(part_of(execution, 0, 0), [&](Meter& meter) { pairs = near_instances(scene, clearance, meter); });
    std::vector<bool> is_wanted(scene.instances.size());
    for (const auto& [a, b] : pairs) is_wanted[a] = is_wanted[b] = true;
    std::vector<Index> wanted;
    for (Index instance = 0; instance < is_wanted.size(); ++instance) {
        if (is_wanted[instance]) wanted.push_back(instance);
    }
    prepare_solids<T>(scene, wanted, part_of(execution, 0, 0.2));
    Executor::run(part_of(execution, 0.2, 1), [&](Executor executor) {
        std::vector<std::optional<Part<T>>> solids(scene.instances.size());
        executor.for_pieces(wanted.size(), 64, [&](std::size_t begin, std::size_t end) {
            for (const Index i : std::span(wanted).subspan(begin, end - begin))
                solids[i].emplace(scene.instances[i], Execution{});
        });

        const std::size_t grain = pairs.size() / 1024 + 1;
        std::vector<std::vector<Clash<T>>> pieces(piece_count(pairs.size(), grain));
        executor.for_pieces(pairs.size(), grain, 1, [&](std::size_t begin, std::size_t end) {
            run_metered(executor, [&](Meter& meter) {
                for (const auto& [a, b] : std::span(pairs).subspan(begin, end - begin)) {
                    std::optional<Clash<T>> clash = ClashTest<T>(*solids[a], *solids[b], meter).run(clearance);
                    if (!clash) continue;
                    clash->a = a;
                    clash->b = b;
                    pieces[begin / grain].push_back(*clash);
                }
            });
        });
        for (const std::vector<Clash<T>>& piece : pieces) clashes.insert(clashes.end(), piece.begin(), piece.end());
    });
    return clashes;
}

template <Real T>
bool solids_meet(const Instance<T>& a, const Instance<T>& b, const Execution& execution) {
    if (!boxen::intersects(a.loose_bounds(), b.loose_bounds())) return false;
    if (MeshPairs<T>::any({a.placed(), b.placed()}, part_of(execution, 0, 0.2))) return true;
    const Part<T> first(a, part_of(execution, 0.2, 0.5)), second(b, part_of(execution, 0.5, 0.8));
    bool is_within = false;
    run_alone(part_of(execution, 0.8, 1),
              [&](Meter& meter) { is_within = ClashTest<T>(first, second, meter).is_one_within_the_other(); });
    return is_within;
}

template bool solids_meet(const Instance<float>&, const Instance<float>&, const Execution&);
template bool solids_meet(const Instance<double>&, const Instance<double>&, const Execution&);
template std::vector<Clash<float>> find_clashes(const SceneData<float>&, float, const Execution&);
template std::vector<Clash<double>> find_clashes(const SceneData<double>&, double, const Execution&);

}  // namespace boxen::detail
