// Branch and bound. Each cell is tried at the shape's point that is nearest to its centre. Projecting onto a convex
// shape shortens distances, so all of the shape in the cell is within the cell's radius of that point, by a way that
// meets no triangle. The cell is dropped if the winding number cannot reach 1/2 on such a way, and else halved.

#include "mesh/solid/holes.hpp"

#include <tuple>

#include "mesh/nearest/kernels.hpp"

namespace boxen::detail {
namespace {

/// A shape that lies along the surface which spans a hole can never be ruled out. The largest cells are halved first.
constexpr int most_halvings = 256;

Vec3d half_size(const Boxd& box) noexcept {
    return box.max / 2 - box.min / 2;
}

/// The order depends on the cells alone.
bool is_smaller(const ShapeCell& a, const ShapeCell& b) noexcept {
    const auto rank = [](const ShapeCell& cell) {
        const Vec3d half = half_size(cell.box), corner = cell.box.min;
        return std::tuple(half.x + half.y + half.z, corner.x, corner.y, corner.z, cell.shape);
    };
    return rank(a) < rank(b);
}

}  // namespace

template <Real T>
std::optional<Vec3<T>> point_through_hole(const InsideTest<T>& test, std::vector<ShapeCell> cells,
                                          FunctionRef<Vec3d(Index, const Vec3d&)> nearest, T clearance, Meter& meter) {
    for (ShapeCell& cell : cells) cell.box = intersection(cell.box, Boxd::from(test.bounds()));
    std::erase_if(cells, [](const ShapeCell& cell) { return cell.box.is_empty(); });
    std::make_heap(cells.begin(), cells.end(), is_smaller);
    const auto is_within = [&](const Vec3<T>& point, double distance) {
        return distance >= 0 &&
               kernels<MeshPointKernels, T>().nearest_placed(test.mesh(), point, narrow<T>(distance), nullptr, meter);
    };
    for (int halvings = 0; !cells.empty();) {
        const bool may_halve = halvings < most_halvings;
        std::pop_heap(cells.begin(), cells.end(), is_smaller);
        const auto [shape, box, is_tried] = cells.back();
        cells.pop_back();
        meter.add_steps(1);
        if (is_tried && !may_halve) continue;
        const Vec3d center = box.center(), closest = nearest(shape, center);
        const double radius = length(half_size(box));
        const Vec3<T> point = narrow<T>(closest);
        if (!is_valid(point) || length(closest / 2 - center / 2) > radius * (0.5 + 0x1p-10)) continue;
        if (may_halve && test.contains_within(point, radius, meter) == false) continue;
        if (test.contains(point, meter) && !is_within(point, widen(clearance))) return point;
        if (!may_halve || is_within(point, widen(clearance) - radius)) continue;
        ++halvings;
        const int axis = box.longest_axis();
        for (const bool is_upper : {false, true}) {
            cells.push_back({shape, box, true});
            (is_upper ? cells.back().box.min : cells.back().box.max)[axis] = center[axis];
            std::push_heap(cells.begin(), cells.end(), is_smaller);
        }
    }
    return std::nullopt;
}

template std::optional<Vec3f> point_through_hole(const InsideTest<float>&, std::vector<ShapeCell>,
                                                 FunctionRef<Vec3d(Index, const Vec3d&)>, float, Meter&);
template std::optional<Vec3d> point_through_hole(const InsideTest<double>&, std::vector<ShapeCell>,
                                                 FunctionRef<Vec3d(Index, const Vec3d&)>, double, Meter&);

}  // namespace boxen::detail
