#include "scene/bodies/posed_body.hpp"

#include "convex/separation.hpp"
#include "mesh/pairs/mesh_pairs.hpp"
#include "mesh/solid/holes.hpp"
#include "mesh/storage/exact_stages.hpp"
#include "mesh/storage/scale.hpp"
#include "scene/clashes/pair.hpp"

namespace boxen::detail {

template <Real T>
bool PosedBody<T>::holds(const Vec3<T>& point, Meter& meter) {
    return box_.may_hold(widen(point)) && inside_test_of(instance(), meter.nested()).contains(point, meter);
}

template <Real T>
bool BodyPairs<T>::collide(PosedBody<T>& a, PosedBody<T>& b) {
    meter_.add_steps(8);
    return a.is_convex() && b.is_convex() ? convex_shapes_meet(a.convex(), b.convex())
                                          : common_point(a, b, false).has_value();
}

template <Real T>
std::optional<Separation<T>> BodyPairs<T>::separation(PosedBody<T>& a, PosedBody<T>& b, double horizon,
                                                      bool may_collide) {
    meter_.add_steps(16);
    if (a.is_convex() && b.is_convex()) return narrowed<T>(separation_between(a.convex(), b.convex()));
    if (const auto point = may_collide ? common_point(a, b, true) : std::nullopt)
        return Separation<T>{0, {}, *point, *point};
    if (a.is_convex() || b.is_convex()) {
        const auto found = a.is_convex() ? search_.nearest(b.mesh(), a.convex(), horizon)
                                         : search_.nearest(a.mesh(), b.convex(), horizon);
        if (!found) return std::nullopt;
        return narrowed<T>(
            a.is_convex() ? *found : Separationd{found->distance, -found->normal, found->point_b, found->point_a});
    }
    const auto gap = MeshPairs<T>::nearest({a.mesh(), b.mesh()}, round_toward<T>(horizon, true), false, meter_);
    if (!gap) return std::nullopt;
    parts_[0].set(a.triangle(gap->index_a));
    parts_[1].set(b.triangle(gap->index_b));
    const Vec3<T> normal = narrowed<T>(separation_between(parts_[0], parts_[1])).normal;
    return Separation<T>{maximum(gap->distance, tiny<T>), normal, gap->point_a, gap->point_b};
}

template <Real T>
std::optional<Vec3<T>> BodyPairs<T>::common_point(PosedBody<T>& a, PosedBody<T>& b, bool is_wanted) {
    if (a.is_convex() || b.is_convex()) {
        const ConvexData& convex = (a.is_convex() ? a : b).convex();
        PosedBody<T>& mesh = a.is_convex() ? b : a;
        const std::optional<Triangle<T>> met = search_.any_meeting(mesh.mesh(), convex);
        if (!met) return convex_within(convex, mesh);
        parts_[0].set(*met);
        return is_wanted ? narrow<T>(nearest_on_core(convex, parts_[0])) : met->a;
    }
    std::optional<IndexPair> met;
    MeshPairs<T>::visit(
        {a.mesh(), b.mesh()}, [&](IndexPair pair) { return met = pair, false; }, meter_);
    if (!met) return one_mesh_within(a, b);
    return is_wanted ? TrianglePairs<T>::closest_points(a.triangle(met->first), b.triangle(met->second), true)[0]
                     : Vec3<T>{};
}

// It meets no triangle, so any of its points tells, unless it reaches in through a hole.
template <Real T>
std::optional<Vec3<T>> BodyPairs<T>::convex_within(const ConvexData& convex, PosedBody<T>& mesh) {
    if (const Vec3<T> point = narrow<T>(convex.points[0]); mesh.holds(point, meter_)) return point;
    if (!mesh.solid().boundary) return std::nullopt;
    const auto nearest = [&](Index /*shape*/, const Vec3d& to) {
        parts_[0].set<double>({&to, 1}, 0);
        return convex_shapes_meet(convex, parts_[0]) ? to : separation_between(convex, parts_[0]).point_a;
    };
    const auto meets = [&](Index /*shape*/, const Triangle<T>& cap) {
        parts_[0].set(cap);
        return convex_shapes_meet(convex, parts_[0]);
    };
    const auto add_corners = [&](Index shape, std::vector<ShapeCell>& cells) {
        for (std::size_t i = 0; i < convex.corner_count; ++i) {
            const Vec3d corner = convex.corner_in_world(i);
            cells.push_back({shape, Boxd{corner, corner}.expanded(convex.radius)});
        }
    };
    const InsideTest<T> test = inside_test_of(mesh.instance(), meter_.nested());
    const Boxd bounds = convex.bounds();
    // A separation errs by 2^-40 of the diagonal around both, and the points that matter lie within the mesh's bounds.
    const double reach = largest_coordinate(test.bounds());
    const auto error = narrow<T>(4 * widen(roundoff<T>) * reach + 0x1p-38 * maximum(reach, largest_coordinate(bounds)));
    const auto found = HoleSearches<T>::of_shapes(test, {nearest, meets, add_corners}, {{0, bounds}}, error, meter_);
    return found ? std::optional(found->point) : std::nullopt;
}

template <Real T>
std::optional<Vec3<T>> BodyPairs<T>::one_mesh_within(PosedBody<T>& a, PosedBody<T>& b) {
    const auto is_plain = [](const Solid<T>& solid) { return !solid.boundary && solid.seeds.size() < 64; };
    if (!is_plain(a.solid()) || !is_plain(b.solid()))
        return buried_point(Part<T>(a.instance(), meter_.nested()), Part<T>(b.instance(), meter_.nested()), meter_);
    for (const auto& [inner, outer] : {std::pair(&a, &b), std::pair(&b, &a)}) {
        for (const Index seed : inner->solid().seeds) {
            if (const Vec3<T> point = inner->triangle(seed).a; outer->holds(point, meter_)) return point;
        }
    }
    return std::nullopt;
}

template class PosedBody<float>;
template class PosedBody<double>;
template class BodyPairs<float>;
template class BodyPairs<double>;

}  // namespace boxen::detail
