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

/// The points of all polylines, and where each ends.
template <Real T>
nb::tuple polyline_arrays(Lists<Vec3<T>> polylines) {
    return nb::make_tuple(to_array<T>(std::move(polylines.items)), polylines.offsets);
}

template <Real T>
void bind_curves(nb::class_<Mesh<T>>& type) {
    using Self = const Mesh<T>&;
    type.def("sections", [](Self mesh, Vec3<T> normal, const Array<const T>& offsets, unsigned threads) {
        nb::list all;
        for (Lists<Vec3<T>>& section : long_call(threads, [&](const Execution& execution) {
                 return mesh.sections(normal, items_of<const T>(offsets), execution);
             }))
            all.append(polyline_arrays(std::move(section)));
        return all;
    });
    type.def("intersection_curves", [](Self a, Self b, unsigned threads) {
        return polyline_arrays(
            long_call(threads, [&](const Execution& execution) { return a.intersection_curves(b, execution); }));
    });
}

template <Real T>
void bind_contents(nb::class_<Mesh<T>>& type) {
    using Self = const Mesh<T>&;
    type.def_static("build_of_quads", [](const Array<const T>& vertices, const Array<const Index>& quads,
                                         unsigned threads) {
        return long_call(threads, [&](const Execution& execution) {
            return Mesh<T>(items_of<const Vec3<T>>(vertices), items_of<const std::array<Index, 4>>(quads), execution);
        });
    });
    type.def("faces", [](Self mesh) { return to_array<Index>(mesh.faces()); });
    type.def("normals", [](Self mesh) { return to_array<T>(without_gil([&] { return mesh.normals(); })); });
    type.def("areas", [](Self mesh) { return to_array<T>(without_gil([&] { return mesh.areas(); })); });
    type.def("sample", [](Self mesh, std::size_t count, std::uint64_t seed, unsigned threads) {
        Samples<T> found =
            long_call(threads, [&](const Execution& execution) { return mesh.sample(count, seed, execution); });
        return nb::make_tuple(to_array<T>(std::move(found.points)),
                              index_array(count, [&](std::size_t i) { return found.indices[i]; }));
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
    bind_contents(type);
    bind_curves(type);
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
