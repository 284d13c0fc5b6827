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
    module.def("oriented_boxes", [](const Array<const double>& rows, bool are_corners) {
        std::vector<OrientedBoxd> boxes;
        try {
            if (are_corners) {
                for (const auto& corners : items_of<const std::array<Vec3d, 8>>(rows))
                    boxes.push_back(OrientedBoxd::from_corners(corners));
            } else {
                for (const auto& [x, y, z, dx, dy, dz, yaw] : items_of<const std::array<double, 7>>(rows))
                    boxes.push_back(OrientedBoxd::from_center_size_yaw({x, y, z}, {dx, dy, dz}, yaw));
            }
        } catch (const std::invalid_argument& error) {
            throw std::invalid_argument(error.what() + (" (box " + std::to_string(boxes.size()) + ")"));
        }
        return to_array<double>(std::move(boxes));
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
