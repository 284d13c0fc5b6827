#include "mesh/sections/outline.hpp"

#include "base/grouping.hpp"
#include "bvh/node.hpp"
#include "mesh/sections/arrangement.hpp"

namespace boxen::detail {
namespace {

/// The winding numbers on both sides of each piece. Half-edge 2 i runs along piece i, and 2 i + 1 against it.
class WoundPieces {
public:
    explicit WoundPieces(const Arrangement& arrangement)
        : all_(arrangement), lefts_(2 * all_.pieces.size()), places_(lefts_.size()) {
        around_ = grouped<Index>(all_.nodes.size(), [&](const auto& add) {
            for (Index half = 0; half < lefts_.size(); ++half) add(tail(half), half);
        });
        for (std::size_t node = 0; node < around_.size(); ++node) {
            const std::span<Index> halves(around_.items.data() + around_.offsets[node], around_[node].size());
            if (halves.size() > 2)
                std::sort(halves.begin(), halves.end(), [&](Index a, Index b) { return comes_first(a, b); });
            for (Index place = 0; place < halves.size(); ++place) places_[halves[place]] = place;
        }
        wind();
    }

    /// Walks round the regions whose winding number is_inside, with those on the left.
    template <class IsInside>
    void trace(const IsInside& is_inside, PathCutter& cutter) const {
        const auto is_edge = [&](Index half) { return is_inside(lefts_[half]) && !is_inside(lefts_[half ^ 1]); };
        std::vector<bool> is_done(lefts_.size());
        for (Index start = 0; start < lefts_.size(); ++start) {
            if (!is_edge(start) || is_done[start]) continue;
            cutter.add(tail(start));
            for (Index half = start; !is_done[half];) {
                is_done[half] = true;
                cutter.add(tail(half ^= 1));
                do {
                    const std::span<const Index> halves = around_[tail(half)];
                    half = halves[(places_[half] != 0 ? places_[half] : halves.size()) - 1];
                } while (!is_edge(half));
            }
            cutter.finish();
        }
    }

private:
    [[nodiscard]] Index tail(Index half) const noexcept {
        return half % 2 == 0 ? all_.pieces[half / 2].from : all_.pieces[half / 2].to;
    }
    [[nodiscard]] int weight(Index half) const noexcept {
        return all_.pieces[half / 2].weight * (half % 2 == 0 ? 1 : -1);
    }

    [[nodiscard]] Arrow<double> way_of(Index half) const noexcept {
        const Arrow<double> way = all_.way_of(all_.pieces[half / 2].segment);
        return half % 2 == 0 ? way : Arrow{way.from, way.to};
    }

    [[nodiscard]] bool turns_left(Index a, Index b) const noexcept {
        return sign_of<double>([&](auto n) { return cross_term(n, way_of(a), way_of(b), 2); }) > 0;
    }

    /// Counter-clockwise from +x.
    [[nodiscard]] bool comes_first(Index a, Index b) const noexcept {
        const auto rises = [&](Index half) {
            const auto [to, from] = way_of(half);
            return to.y != from.y ? to.y > from.y : to.x > from.x;
        };
        return rises(a) != rises(b) ? rises(a) : a != b && turns_left(a, b);
    }

    // Of pieces that hang together, the leftmost node is a point of the loops, and has the outside to its left. From
    // there the numbers go round each node.
    void wind() {
        DisjointSets joined_nodes(all_.nodes.size());
        for (const Arrangement::Piece& piece : all_.pieces) joined_nodes.join(piece.from, piece.to);
        std::vector<Index> leftmost(all_.nodes.size(), nowhere), waiting;
        const auto key = [&](Index node) { return std::pair(all_.flat(node).x, all_.flat(node).y); };
        for (Index node = 0; !all_.is_crossing(node); ++node) {
            Index& best = leftmost[joined_nodes.find(node).leader];
            if (!around_[node].empty() && (best == nowhere || key(node) < key(best))) best = node;
        }
        for (const Index node : leftmost) {
            if (node == nowhere) continue;
            waiting.push_back(*std::max_element(around_[node].begin(), around_[node].end(),
                                                [&](Index a, Index b) { return turns_left(a, b); }));
            lefts_[waiting.back()] = all_.winding_left_of(all_.flat(node));
        }
        std::vector<bool> is_done(all_.nodes.size());
        while (!waiting.empty()) {
            const Index known = waiting.back();
            waiting.pop_back();
            if (is_done[tail(known)]) continue;
            is_done[tail(known)] = true;
            const std::span<const Index> halves = around_[tail(known)];
            int winding = lefts_[known];
            for (std::size_t count = 0, place = places_[known]; count < halves.size(); ++count) {
                const Index half = halves[place = place + 1 < halves.size() ? place + 1 : 0];
                lefts_[half ^ 1] = winding;
                lefts_[half] = winding += weight(half);
                waiting.push_back(half ^ 1);
            }
        }
    }

    const Arrangement& all_;
    std::vector<int> lefts_;     // of each half-edge
    std::vector<Index> places_;  // of each, among those of its tail
    Lists<Index> around_;        // each node, those that leave it, counter-clockwise
};

}  // namespace

Polylines outline_of(const Polylines& polylines, const Vec3d& normal, Meter& meter) {
    const Arrangement arrangement(polylines, normal, meter);
    meter.add_steps(arrangement.pieces.size());
    const WoundPieces wound(arrangement);
    PathCutter cutter(arrangement.nodes);
    for (std::size_t i = 0; i < polylines.size(); ++i) {
        if (!is_closed_loop(polylines[i])) append_polyline(cutter.found, polylines[i]);
    }
    if (cutter.found.size() == 0) {
        wound.trace([](int winding) { return winding != 0; }, cutter);
    } else {
        wound.trace([](int winding) { return winding > 0; }, cutter);
        wound.trace([](int winding) { return winding >= 0; }, cutter);
    }
    return std::move(cutter.found);
}

}  // namespace boxen::detail
