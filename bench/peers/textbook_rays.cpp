// Two ray tests that are widely copied, as inexact baselines.
#include <algorithm>
#include <cmath>
#include <limits>

#include "passes.hpp"

namespace boxen::bench::peers {
namespace {

// Meets the plane of each face that lies ahead, and keeps the nearest point that is within its face. It works in
// double, as the forum post that proposed it does.
double nearest_face_distance(const Box& box, const Ray& ray) {
    std::array<double, 3> low{};
    std::array<double, 3> high{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        low[axis] = double{box.min[axis]} - ray.origin[axis];
        high[axis] = double{box.max[axis]} - ray.origin[axis];
    }
    double nearest = std::numeric_limits<double>::infinity();
    const auto try_face = [&](double plane, std::size_t axis, std::size_t u_axis, std::size_t v_axis) {
        if (!(plane * ray.direction[axis] > 0)) return;
        const double t = plane / ray.direction[axis];
        const double u = t * ray.direction[u_axis];
        const double v = t * ray.direction[v_axis];
        if (low[u_axis] <= u && u <= high[u_axis] && low[v_axis] <= v && v <= high[v_axis]) {
            nearest = std::min(nearest, std::sqrt(plane * plane + u * u + v * v));
        }
    };
    for (std::size_t axis = 0; axis < 3; ++axis) {
        try_face(low[axis], axis, (axis + 1) % 3, (axis + 2) % 3);
        try_face(high[axis], axis, (axis + 1) % 3, (axis + 2) % 3);
    }
    return nearest;
}

// Six divisions and a strict comparison, which misses every flat box.
bool min_max_test(const Box& box, const Ray& ray) {
    float t_near = -std::numeric_limits<float>::infinity();
    float t_far = std::numeric_limits<float>::infinity();
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const float a = (box.min[axis] - ray.origin[axis]) / ray.direction[axis];
        const float b = (box.max[axis] - ray.origin[axis]) / ray.direction[axis];
        t_near = std::max(t_near, std::min(a, b));
        t_far = std::min(t_far, std::max(a, b));
    }
    return t_near < t_far && t_far >= 0;
}

}  // namespace

Pass six_face_loop(const Boxes& boxes, const Rays& rays) {
    return counting(boxes, rays,
                    [](const Box& box, const Ray& ray) { return std::isfinite(nearest_face_distance(box, ray)); });
}

Pass min_max_loop(const Boxes& boxes, const Rays& rays) {
    return counting(boxes, rays, [](const Box& box, const Ray& ray) { return min_max_test(box, ray); });
}

}  // namespace boxen::bench::peers
