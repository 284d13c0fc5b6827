#include "bindings.hpp"
#include "row.hpp"

namespace boxen::python {
namespace {

/// Binds a member of Box that takes nothing.
template <auto Member>
Numbers measure(Boxd box) {
    return Row::of((box.*Member)());
}

void bind_box(nb::module_& m) {
    m.def("from_corners", [](Vec3d a, Vec3d b) { return Row::of(Boxd::from_corners(a, b)); });
    m.def("from_center_size", [](Vec3d center, Vec3d size) { return Row::of(Boxd::from_center_size(center, size)); });
    m.def("is_empty", [](Boxd box) { return box.is_empty(); });
    m.def("is_bounded", [](Boxd box) { return box.is_bounded(); });
    m.def("center", &measure<&Boxd::center>);
    m.def("size", &measure<&Boxd::size>);
    m.def("mean_size", &measure<&Boxd::mean_size>);
    m.def("longest_axis", &measure<&Boxd::longest_axis>);
    m.def("volume", &measure<&Boxd::volume>);
    m.def("surface_area", &measure<&Boxd::surface_area>);
    m.def("corners", &measure<&Boxd::corners>);
    m.def("origin_radius", &measure<&Boxd::origin_radius>);
    m.def("origin_radius_squared", &measure<&Boxd::origin_radius_squared>);
    m.def("origin_radius_xy", &measure<&Boxd::origin_radius_xy>);
    m.def("origin_radius_xy_squared", &measure<&Boxd::origin_radius_xy_squared>);
    m.def("expanded", [](Boxd box, Vec3d margin) { return Row::of(box.expanded(margin)); });
    m.def("translated", [](Boxd box, Vec3d offset) { return Row::of(box.translated(offset)); });
    m.def("merged", [](Boxd a, Boxd b) { return Row::of(a.merged(b)); });
    m.def("to_string", [](Boxd box) { return to_string(box); });
    m.def("to_fixed_string", [](Boxd box, int decimals) { return to_string(box, decimals); });
}

void bind_shapes(nb::module_& m) {
    m.def("length", [](Vec3d v) { return length(v); });
    m.def("normalized", [](Vec3d v) { return Row::of(normalized(v)); });
    m.def("frustum_from_matrix", [](const Mat4d& matrix, bool zero_to_one) {
        return Row::of(Frustumd::from_matrix(matrix, zero_to_one ? Depth::zero_to_one : Depth::minus_one_to_one));
    });
    m.def("perspective",
          [](Vec3d eye, Vec3d target, Vec3d up, double fov_y, double aspect, double z_near, double z_far) {
              return Row::of(Frustumd::perspective(eye, target, up, fov_y, aspect, z_near, z_far));
          });
    m.def("is_valid",
          [](const AnyShape& any) { return std::visit([](const auto& shape) { return is_valid(shape); }, any.shape); });
    m.def("bounds_of_shape", [](const AnyShape& any) {
        const auto bounds = []<class Shape>(const Shape& shape) -> Numbers {
            if constexpr (Bounded<Shape>) return Row::of(bounds_of(shape));
            throw nb::type_error("a ray, plane, frustum or interior has no bounds");
        };
        return std::visit(bounds, any.shape);
    });
    m.def("bounding_sphere", [](Boxd box) { return Row::of(bounding_sphere(box)); });
    m.def("oriented_from", [](Boxd box, const Mat4d& by) { return Row::of(OrientedBoxd::from(box, by)); });
    m.def("rotation", [](Vec3d axis, double radians) { return Row::of(Mat4d::rotation(axis, radians)); });
    m.def("from_quaternion",
          [](double w, double x, double y, double z) { return Row::of(Mat4d::from_quaternion(w, x, y, z)); });
    m.def("inverse", [](const Mat4d& matrix) { return Row::of(matrix.inverse()); });
}

void bind_tests(nb::module_& m) {
    m.def("intersects_xy", [](Boxd a, Boxd b) { return intersects_xy(a, b); });
    m.def("interiors_intersect", [](Boxd a, Boxd b) { return interiors_intersect(a, b); });
    m.def("intersection", [](Boxd a, Boxd b) { return Row::of(intersection(a, b)); });
    m.def("distance_squared", [](Boxd a, Boxd b) { return distance_squared(a, b); });
    m.def("closest_point", [](Boxd box, Vec3d point) { return Row::of(closest_point(box, point)); });
    m.def("triangle_closest_point",
          [](Triangled triangle, Vec3d point) { return Row::of(closest_point(triangle, point)); });
    m.def("may_intersect_sphere", [](Boxd box, Sphered ball) { return may_intersect(box, ball); });
    m.def("side", [](Boxd box, Planed plane) { return static_cast<int>(classify(box, plane)); });
    m.def("containment", [](Boxd box, const Frustumd& frustum) { return static_cast<int>(classify(box, frustum)); });
    m.def("clip", [](Boxd box, const AnyShape& any) { return Row::of(clip(box, any.line())); });
    m.def("entrance", [](Boxd box, const AnyShape& any) { return Row::of(entrance(box, any.line())); });
    m.def("oriented_entrance",
          [](OrientedBoxd box, const AnyShape& any) { return Row::of(entrance(box, any.line())); });
    m.def("surface_hit", [](Boxd box, const AnyShape& any) { return Row::of(surface_hit(box, any.line())); });
    m.def("triangle_hit",
          [](Triangled triangle, const AnyShape& any) { return Row::of(surface_hit(triangle, any.line())); });
    m.def("sweep", [](Boxd moving, Vec3d displacement, Boxd obstacle) {
        return Row::of(sweep(moving, displacement, obstacle));
    });
}

}  // namespace

void bind_scalar_functions(nb::module_& module) {
    bind_box(module);
    bind_shapes(module);
    bind_tests(module);
}

}  // namespace boxen::python
