#include "arrays.hpp"
#include "boxen/boxen.hpp"
#include "long_call.hpp"
#include "row.hpp"
#include "shapes.hpp"

namespace boxen::python {
namespace {

using Counts = std::array<std::size_t, 3>;

template <Real T>
Numbers row_of(const Grid<T>& grid) {
    return Row::of(grid.box(), grid.counts());
}

/// A grid crosses as its box and counts.
template <Real T>
void bind_grid(nb::module_& module) {
    module.def("grid", [](Box<T> box, const Counts& n) { return row_of(Grid<T>(box, n)); });
    module.def("grid_from_resolution",
               [](Box<T> box, std::size_t count) { return row_of(Grid<T>::from_resolution(box, count)); });
    module.def("grid_from_cell_size",
               [](Box<T> box, double size) { return row_of(Grid<T>::from_cell_size(box, static_cast<T>(size))); });
    module.def("cell_size", [](Box<T> box, const Counts& n) { return Row::of(Grid<T>(box, n).cell_size()); });
    module.def("cell", [](Box<T> box, const Counts& n, const Counts& at) {
        return Row::of(Grid<T>(box, n).cell(at[0], at[1], at[2]));
    });
    module.def("locate", [](Box<T> box, const Counts& n, const Array<const double>& point_array,
                            const Array<std::int64_t>& cell_array) {
        const Grid<T> grid(box, n);
        const auto points = items_of<const Vec3d>(point_array);
        const auto cells = items_of<std::int64_t>(cell_array, 3 * points.size());
        run_long(1, [&](const Execution& execution) {
            for_each_index(points.size(), execution, [&](std::size_t i) {
                const std::optional<Counts> cell = grid.locate(points[i]);
                for (std::size_t axis = 0; axis < 3; ++axis)
                    cells[3 * i + axis] = cell ? static_cast<std::int64_t>((*cell)[axis]) : -1;
            });
        });
    });
    module.def("for_each_cell", [](Box<T> box, const Counts& n, const AnyShape& line, nb::handle f) {
        Grid<T>(box, n).for_each_cell(line.line<T>(), [&](std::size_t i, std::size_t j, std::size_t k) {
            return f(i, j, k).is(nb::handle(Py_True));
        });
    });
}

/// Writes a bool for each cell of voxelize(execution).
template <class Voxelize>
void fill_cells(const Array<bool>& array, const Counts& counts, unsigned threads, const Voxelize& voxelize) {
    const auto cells = items_of<bool>(array, counts[0] * counts[1] * counts[2]);
    run_long(threads, [&](const Execution& execution) {
        const Voxels voxels = voxelize(execution);
        const std::span<const std::uint64_t> words = voxels.words();
        for_each_index(words.size(), execution, [&](std::size_t word) {
            // The array starts as zeros, and most words of a large grid are.
            if (words[word] == 0) return;
            const auto part = cells.subspan(64 * word, std::min<std::size_t>(64, cells.size() - 64 * word));
            for (std::size_t bit = 0; bit < part.size(); ++bit) part[bit] = (words[word] >> bit & 1) != 0;
        });
    });
}

template <Real T>
void bind_voxels_in(nb::module_ module) {
    bind_grid<T>(module);
    module.def("voxelize", [](const Mesh<T>& mesh, Box<T> box, const Counts& n, int fill, const Array<bool>& cells,
                              unsigned threads) {
        fill_cells(cells, n, threads, [&](const Execution& execution) {
            return voxelize(mesh, Grid<T>(box, n), static_cast<Fill>(fill), execution);
        });
    });
    module.def("voxelize_points", [](const Array<const double>& array, Box<T> box, const Counts& n,
                                     const Array<bool>& cells, unsigned threads) {
        const auto points = items_of<const Vec3d>(array);
        fill_cells(cells, n, threads,
                   [&](const Execution& execution) { return voxelize(points, Grid<T>(box, n), execution); });
    });
}

}  // namespace

void bind_voxels(nb::module_& module) {
    module.attr("fills") =
        nb::make_tuple("surface", "solid", "winding", "enclosed", "even_odd");  // in the order of Fill
    bind_voxels_in<float>(module.def_submodule("float32"));
    bind_voxels_in<double>(module.def_submodule("float64"));
}

}  // namespace boxen::python
