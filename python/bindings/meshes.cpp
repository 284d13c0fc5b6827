#include "surfaces.hpp"

namespace boxen::python {
namespace {

template <Real T>
void bind_mesh_pairs(nb::class_<Mesh<T>>& type) {
    using Self = const Mesh<T>&;
    type.def("intersects", [](Self a, Self b) {
        return long_call(1, [&](const Execution& execution) { return a.intersects(b, execution); });
    });
    type.def("pairs", [](Self a, Self b, unsigned threads) {
        return pair_array(long_call(threads, [&](const Execution& execution) { return a.pairs(b, execution); }));
    });
    type.def("self_intersections", [](Self mesh, unsigned threads) {
        return pair_array(
            long_call(threads, [&](const Execution& execution) { return mesh.self_intersections(execution); }));
    });
    type.def("closest_points", [](Self a, Self b, double max_distance) {
        return Row::of(long_call(1, [&](const Execution& execution) {
            return a.closest_points(b, static_cast<T>(max_distance), execution);
        }));
    });
}

template <Real T>
void bind_flaws(nb::class_<Mesh<T>>& type) {
    using Self = const Mesh<T>&;
    type.def("is_closed", [](Self mesh) {
        return long_call(1, [&](const Execution& execution) { return mesh.is_closed(execution); });
    });
    type.def("boundary_edges", [](Self mesh) {
        return to_array<T>(long_call(1, [&](const Execution& execution) { return mesh.boundary_edges(execution); }));
    });
    type.def("misoriented_edges", [](Self mesh) {
        return to_array<T>(long_call(1, [&](const Execution& execution) { return mesh.misoriented_edges(execution); }));
    });
    type.def("mended_orientation", [](Self mesh) {
        return to_array<std::int8_t>(
            long_call(1, [&](const Execution& execution) { return mesh.mended_orientation(execution); }));
    });
    type.def("spanned_edges", [](Self mesh) {
        return to_array<T>(long_call(1, [&](const Execution& execution) { return mesh.spanned_edges(execution); }));
    });
    type.def("degenerate_triangles",
             [](Self mesh) { return to_array<Index>(without_gil([&] { return mesh.degenerate_triangles(); })); });
    type.def("duplicate_triangles",
             [](Self mesh) { return to_array<Index>(without_gil([&] { return mesh.duplicate_triangles(); })); });
}

template <Real T>
void bind_points(nb::class_<Mesh<T>>& type) {
    using Self = const Mesh<T>&;
    using Points = const Array<const T>&;
    bind_nearest<T, MeshPoint<T>>(type);
    type.def("signed_nearest", [](Self mesh, Points points, const PointArrays<T>& out, unsigned threads, int rule) {
        run_long(threads, [&](const Execution& execution) {
            write_points<T, MeshPoint<T>>(points, out, [&](auto some, auto found) {
                mesh.signed_nearest_each(some, found, execution, static_cast<Inside>(rule));
            });
        });
    });
    type.def("contains", [](Self mesh, Points points, const Array<bool>& out, unsigned threads, int rule) {
        run_long(threads, [&](const Execution& execution) {
            mesh.contains_each(items_of<const Vec3<T>>(points), items_of<bool>(out), static_cast<Inside>(rule),
                               execution);
        });
    });
    type.def("signed_distances", [](Self mesh, Points points, const Array<T>& out, unsigned threads, int rule) {
        run_long(threads, [&](const Execution& execution) {
            mesh.signed_distances(items_of<const Vec3<T>>(points), items_of<T>(out), static_cast<Inside>(rule),
                                  execution);
        });
    });
    type.def("winding_numbers", [](Self mesh, Points points, const Array<double>& out, unsigned threads) {
        run_long(threads, [&](const Execution& execution) {
            mesh.winding_numbers(items_of<const Vec3<T>>(points), items_of<double>(out), execution);
        });
    });
}

template <Real T>
void bind_mesh(const nb::module_& module) {
    using Self = const Mesh<T>&;
    nb::class_<Mesh<T>> type(module, "Mesh");
    type.def_static("build", [](const Array<const T>& vertices, const Array<const Index>& faces, unsigned threads) {
        return long_call(threads, [&](const Execution& execution) {
            return Mesh<T>(items_of<const Vec3<T>>(vertices), items_of<const Index>(faces), execution);
        });
    });
    type.def("refitted", [](Self mesh, const Array<const T>& vertices, unsigned threads) {
        return long_call(threads, [&](const Execution& execution) {
            return mesh.refitted(items_of<const Vec3<T>>(vertices), execution);
        });
    });
    type.def("memory_bytes", [](Self mesh) { return mesh.memory_bytes(); });
    type.def("bounds", [](Self mesh) { return Row::of(mesh.bounds()); });
    type.def("ray_from", [](Self mesh, std::size_t index, Vec3<T> point, Vec3<T> direction) {
        return Row::of(mesh.ray_from(index, point, direction));
    });
    bind_surface_rays<T, MeshHit<T>>(type);
    bind_surface_shapes<T>(type);
    bind_flaws(type);
    bind_mesh_pairs(type);
    bind_points(type);
}

}  // namespace

void bind_meshes(nb::module_& module) {
    module.attr("inside_rules") = nb::make_tuple("even_odd", "winding", "solid");  // in the order of Inside
    bind_mesh<float>(module.def_submodule("float32"));
    bind_mesh<double>(module.def_submodule("float64"));
}

}  // namespace boxen::python
