// The single box tests as a user would write them for speed: inexact, and with no branch.
#include "passes.hpp"

namespace boxen::bench::peers {

Pass branch_free_ray_loop(const Boxes& boxes, const Rays& rays) {
    struct Prepared {
        Point origin, inverse;
        float t_min, t_max;
    };
    const auto prepared = [](const Ray& ray) {
        const auto [x, y, z] = ray.direction;
        return Prepared{
            ray.origin, {finite_reciprocal(x), finite_reciprocal(y), finite_reciprocal(z)}, ray.t_min, ray.t_max};
    };
    return counting(boxes, converted(rays, prepared), [](const Box& box, const Prepared& ray) {
        float enter = ray.t_min;
        float leave = ray.t_max;
        clip_to_slabs(box, ray.origin, ray.inverse, enter, leave);
        return enter <= leave;
    });
}

Pass branch_free_box_loop(const Boxes& boxes, const Boxes& queries) {
    return counting(boxes, queries, [](const Box& box, const Box& query) { return overlap(box, query); });
}

Pass branch_free_sphere_loop(const Boxes& boxes, const std::vector<Sphere>& spheres) {
    return counting(boxes, spheres, [](const Box& box, const Sphere& sphere) {
        float squared = 0;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const float center = sphere.center[axis];
            const float low = box.min[axis];
            const float high = box.max[axis];
            const float gap = std::min(std::max(center, low), high) - center;
            squared += gap * gap;
        }
        return squared <= sphere.radius * sphere.radius;
    });
}

// Each normal is split by sign ahead of the loop, which picks the corner farthest along it with no comparison. The
// planes are padded to eight, to fill a vector.
Pass branch_free_frustum_loop(const Boxes& boxes, const std::vector<Frustum>& frusta) {
    struct alignas(32) Prepared {
        float positive[3][8], negative[3][8], offset[8];
    };
    const auto prepared = [](const Frustum& frustum) {
        Prepared view{};
        for (std::size_t i = 0; i < frustum.size(); ++i) {
            for (std::size_t axis = 0; axis < 3; ++axis) {
                view.positive[axis][i] = std::max(frustum[i][axis], 0.0F);
                view.negative[axis][i] = std::min(frustum[i][axis], 0.0F);
            }
            view.offset[i] = frustum[i][3];
        }
        return view;
    };
    return counting(boxes, converted(frusta, prepared), [](const Box& box, const Prepared& view) {
        int outside = 0;
#pragma GCC unroll 1  // GCC vectorises this loop only if it has not unrolled it first.
        for (std::size_t i = 0; i < 8; ++i) {
            float height = view.offset[i];
            for (std::size_t axis = 0; axis < 3; ++axis) {
                height += view.positive[axis][i] * box.max[axis];
                height += view.negative[axis][i] * box.min[axis];
            }
            outside |= static_cast<int>(height < 0);
        }
        return outside == 0;
    });
}

}  // namespace boxen::bench::peers
