#include "convex/exact_signs.hpp"

namespace boxen::detail {
namespace {

/// The difference of two cores, as b less a less each half axis of either, taken both ways.
class Summands {
public:
    Summands(const ConvexData& a, const ConvexData& b) noexcept {
        views_[0] = {b.points.data(), static_cast<int>(b.points.size())};
        views_[1] = {a.points.data(), static_cast<int>(a.points.size())};
        for (const ConvexData* shape : {&a, &b}) {
            for (unsigned k = 0; shape->half_axes && k < 3; ++k, ++count_) {
                ends_[count_] = hull_of((*shape->half_axes)[k], -(*shape->half_axes)[k]);
                views_[count_] = {ends_[count_].points, 2};
            }
        }
        for (std::size_t k = count_; k < most; ++k) views_[k] = {ends_[k].points, 1};
    }
    Summands(const Summands&) = delete;
    Summands& operator=(const Summands&) = delete;

    static constexpr std::size_t most = 8;

    [[nodiscard]] const HullView& operator[](std::size_t k) const noexcept { return views_[k]; }

    template <class F>
    auto with_gjk(const F& f) const noexcept {
        const auto& [a, b, c, d, e, g, h, i] = views_;
        return count_ == 2 ? f(Gjk<2>(a, b)) : f(Gjk<most>(a, b, c, d, e, g, h, i));
    }

private:
    Hull<2> ends_[most] = {};
    HullView views_[most];
    std::size_t count_ = 2;
};

/// The first of some points less the others: a vertex of the difference, or an axis.
using Way = std::array<Vec3d, Summands::most>;

BOXEN_APART auto way_term(auto n, const Way& w) noexcept {
    return vector_of([&](int axis) {
        const auto sum = [&](std::size_t k) { return n(w[k][axis], -w[k + 1][axis]); };
        return (n(w[0][axis], w[1][axis]) - sum(2)) - (sum(4) + sum(6));
    });
}

/// The direction u x v.
struct CrossedWays {
    Way u;
    Way v;

    [[nodiscard]] BOXEN_APART auto term(auto n) const noexcept { return cross_term(way_term(n, u), way_term(n, v)); }

    [[nodiscard]] BOXEN_APART int side_of(const Way& w) const noexcept {
        return sign_of<double>([&](auto n) { return dot_term(term(n), way_term(n, w)); });
    }
};

Way axis_way(int axis) noexcept {
    Way way{};
    way[0][axis] = 1;
    return way;
}

Way highest_vertex(const Summands& summands, const CrossedWays& direction) noexcept {
    Way best;
    for (std::size_t k = 0; k < Summands::most; ++k) {
        best[k] = summands[k].points[0];
        for (const Vec3d& point :
             std::span(summands[k].points, static_cast<std::size_t>(summands[k].count)).subspan(1)) {
            if (direction.side_of({point, best[k]}) == (k == 0 ? 1 : -1)) best[k] = point;
        }
    }
    return best;
}

// The origin is not in the interior if some direction has no vertex ahead. One is sought for more and more vertices. If
// the last has a new vertex w ahead and another will do, then so will a blend of both that is square to w, unless they
// are opposite. And the directions square to w that will do are bounded by cross products with w.
bool holds_origin_within(const Summands& summands, const Vec3d& guess) {
    const int axis = absolute(guess.z) == longest_coordinate(guess) ? 2 : int{absolute(guess.y) > absolute(guess.x)};
    CrossedWays direction{axis_way(next_axis(axis)), axis_way(next_axis(next_axis(axis)))};
    if (guess[axis] < 0) std::swap(direction.u, direction.v);
    std::vector<Way> ways{axis_way(0), axis_way(1), axis_way(2)};  // and then the vertices
    const auto takes = [&](const CrossedWays& next) {
        const auto is_ahead = [&](const Way& w) { return w != next.u && w != next.v && next.side_of(w) > 0; };
        const auto leans = [&](const Way& w) { return next.side_of(w) != 0; };
        if (std::any_of(ways.rbegin(), ways.rend() - 3, is_ahead) ||
            std::none_of(ways.begin(), ways.begin() + 3, leans))
            return false;
        direction = next;
        return true;
    };
    while (true) {
        const Way newest = highest_vertex(summands, direction);
        if (direction.side_of(newest) <= 0) return false;
        ways.push_back(newest);
        const auto bounds = [&](const Way& other) { return takes({newest, other}) || takes({other, newest}); };
        if (!takes({direction.v, direction.u}) && std::none_of(ways.rbegin() + 1, ways.rend(), bounds)) return true;
    }
}

}  // namespace

bool meet_exactly(const ConvexData& a, const ConvexData& b) noexcept {
    return Summands(a, b).with_gjk([&](auto gjk) { return gjk.is_within({a.radius, b.radius}); });
}

int sign_of_separation(const ConvexData& a, const ConvexData& b, const Vec3d& normal) {
    const Summands summands(a, b);
    const int sign = summands.with_gjk([&](auto gjk) { return gjk.settle().compare({a.radius, b.radius}); });
    return sign == 0 && a.radius == 0 && b.radius == 0 && holds_origin_within(summands, -normal) ? -1 : sign;
}

}  // namespace boxen::detail
