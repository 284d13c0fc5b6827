#pragma once

// The vertices and edges of a mesh, matched by position.

#include "base/grouping.hpp"
#include "base/meter.hpp"
#include "boxen/core/segment.hpp"
#include "mesh/storage/data.hpp"

namespace boxen::detail {

using Corners = std::array<Index, 3>;

/// A mesh with one point for each distinct position, in the order in which the faces name them.
template <Real T>
struct Welded {
    std::vector<Vec3<T>> points;
    std::vector<Corners> corners;  // of each triangle; all nowhere for one that is not valid

    Welded(const MeshData<T>& mesh, Meter& meter);
};

inline bool are_distinct(const Corners& corners) noexcept {
    return corners[0] != corners[1] && corners[1] != corners[2] && corners[2] != corners[0];
}

/// A side of a face, along the edge between a lower and a higher point. They sort by the higher, and then by face.
class EdgeUse {
public:
    EdgeUse() = default;
    EdgeUse(Index high, Index face, unsigned opposite_corner, bool rises) noexcept
        : bits_(std::uint64_t{high} << 32 | face << 3 | opposite_corner << 1 | unsigned{rises}) {}

    [[nodiscard]] Index high() const noexcept { return static_cast<Index>(bits_ >> 32); }
    [[nodiscard]] Index face() const noexcept { return static_cast<Index>(bits_) >> 3; }
    /// The point of the face that is not on the edge.
    [[nodiscard]] Index apex(std::span<const Corners> corners) const noexcept {
        return corners[face()][bits_ >> 1 & 3];
    }
    /// 1 if the face runs from the lower point to the higher, else -1.
    [[nodiscard]] int way() const noexcept { return 2 * static_cast<int>(bits_ & 1) - 1; }

    bool operator<(EdgeUse other) const noexcept { return bits_ < other.bits_; }

private:
    static_assert(most_items < Index{1} << 29);

    std::uint64_t bits_;
};

/// Calls take(low, uses) for each edge of the faces with three distinct corners, by its lower and then its higher
/// point.
template <class Take>
void for_each_edge(std::span<const Corners> corners, std::size_t point_count, Meter& meter, const Take& take) {
    Lists<EdgeUse> by_low = grouped<EdgeUse>(point_count, [&](const auto& add) {
        for (Index face = 0; face < corners.size(); ++face) {
            meter.add_steps(1);
            if (!are_distinct(corners[face])) continue;
            for (unsigned i = 0; i < 3; ++i) {
                const Index from = corners[face][(i + 1) % 3], to = corners[face][(i + 2) % 3];
                add(std::min(from, to), EdgeUse(std::max(from, to), face, i, from < to));
            }
        }
    });
    for (Index low = 0; low < point_count; ++low) {
        EdgeUse* first = by_low.items.data() + by_low.offsets[low];
        EdgeUse* const end = by_low.items.data() + by_low.offsets[low + 1];
        meter.add_steps(1);
        std::sort(first, end);
        for (EdgeUse* next = first; first != end; first = next) {
            while (next != end && next->high() == first->high()) ++next;
            take(low, std::span(first, next));
        }
    }
}

/// The edges that are used more often one way than the other.
template <Real T>
struct UnmatchedEdges {
    struct Edge {
        Index from;
        Index to;
        Index excess;  // of the uses this way

        [[nodiscard]] bool is_open() const noexcept { return excess % 2 != 0; }
    };

    std::vector<Vec3<T>> points;
    std::vector<Edge> edges;

    /// For an edge with so many more uses from `low` to `high` than back.
    void add(Index low, Index high, std::int64_t excess) {
        if (excess > 0) edges.push_back({low, high, static_cast<Index>(excess)});
        if (excess < 0) edges.push_back({high, low, static_cast<Index>(-excess)});
    }

    template <class Test>
    [[nodiscard]] std::vector<Segment<T>> segments_where(const Test& test) const {
        std::vector<Segment<T>> segments;
        for (const Edge& edge : edges) {
            if (test(edge)) segments.push_back({points[edge.from], points[edge.to]});
        }
        return segments;
    }
};

/// Of the valid triangles as they are given. Also tells the mesh whether it is closed.
template <Real T>
UnmatchedEdges<T> unmatched_edges(const MeshData<T>& mesh, const Execution& execution);

/// The valid triangles whose corners an earlier one has too, ascending.
template <Real T>
std::vector<Index> repeated_faces(const MeshData<T>& mesh);

}  // namespace boxen::detail
