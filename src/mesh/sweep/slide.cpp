// The rest of the wanted move is projected onto the cone that the supports allow, and swept until something new is met.
// What is projected is always the wanted move, never an earlier projection. So each step gains along it, and the
// capsule cannot swing between two walls.

#include "mesh/sweep/slide.hpp"

#include "mesh/sweep/allowed_move.hpp"
#include "mesh/sweep/capsule_sweep.hpp"
#include "mesh/sweep/supports.hpp"

namespace boxen::detail {
namespace {

template <Real T>
class Slider {
public:
    Slider(const Level<T>& level, const Capsule<T>& capsule) noexcept : level_(level), start_(capsule) {}

    Slide<T, Touch<T>> run(const Vec3d& wanted) {
        find_supports<T>(level_, start_, nullptr, supports_);
        for (int turn = 0, stalls = 0; turn < most_turns && stalls < most_stalls; ++turn) {
            const std::optional<Vec3d> move = steer(wanted * left_);
            if (!move) break;
            const Vec3<T> before = result_.displacement;
            const double leeway = stalls < 2 ? regain_gaps() / 2 : 0;
            const std::optional<Touch<T>> met = advance(*move, leeway);
            if (!met) break;
            left_ *= 1 - widen(met->t);
            stalls = met->t * length(*move) > gap_at(met->normal) ? 0 : stalls + 1;
            if (stalls < 2 && (turn == 0 || result_.displacement != before)) {
                find_supports(level_, here(), &met->obstacle, supports_);
            } else {
                // The planes were not enough, so the sweep's own normal joins them.
                const Vec3d normal = normalized(widen(met->normal));
                if (normal == Vec3d{}) break;
                supports_.push_back({met->obstacle, widen(met->point), normal, inf<double>(), gap_at(met->normal)});
            }
        }
        return std::move(result_);
    }

private:
    static constexpr int most_turns = 256;
    static constexpr int most_stalls = 8;
    static constexpr double gap_share = MovingCapsule<T>::gap_share;

    [[nodiscard]] Capsule<T> here() const noexcept { return moved_by(start_, result_.displacement); }

    [[nodiscard]] double gap_at(const Vec3<T>& normal) const noexcept {
        return MovingCapsule<T>(here(), {}).gap_along(widen(normal), 0);
    }

    /// The best move for which each support's normal gains least(support). Along an axis nothing need be gained.
    template <class Least>
    std::optional<AllowedMove> allowed(const Vec3d& wanted, const Least& least) {
        limits_.clear();
        for (const Support<T>& support : supports_) {
            MoveLimit& limit = limits_.emplace_back(MoveLimit{support.normal});
            if (!limit.is_along_axis()) limit.least = least(support);
        }
        return nearest_allowed_move(wanted, limits_);
    }

    /// None if the supports leave no more of the move than rounding would.
    std::optional<Vec3d> steer(const Vec3d& wanted) {
        if (supports_.empty()) return wanted;
        const std::optional<AllowedMove> plain = allowed(wanted, [](const Support<T>&) { return 0.0; });
        for (std::size_t i = 0; plain && i < plain->binding_count; ++i) note(supports_[plain->binding[i]]);
        const double rounding = gap_share * length(wanted);
        if (!plain || length(plain->move) <= 4 * rounding) return std::nullopt;
        // It leans away from each slope, by more than it is rounded, unless opposite ones leave no room for that.
        const std::optional<AllowedMove> leaning = allowed(wanted, [&](const Support<T>&) { return rounding / 2; });
        return leaning && length(leaning->move - plain->move) < length(plain->move) / 2 ? leaning->move : plain->move;
    }

    /// Each new position is rounded, so the room above a slope wanders. Where little is left, it steps back. Gives the
    /// least gap that it has then gained.
    double regain_gaps() {
        double least = inf<double>(), widest = 0;
        for (const Support<T>& support : supports_) {
            if (support.room >= 0.4 * support.gap || MoveLimit{support.normal}.is_along_axis()) continue;
            least = minimum(least, support.gap);
            widest = maximum(widest, support.gap);
        }
        if (widest == 0) return 0;
        const auto step = allowed({}, [](const Support<T>& own) { return minimum(own.gap - own.room, own.gap); });
        return step && length(step->move) < 64 * widest && !advance(step->move, 0) ? least : 0;
    }

    std::optional<Touch<T>> advance(const Vec3d& wide_move, double leeway) {
        const Vec3<T> move = narrow<T>(wide_move), so_far = result_.displacement;
        const auto total_at = [&](T t) { return so_far + move * t; };
        const auto landing_at = [&](T t) { return moved_by(start_, total_at(t)); };
        const typename CapsuleSweep<T>::Landing landing = landing_at;
        const std::optional<Touch<T>> met = CapsuleSweep<T>(here(), move).run(level_, &landing, leeway);
        if (is_valid(landing_at(met ? met->t : 1))) result_.displacement = total_at(met ? met->t : 1);
        return met;
    }

    /// Once for each triangle, and for each flat face.
    void note(const Support<T>& support) {
        const auto is_same = [&](const Touch<T>& touch) {
            return touch.obstacle.id == support.obstacle.id ||
                   (touch.obstacle.id.first == support.obstacle.id.first && touch.normal == narrow<T>(support.normal));
        };
        if (std::none_of(result_.contacts.begin(), result_.contacts.end(), is_same))
            result_.contacts.push_back(
                {support.obstacle, narrow<T>(1 - left_), narrow<T>(support.point), narrow<T>(support.normal)});
    }

    const Level<T>& level_;
    Capsule<T> start_;
    double left_ = 1;  // of the move
    Slide<T, Touch<T>> result_;
    std::vector<Support<T>> supports_;
    std::vector<MoveLimit> limits_;
};

}  // namespace

template <Real T>
Slide<T, Touch<T>> slide_through(const Level<T>& level, const Capsule<T>& capsule, const Vec3<T>& displacement) {
    if (!MovingCapsule<T>(capsule, displacement).outer()) return {displacement, {}};
    return Slider<T>(level, capsule).run(widen(displacement));
}

template Slide<float, Touch<float>> slide_through(const Level<float>&, const Capsulef&, const Vec3f&);
template Slide<double, Touch<double>> slide_through(const Level<double>&, const Capsuled&, const Vec3d&);

}  // namespace boxen::detail
