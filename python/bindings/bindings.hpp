#pragma once

// The private module boxen._native. The Python package checks and converts every argument before it gets here.

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

namespace boxen::python {

namespace nb = nanobind;

void bind_scalar_functions(nb::module_& module);
void bind_pair_functions(nb::module_& module);
void bind_bounds(nb::module_& module);
void bind_containers(nb::module_& module);
void bind_meshes(nb::module_& module);
void bind_scenes(nb::module_& module);
void bind_contacts(nb::module_& module);
void bind_voxels(nb::module_& module);

}  // namespace boxen::python
