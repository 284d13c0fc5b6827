#include "bindings.hpp"
#include "numbers.hpp"

namespace boxen::python {
namespace {

using In = const Numbers&;

/// Binds a member of Box that takes nothing.
template <auto Member>
Numbers measure(In box) {
    return Row::of((read<Box>(box).*Member)());
}

template <bool (*Test)(const Boxd&, const Boxd&) noexcept>
bool test_pair(In a, In b) {
    return Test(read<Box>(a), read<Box>(b));
}

void bind_box(nb::module_& m) {
    m.def("from_corners", [](In a, In b) { return Row::of(Boxd::from_corners(read<Vec3>(a), read<Vec3>(b))); });
    m.def("from_center_size",
          [](In center, In size) { return Row::of(Boxd::from_center_size(read<Vec3>(center), read<Vec3>(size))); });
    m.def("is_empty", [](In box) { return read<Box>(box).is_empty(); });
    m.def("is_bounded", [](In box) { return read<Box>(box).is_bounded(); });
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
    m.def("expanded", [](In box, In margin) { return Row::of(read<Box>(box).expanded(read<Vec3>(margin))); });
    m.def("translated", [](In box, In offset) { return Row::of(read<Box>(box).translated(read<Vec3>(offset))); });
    m.def("merged", [](In a, In b) { return Row::of(read<Box>(a).merged(read<Box>(b))); });
    m.def("to_string", [](In box) { return to_string(read<Box>(box)); });
    m.def("to_fixed_string", [](In box, int decimals) { return to_string(read<Box>(box), decimals); });
}

void bind_shapes(nb::module_& m) {
    m.def("length", [](In v) { return length(read<Vec3>(v)); });
    m.def("normalized", [](In v) { return Row::of(normalized(read<Vec3>(v))); });
    m.def("frustum_from_matrix", [](In matrix, bool zero_to_one) {
        const Depth depth = zero_to_one ? Depth::zero_to_one : Depth::minus_one_to_one;
        return Row::of(Frustumd::from_matrix(read<Mat4>(matrix), depth).planes);
    });
    m.def("perspective", [](In eye, In target, In up, double fov_y, double aspect, double z_near, double z_far) {
        return Row::of(
            Frustumd::perspective(read<Vec3>(eye), read<Vec3>(target), read<Vec3>(up), fov_y, aspect, z_near, z_far)
                .planes);
    });
    m.def("is_valid",
          [](const AnyShape& any) { return with_shape(any, [](const auto& shape) { return is_valid(shape); }); });
    m.def("bounds_of_shape", [](const AnyShape& any) {
        return with_shape(any, []<class Shape>(const Shape& shape) -> Numbers {
            if constexpr (Bounded<Shape>) return Row::of(bounds_of(shape));
            throw nb::type_error("a ray, plane or frustum has no bounds");
        });
    });
    m.def("bounding_sphere", [](In box) { return Row::of(bounding_sphere(read<Box>(box))); });
    m.def("transformed_box", [](In box, In by) { return Row::of(transformed(read<Box>(box), read<Mat4>(by))); });
    m.def("transformed_point", [](In p, In by) { return Row::of(transformed(read<Vec3>(p), read<Mat4>(by))); });
}

void bind_tests(nb::module_& m) {
    m.def("intersects", [](In box, const AnyShape& any) {
        return with_shape(any, [&](const auto& shape) { return intersects(read<Box>(box), shape); });
    });
    m.def("contains", &test_pair<contains>);
    m.def("intersects_xy", &test_pair<intersects_xy>);
    m.def("interiors_intersect", &test_pair<interiors_intersect>);
    m.def("intersection", [](In a, In b) { return Row::of(intersection(read<Box>(a), read<Box>(b))); });
    m.def("distance", [](In a, In b) { return boxen::distance(read<Box>(a), read<Box>(b)); });
    m.def("distance_squared", [](In a, In b) { return distance_squared(read<Box>(a), read<Box>(b)); });
    m.def("closest_point", [](In box, In p) { return Row::of(closest_point(read<Box>(box), read<Vec3>(p))); });
    m.def("may_intersect_sphere", [](In box, In ball) { return may_intersect(read<Box>(box), read<Sphere>(ball)); });
    m.def("side", [](In box, In plane) { return static_cast<int>(classify(read<Box>(box), read<Plane>(plane))); });
    m.def("containment",
          [](In box, In frustum) { return static_cast<int>(classify(read<Box>(box), read<Frustum>(frustum))); });
    m.def("clip", [](In box, const AnyShape& any) {
        return with_line(any, [&](const auto& line) { return Row::of(clip(read<Box>(box), line)); });
    });
    m.def("entrance", [](In box, const AnyShape& any) {
        return with_line(any, [&](const auto& line) { return Row::of(entrance(read<Box>(box), line)); });
    });
    m.def("surface_hit", [](In box, const AnyShape& any) {
        return with_line(any, [&](const auto& line) { return Row::of(surface_hit(read<Box>(box), line)); });
    });
    m.def("sweep", [](In moving, In displacement, In obstacle) {
        return Row::of(sweep(read<Box>(moving), read<Vec3>(displacement), read<Box>(obstacle)));
    });
}

}  // namespace

void bind_scalar_functions(nb::module_& module) {
    bind_box(module);
    bind_shapes(module);
    bind_tests(module);
}

}  // namespace boxen::python
