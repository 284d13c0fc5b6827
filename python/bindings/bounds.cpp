#include "arrays.hpp"
#include "boxen/boxen.hpp"
#include "long_call.hpp"
#include "row.hpp"

namespace boxen::python {
namespace {

template <Real T>
void bind_bounds_in(nb::module_ module) {
    module.def("bounds_of_points", [](const Array<const T>& array) {
        return Row::of(without_gil([&] { return bounds_of_batch(PointView<T>{array.data(), array.size() / 3}); }));
    });
}

}  // namespace

void bind_bounds(nb::module_& module) {
    bind_bounds_in<float>(module.def_submodule("float32"));
    bind_bounds_in<double>(module.def_submodule("float64"));
    module.def("bounds_of_images", [](const Array<const double>& array, const Mat4d& matrix) {
        const PointViewd points{array.data(), array.size() / 3};
        return Row::of(without_gil([&] { return bounds_of_batch(points, matrix); }));
    });
    module.def("bounds_of_boxes", [](const Array<const double>& array) {
        return Row::of(without_gil([&] { return bounds_of(items_of<const Boxd>(array)); }));
    });
    module.def("rounded_outward", [](const Array<const double>& array) {
        const auto boxes = items_of<const Boxd>(array);
        std::vector<Boxf> rounded(boxes.size());
        run_long(1, [&](const Execution& execution) {
            for_each_index(boxes.size(), execution, [&](std::size_t i) { rounded[i] = Boxf::from(boxes[i]); });
        });
        return to_array<float>(std::move(rounded));
    });
}

}  // namespace boxen::python
