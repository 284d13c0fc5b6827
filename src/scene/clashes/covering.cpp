#include "scene/clashes/covering.hpp"

#include "scene/clashes/rough_foot.hpp"

namespace boxen::detail {

void cover_polygon(Polygon polygon, std::size_t most_samples,
                   FunctionRef<std::optional<Witness>(const Vec3d&)> witness_at) {
    constexpr int most_cuts = 32;  // a circle takes some twenty
    std::vector<std::vector<Vec3d>> pending{{polygon.begin(), polygon.end()}};
    std::vector<Vec3d> near;
    for (std::size_t samples = 0; samples < most_samples && !pending.empty(); ++samples) {
        std::vector<Vec3d> piece = std::move(pending.back());
        pending.pop_back();
        const std::optional<Witness> witness = witness_at(inner_point(piece));
        for (int cuts = 0; witness && cuts < most_cuts; ++cuts) {
            Vec3d foot, way;
            for (const Vec3d& corner : piece) {
                const Vec3d nearest = rough_foot(witness->triangle, corner), away = corner - nearest;
                if (dot(away, away) > dot(way, way)) foot = nearest, way = away;
            }
            if (dot(way, way) <= witness->limit * witness->limit) break;
            // The cut passes the sample, and leaves room for the near piece to end after a few.
            const double level = (2 * witness->distance + witness->limit) / 3;
            const Vec3d normal = normalized(way);
            const auto beyond = [&](const Vec3d& point) { return dot(normal, point - foot) - level; };
            append_clipped(pending.emplace_back(), piece, beyond);
            if (pending.back().empty()) pending.pop_back();
            near.clear();
            append_clipped(near, piece, [&](const Vec3d& point) { return -beyond(point); });
            piece.swap(near);
        }
    }
}

}  // namespace boxen::detail
