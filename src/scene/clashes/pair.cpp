// With a tolerance of the default or more, the measured depth tells an overlap from a touch. Else exact signs do.
//
// If two solids overlap, their common part is a polyhedron, and each of its edges lies between two triangles. Either
// two triangles cross; or an edge of one lies in the plane of another that is not parallel; or the surfaces share no
// line there, and the whole patch is inside the other solid. So it is enough to look beside those edges, and beside one
// edge of each patch.

#include "scene/clashes/pair.hpp"

#include <tuple>

#include "mesh/pairs/mesh_pairs.hpp"
#include "mesh/shapes/leaves.hpp"
#include "mesh/solid/holes.hpp"
#include "mesh/storage/exact_stages.hpp"
#include "scene/clashes/beside.hpp"
#include "scene/clashes/contact.hpp"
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
    ClashTest(const Part<T>& a, const Part<T>& b, Meter& meter)
        : solids_{&a, &b}, meshes_{a.instance.placed(), b.instance.placed()}, meter_(meter) {}

    std::optional<Clash<T>> run(T clearance, std::optional<T> given_tolerance) {
        const Part<T>&a = *solids_[0], &b = *solids_[1];
        const double usual = default_tolerance(a, b);
        tolerance_ = given_tolerance ? widen(*given_tolerance) : usual;
        const T limit = maximum(clearance, narrow<T>(tolerance_));
        room_ = Room::of(a, b);
        if (room_.gap > widen(limit) + 4 * usual_tolerance<T> * maximum(a.reach, b.reach)) return std::nullopt;
        if (const auto clash = tolerance_ < usual ? classify_exactly() : classify_by_depth()) return clash;
        const std::optional<Gap<T>> gap =
            limit > 0 ? MeshPairs<T>::nearest(meshes_, limit, true, meter_) : std::nullopt;
        if (!gap) return std::nullopt;
        if (tolerance_ > 0 && (limit > clearance || widen(gap->distance) <= tolerance_))
            return Clash<T>{0, 0, ClashKind::touch, 0, 0, gap->point_a, gap->point_b};
        return Clash<T>{0, 0, ClashKind::close, gap->distance, 0, gap->point_a, gap->point_b};
    }

    /// For surfaces that do not meet.
    std::optional<Vec3<T>> buried_point() {
        const std::optional<Vec3<T>> found = buried_patch(0);
        return found ? found : buried_patch(1);
    }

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
               overlap_beside(*solids_[edge.solid], *solids_[1 - edge.solid], t, meter_);
    }

    /// Those that may lie within the other solid, if a short walk tells; else all.
    std::span<const Index> seeds_near(const Part<T>& own, const Box<T>& box, std::vector<Index>& room) {
        const std::vector<Index>& seeds = own.solid.seeds;
        if (seeds.size() < 16) return seeds;
        std::size_t steps = 4 * seeds.size();
        for_triangles_near<T>(own.instance.placed(), box, meter_, [&](const Triangle<T>& /*triangle*/, Index face) {
            if (std::binary_search(seeds.begin(), seeds.end(), face)) room.push_back(face);
            return --steps != 0;
        });
        std::sort(room.begin(), room.end());
        return steps != 0 ? room : seeds;
    }

    /// A point of a whole patch that lies within the other solid.
    std::optional<Vec3<T>> buried_patch(int solid) {
        const Part<T>&own = *solids_[solid], &other = *solids_[1 - solid];
        const auto is_buried = [&](Index index) {
            const Triangle<T> t = triangle(solid, index);
            // Where the surfaces do not meet, any vertex tells, and that serves a flattened part too.
            if (!meeting_) return other.test.contains(t.a, meter_);
            return boxen::contains(other.bounds, hull(t)) && overlaps_beside({solid, index, 2});
        };
        bool has_collapsed_seed = false;
        std::vector<Index> room;
        for (const Index seed : seeds_near(own, other.bounds, room)) {
            meter_.add_steps(1);
            if (is_buried(seed)) return triangle(solid, seed).a;
            has_collapsed_seed |= meeting_ && !TrianglePairs<T>::has_area(triangle(solid, seed)) &&
                                  TrianglePairs<T>::has_area(own.instance.walked().triangle(seed));
        }
        // The matrix has flattened it, but may have left others of its patch an area.
        for (Index index = 0; has_collapsed_seed && index < own.instance.mesh().size(); ++index) {
            if (is_valid(triangle(solid, index)) && is_buried(index)) return triangle(solid, index).a;
        }
        return meeting_ || other.test.changes_only_at_faces() ? std::nullopt : entering_by_a_hole(solid);
    }

    std::optional<Vec3<T>> entering_by_a_hole(int solid) {
        const Part<T>& other = *solids_[1 - solid];
        const auto rounding = narrow<T>(16 * roundoff<T> * (other.reach + solids_[solid]->reach));
        const auto own = [&](Index index) { return triangle(solid, index); };
        const auto nearest = [&](Index index, const Vec3d& to) {
            return widen(closest_point(own(index), narrow<T>(to)));
        };
        std::vector<ShapeCell> cells;
        for_triangles_near<T>(solids_[solid]->instance.placed(), other.bounds, meter_,
                              [&](const Triangle<T>& t, Index index) {
                                  cells.push_back({index, Boxd::from(hull(t))});
                              });
        const auto found = HoleSearches<T>::of_triangles(other.test, own, nearest, std::move(cells), rounding, meter_);
        return found ? std::optional(found->point) : std::nullopt;
    }

    /// True if two faces that may bound nothing cross, each with corners beyond the tolerance on both sides of the
    /// other.
    bool do_sheets_cross() {
        const Gauge gauge = Gauge::of(*solids_[0], *solids_[1], tolerance_);
        const auto passes = [&](int solid, Index index, const Triangle<T>& other) {
            if (solids_[solid]->is_closed && solids_[solid]->test.mesh().weight_of(index) != 0) return false;
            const Facet<T> facet(triangle(solid, index), gauge.hairline);
            const auto height = [&](const Vec3<T>& corner) { return dot(facet.normal, facet.local(corner)); };
            const auto [low, high] = std::minmax({height(other.a), height(other.b), height(other.c)});
            return minimum(-low, high) > gauge.tolerance;
        };
        const auto go_on = [&](IndexPair pair) {
            const Triangle<T> s = triangle(0, pair.first), t = triangle(1, pair.second);
            do_cross_ = passes(0, pair.first, t) && passes(1, pair.second, s) &&
                        TrianglePairs<T>::cross(s, t, sides_of(t, s), sides_of(s, t));
            if (do_cross_) meeting_ = pair;
            return !do_cross_;
        };
        MeshPairs<T>::visit(meshes_, go_on, meter_);
        return do_cross_;
    }

    /// At a point of both: where the surfaces meet, or else the buried one.
    [[nodiscard]] Clash<T> contact(ClashKind kind, const std::optional<Vec3<T>>& buried = {}) const {
        const Vec3<T> common = meeting_ ? TrianglePairs<T>::closest_points(triangle(0, meeting_->first),
                                                                           triangle(1, meeting_->second), true)[0]
                                        : buried.value_or(Vec3<T>{});
        return {0, 0, kind, 0, 0, common, common};
    }

    /// An overlap, if one is found that is deeper than that.
    std::optional<Clash<T>> measured(double least_depth) {
        const Gauge gauge = Gauge::of(*solids_[0], *solids_[1], tolerance_);
        const auto [depth, points] = deepest_intrusion(*solids_[0], *solids_[1], room_, gauge, meter_);
        if (widen(depth) <= least_depth) return std::nullopt;
        return Clash<T>{0,     0,         ClashKind::overlap, 0,
                        depth, points[0], points[1],          are_duplicates(*solids_[0], *solids_[1], gauge, meter_)};
    }

    /// Where the solids meet or plainly come within the tolerance, if they do.
    std::optional<Clash<T>> any_touch() {
        const Part<T>&a = *solids_[0], &b = *solids_[1];
        if (const auto points = plain_contact(a, b, Gauge::of(a, b, tolerance_), meter_))
            return Clash<T>{0, 0, ClashKind::touch, 0, 0, (*points)[0], (*points)[1]};
        if (!boxen::intersects(a.bounds, b.bounds)) return std::nullopt;
        const auto take_first = [&](IndexPair pair) {
            meeting_ = pair;
            return false;
        };
        MeshPairs<T>::visit(meshes_, take_first, meter_);
        std::optional<Vec3<T>> buried;
        for (int solid = 0; solid < 2 && !meeting_ && !buried; ++solid) buried = buried_patch(solid);
        return meeting_ || buried ? std::optional(contact(ClashKind::touch, buried)) : std::nullopt;
    }

    std::optional<Clash<T>> classify_by_depth() {
        const std::optional<Clash<T>> touch = any_touch();
        if (!touch || -room_.gap <= tolerance_) return touch;
        if (const auto deep = room_.depth() > tolerance_ ? measured(tolerance_) : std::nullopt) return deep;
        const bool do_cross = solids_[0]->may_have_sheet() && solids_[1]->may_have_sheet() && do_sheets_cross();
        return do_cross ? contact(ClashKind::overlap) : touch;
    }

    std::optional<Clash<T>> classify_exactly() {
        if (!boxen::intersects(solids_[0]->bounds, solids_[1]->bounds)) return std::nullopt;
        const auto deep_or = [&](const Clash<T>& shallow) { return measured(0).value_or(shallow); };
        MeshPairs<T>::visit(
            meshes_, [&](IndexPair pair) { return note_meeting(pair); }, meter_);
        if (do_cross_) return deep_or(contact(ClashKind::overlap));
        if (meeting_ && !(solids_[0]->is_closed && solids_[1]->is_closed)) return deep_or(contact(ClashKind::touch));
        if (boxen::interiors_intersect(solids_[0]->bounds, solids_[1]->bounds) || !meeting_) {
            std::sort(edges_.begin(), edges_.end());
            if (std::any_of(edges_.begin(), std::unique(edges_.begin(), edges_.end()),
                            [&](const Edge& edge) { return overlaps_beside(edge); }))
                return deep_or(contact(ClashKind::overlap));
            for (int solid = 0; solid < 2; ++solid) {
                if (const auto buried = buried_patch(solid)) return deep_or(contact(ClashKind::overlap, buried));
            }
        }
        if (!meeting_) return std::nullopt;
        const Clash<T> touch = contact(ClashKind::touch);
        const auto is_bare = [](const Part<T>* part) { return part->solid.has_sheet || part->solid.seeds.empty(); };
        return is_bare(solids_[0]) || is_bare(solids_[1]) ? deep_or(touch) : touch;
    }

    const Part<T>* solids_[2];
    MeshPair<T> meshes_;
    Meter& meter_;
    double tolerance_ = 0;
    Room room_;
    std::optional<IndexPair> meeting_;
    bool do_cross_ = false;
    std::vector<Edge> edges_;  // that lie in the plane of a triangle that they may meet
};

}  // namespace

template <Real T>
std::optional<Clash<T>> clash_between(const Part<T>& a, const Part<T>& b, T clearance, std::optional<T> tolerance,
                                      Meter& meter) {
    return ClashTest<T>(a, b, meter).run(clearance, tolerance);
}

template <Real T>
std::optional<Vec3<T>> buried_point(const Part<T>& a, const Part<T>& b, Meter& meter) {
    return ClashTest<T>(a, b, meter).buried_point();
}

template std::optional<Clashf> clash_between(const Part<float>&, const Part<float>&, float, std::optional<float>,
                                             Meter&);
template std::optional<Clashd> clash_between(const Part<double>&, const Part<double>&, double, std::optional<double>,
                                             Meter&);
template std::optional<Vec3f> buried_point(const Part<float>&, const Part<float>&, Meter&);
template std::optional<Vec3d> buried_point(const Part<double>&, const Part<double>&, Meter&);

}  // namespace boxen::detail
