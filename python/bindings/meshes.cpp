#include "boxen/detail/long_calls.hpp"
#include "ray_batch.hpp"
#include "row.hpp"

namespace boxen::python {
namespace {

/// The Python side passes a callable that takes a hit's numbers and returns a bool.
auto hits_kept_by(nb::handle keep) {
    return [keep](const auto& hit) { return keep(Row::of(hit)).is(nb::handle(Py_True)); };
}

template <Real T>
void bind_rays(nb::class_<Mesh<T>>& type) {
    using Self = const Mesh<T>&;
    using Rays = RayBatches<T, Mesh<T>, detail::MeshCalls<T>, MeshHit<T>>;
    type.def("first_hit", [](Self mesh, const AnyShape& line) { return Row::of(mesh.first_hit(line.line<T>())); });
    type.def("first_kept_hit", [](Self mesh, const AnyShape& line, nb::handle keep) {
        return Row::of(mesh.first_hit(line.line<T>(), hits_kept_by(keep)));
    });
    type.def("any", [](Self mesh, const AnyShape& line) { return mesh.any(line.line<T>()); });
    type.def("any_kept", [](Self mesh, const AnyShape& line, nb::handle keep) {
        return mesh.any(line.line<T>(), hits_kept_by(keep));
    });
    type.def("all_hits", [](Self mesh, const AnyShape& line) { return Row::of(mesh.all_hits(line.line<T>())); });
    type.def("crossings", [](Self mesh, const AnyShape& line) { return Row::of(mesh.crossings(line.line<T>())); });
    type.def("ray_from", [](Self mesh, std::size_t index, Vec3<T> point, Vec3<T> direction) {
        return Row::of(mesh.ray_from(index, point, direction));
    });
    type.def("first_hits", &Rays::first_hits);
    type.def("any_hits", &Rays::any_hits);
    type.def("all_hits_each", [](Self mesh, const RayArrays<T>& in, const Array<std::int64_t>& offsets, nb::handle make,
                                 unsigned threads, bool once) {
        Rays::all_hits_each(mesh, in, offsets, make, threads,
                            once ? detail::Listed::crossings : detail::Listed::all_hits);
    });
}

template <Real T>
void bind_mesh(const nb::module_& module) {
    using Self = const Mesh<T>&;
    using Calls = detail::MeshCalls<T>;
    nb::class_<Mesh<T>> type(module, "Mesh");
    type.def_static("build", [](const Array<const T>& vertices, const Array<const Index>& faces, unsigned threads) {
        return long_call(threads, [&](const Execution& execution) {
            return Calls::build(items_of<const Vec3<T>>(vertices), items_of<const std::byte>(faces), execution);
        });
    });
    type.def("refitted", [](Self mesh, const Array<const T>& vertices, unsigned threads) {
        return long_call(threads, [&](const Execution& execution) {
            return Calls::refitted(mesh, items_of<const Vec3<T>>(vertices), execution);
        });
    });
    type.def("memory_bytes", [](Self mesh) { return mesh.memory_bytes(); });
    type.def("bounds", [](Self mesh) { return Row::of(mesh.bounds()); });
    type.def("is_closed", [](Self mesh) {
        return long_call(1, [&](const Execution& execution) { return Calls::is_closed(mesh, execution); });
    });
    bind_rays(type);
    type.def("find", [](Self mesh, Box<T> box) {
        return to_array<Index>(
            long_call(1, [&](const Execution& execution) { return Calls::find(mesh, box, execution); }));
    });
    type.def("contains", [](Self mesh, const Array<const T>& points, const Array<bool>& inside, unsigned threads) {
        run_long(threads, [&](const Execution& execution) {
            Calls::contains_each(mesh, items_of<const Vec3<T>>(points), items_of<bool>(inside), execution);
        });
    });
}

}  // namespace

void bind_meshes(nb::module_& module) {
    bind_mesh<float>(module.def_submodule("float32"));
    bind_mesh<double>(module.def_submodule("float64"));
}

}  // namespace boxen::python
