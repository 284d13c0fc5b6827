#include "boxes/filters/scalar_stage.hpp"

#include "bvh/node.hpp"

namespace boxen::detail {
namespace {

template <Real T, class S>
BOXEN_APART bool meets(const Box<T>& box, const S& shape) noexcept {
    return intersects(box, shape);
}

}  // namespace

template <Real T, std::size_t Width, class S>
unsigned scalar_misses(const BoxLanes<T, Width>& boxes, const S& shape, unsigned lanes) noexcept {
    unsigned misses = 0;
    while (lanes != 0) {
        const unsigned lane = take_lowest(lanes);
        misses |= unsigned{!meets(boxes.get(lane), shape)} << lane;
    }
    return misses;
}

#define BOXEN_SCALAR_STAGE_IN(T, ...)                                                                       \
    template unsigned scalar_misses(const BoxLanes<T, node_width>&, const __VA_ARGS__&, unsigned) noexcept; \
    template unsigned scalar_misses(const Block<T>&, const __VA_ARGS__&, unsigned) noexcept;
#define BOXEN_SCALAR_STAGE(...) \
    BOXEN_SCALAR_STAGE_IN(float, __VA_ARGS__<float>) BOXEN_SCALAR_STAGE_IN(double, __VA_ARGS__<double>)

BOXEN_SCALAR_STAGE(Line)
BOXEN_SCALAR_STAGE(Plane)
BOXEN_SCALAR_STAGE(Sphere)
BOXEN_SCALAR_STAGE(Triangle)
BOXEN_SCALAR_STAGE(Frustum)
BOXEN_SCALAR_STAGE(Culling)
BOXEN_SCALAR_STAGE(Swept)
BOXEN_SCALAR_STAGE(OrientedBox)
BOXEN_SCALAR_STAGE(Capsule)

}  // namespace boxen::detail
