// What the building of Embree's scenes and the casting of rays at them share.
#pragma once

#include <embree3/rtcore.h>

#include "embree.hpp"

namespace boxen::bench::peers {

struct EmbreeScene {
    // Embree reads whichever of these it was given in place.
    Boxes boxes;
    Mesh mesh;
    std::shared_ptr<RTCSceneTy> handle;
};

/// The callback of a scene of boxes. It needs the context that embree_rays.cpp casts with.
void intersect_box(const RTCIntersectFunctionNArguments* args);

}  // namespace boxen::bench::peers
