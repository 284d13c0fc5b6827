// Every query of the core in a kernel, for scripts/check-cuda.sh.

#include <boxen/core.hpp>
#include <boxen/core/detail/leaving.hpp>
#include <boxen/core/detail/moving_capsule.hpp>
#include <boxen/core/detail/parity.hpp>
#include <boxen/core/detail/triangle_pairs.hpp>

using namespace boxen;

using T = BOXEN_KERNEL_TYPE;

struct Inputs {
    Box<T> box, other;
    Vec3<T> point, move;
    Mat4<T> matrix;
    Ray<T> ray;
    Segment<T> segment;
    Plane<T> plane;
    Frustum<T> frustum;
    Sphere<T> spheres[2];
    Capsule<T> capsule;
    OrientedBox<T> oriented[2];
    Triangle<T> triangles[2];
};

#define KERNEL(name, ...)                                                   \
    extern "C" __global__ void name(const Inputs* inputs, void* out) {      \
        const Inputs& in = *inputs;                                         \
        const auto result = __VA_ARGS__;                                    \
        *static_cast<std::remove_const_t<decltype(result)>*>(out) = result; \
    }

KERNEL(box_holds_point, contains(in.box, in.point))
KERNEL(box_volume, in.box.volume())
KERNEL(box_center, in.box.center())
KERNEL(box_distance, distance(in.box, in.point))
KERNEL(box_iou, iou(in.box, in.other))
KERNEL(box_image, transformed(in.box, in.matrix))
KERNEL(box_sweep, sweep(in.box, in.move, in.other))
KERNEL(box_meets_ray, intersects(in.box, in.ray))
KERNEL(box_hit, entrance(in.box, in.segment))
KERNEL(box_meets_plane, intersects(in.box, in.plane))
KERNEL(box_meets_sphere, intersects(in.box, in.spheres[0]))
KERNEL(box_meets_triangle, intersects(in.box, in.triangles[0]))
KERNEL(triangle_hit, surface_hit(in.triangles[0], in.ray))
KERNEL(triangle_distance, distance(in.triangles[0], in.point))
KERNEL(triangles_meet, intersects(in.triangles[0], in.triangles[1]))
KERNEL(sphere_bounds, bounds_of(in.spheres))

#if !defined(BOXEN_FEW_KERNELS)
KERNEL(box_area, in.box.surface_area())
KERNEL(box_radius, in.box.origin_radius_squared())
KERNEL(box_sphere, bounding_sphere(in.box))
KERNEL(view_bounds, bounds_of(PointView<T>{&in.point.x, 2, 0}))
KERNEL(box_corners, in.box.corners())
KERNEL(box_narrowed, Boxf::from(in.box))
KERNEL(box_exit, surface_hit(in.box, in.ray))
KERNEL(box_clip, clip(in.box, in.ray))
KERNEL(box_prepared_ray, intersects(in.box, PreparedRay<T>(in.ray)))
KERNEL(box_slope_ray, intersects(in.box, SlopeRay<T>(in.ray)))
KERNEL(box_meets_frustum, intersects(in.box, in.frustum))
KERNEL(box_culled, may_intersect(in.box, in.frustum))
KERNEL(box_meets_capsule, intersects(in.box, in.capsule))
KERNEL(box_to_capsule, distance(in.box, in.capsule))
KERNEL(point_image, transformed(in.point, in.matrix))
KERNEL(oriented_boxes_meet, intersects(in.oriented[0], in.oriented[1]))
KERNEL(oriented_bounds, bounds_of(in.oriented[0]))
KERNEL(oriented_hit, entrance(in.oriented[0], in.ray))
KERNEL(oriented_distance, distance(in.oriented[0], in.oriented[1]))
KERNEL(oriented_iou, iou(in.oriented[0], in.oriented[1]))
KERNEL(triangle_closest_point, closest_point(in.triangles[0], in.point))
KERNEL(capsule_meets_sphere, intersects(in.capsule, in.spheres[0]))
KERNEL(capsule_meets_oriented, intersects(in.capsule, in.oriented[0]))
KERNEL(triangle_meets_segment, intersects(in.triangles[0], in.segment))
KERNEL(triangle_meets_capsule, intersects(in.triangles[0], in.capsule))
KERNEL(triangle_meets_oriented, intersects(in.triangles[0], in.oriented[0]))
KERNEL(triangle_meets_frustum, intersects(in.triangles[0], in.frustum))
KERNEL(triangle_crossed, detail::crossing_above(in.triangles[0], in.point))
KERNEL(triangle_left, detail::origin_leaving(in.triangles[0], in.point, in.move))
KERNEL(triangles_share_more, detail::TrianglePairs<T>::share_more(in.triangles[0], in.triangles[1]))
KERNEL(triangles_gap, detail::TrianglePairs<T>::closest_points(in.triangles[0], in.triangles[1], false))
KERNEL(capsule_stop, detail::MovingCapsule<T>(in.capsule, in.move).meet(in.triangles[0]))
KERNEL(capsule_contact, detail::MovingCapsule<T>(in.capsule, in.move).contact(in.triangles[0], in.point.x))
#endif
