#include "mesh/sweep/supports.hpp"

#include "boxen/core/detail/moving_capsule.hpp"
#include "boxes/filters/slab_set.hpp"

namespace boxen::detail {
namespace {

template <Real T>
class SupportSearch {
public:
    SupportSearch(const Capsule<T>& capsule, std::vector<Support<T>>& supports) noexcept
        : still_(capsule, {}), ends_{widen(capsule.a), widen(capsule.b)}, supports_(supports) {}

    [[nodiscard]] double widest_room() const noexcept { return 2 * still_.gap_along({1, 1, 1}, 0); }

    /// A face that an end of the capsule stands over is taken at once. The others wait, as one of those may cover them.
    void offer(const Obstacle<T>& obstacle, bool is_met) {
        const Support<T> face = face_of(obstacle);
        if (!is_met && face.room > 2 * face.gap) return;
        if (face.room > -still_.radius() && holds_foot(obstacle.triangle, face)) {
            if (!is_covered(obstacle, face.room)) supports_.push_back(face);
        } else {
            waiting_.push_back({face, is_met});
        }
    }

    void finish(Meter& meter) {
        std::vector<std::pair<Support<T>, Support<T>>> near;  // by the nearest point, and by the face
        for (const auto& [face, is_met] : waiting_) {
            const Triangle<T>& triangle = face.obstacle.triangle;
            if (is_covered(face.obstacle, 0) || (!is_met && is_beside(triangle))) continue;
            meter.add_steps(8);
            const auto [distance, normal, point] = still_.proximity(triangle, 0);
            const Support<T> own{face.obstacle, point, normal, distance - still_.radius(), still_.gap_along(normal, 0)};
            if (normal != Vec3d{} && (is_met || own.room <= 2 * own.gap)) near.emplace_back(own, face);
        }
        std::sort(near.begin(), near.end(), [](const auto& a, const auto& b) {
            return std::pair(a.first.room, a.first.obstacle.id) < std::pair(b.first.room, b.first.obstacle.id);
        });
        for (auto& [own, face] : near) {
            if (is_covered(own.obstacle, own.room)) continue;
            face.point = own.point;
            // Beside an inner edge, the nearest point leans. The face's plane does not, and parts them as well.
            const bool is_face_clear = face.normal != Vec3d{} && face.room >= minimum(own.room, 0.0) - face.gap;
            supports_.push_back(is_face_clear ? face : own);
        }
    }

private:
    /// The triangle's own plane, and the foot of the lower end on it.
    [[nodiscard]] Support<T> face_of(const Obstacle<T>& obstacle) const noexcept {
        const Vec3d a = widen(obstacle.triangle.a);
        Vec3d normal = cross(widen(obstacle.triangle.b) - a, widen(obstacle.triangle.c) - a);
        const double size = length(normal);
        if (!(size > 0 && is_finite(size))) return {obstacle, a, {}, -inf<double>(), 0};
        normal /= dot(normal, (ends_[0] - a) + (ends_[1] - a)) < 0 ? -size : size;
        const double heights[2] = {dot(normal, ends_[0] - a), dot(normal, ends_[1] - a)};
        const int lower = int{heights[1] < heights[0]};
        return {obstacle, ends_[lower] - normal * heights[lower], normal + Vec3d{}, heights[lower] - still_.radius(),
                still_.gap_along(normal, 0)};
    }

    [[nodiscard]] static bool holds_foot(const Triangle<T>& t, const Support<T>& face) noexcept {
        const Vec3d a = widen(t.a) - face.point, b = widen(t.b) - face.point, c = widen(t.c) - face.point;
        const auto [low, high] =
            std::minmax({dot(cross(a, b), face.normal), dot(cross(b, c), face.normal), dot(cross(c, a), face.normal)});
        return low != high ? low >= 0 || high <= 0 : low != 0;
    }

    /// True if it lies behind a plane that was taken, which has about that room or less.
    [[nodiscard]] bool is_covered(const Obstacle<T>& obstacle, double room) const noexcept {
        return std::any_of(supports_.begin(), supports_.end(), [&](const Support<T>& support) {
            const auto height = [&](const Vec3<T>& corner) {
                return dot(support.normal, widen(corner) - support.point);
            };
            const auto& [a, b, c] = obstacle.triangle;
            return maximum(height(a), maximum(height(b), height(c))) <= support.gap / 4 &&
                   support.room <= room + 2 * support.gap;
        });
    }

    [[nodiscard]] bool is_beside(const Triangle<T>& t) const noexcept {
        const double reach = still_.radius() + widest_room();
        const Hull<2> ends{{ends_[0], ends_[1]}};
        const Hull<3> corners = hull_of(t.a, t.b, t.c);
        return is_finite(reach) && !Gjk(ends, corners).is_within({reach});
    }

    MovingCapsule<T> still_;
    Vec3d ends_[2];
    std::vector<Support<T>>& supports_;
    std::vector<std::pair<Support<T>, bool>> waiting_;
};

}  // namespace

template <Real T>
void find_supports(const Level<T>& level, const Capsule<T>& capsule, const Obstacle<T>* met,
                   std::vector<Support<T>>& supports) {
    supports.clear();
    SupportSearch<T> search(capsule, supports);
    const T reach = round_toward<T>(widen(capsule.radius) + search.widest_room(), true);
    // In the order of their indices, so that nothing depends on the tree.
    std::vector<Obstacle<T>> obstacles;
    obstacles.reserve(16);
    if (met != nullptr) obstacles.push_back(*met);
    level.for_obstacles_in(bounds_around(Capsule<T>{capsule.a, capsule.b, reach}), [&](const Obstacle<T>& obstacle) {
        if (met == nullptr || obstacle.id != met->id) obstacles.push_back(obstacle);
    });
    std::sort(obstacles.begin(), obstacles.end(), [](const auto& a, const auto& b) { return a.id < b.id; });
    for (const Obstacle<T>& obstacle : obstacles) search.offer(obstacle, met != nullptr && obstacle.id == met->id);
    search.finish(level.meter);
}

template void find_supports(const Level<float>&, const Capsulef&, const Obstacle<float>*, std::vector<Support<float>>&);
template void find_supports(const Level<double>&, const Capsuled&, const Obstacle<double>*,
                            std::vector<Support<double>>&);

}  // namespace boxen::detail
