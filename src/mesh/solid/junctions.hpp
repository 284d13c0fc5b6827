#pragma once

// Patches that meet three or more to an edge, as where parts abut, and how often each counts in the solid's surface.

#include <vector>

#include "base/meter.hpp"
#include "boxen/results.hpp"

namespace boxen::detail {

struct Complex {
    struct Patch {
        double area;
        double volume;       // of the cone from a point that is the same for all, signed
        double own_volume;   // from its own centroid
        double free_length;  // of the edges that it shares with no other
        int given;           // how many more times it is listed forward than back
        Index listings;      // either way
    };

    struct Use {
        Index patch;
        int way;  // 1 if the patch runs along the edge, else -1
    };

    std::vector<Patch> patches;
    Lists<Use> junctions{{}, {0}};  // the uses of each edge, counter-clockwise as seen from its end
    std::vector<double> lengths;    // of those edges
    bool has_order = true;          // false if a face without area left that order open
};

struct Weighing {
    std::vector<int> weights;           // of each patch; 0 for a wall or a fin
    std::vector<char> is_double_sided;  // lies on a twin that is cut into other triangles
};

/// The weights of the surface that bounds the union of the parts. It may face in or out.
Weighing weigh(const Complex& complex, Meter& meter);

/// True if the volume is at least that share of the cube on a side with this area. A ball has 0.094, and a cube 0.068.
inline bool is_roomy(double volume, double area, double share) noexcept {
    return absolute(volume) > share * area * square_root(area);
}

}  // namespace boxen::detail
