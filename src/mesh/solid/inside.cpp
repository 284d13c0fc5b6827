#include "mesh/solid/inside.hpp"

#include "mesh/solid/solid.hpp"

namespace boxen::detail {
namespace {

/// The most that the far fields may add to the error of a reported winding number. The rest is left for rounding.
constexpr double far_field_error = 0x1p-10 * 0.99;

/// So few loops are as soon summed edge by edge.
constexpr std::size_t few_loops = 8;

double margin_of(Share winding) noexcept {
    return absolute(absolute(winding.value) - 0.5) - winding.error;
}

/// True if a finer sum would be on the same side of 1/2.
bool is_decided(Share winding) noexcept {
    return margin_of(winding) > winding.error / 64;
}

/// The way out of the box with the least length times cost. It is only a hint, so any numbers will do.
template <Real T>
AxisRay shortest_ray(const Vec3<T>& point, const Box<T>& box, const Vec3<T>& costs) noexcept {
    const Vec3<T> down = point - box.min, up = box.max - point;
    const auto cost = [&](int axis) { return minimum(down[axis], up[axis]) * costs[axis]; };
    const int level = cost(1) < cost(0) ? 1 : 0, axis = minimum(cost(0), cost(1)) < cost(2) ? level : 2;
    return {axis, up[axis] < down[axis]};
}

}  // namespace

template <Real T>
InsideTest<T>::InsideTest(const MeshData<T>& mesh, Inside rule, std::size_t point_count, const Execution& execution)
    : mesh_{{mesh.view}}, is_even_odd_(rule == Inside::even_odd) {
    if (mesh.size() == 0) return;
    if (rule == Inside::solid) {
        *this = solid_of(mesh, execution).test(mesh);
        return;
    }
    take_costs(mesh, mesh.view.bvh.bounds());
    if (rule == Inside::winding) {
        const Boundary<T>& boundary = mesh.boundary.get(
            [&] { return Boundary<T>(unmatched_edges(mesh, part_of(execution, 0, 0.5)), part_of(execution, 0.5, 1)); });
        is_closed_ = boundary.empty();
        boundary_ = is_closed_ ? nullptr : &boundary;
    } else {
        // Matching the edges takes as long as some eight nodes a triangle. It is done once it would have saved that.
        if (mesh.closure == Closure::unknown) {
            const auto& costs = mesh.layout->axis_costs;
            const double each = costs[2] - minimum(costs[0], costs[1]);
            const auto detours =
                static_cast<std::size_t>(minimum(maximum(each, 0.0) * static_cast<double>(point_count), 1e15));
            if (detours > 8 && (mesh.detours += detours) > 8 * mesh.size()) unmatched_edges(mesh, execution);
        }
        is_closed_ = mesh.closure == Closure::closed;
    }
}

template <Real T>
InsideTest<T>::InsideTest(const MeshData<T>& mesh, const WeightedMesh<T>& weighted, const Boundary<T>* boundary,
                          const Box<T>& bounds) noexcept
    : mesh_(weighted), bounds_(bounds), boundary_(boundary != nullptr && !boundary->empty() ? boundary : nullptr) {
    is_closed_ = boundary_ == nullptr;
    if (mesh.size() != 0) take_costs(mesh, bounds);
}

template <Real T>
void InsideTest<T>::take_costs(const MeshData<T>& mesh, const Box<T>& bounds) noexcept {
    around_ = bounds;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const T size = bounds.max[axis] - bounds.min[axis];
        costs_[axis] = mesh_.placement != nullptr ? 1 : static_cast<T>(mesh.layout->axis_costs[axis]) / size;
    }
}

template <Real T>
Passages InsideTest<T>::passages(const Vec3<T>& point, AxisRay ray, Meter& meter) const {
    return kernels<MeshInsideKernels, T>().passages(mesh_, point, ray, meter);
}

// The tolerance is what one far field may err by. The total is known only afterwards, and if it is too much, the sum is
// repeated more finely.
template <Real T>
template <class IsEnough>
Share InsideTest<T>::rough(const Vec3<T>& point, AxisRay ray, Passages passed, Meter& meter,
                           const IsEnough& is_enough) const {
    const auto crossings = static_cast<double>(passed.count);
    if (boundary_ == nullptr) return {crossings, 0};
    // More loops mean more far fields, each of which must then err by less.
    for (double tolerance = clamp(4 / static_cast<double>(boundary_->loops.size()), 0x1p-8 * 1.5, 0x1p-4);;
         tolerance /= 12) {
        Share sum = kernels<MeshInsideKernels, T>().rough_boundary_share(*boundary_, point, ray, tolerance, meter);
        sum.value += crossings;
        if (is_enough(sum) || sum.error < 0x1p-12 || tolerance < 0x1p-16) return sum;
    }
}

template <Real T>
template <class IsEnough>
Share InsideTest<T>::precise(const Vec3<T>& point, double tolerance, Meter& meter, const IsEnough& is_enough) const {
    const auto crossings = static_cast<double>(passages(point, {}, meter).count);
    // In the plane of all its loops, each edge's share is a multiple of 1/2, which rounding must not tip.
    const bool is_in_plane = boundary_->plane && side_of(*boundary_->plane, point) == 0;
    for (tolerance = boundary_->loops.size() > few_loops ? tolerance : 0;;
         tolerance = tolerance > 0x1p-40 ? tolerance / 8 : 0) {
        Share sum = kernels<MeshInsideKernels, T>().boundary_share(*boundary_, point, tolerance, meter);
        sum.value += crossings;
        if (is_in_plane && sum.error < 0.125) return {std::round(2 * sum.value) / 2 + 0, 0};
        if (sum.error == 0 || is_enough(sum)) return sum;
    }
}

template <Real T>
bool InsideTest<T>::contains(const Vec3<T>& point, Meter& meter) const {
    if (!boxen::contains(bounds_, point)) return false;
    const AxisRay ray = is_even_odd_ && !is_closed_ ? AxisRay{} : shortest_ray(point, around_, costs_);
    const Passages passed = passages(point, ray, meter);
    if (passed.is_on_surface) return true;
    if (is_even_odd_) return passed.count % 2 != 0;
    if (boundary_ == nullptr) return passed.count != 0;
    Share winding = rough(point, ray, passed, meter, is_decided);
    if (!is_decided(winding)) winding = precise(point, 0x1p-20, meter, is_decided);
    return absolute(winding.value) > 0.5;
}

template <Real T>
double InsideTest<T>::winding_number(const Vec3<T>& point, Meter& meter) const {
    if (!is_valid(point)) return 0;
    if (boundary_ == nullptr) {
        // On the surface, the way decides which side counts.
        const Passages passed = passages(point, shortest_ray(point, around_, costs_), meter);
        return static_cast<double>((passed.is_on_surface ? passages(point, {}, meter) : passed).count);
    }
    // The number is to agree with `contains` about 1/2, too.
    const auto is_enough = [](Share sum) { return sum.error <= far_field_error && is_decided(sum); };
    const double tolerance = boundary_->loops.size() > 4096 ? 0x1p-20 : 0x1p-16;
    return precise(point, tolerance, meter, is_enough).value;
}

template <Real T>
std::optional<Share> InsideTest<T>::rough_winding(const Vec3<T>& point, FunctionRef<bool(Share)> is_enough,
                                                  Meter& meter) const {
    if (!is_valid(point)) return Share{};
    // The rough number depends on the ray, so here that must not depend on the tree.
    const AxisRay ray = is_closed_ ? shortest_ray(point, around_, costs_) : shortest_ray(point, around_, {1, 1, 1});
    const Passages passed = passages(point, ray, meter);
    if (passed.is_on_surface) return std::nullopt;
    const Share sum = rough(point, ray, passed, meter, is_enough);
    return is_finite(sum.error) ? sum : precise(point, 0x1p-16, meter, is_enough);
}

template <Real T>
bool InsideTest<T>::surely_contains(const Vec3<T>& point, Meter& meter) const {
    if (!boxen::contains(bounds_, point)) return false;
    const auto is_enough = [](Share sum) { return is_decided(sum) || sum.error < 0.0625; };
    const std::optional<Share> winding = rough_winding(point, is_enough, meter);
    return !winding || absolute(winding->value) - winding->error > 0.5;
}

template <Real T>
std::optional<bool> InsideTest<T>::contains_all(const Box<T>& box, Meter& meter) const {
    if (!boxen::intersects(bounds_, box)) return false;
    const Vec3<T> point = box.center();
    const Vec3d below = widen(point) - widen(box.min), above = widen(box.max) - widen(point);
    const double reach = norm(maximum(below.x, above.x), maximum(below.y, above.y), maximum(below.z, above.z));
    const std::optional<Share> winding = coarse_winding(point, meter);
    if (!winding || !keeps_side(point, *winding, reach, meter)) return std::nullopt;
    const bool is_inside = absolute(winding->value) > 0.5;
    return is_inside && !boxen::contains(bounds_, box) ? std::nullopt : std::optional(is_inside);
}

template <Real T>
std::optional<Share> InsideTest<T>::coarse_winding(const Vec3<T>& point, Meter& meter) const {
    return rough_winding(
        point, [](Share found) { return found.error < 0.125; }, meter);
}

template <Real T>
bool InsideTest<T>::keeps_side(const Vec3<T>& point, Share winding, double reach, Meter& meter) const {
    return boundary_ == nullptr || boundary_->changes_less(widen(point), reach, margin_of(winding) - 0x1p-10, meter);
}

template <Real T>
void add_passage(const Vec3<T>& point, AxisRay ray, const Triangle<T>& triangle, int weight,
                 Passages& passages) noexcept {
    passages.is_on_surface = passages.is_on_surface || lies_on(triangle, point);
    passages.count += weight * crossing_on(ray, triangle, point);
}

template void add_passage(const Vec3f&, AxisRay, const Trianglef&, int, Passages&) noexcept;
template void add_passage(const Vec3d&, AxisRay, const Triangled&, int, Passages&) noexcept;
template class InsideTest<float>;
template class InsideTest<double>;

}  // namespace boxen::detail
