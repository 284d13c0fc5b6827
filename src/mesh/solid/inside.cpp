#include "mesh/solid/inside.hpp"

#include "mesh/solid/edges.hpp"

namespace boxen::detail {
namespace {

/// The most that the far fields may add to the error of a reported winding number. The rest is left for rounding.
constexpr double far_field_error = 0x1p-10 * 0.99;

// What one far field may err by, at first. The total is known only afterwards, and if it is too much, the sum is
// repeated more finely.
constexpr double tolerance_for_sides = 0x1p-8;

/// So few loops are as soon summed edge by edge.
constexpr std::size_t few_loops = 8;

double margin_of(Share winding) noexcept {
    return absolute(absolute(winding.value) - 0.5) - winding.error;
}

/// True if a finer sum would be on the same side of 1/2.
bool is_decided(Share winding) noexcept {
    return margin_of(winding) > winding.error / 64;
}

}  // namespace

template <Real T>
InsideTest<T>::InsideTest(const MeshData<T>& mesh, Inside rule, std::size_t point_count, const Execution& execution)
    : mesh_(mesh.view), rule_(rule) {
    if (mesh.size() == 0) return;
    const auto& costs = mesh.layout->axis_costs;
    const auto cheapest = static_cast<int>(std::min_element(costs.begin(), costs.end()) - costs.begin());
    if (rule == Inside::winding) {
        const Boundary<T>& boundary = mesh.boundary.get(
            [&] { return Boundary<T>(unmatched_edges(mesh, part_of(execution, 0, 0.5)), part_of(execution, 0.5, 1)); });
        boundary.empty() ? void(free_axis_ = cheapest) : void(boundary_ = &boundary);
    } else {
        // Matching the edges takes as long as some eight nodes a triangle. It is done once it would have saved that.
        if (mesh.closure == Closure::unknown) {
            const double each = costs[2] - costs[static_cast<std::size_t>(cheapest)];
            const auto detours = static_cast<std::size_t>(minimum(each * static_cast<double>(point_count), 1e15));
            if (detours > 8 && (mesh.detours += detours) > 8 * mesh.size()) unmatched_edges(mesh, execution);
        }
        if (mesh.closure == Closure::closed) free_axis_ = cheapest;
    }
    if (!free_axis_) return;
    const Box<T> bounds = mesh.view.bvh.bounds();
    middle_ = bounds.min[*free_axis_] / 2 + bounds.max[*free_axis_] / 2;
}

template <Real T>
Passages InsideTest<T>::passages(const Vec3<T>& point, Meter& meter) const {
    const AxisRay ray = free_axis_ ? AxisRay{*free_axis_, point[*free_axis_] > middle_} : AxisRay{};
    return kernels<MeshInsideKernels, T>().passages(mesh_, point, ray, meter);
}

template <Real T>
template <class IsEnough>
Share InsideTest<T>::winding(const Vec3<T>& point, int crossings, double tolerance, Meter& meter,
                             const IsEnough& is_enough) const {
    if (boundary_ == nullptr) return {static_cast<double>(crossings), 0};
    // In the plane of all its loops, each edge's share is a multiple of 1/2, which rounding must not tip.
    const bool is_in_plane = boundary_->plane && side_of(*boundary_->plane, point) == 0;
    for (tolerance = boundary_->loop_count() > few_loops ? tolerance : 0;;
         tolerance = tolerance > 0x1p-40 ? tolerance / 8 : 0) {
        Share sum = kernels<MeshInsideKernels, T>().boundary_share(*boundary_, point, tolerance, meter);
        sum.value += crossings;
        if (is_in_plane && sum.error < 0.125) return {std::round(2 * sum.value) / 2 + 0, 0};
        if (sum.error == 0 || is_enough(sum)) return sum;
    }
}

template <Real T>
bool InsideTest<T>::contains(const Vec3<T>& point, Meter& meter) const {
    if (!is_valid(point)) return false;
    const Passages passed = passages(point, meter);
    if (passed.is_on_surface) return true;
    if (rule_ == Inside::even_odd) return passed.count % 2 != 0;
    return absolute(winding(point, passed.count, tolerance_for_sides, meter, is_decided).value) > 0.5;
}

template <Real T>
double InsideTest<T>::winding_number(const Vec3<T>& point, Meter& meter) const {
    if (!is_valid(point)) return 0;
    Passages passed = passages(point, meter);
    // On the surface, the way decides which side counts.
    if (passed.is_on_surface && free_axis_) passed = kernels<MeshInsideKernels, T>().passages(mesh_, point, {}, meter);
    // The number is to agree with `contains` about 1/2, too.
    const auto is_enough = [](Share sum) { return sum.error <= far_field_error && is_decided(sum); };
    // More loops mean more far fields, each of which must then err by less.
    const double tolerance = boundary_ != nullptr && boundary_->loop_count() > 4096 ? 0x1p-20 : 0x1p-16;
    return winding(point, passed.count, tolerance, meter, is_enough).value;
}

template <Real T>
std::optional<bool> InsideTest<T>::contains_all(const Box<T>& box, Meter& meter) const {
    const Vec3<T> point = box.center();
    const auto is_enough = [](Share sum) { return sum.error < 0.125; };
    const Share sum = winding(point, passages(point, meter).count, tolerance_for_sides, meter, is_enough);
    if (boundary_ != nullptr) {
        const Vec3d from = Vec3d::from(point);
        const Vec3d below = from - Vec3d::from(box.min);
        const Vec3d above = Vec3d::from(box.max) - from;
        const double reach = norm(maximum(below.x, above.x), maximum(below.y, above.y), maximum(below.z, above.z));
        if (!boundary_->changes_less(from, reach, margin_of(sum) - 0x1p-10, meter)) return std::nullopt;
    }
    return absolute(sum.value) > 0.5;
}

template <Real T>
void add_passages(const Vec3<T>& point, AxisRay ray, const TriangleLanes<T>& triangles, unsigned lanes,
                  Passages& passages) noexcept {
    while (lanes != 0) {
        const Triangle<T> t = triangles.get(take_lowest(lanes));
        passages.is_on_surface = passages.is_on_surface || lies_on(t, point);
        passages.count += crossing_on(ray, t, point);
    }
}

template void add_passages(const Vec3f&, AxisRay, const TriangleLanes<float>&, unsigned, Passages&) noexcept;
template void add_passages(const Vec3d&, AxisRay, const TriangleLanes<double>&, unsigned, Passages&) noexcept;
template class InsideTest<float>;
template class InsideTest<double>;

}  // namespace boxen::detail
