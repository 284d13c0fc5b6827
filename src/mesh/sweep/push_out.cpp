// The move is the shortest that takes the capsule clear of some planes, each with a triangle behind it. They are added
// one by one, for the triangle that it is then deepest in, until it is clear of all. So the neighbours of a face add
// none, and no inner edge pushes it aside.

#include "mesh/sweep/push_out.hpp"

#include <map>

#include "boxen/core/detail/moving_capsule.hpp"
#include "boxes/filters/slab_set.hpp"
#include "mesh/storage/exact_stages.hpp"
#include "mesh/sweep/allowed_move.hpp"

namespace boxen::detail {
namespace {

template <Real T>
class WayOut {
public:
    WayOut(const Level<T>& level, const Capsule<T>& capsule) noexcept
        : level_(level),
          start_(capsule),
          still_(capsule, {}),
          farthest_(16 * (widen(capsule.radius) + length(widen(capsule.b) - widen(capsule.a)) +
                          still_.gap_along({1, 1, 1}, 0))) {}

    Vec3<T> run() {
        for (int turn = 0; turn < most_turns; ++turn) {
            const std::optional<Blocker> deepest = deepest_in_the_way();
            if (!deepest) break;
            const auto [known, is_new] = places_.emplace(deepest->id, limits_.size());
            if (is_new) limits_.push_back(deepest->plane);
            MoveLimit& limit = limits_[known->second];
            // Either it has been passed through after all, or rounding has left the move short.
            if (deepest->is_crossed && limit.normal != deepest->plane.normal) limit = deepest->plane;
            if (!is_new)
                limit.least += still_.gap_along(limit.normal, 0) + MovingCapsule<T>::gap_share * length(widen(move_));
            if (!solve(sunk_)) sink();
        }
        return move_;
    }

private:
    static constexpr int most_turns = 256;

    struct Blocker {
        std::pair<Index, Index> id;
        MoveLimit plane;
        bool is_crossed;  // by the axis, on the way
    };

    /// The plane that faces the capsule after a move. Where its axis meets the triangle, that is the triangle's own.
    [[nodiscard]] MoveLimit facing(const Triangle<T>& triangle, const Vec3<T>& move) const noexcept {
        const Capsule<T> moved = moved_by(start_, move);
        auto [distance, normal, point] = MovingCapsule<T>(moved, {}).proximity(triangle, 0);
        if (normal == Vec3d{} && TrianglePairs<T>::has_area(triangle))
            normal = normalized(ExactPiercing<T>::normal(triangle));
        if (distance == 0) distance = minimum(dot(normal, widen(moved.a) - point), dot(normal, widen(moved.b) - point));
        return {normal, still_.radius() - distance + dot(normal, widen(move))};
    }

    /// Of the triangles that it overlaps after the move, or has passed through. Exact.
    [[nodiscard]] std::optional<Blocker> deepest_in_the_way() const {
        const Capsule<T> moved = moved_by(start_, move_);
        const MovingCapsule<T> whole(moved, {}),
            there = sunk_ > 0 ? whole.thinned_to(maximum(whole.radius() - sunk_, 0.0)) : whole;
        const MovingCapsule<T> axis = still_.thinned_to(0);
        const auto rank = [&](const Blocker& own) {
            return std::pair(dot(own.plane.normal, widen(move_)) - own.plane.least, own.id);
        };
        std::optional<Blocker> deepest;
        level_.for_obstacles_in(
            spanning(bounds_around(start_), bounds_around(moved)), [&](const Obstacle<T>& obstacle) {
                level_.meter.add_steps(8);
                if (sunk_ > 0 && places_.contains(obstacle.id)) return;
                const Triangle<T>& triangle = obstacle.triangle;
                const bool is_overlapped = there.is_entered(triangle, moved.a, moved.b);
                const bool is_crossed = moved != start_ && axis.is_entered(triangle, moved.a, moved.b);
                // It may leave one that its axis met at the start.
                if (!is_overlapped && (!is_crossed || axis.is_entered(triangle, start_.a, start_.b))) return;
                const Blocker own{obstacle.id, facing(triangle, is_crossed ? Vec3<T>{} : move_), is_crossed};
                if (own.plane.normal != Vec3d{} && (!deepest || rank(own) < rank(*deepest))) deepest = own;
            });
        return deepest;
    }

    /// Moves it, if it can be sunk by no more than that.
    bool solve(double depth) {
        std::vector<MoveLimit> eased = limits_;
        for (MoveLimit& limit : eased) limit.least -= depth;
        const std::optional<AllowedMove> found = nearest_allowed_move({}, eased);
        if (!found || !(length(found->move) <= farthest_) || !is_valid(moved_by(start_, narrow<T>(found->move))))
            return false;
        move_ = narrow<T>(found->move);
        return true;
    }

    /// There is no room, so it looks for the least depth that the planes allow.
    void sink() {
        double enough = sunk_;
        for (const MoveLimit& limit : limits_) enough = maximum(enough, limit.least);
        move_ = {};
        for (int halving = 0; halving < digits<T>; ++halving) {
            const double middle = sunk_ / 2 + enough / 2;
            (solve(middle) ? enough : sunk_) = middle;
        }
        sunk_ = enough;
    }

    const Level<T>& level_;
    Capsule<T> start_;
    MovingCapsule<T> still_;
    double farthest_;  // that a sharp wedge may push it
    double sunk_ = 0;
    Vec3<T> move_;
    std::map<std::pair<Index, Index>, std::size_t> places_;  // of each triangle's limit
    std::vector<MoveLimit> limits_;
};

}  // namespace

template <Real T>
Vec3<T> way_out_of(const Level<T>& level, const Capsule<T>& capsule) {
    return is_valid(capsule) && is_finite(capsule.radius) ? WayOut<T>(level, capsule).run() : Vec3<T>{};
}

template Vec3f way_out_of(const Level<float>&, const Capsulef&);
template Vec3d way_out_of(const Level<double>&, const Capsuled&);

}  // namespace boxen::detail
