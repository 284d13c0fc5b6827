// Branch and bound. Each cell is tried at the shape's point that is nearest to its centre. Projecting onto a convex
// shape shortens distances, so all of the shape in the cell is within the cell's radius of that point, by a way that
// meets no triangle. The cell is dropped if the winding number cannot reach 1/2 on such a way, and else halved.
//
// A shape that lies along a rim, or along the surface that spans a hole, can never be ruled out, so the halvings are
// bounded. They go in turn to the largest cell, and to the one nearest to being inside. Shapes that are left undecided
// are then searched where they can get in, however many holes there are. One that dips into a flat hole is deepest at a
// corner. One that passes through a hole meets the cap of one of its loops.

#include "mesh/solid/holes.hpp"

#include <map>
#include <tuple>

#include "mesh/nearest/kernels.hpp"
#include "mesh/storage/exact_stages.hpp"

namespace boxen::detail {
namespace {

Vec3d half_size(const Boxd& box) noexcept {
    return box.max / 2 - box.min / 2;
}

bool is_beyond(const Vec3d& point, const Vec3d& center, double radius) noexcept {
    return length(point / 2 - center / 2) > radius * (0.5 + 0x1p-10);
}

/// The order depends on the cells alone.
bool is_smaller(const ShapeCell& a, const ShapeCell& b) noexcept {
    const auto rank = [](const ShapeCell& cell) {
        const Vec3d half = half_size(cell.box), corner = cell.box.min;
        return std::tuple(half.x + half.y + half.z, corner.x, corner.y, corner.z, cell.shape);
    };
    return rank(a) < rank(b);
}

template <Real T>
class HoleSearch {
public:
    HoleSearch(const InsideTest<T>& test, const ClearShapes<T>& shapes, T clearance, Meter& meter) noexcept
        : test_(test), shapes_(shapes), clearance_(widen(clearance)), meter_(meter) {}

    std::optional<ShapePoint<T>> run(std::vector<ShapeCell> cells) {
        search(cells, halvings_overall);
        if (found_) return found_;
        std::vector<ShapeCell> corners;
        for (const auto& [shape, box] : std::exchange(undecided_, {})) {
            shapes_.add_corners(shape, corners);
            if (test_.boundary() != nullptr) add_caps_met(*test_.boundary(), shape, box);
        }
        search(corners, halvings_overall);
        for (auto& [loop, around] : around_loops_) search(around, halvings_at_a_loop);
        return found_;
    }

private:
    static constexpr int halvings_overall = 128;
    static constexpr int halvings_at_a_loop = 32;

    /// A cell that its sample did not rule out.
    struct OpenCell {
        ShapeCell cell;
        double winding;  // in size
    };

    void search(std::vector<ShapeCell>& waiting, int most_halvings) {
        for (ShapeCell& cell : waiting) cell.box = intersection(cell.box, Boxd::from(test_.bounds()));
        std::erase_if(waiting, [](const ShapeCell& cell) { return cell.box.is_empty(); });
        std::make_heap(waiting.begin(), waiting.end(), is_smaller);
        std::vector<OpenCell> open;
        std::optional<Vec3d> last_corner;  // shapes share them, and the order brings those together
        const auto by_size = [](const OpenCell& a, const OpenCell& b) { return is_smaller(a.cell, b.cell); };
        const auto by_winding = [](const OpenCell& a, const OpenCell& b) { return a.winding < b.winding; };
        for (int halvings = 0; !found_ && !(waiting.empty() && (open.empty() || halvings == most_halvings));) {
            const bool may_halve = halvings < most_halvings;
            auto next = may_halve ? std::max_element(open.begin(), open.end(), by_size) : open.end();
            if (next == open.end() || (!waiting.empty() && !is_smaller(waiting.front(), next->cell))) {
                std::pop_heap(waiting.begin(), waiting.end(), is_smaller);
                const ShapeCell cell = waiting.back();
                waiting.pop_back();
                if (cell.box.min == cell.box.max && std::exchange(last_corner, cell.box.min) == cell.box.min) continue;
                if (cell.is_tried && !may_halve) {
                    undecided_[cell.shape].merge(cell.box);
                } else {
                    sample(cell, open);
                }
                continue;
            }
            if (++halvings % 2 == 0) next = std::max_element(open.begin(), open.end(), by_winding);
            const ShapeCell whole = next->cell;
            open.erase(next);
            const int axis = whole.box.longest_axis();
            for (const bool is_upper : {false, true}) {
                ShapeCell half = whole;
                (is_upper ? half.box.min : half.box.max)[axis] = whole.box.center()[axis];
                if (!found_) sample(half, open);
            }
        }
        for (const OpenCell& left : open) undecided_[left.cell.shape].merge(left.cell.box);
    }

    void sample(const ShapeCell& cell, std::vector<OpenCell>& open) {
        meter_.add_steps(1);
        const Vec3d center = cell.box.center(), closest = shapes_.nearest(cell.shape, center);
        const double radius = length(half_size(cell.box));
        const Vec3<T> point = narrow<T>(closest);
        if (!is_valid(point) || is_beyond(closest, center, radius + clearance_)) return;
        const Share winding = test_.coarse_winding(point, meter_).value_or(Share{0, inf<double>()});
        if (absolute(winding.value) + winding.error < 0.5) {
            if (radius == 0 || test_.keeps_side(point, winding, radius, meter_)) return;
        } else if (test_.contains(point, meter_) && !has_triangle_within(point, clearance_)) {
            found_ = {cell.shape, point};
            return;
        }
        if (radius > 0 && !has_triangle_within(point, clearance_ - radius))
            open.push_back({cell, absolute(winding.value)});
    }

    [[nodiscard]] bool has_triangle_within(const Vec3<T>& point, double distance) const {
        return distance >= 0 &&
               kernels<MeshPointKernels, T>().nearest_placed(test_.mesh(), point, narrow<T>(distance), nullptr, meter_);
    }

    /// Adds a cell around each loop whose cap the shape meets within a box.
    void add_caps_met(const Boundary<T>& boundary, Index shape, const Boxd& within) {
        const auto may_meet = [&](const Boxd& box) {
            return boxen::intersects(box, within) &&
                   !is_beyond(shapes_.nearest(shape, box.center()), box.center(), length(half_size(box)) + clearance_);
        };
        const auto meets = [&](const Triangle<T>& t) { return shapes_.meets(shape, t); };
        const auto take = [&](Index loop, const Boxd& box) {
            if (boundary.any_of_cap(loop, meets))
                around_loops_[loop].push_back({shape, box.expanded(length(half_size(box)))});
        };
        boundary.visit_loops(may_meet, take, meter_);
    }

    const InsideTest<T>& test_;
    const ClearShapes<T>& shapes_;
    double clearance_;
    Meter& meter_;
    std::map<Index, Boxd> undecided_;  // the part of each shape that is not ruled out
    std::map<Index, std::vector<ShapeCell>> around_loops_;
    std::optional<ShapePoint<T>> found_;
};

}  // namespace

template <Real T>
std::optional<ShapePoint<T>> HoleSearches<T>::of_shapes(const InsideTest<T>& test, const ClearShapes<T>& shapes,
                                                        std::vector<ShapeCell> cells, T clearance, Meter& meter) {
    return HoleSearch<T>(test, shapes, clearance, meter).run(std::move(cells));
}

template <Real T>
std::optional<ShapePoint<T>> HoleSearches<T>::of_triangles(const InsideTest<T>& test,
                                                           FunctionRef<Triangle<T>(Index)> triangle,
                                                           NearestOnShape nearest, std::vector<ShapeCell> cells,
                                                           T clearance, Meter& meter) {
    const auto meets = [&](Index shape, const Triangle<T>& cap) {
        return TrianglePairs<T>::meet(triangle(shape), cap);
    };
    const auto add_corners = [&](Index shape, std::vector<ShapeCell>& to) {
        const auto [a, b, c] = triangle(shape);
        for (const Vec3<T>& corner : {a, b, c}) to.push_back({shape, {widen(corner), widen(corner)}});
    };
    return of_shapes(test, {nearest, meets, add_corners}, std::move(cells), clearance, meter);
}

template struct HoleSearches<float>;
template struct HoleSearches<double>;

}  // namespace boxen::detail
