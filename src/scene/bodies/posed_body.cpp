#include "scene/bodies/posed_body.hpp"

#include "convex/separation.hpp"
#include "mesh/pairs/mesh_pairs.hpp"
#include "mesh/storage/exact_stages.hpp"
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

// It meets no triangle, so any of its points tells. But it can reach in through a hole. So for an open mesh, each
// corner is tried, with the point of its ball that is nearest to the middle, and so is the shape's own nearest to that.
template <Real T>
std::optional<Vec3<T>> BodyPairs<T>::convex_within(const ConvexData& convex, PosedBody<T>& mesh) {
    if (const Vec3<T> point = narrow<T>(convex.points[0]); mesh.holds(point, meter_)) return point;
    const Vec3d middle = mesh.box().box.center;
    if (!mesh.solid().boundary || !is_valid(middle)) return std::nullopt;
    std::optional<Vec3<T>> shared;
    // A little way in, so that rounding does not take it out of the shape.
    const auto is_shared = [&](const Vec3d& outermost, const Vec3d& within) {
        const Vec3<T> point = narrow<T>(outermost + (within - outermost) / 1024);
        if (!is_valid(point) || !mesh.holds(point, meter_)) return false;
        parts_[0].set<T>({&point, 1}, 0);
        if (convex_shapes_meet(convex, parts_[0])) shared = point;
        return shared.has_value();
    };
    for (std::size_t i = 0; i < convex.corner_count; ++i) {
        const Vec3d corner = convex.corner_in_world(i);
        if (is_shared(corner, convex.half_axes ? convex.points[0] : corner) ||
            (convex.radius != 0 && is_shared(corner + normalized(middle - corner) * convex.radius, corner)))
            return shared;
    }
    parts_[0].set<double>({&middle, 1}, 0);
    const Separationd found = separation_between(convex, parts_[0]);
    is_shared(found.distance > 0 ? found.point_a : found.point_b, convex.points[0]);
    return shared;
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
