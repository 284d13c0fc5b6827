#include "mesh/sections/arrangement.hpp"

#include "bvh/node.hpp"

namespace boxen::detail {
namespace {

/// How far along a segment a line meets it.
struct ShareOfSegment {
    Arrow<double> segment;
    Arrow<double> line;
    const Vec3d& point;  // of the line

    [[nodiscard]] auto top(auto n) const noexcept { return cross_term(n, line, Arrow{point, segment.from}, 2); }
    [[nodiscard]] auto bottom(auto n) const noexcept { return cross_term(n, line, segment, 2); }
};

}  // namespace

Arrangement::Arrangement(const Polylines& polylines, const Vec3d& normal, Meter& meter) : meter_(meter) {
    flatten(polylines, normal);
    find_runs();
    for (const auto& [first, second] : tree_.pairs(meter.nested())) meet_runs(first, second);
    cut();
    if (has_parallel_) merge_equal_pieces();
}

void Arrangement::flatten(const Polylines& polylines, const Vec3d& normal) {
    const int axis = absolute(normal.z) >= maximum(absolute(normal.x), absolute(normal.y))
                         ? 2
                         : int{absolute(normal.y) > absolute(normal.x)};
    int x = next_axis(axis), y = next_axis(x);
    double mirror = normal[axis] < 0 ? -1 : 1;
    // Winding numbers are counted along x, so that is the shorter way through.
    if (const Boxd all = bounds_of(polylines.items); all.max[x] - all.min[x] > all.max[y] - all.min[y])
        std::swap(x, y), mirror = -mirror;
    nodes.reserve(polylines.items.size());
    flats_.reserve(polylines.items.size());
    for (std::size_t i = 0; i < polylines.size(); ++i) {
        const std::span<const Vec3d> loop = polylines[i];
        const auto start = static_cast<Index>(nodes.size());
        for (std::size_t k = 0; is_closed_loop(loop) && k + 1 < loop.size(); ++k) {
            if (loop[k][x] == loop[k + 1][x] && loop[k][y] == loop[k + 1][y]) continue;
            nodes.push_back(loop[k]);
            flats_.push_back({loop[k][x], mirror * loop[k][y], 0});
            next_.push_back(static_cast<Index>(nodes.size()));
        }
        if (nodes.size() > start) next_.back() = start;
    }
}

void Arrangement::find_runs() {
    constexpr Index longest_run = 16;
    unsigned ways = 0;  // in which the run goes: up and down in x, and in y
    for (Index segment = 0; segment < next_.size(); ++segment) {
        const auto [to, from] = way_of(segment);
        const unsigned own = unsigned{to.x > from.x} | unsigned{to.x < from.x} << 1 | unsigned{to.y > from.y} << 2 |
                             unsigned{to.y < from.y} << 3;
        ways |= own;
        if (segment != 0 && next_[segment - 1] == segment && (ways & ways >> 1 & 5) == 0 &&
            segment - runs_.back() < longest_run)
            continue;
        runs_.push_back(segment);
        ways = own;
    }
    runs_.push_back(static_cast<Index>(next_.size()));
    std::vector<Boxd> boxes(runs_.size() - 1);
    for (std::size_t run = 0; run < boxes.size(); ++run) boxes[run] = box_of(runs_[run], runs_[run + 1] - 1);
    tree_ = BoxTreed(boxes, meter_.nested());
}

inline Boxd Arrangement::box_of(Index first, Index last) const noexcept {
    const Vec3d &p = flats_[first], &q = flats_[next_[last]];
    return {{minimum(p.x, q.x), minimum(p.y, q.y), 0}, {maximum(p.x, q.x), maximum(p.y, q.y), 0}};
}

void Arrangement::meet_runs(Index first, Index second) {
    meter_.add_steps(2);
    const Boxd other = box_of(runs_[second], runs_[second + 1] - 1);
    for (Index s = runs_[first]; s < runs_[first + 1]; ++s) {
        const Boxd own = box_of(s, s);
        for (Index t = bounds_overlap(own, other) ? runs_[second] : nowhere; t < runs_[second + 1]; ++t) {
            if (bounds_overlap(own, box_of(t, t))) meet(s, t);
        }
    }
}

void Arrangement::meet(Index s, Index t) {
    const int sides[] = {note_point(s, t), note_point(s, next_[t]), note_point(t, s), note_point(t, next_[s])};
    has_parallel_ |= sides[0] == 0 && sides[1] == 0;
    if (sides[0] * sides[1] < 0 && sides[2] * sides[3] < 0) add_crossing(s, t);
}

int Arrangement::note_point(Index segment, Index node) {
    for (const Index end : {segment, next_[segment]}) {
        if (flats_[end] != flats_[node]) continue;
        if (end != node) equal_nodes_.emplace_back(end, node);
        return 0;
    }
    const int side = turn(flats_[segment], flats_[next_[segment]], flats_[node], 2);
    if (side == 0 && boxen::contains(box_of(segment, segment), flats_[node]))
        splits_.push_back({segment, node, nowhere});
    return side;
}

void Arrangement::add_crossing(Index s, Index t) {
    require_within_limit(nodes.size() + 1);
    const ShareOfSegment share{way_of(s), way_of(t), flats_[t]};
    const double along =
        ratio_of<double>([&](auto n) { return share.top(n); }, [&](auto n) { return share.bottom(n); }, 0x1p-44, 1);
    const auto node = static_cast<Index>(nodes.size());
    const Vec3d point = point_between(nodes[s], nodes[next_[s]], along);
    nodes.push_back(clamp(point, Boxd::from_corners(nodes[t], nodes[next_[t]])));
    splits_.insert(splits_.end(), {{s, node, t}, {t, node, s}});
}

int Arrangement::compare(const Split& a, const Split& b) const noexcept {
    if (a.node == b.node) return 0;
    static constexpr Vec3d zero, across[] = {{0, 1, 0}, {1, 0, 0}};
    const Arrow<double> way = way_of(a.segment);
    const auto share_of = [&](const Split& split) {
        return split.other != nowhere
                   ? ShareOfSegment{way, way_of(split.other), flats_[split.other]}
                   : ShareOfSegment{way, {across[int{way.to.x == way.from.x}], zero}, flats_[split.node]};
    };
    const ShareOfSegment p = share_of(a), q = share_of(b);
    const auto side = [](const ShareOfSegment& share) {
        return sign_of<double>([&](auto n) { return share.bottom(n); });
    };
    return side(p) * side(q) * sign_of<double>([&](auto n) { return p.top(n) * q.bottom(n) - q.top(n) * p.bottom(n); });
}

void Arrangement::cut() {
    std::sort(splits_.begin(), splits_.end(), [&](const Split& a, const Split& b) {
        meter_.add_steps(1);
        return a.segment != b.segment ? a.segment < b.segment : compare(a, b) < 0;
    });
    // A set is led by its lowest node, so by a point of the loops if it has one.
    DisjointSets same(nodes.size());
    for (const auto& [a, b] : equal_nodes_) same.join(a, b);
    for (std::size_t i = 1; i < splits_.size(); ++i) {
        if (splits_[i - 1].segment == splits_[i].segment && compare(splits_[i - 1], splits_[i]) == 0)
            same.join(splits_[i - 1].node, splits_[i].node);
    }
    pieces.reserve(next_.size() + splits_.size());
    auto split = splits_.begin();
    for (Index segment = 0; segment < next_.size(); ++segment) {
        Index from = same.find(segment).leader;
        const auto reach = [&](Index node) {
            const Index to = same.find(node).leader;
            if (to != from) pieces.push_back({std::exchange(from, to), to, segment, 1});
        };
        for (; split != splits_.end() && split->segment == segment; ++split) reach(split->node);
        reach(next_[segment]);
    }
}

void Arrangement::merge_equal_pieces() {
    const auto ends = [](const Piece& piece) {
        return std::pair(std::min(piece.from, piece.to), std::max(piece.from, piece.to));
    };
    std::sort(pieces.begin(), pieces.end(), [&](const Piece& a, const Piece& b) { return ends(a) < ends(b); });
    std::size_t kept = 0;
    for (const Piece& piece : pieces) {
        if (kept != 0 && ends(pieces[kept - 1]) == ends(piece)) {
            pieces[kept - 1].weight += piece.from == pieces[kept - 1].from ? 1 : -1;
        } else {
            pieces[kept++] = piece;
        }
    }
    pieces.resize(kept);
}

int Arrangement::winding_left_of(const Vec3d& point) const {
    int winding = 0;
    tree_.for_each(Boxd{{-inf<double>(), point.y, 0}, point}, [&](Index run) {
        meter_.add_steps(1);
        for (Index segment = runs_[run]; segment < runs_[run + 1]; ++segment) {
            const auto [to, from] = way_of(segment);
            const int fall = int{from.y > point.y} - int{to.y > point.y};
            if (fall != 0 && from != point && to != point && turn(from, to, point, 2) == fall) winding += fall;
        }
    });
    return winding;
}

}  // namespace boxen::detail
