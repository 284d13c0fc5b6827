#pragma once

// Loops in a plane, cut into pieces wherever they meet. Every choice is an exact sign of their rounded points, as seen
// along an axis. Only the place of a crossing is rounded again, and nothing is decided by that.

#include "base/disjoint_sets.hpp"
#include "boxen/box_tree.hpp"
#include "mesh/sections/polylines.hpp"

namespace boxen::detail {

class Arrangement {
public:
    /// A part of a segment that meets no other but at its ends.
    struct Piece {
        Index from;
        Index to;
        Index segment;
        int weight;  // how many more loops run along it than against it
    };

    /// Of the closed polylines, as seen from the side that the normal points to.
    Arrangement(const Polylines& polylines, const Vec3d& normal, Meter& meter);

    std::vector<Vec3d> nodes;  // first the loops' own points, and then crossings. Some are not used
    std::vector<Piece> pieces;

    /// One of the loops' own points as it is seen, with z = 0.
    [[nodiscard]] const Vec3d& flat(Index node) const noexcept { return flats_[node]; }
    [[nodiscard]] bool is_crossing(Index node) const noexcept { return node >= flats_.size(); }
    /// Segment i starts at node i.
    [[nodiscard]] Arrow<double> way_of(Index segment) const noexcept {
        return {flats_[next_[segment]], flats_[segment]};
    }
    /// The winding number just to the left of a flat point, and by far less above it.
    [[nodiscard]] int winding_left_of(const Vec3d& point) const;

private:
    /// A node within a segment: where another crosses it, or else a point of another.
    struct Split {
        Index segment;
        Index node;
        Index other;
    };

    void flatten(const Polylines& polylines, const Vec3d& normal);
    void find_runs();
    void meet_runs(Index first, Index second);
    void meet(Index s, Index t);
    /// Gives the side of the segment that the point is on.
    int note_point(Index segment, Index node);
    void add_crossing(Index s, Index t);
    [[nodiscard]] Boxd box_of(Index first, Index last) const noexcept;
    [[nodiscard]] int compare(const Split& a, const Split& b) const noexcept;
    void cut();
    void merge_equal_pieces();

    Meter& meter_;
    std::vector<Vec3d> flats_;
    std::vector<Index> next_;
    /// Where each run starts, and the end. Its segments go one way in both x and y, so they do not meet each other.
    std::vector<Index> runs_;
    BoxTreed tree_;  // of the runs
    std::vector<Split> splits_;
    std::vector<std::pair<Index, Index>> equal_nodes_;
    bool has_parallel_ = false;  // two segments on one line
};

}  // namespace boxen::detail
