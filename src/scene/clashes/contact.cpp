#include "scene/clashes/contact.hpp"

#include "mesh/shapes/leaves.hpp"
#include "scene/clashes/rough_foot.hpp"

namespace boxen::detail {
namespace {

/// In the order of the mesh, those whose boxes meet the box. None if they are many.
template <Real T>
std::vector<Triangled> few_triangles_in(const Part<T>& part, const Box<T>& box, const Gauge& gauge, Meter& meter) {
    constexpr std::size_t most = 512;
    std::vector<Index> found;
    found.reserve(32);
    for_triangles_near<T>(part.instance.placed(), box, meter, [&](const Triangle<T>& triangle, Index index) {
        if (boxen::intersects(hull(triangle), box)) found.push_back(index);
        return found.size() <= most;
    });
    if (found.size() > most) return {};
    std::sort(found.begin(), found.end());
    std::vector<Triangled> triangles(found.size());
    for (std::size_t i = 0; i < found.size(); ++i) triangles[i] = gauge.scaled(part.instance.triangle(found[i]));
    return triangles;
}

Vec3d nearest_foot(std::span<const Triangled> triangles, const Vec3d& point) noexcept {
    Vec3d nearest;
    double least = inf<double>();
    for (const Triangled& t : triangles) {
        if (distance_squared(hull(t), point) >= least) continue;
        const Vec3d foot = rough_foot(t, point);
        if (const double square = dot(foot - point, foot - point); square < least) least = square, nearest = foot;
    }
    return nearest;
}

}  // namespace

// It goes to and fro between the surfaces from the middle, and then tries corners. Each foot errs by under 14 u.
template <Real T>
std::optional<std::array<Vec3<T>, 2>> plain_contact(const Part<T>& a, const Part<T>& b, const Gauge& gauge,
                                                    Meter& meter) {
    const Boxd of_a = gauge.scaled(a.bounds), of_b = gauge.scaled(b.bounds);
    const Boxd common = intersection(of_a.expanded(gauge.tolerance), of_b.expanded(gauge.tolerance));
    if (common.is_empty()) return std::nullopt;
    const Box<T> box{gauge.in_world<T>(common.min), gauge.in_world<T>(common.max)};
    const std::vector<Triangled> near[2] = {few_triangles_in(a, box, gauge, meter),
                                            few_triangles_in(b, box, gauge, meter)};
    if (near[0].empty() || near[1].empty()) return std::nullopt;

    const double limit = gauge.tolerance - 28 * roundoff<double>;
    Vec3d points[2];
    const auto is_contact = [&](std::size_t side, const Vec3d& point) {
        points[side] = point;
        points[1 - side] = nearest_foot(near[1 - side], point);
        return limit > 0 && dot(points[0] - points[1], points[0] - points[1]) <= limit * limit;
    };
    bool is_found =
        is_contact(0, nearest_foot(near[0], common.center())) || is_contact(1, points[1]) || is_contact(0, points[0]);
    std::size_t tries = 64;
    for (std::size_t side = 0; side < 2; ++side) {
        for (std::size_t i = 0; i < 3 * near[side].size() && !is_found && tries > 32 * (1 - side); ++i) {
            const Triangled& t = near[side][i / 3];
            const Vec3d& corner = i % 3 == 0 ? t.a : i % 3 == 1 ? t.b : t.c;
            if (!boxen::contains(common, corner)) continue;
            --tries;
            is_found = is_contact(side, corner);
        }
    }
    if (!is_found) return std::nullopt;
    return std::array{gauge.in_world<T>(points[0]), gauge.in_world<T>(points[1])};
}

template std::optional<std::array<Vec3f, 2>> plain_contact(const Part<float>&, const Part<float>&, const Gauge&,
                                                           Meter&);
template std::optional<std::array<Vec3d, 2>> plain_contact(const Part<double>&, const Part<double>&, const Gauge&,
                                                           Meter&);

}  // namespace boxen::detail
