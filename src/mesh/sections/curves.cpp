// The second mesh counts as moved by (e, e^2, e^3), for an infinitesimal e. Two faces then meet in a segment or not at
// all, and at each end of that an edge of one passes through the other. Both faces at the edge get the same point for
// it, bit for bit, and so their segments join.

#include "base/batch.hpp"
#include "mesh/pairs/mesh_pairs.hpp"
#include "mesh/sections/polylines.hpp"
#include "mesh/sections/sections.hpp"
#include "mesh/solid/solid.hpp"

namespace boxen::detail {
namespace {

/// The sign of dot(p x q, r), where r has that many of the infinitesimal added.
template <Real T>
int nudged_handedness(Arrow<T> p, Arrow<T> q, Arrow<T> r, int nudge) noexcept {
    int sign = handedness(p, q, r);
    for (int axis = 0; sign == 0 && axis < 3; ++axis)
        sign = nudge * sign_of<T>([&](auto n) { return cross_term(n, p, q, axis); });
    return sign;
}

/// Calls take(point, falls) where an edge of `own` passes through the face, which is moved by `nudge`.
template <Real T, class Take>
void for_piercing_edges(const Triangle<T>& own, const Triangle<T>& face, int nudge, const Take& take) {
    const Vec3<T> ends[] = {own.a, own.b, own.c}, corners[] = {face.a, face.b, face.c};
    const Arrow<T> u{face.b, face.a}, v{face.c, face.a};
    int sides[3];
    for (int i = 0; i < 3; ++i) sides[i] = nudged_handedness(u, v, Arrow{ends[i], face.a}, -nudge);
    for (int i = 0; i < 3; ++i) {
        if (sides[i] == sides[next_axis(i)]) continue;
        const Vec3<T>&behind = ends[sides[i] < 0 ? i : next_axis(i)], &ahead = ends[sides[i] < 0 ? next_axis(i) : i];
        const auto side = [&](int k) {
            return nudged_handedness(Arrow{ahead, behind}, Arrow{corners[next_axis(k)], corners[k]},
                                     Arrow{corners[k], behind}, nudge);
        };
        if (const int first = side(0); side(1) != first || side(2) != first) continue;
        const double share = ratio_of<T>(
            [&](auto n) {
                return triple_product(n, u, v, Arrow{face.a, behind});
            },
            [&](auto n) {
                return triple_product(n, u, v, Arrow{ahead, behind});
            },
            distance_tolerance<T>, 1);
        const bool ends_on_it = share > 0.5 && handedness(u, v, Arrow{ahead, face.a}) == 0;
        take(
            widen(ends_on_it ? ahead : clamp(narrow<T>(point_between(widen(behind), widen(ahead), share)), hull(face))),
            sides[i] > 0);
    }
}

}  // namespace

template <Real T>
Lists<Vec3<T>> curves_between(const MeshData<T>& a, const MeshData<T>& b, const Execution& execution) {
    const std::vector<IndexPair> pairs =
        MeshPairs<T>::sorted({{a.view}, {b.view}}, false, std::max(a.size(), b.size()), part_of(execution, 0, 0.2));
    if (pairs.empty()) return {{}, {0}};
    const Solid<T>&first = solid_of(a, part_of(execution, 0.2, 0.5)),
          &second = solid_of(b, part_of(execution, 0.5, 0.8));
    Lists<Vec3<T>> curves;
    run_alone(part_of(execution, 0.8, 1), [&](Meter& meter) {
        std::vector<Segmentd> segments;
        for (const auto& [i, j] : pairs) {
            meter.add_steps(4);
            const int own = first.weight_in_curves(i), other = second.weight_in_curves(j);
            const Triangle<T> s = as_weighted(a.triangle(i), own), t = as_weighted(b.triangle(j), other);
            Segmentd cut;
            for_piercing_edges(s, t, 1, [&](const Vec3d& point, bool falls) { (falls ? cut.b : cut.a) = point; });
            for_piercing_edges(t, s, -1, [&](const Vec3d& point, bool falls) { (falls ? cut.a : cut.b) = point; });
            if (cut.a != cut.b) segments.insert(segments.end(), static_cast<std::size_t>(std::abs(own * other)), cut);
        }
        curves = tidied<T>(joined(
            segments, [](Index, Index) { return false; }, meter));
    });
    return curves;
}

template Lists<Vec3f> curves_between(const MeshData<float>&, const MeshData<float>&, const Execution&);
template Lists<Vec3d> curves_between(const MeshData<double>&, const MeshData<double>&, const Execution&);

}  // namespace boxen::detail
