#include "bindings.hpp"
#include "boxen/simd_target.hpp"
#include "shapes.hpp"

NB_MODULE(_native, module) {
    // A daemon thread may hold objects when the interpreter exits, and that is no leak.
    nanobind::set_leak_warnings(false);
    module.attr("version") = BOXEN_VERSION;
    const auto names = [](auto... shape) { return nanobind::make_tuple(shape.python_class...); };
    module.attr("shape_kinds") = std::apply(names, boxen::python::shapes);
    module.def("simd_target", &boxen::simd_target);
    boxen::python::bind_scalar_functions(module);
    boxen::python::bind_pair_functions(module);
    boxen::python::bind_bounds(module);
    boxen::python::bind_containers(module);
    boxen::python::bind_meshes(module);
    boxen::python::bind_scenes(module);
    boxen::python::bind_contacts(module);
    boxen::python::bind_voxels(module);
}
