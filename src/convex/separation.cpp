// Plain arithmetic finds an answer and checks it. Where the check fails, the core's exact method runs on the same
// rounded corners. Only a sign that is in doubt is asked of the shapes as they were given.

#include "convex/separation.hpp"

#include "convex/exact_signs.hpp"
#include "convex/penetration.hpp"

namespace boxen::detail {
namespace {

/// The nearest points of the cores, in the difference's unit. The normal is zero where they about meet.
struct NearestCores {
    CorePoints points;
    Vec3d normal;
    double distance;
};

bool is_negligible(const Vec3d& v) noexcept {
    return dot(v, v) <= MinkowskiDifference::slack * MinkowskiDifference::slack;
}

NearestCores exactly_nearest(const MinkowskiDifference& difference) {
    constexpr double tolerance = 0x1p-46;
    // The shift goes with the larger, whose corners it then rounds least.
    const bool moves_a = difference.scale_a > difference.scale_b;
    const Vec3d shift_a = moves_a ? -difference.shift : Vec3d{}, shift_b = moves_a ? Vec3d{} : difference.shift;
    const auto corners_of = [](const ConvexData& shape, double scale, const Vec3d& shift) {
        std::vector<Vec3d> corners(shape.corner_count);
        for (std::size_t i = 0; i < corners.size(); ++i) corners[i] = shape.corner(i) * scale + shift;
        return corners;
    };
    const std::vector<Vec3d> a = corners_of(difference.a, difference.scale_a, shift_a),
                             b = corners_of(difference.b, difference.scale_b, shift_b);
    Gjk<2> gjk(HullView{b.data(), static_cast<int>(b.size())}, HullView{a.data(), static_cast<int>(a.size())});
    const auto [on_b, on_a] = gjk.settle().points(tolerance);
    return {{on_a - shift_a, on_b - shift_b, on_b - on_a}, gjk.direction(tolerance), gjk.excess(0, tolerance)};
}

/// For a descent that has ended. A blend of vertices bounds the distance from above, and a plane from below.
NearestCores nearest_cores(const MinkowskiDifference& difference, const Descent& descent) {
    const CorePoints points = descent.simplex().blend(difference);
    if (is_negligible(points.way)) return {points, {}, 0};
    if (descent.height() > 0 && is_negligible(points.way - descent.normal() * descent.height()))
        return {points, descent.normal(), descent.height()};
    return exactly_nearest(difference);
}

Descent descended(const MinkowskiDifference& difference) {
    Descent descent(difference);
    while (descent.step()) continue;
    return descent;
}

/// The points that meet once b has been moved out of a.
CorePoints deepest_points(const MinkowskiDifference& difference, Penetration found) {
    MinkowskiDifference parted = difference;
    parted.shift -= found.outward * found.depth;
    for (DifferenceVertex& vertex : std::span(found.face.vertices, static_cast<std::size_t>(found.face.size)))
        vertex.at -= found.outward * found.depth;
    const CorePoints points = found.face.blend(parted);
    return is_negligible(points.way / 2) ? points : nearest_cores(parted, descended(parted)).points;
}

Vec3d point_of(const ConvexData& shape, const MinkowskiDifference& difference, const Vec3d& on_core,
               const Vec3d& outward) noexcept {
    const double radius = is_finite(shape.radius) ? shape.radius * ConvexData::shrink : 0;
    return (shape.anchor + (on_core * difference.unit + outward * radius)) / ConvexData::shrink;
}

}  // namespace

bool convex_shapes_meet(const ConvexData& a, const ConvexData& b) {
    if (!is_finite(a.radius) || !is_finite(b.radius)) return true;
    const MinkowskiDifference difference(a, b);
    const double error = difference.error(), reach = difference.radii() / difference.unit;
    Descent descent(difference);
    for (bool goes_on = true; goes_on;) {
        goes_on = descent.step();
        if (descent.height() > reach && difference.in_world(descent.height()) > error) return false;
        if (descent.square() < reach * reach &&
            difference.in_world(length(descent.simplex().blend(difference).way)) < -error)
            return true;
    }
    return descent.simplex().surely_holds_origin() || meet_exactly(a, b);
}

Separationd separation_between(const ConvexData& a, const ConvexData& b) {
    const MinkowskiDifference difference(a, b);
    const Descent descent = descended(difference);
    NearestCores cores = descent.simplex().surely_holds_origin() ? NearestCores{} : nearest_cores(difference, descent);
    if (cores.normal == Vec3d{}) {
        const Penetration found = find_penetration(difference, descent.simplex());
        cores = {deepest_points(difference, found), -found.outward, -found.depth};
    }
    double distance = difference.in_world(cores.distance);
    if (is_finite(difference.radii()) && absolute(distance) <= difference.error()) {
        const int sign = sign_of_separation(a, b, cores.normal);
        distance = sign * maximum(sign * distance, tiny<double>);
    }
    return {distance, cores.normal, point_of(a, difference, cores.points.on_a, cores.normal),
            point_of(b, difference, cores.points.on_b, -cores.normal)};
}

Vec3d nearest_on_core(const ConvexData& a, const ConvexData& b) {
    const MinkowskiDifference difference(a, b);
    return point_of(b, difference, nearest_cores(difference, descended(difference)).points.on_b, {});
}

Parting parting_of(const ConvexData& a, const ConvexData& b, double horizon) {
    const MinkowskiDifference difference(a, b);
    const double error = difference.error();
    Parting best{-inf<double>(), {}};
    Descent descent(difference);
    for (bool goes_on = true; goes_on && best.gap <= horizon;) {
        goes_on = descent.step();
        const double gap = difference.in_world(descent.height()) - error;
        if (descent.height() > 0 && gap > best.gap) best = {gap, descent.normal()};
    }
    return best;
}

}  // namespace boxen::detail
