#pragma once

#include "mesh/solid/patches.hpp"

namespace boxen::detail {

/// Patches that hang together by their edges, and are oriented as one.
struct Shell {
    double area = 0;
    double volume = 0;  // of the cone from its centroid, by its weights
    Vec3d centroid;
    Vec3d normal;  // the sum of its faces', each as long as its area
    /// From 1 if all of it was given as it is weighted, to -1 if all the other way. 0 if it was double-sided.
    double agreement = 0;
    bool is_closed = true;
};

/// Each shell on its own: a closed one faces outward, and an open one as most of it was given.
struct Shells {
    std::vector<Shell> all;
    std::vector<Index> shell_of;       // each patch
    std::vector<Index> largest_faces;  // of each patch
    /// How often each face counts, negative if it is turned.
    std::vector<std::int8_t> weights;
    bool has_sheet = false;  // a patch that bounds nothing

    /// No coordinate is above 2 in size.
    Shells(const Patches& patches, std::span<const Vec3d> points, Meter& meter);
};

}  // namespace boxen::detail
