#pragma once

#include "mesh/solid/edges.hpp"

namespace boxen::detail {

/// The faces of a mesh, each taken once, joined across the edges that have just two and turned alike. It depends only
/// on which corners are the same point.
struct Patches {
    /// A face with the corners of an earlier one.
    struct Copy {
        Index face;
        Index original;
        int way;  // 1 if it runs as the original does, else -1
    };

    std::vector<Corners> corners;  // of each face
    Index count = 0;
    std::vector<Index> patch_of;      // each face; nowhere for a copy, and for one without three distinct corners
    std::vector<std::int8_t> way_of;  // each face: 1 if it runs as its patch does, else -1
    std::vector<Copy> copies;
    /// The edges where patches end: those with one face or more than two, and the seam of a one-sided patch.
    Lists<EdgeUse> rims;
    std::vector<Index> rim_lows;  // the lower point of each

    Patches(std::vector<Corners> its_corners, std::size_t point_count, Meter& meter);

    /// 1 if the patch runs from the lower point to the higher, else -1.
    [[nodiscard]] int way_along(EdgeUse use) const noexcept { return use.way() * way_of[use.face()]; }
    [[nodiscard]] std::size_t memory_bytes() const noexcept;

private:
    void add_rim(Index low, std::span<const EdgeUse> uses);
    std::span<EdgeUse> without_copies(std::span<EdgeUse> uses);
};

}  // namespace boxen::detail
