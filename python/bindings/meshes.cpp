#include "boxen/voxels.hpp"
#include "numbers.hpp"
#include "ray_batch.hpp"

namespace boxen::python {
namespace {

using Counts = std::array<std::size_t, 3>;

template <Real T>
Numbers row_of(const Grid<T>& grid) {
    return Row::of(grid.box(), grid.counts());
}

template <Real T>
void bind_mesh(nb::module_& module) {
    using Self = const Mesh<T>&;
    nb::class_<Mesh<T>> type(module, "Mesh");
    type.def_static("build", [](const Array<const T>& vertices, const Array<const Index>& faces, unsigned threads) {
        return long_call(
            [&] { return Mesh<T>(items_of<const Vec3<T>>(vertices), items_of<const Index>(faces), threads); });
    });
    type.def("memory_bytes", [](Self mesh) { return mesh.memory_bytes(); });
    type.def("bounds", [](Self mesh) { return Row::of(mesh.bounds()); });
    type.def("is_closed", [](Self mesh) { return long_call([&] { return mesh.is_closed(); }); });
    type.def("first_hit", [](Self mesh, const AnyShape& line) { return Row::of(mesh.first_hit(line_query<T>(line))); });
    type.def("all_hits", [](Self mesh, const AnyShape& line) { return Row::of(mesh.all_hits(line_query<T>(line))); });
    type.def("any", [](Self mesh, const AnyShape& line) { return mesh.any(line_query<T>(line)); });
    type.def("find", [](Self mesh, const Numbers& box) {
        return to_array<Index>(long_call([&] { return mesh.find(read<Box, T>(box)); }));
    });
    type.def("first_hits", &cast_rays<MeshHit<T>, T, Mesh<T>>);
    type.def("contains", [](Self mesh, const Array<const T>& points, const Array<bool>& inside, unsigned threads) {
        run_long([&] { mesh.contains_each(items_of<const Vec3<T>>(points), items_of<bool>(inside), threads); });
    });
    type.def("voxelize", [](Self mesh, const Numbers& box, const Counts& counts, bool solid, unsigned threads) {
        return to_array<std::uint64_t>(long_call([&] {
            const Grid<T> grid(read<Box, T>(box), counts);
            const Voxels voxels = voxelize(mesh, grid, solid ? Fill::solid : Fill::surface, threads);
            return std::vector<std::uint64_t>(voxels.words().begin(), voxels.words().end());
        }));
    });
}

/// A grid crosses as its box and counts.
template <Real T>
void bind_grid(nb::module_& module) {
    module.def("grid", [](const Numbers& box, const Counts& n) { return row_of(Grid<T>(read<Box, T>(box), n)); });
    module.def("grid_from_resolution", [](const Numbers& box, std::size_t count) {
        return row_of(Grid<T>::from_resolution(read<Box, T>(box), count));
    });
    module.def("grid_from_cell_size", [](const Numbers& box, double size) {
        return row_of(Grid<T>::from_cell_size(read<Box, T>(box), static_cast<T>(size)));
    });
    module.def("cell_size",
               [](const Numbers& box, const Counts& n) { return Row::of(Grid<T>(read<Box, T>(box), n).cell_size()); });
    module.def("cell", [](const Numbers& box, const Counts& n, const Counts& at) {
        return Row::of(Grid<T>(read<Box, T>(box), n).cell(at[0], at[1], at[2]));
    });
}

template <Real T>
void bind_precision(nb::module_ module) {
    bind_mesh<T>(module);
    bind_grid<T>(module);
}

}  // namespace

void bind_meshes(nb::module_& module) {
    bind_precision<float>(module.def_submodule("float32"));
    bind_precision<double>(module.def_submodule("float64"));
}

}  // namespace boxen::python
