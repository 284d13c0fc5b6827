#include "mesh/solid/boundary.hpp"

#include <numbers>

#include "bvh/build/build.hpp"
#include "mesh/solid/loops.hpp"
#include "mesh/storage/scale.hpp"

namespace boxen::detail {
namespace {

template <Real T>
bool spans_a_plane(const Vec3<T>& a, const Vec3<T>& b, const Vec3<T>& c) noexcept {
    return turn(a, b, c, 0) != 0 || turn(a, b, c, 1) != 0 || turn(a, b, c, 2) != 0;
}

/// True if neither rounding nor the range of double troubles a bound that is divided by this gap.
bool is_clear(double gap, double reach) noexcept {
    return gap > reach / 1024 && gap > 0x1p-200 && gap < 0x1p200;
}

/// For an edge from p to q, and a way from the origin. The gap is made smaller than rounding could make it larger.
double change_by_edge(const Vec3d& p, const Vec3d& q, double reach) noexcept {
    const Vec3d edge = q - p;
    const double size = length(edge);
    const double share = minimum(maximum(-dot(p, edge) / dot(edge, edge), 0.0), 1.0);
    const double gap = length(p + edge * share) * (1 - 0x1p-20) - size * 0x1p-20 - reach;
    if (!is_clear(gap, reach) || !is_clear(size, 0)) return inf<double>();
    return minimum(size / (gap + reach), std::numbers::pi) * reach / gap;
}

}  // namespace

template <Real T>
Boundary<T>::Boundary(UnmatchedEdges<T> unmatched, const Execution& execution) {
    auto& coordinates = loops.coordinates;
    for (std::vector<double>& row : coordinates) row.reserve(unmatched.edges.size() * 4 / 3 + Loops::width);
    Executor::run(execution, [&](Executor executor) {
        Meter meter(executor);
        for_each_loop<T>(std::move(unmatched), Loops::width - 1, meter, [&](std::span<const Vec3<T>> corners) {
            // A loop along one line, as at a T-junction, has no share.
            const auto is_off_line = [&](const Vec3<T>& c) { return spans_a_plane(corners[0], corners[1], c); };
            if (std::none_of(corners.begin() + 2, corners.end(), is_off_line)) return;
            for (int axis = 0; axis < 3; ++axis) {
                for (const Vec3<T>& point : corners) coordinates[axis].push_back(point[axis]);
                coordinates[axis].push_back(corners[0][axis]);
            }
            loops.starts.push_back(coordinates[0].size());
        });
        if (loops.size() == 0) return;
        for (std::vector<double>& row : coordinates) row.resize(row.size() + Loops::width);
        const auto bounds_at = [&](std::size_t loop) {
            Box<T> bounds;
            for (std::size_t i = loops.starts[loop]; i + 1 < loops.starts[loop + 1]; ++i)
                bounds.merge(narrow<T>(loops.corner(i)));
            return bounds;
        };
        Items<T> items = make_items<T>(loops.size(), bounds_at, executor);
        nodes = build_tree<T>(items, {Sample::large}, executor);
        const Boxd bounds = Boxd::from(nodes[0].boxes.bounds());
        origin = bounds.min / 2 + bounds.max / 2;
        scale = unit_scale(Boxd{bounds.min - origin, bounds.max - origin});
        rough_fields.resize(nodes.size());
        add_rough_fields(0, meter);
        find_plane();
    });
}

/// Gives the moments of all below the node. The cap of a loop is a fan, which lies within its bounds.
template <Real T>
Moments Boundary<T>::add_rough_fields(Index node, Meter& meter) {
    meter.add_steps(node_width);
    rough_fields[node] = {};
    Moments all;
    for (unsigned lanes = nodes[node].used(); lanes != 0;) {
        const unsigned lane = take_lowest(lanes);
        const Index child = nodes[node].child[lane];
        Moments own;
        if (nodes[node].is_branch(lane)) {
            own = add_rough_fields(child, meter);
        } else {
            const auto corner = [&](std::size_t i) { return scaled(loops.corner(i)); };
            for (std::size_t i = loops.starts[child] + 1; i + 2 < loops.starts[child + 1]; ++i)
                own.add(Triangled{corner(loops.starts[child]), corner(i), corner(i + 1)});
        }
        const Box<T> box = nodes[node].boxes.get(lane);
        rough_fields[node].set(lane, {scaled(widen(box.min)), scaled(widen(box.max))}, own);
        all.add(own);
    }
    return all;
}

template <Real T>
const std::vector<FarFields>& Boundary<T>::far_fields(Meter& meter) const {
    return far_fields_.get([&] {
        std::vector<FarFields> fields(nodes.size());
        std::vector<Index> below;
        add_far_fields(0, fields, below, meter);
        return fields;
    });
}

/// Appends the loops below the node.
template <Real T>
void Boundary<T>::add_far_fields(Index node, std::vector<FarFields>& fields, std::vector<Index>& below,
                                 Meter& meter) const {
    for (unsigned lanes = nodes[node].used(); lanes != 0;) {
        const unsigned lane = take_lowest(lanes);
        const std::size_t first = below.size();
        const Index child = nodes[node].child[lane];
        nodes[node].is_branch(lane) ? add_far_fields(child, fields, below, meter) : below.push_back(child);
        fields[node].start(lane, Boxd::from(nodes[node].boxes.get(lane)));
        for (const Index loop : std::span(below).subspan(first)) {
            meter.add_steps(Loops::width);
            for (std::size_t i = loops.starts[loop] + 1; i + 2 < loops.starts[loop + 1]; ++i)
                fields[node].add(lane, {loops.corner(loops.starts[loop]), loops.corner(i), loops.corner(i + 1)});
        }
    }
}

template <Real T>
void Boundary<T>::find_plane() noexcept {
    const Vec3<T> a = Vec3<T>::from(loops.corner(0));
    const Vec3<T> b = Vec3<T>::from(loops.corner(1));
    for (std::size_t i = 2; i < loops.starts.back(); ++i) {
        const Vec3<T> c = Vec3<T>::from(loops.corner(i));
        if (plane) {
            if (side_of(*plane, c) != 0) return plane.reset();
        } else if (spans_a_plane(a, b, c)) {
            plane = Triangle<T>{a, b, c};
        }
    }
}

template <Real T>
std::size_t Boundary<T>::memory_bytes() const noexcept {
    const std::vector<FarFields>* const fields = far_fields_.peek();
    return 3 * bytes_held(loops.coordinates[0]) + bytes_held(loops.starts) + bytes_held(nodes) +
           bytes_held(rough_fields) + (fields != nullptr ? bytes_held(*fields) : 0);
}

template <Real T>
void Boundary<T>::visit_loops(FunctionRef<bool(const Boxd&)> passes, FunctionRef<void(Index, const Boxd&)> take,
                              Meter& meter, Index node) const {
    meter.add_nodes(1);
    for (unsigned lanes = nodes[node].used(); lanes != 0;) {
        const unsigned lane = take_lowest(lanes);
        const Index child = nodes[node].child[lane];
        if (const Boxd box = Boxd::from(nodes[node].boxes.get(lane)); passes(box))
            nodes[node].is_branch(lane) ? visit_loops(passes, take, meter, child) : take(child, box);
    }
}

template <Real T>
bool Boundary<T>::any_of_cap(Index loop, FunctionRef<bool(const Triangle<T>&)> passes) const {
    const auto corner = [&](std::size_t place) { return Vec3<T>::from(loops.corner(place)); };
    for (std::size_t first = loops.starts[loop], i = first + 2; i + 1 < loops.starts[loop + 1]; ++i) {
        if (passes({corner(first), corner(i - 1), corner(i)})) return true;
    }
    return false;
}

template <Real T>
bool Boundary<T>::changes_less(const Vec3d& point, double reach, double allowed, Meter& meter) const {
    double budget = allowed * 4 * std::numbers::pi * 0.99;  // What is held back covers all rounding.
    if (!empty()) spend_change(0, point, reach, budget, meter);
    return budget > 0;
}

// Off the mesh, the gradient of its solid angle is the sum of the Biot-Savart fields of the loops. At a gap g, that of
// an edge is at most its length / g^2, and that of a loop, as a layer of dipoles, at most 2 area / g^3. Each is
// integrated over a way straight towards it. An edge's is also at most pi / g, the integral of 1 / (g^2 + s^2) over all
// distances s from its nearest point.
template <Real T>
void Boundary<T>::spend_change(Index node, const Vec3d& point, double reach, double& budget, Meter& meter) const {
    const FarFields& field = far_fields(meter)[node];
    const auto& rows = nodes[node].boxes.rows;
    meter.add_nodes(1);
    double gaps[node_width];
    double changes[node_width];
    BOXEN_LANEWISE
    for (unsigned lane = 0; lane < node_width; ++lane) {
        const auto beyond = [&](std::size_t axis, double at) {
            return maximum(maximum(rows[axis][lane] - at, at - rows[axis + 3][lane]), 0.0);
        };
        const double apart = square_root(sum_of_squares(beyond(0, point.x), beyond(1, point.y), beyond(2, point.z)));
        gaps[lane] = apart - reach;
        changes[lane] = field.area[lane] * reach * (apart + gaps[lane]) / (apart * gaps[lane] * apart * gaps[lane]);
    }
    for (unsigned lanes = nodes[node].used(); lanes != 0 && budget > 0;) {
        const unsigned lane = take_lowest(lanes);
        const Index child = nodes[node].child[lane];
        const double change = is_clear(gaps[lane], reach) ? changes[lane] : inf<double>();
        if (gaps[lane] > field.radius[lane] || change < budget / 128) {
            budget -= change;
        } else if (nodes[node].is_branch(lane)) {
            spend_change(child, point, reach, budget, meter);
        } else {
            double by_edges = 0;
            for (std::size_t i = loops.starts[child];
                 i + 1 < loops.starts[child + 1] && by_edges < minimum(change, budget); ++i)
                by_edges += change_by_edge(loops.corner(i) - point, loops.corner(i + 1) - point, reach);
            budget -= minimum(by_edges, change);
        }
    }
}

template struct Boundary<float>;
template struct Boundary<double>;

}  // namespace boxen::detail
