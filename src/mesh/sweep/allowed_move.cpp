#include "mesh/sweep/allowed_move.hpp"

namespace boxen::detail {
namespace {

// If the best move for some limits breaks the next one, the best for all lies on that one's plane. So the search goes
// down from space to a plane, a line and a point (Seidel, 1991).
class MoveSearch {
public:
    MoveSearch(const Vec3d& wanted, std::span<const MoveLimit> limits) noexcept : wanted_(wanted), limits_(limits) {
        double size = length(wanted);
        for (const MoveLimit& limit : limits) size = maximum(size, limit.least);
        rounding_ = 16 * roundoff<double> * size;
    }

    [[nodiscard]] std::optional<AllowedMove> in_space() const noexcept {
        std::optional<AllowedMove> best = AllowedMove{wanted_};
        for (std::size_t i = 0; best && i < limits_.size(); ++i) {
            if (shortfall(i, best->move) > rounding_) best = on_plane(i);
        }
        for (std::size_t i = 0; best && i < limits_.size(); ++i) {
            if (!limits_[i].is_along_axis() || shortfall(i, best->move) < -rounding_) continue;
            for (int axis = 0; axis < 3; ++axis) {
                if (limits_[i].normal[axis] != 0) best->move[axis] = limits_[i].least * limits_[i].normal[axis] + 0;
            }
        }
        return best && is_valid(best->move) ? best : std::nullopt;
    }

private:
    /// Planes at a smaller sine count as parallel.
    static constexpr double least_sine = 0x1p-44;

    [[nodiscard]] double shortfall(std::size_t i, const Vec3d& move) const noexcept {
        return limits_[i].least - dot(limits_[i].normal, move);
    }

    [[nodiscard]] std::optional<AllowedMove> on_plane(std::size_t i) const noexcept {
        const Vec3d foot = wanted_ + limits_[i].normal * shortfall(i, wanted_);
        std::optional<AllowedMove> best = AllowedMove{foot, {i}, 1};
        for (std::size_t j = 0; best && j < i; ++j) {
            if (shortfall(j, best->move) > rounding_) best = on_line(i, j, foot);
        }
        return best;
    }

    [[nodiscard]] std::optional<AllowedMove> on_line(std::size_t i, std::size_t j, const Vec3d& foot) const noexcept {
        const Vec3d crease = cross(limits_[i].normal, limits_[j].normal);
        if (!(length(crease) > least_sine)) {
            return dot(limits_[i].normal, limits_[j].normal) > 0 ? std::optional(AllowedMove{foot, {i}, 1})
                                                                 : std::nullopt;
        }
        const Vec3d across = cross(crease, limits_[i].normal), along = normalized(cross(limits_[i].normal, across));
        AllowedMove best{foot + across * (shortfall(j, foot) / dot(across, limits_[j].normal)), {i, j}, 2};
        for (std::size_t k = 0; k < j; ++k) {
            const double missing = shortfall(k, best.move), slope = dot(limits_[k].normal, along);
            if (missing > rounding_ && absolute(slope) > least_sine)
                best = {best.move + along * (missing / slope), {i, j, k}, 3};
        }
        for (std::size_t k = 0; k < j; ++k) {
            if (shortfall(k, best.move) > 256 * rounding_) return std::nullopt;
        }
        return best;
    }

    Vec3d wanted_;
    std::span<const MoveLimit> limits_;
    double rounding_;
};

}  // namespace

std::optional<AllowedMove> nearest_allowed_move(const Vec3d& wanted, std::span<const MoveLimit> limits) noexcept {
    return MoveSearch(wanted, limits).in_space();
}

}  // namespace boxen::detail
