// A plane counts as moved along its normal by an infinitesimal, so a vertex on it is below it. Each face with corners
// on both sides then has one edge that falls through it and one that rises. Both faces at an edge get the same point
// for it, bit for bit, and so their segments join.

#include "mesh/sections/sections.hpp"

#include "base/batch.hpp"
#include "base/grouping.hpp"
#include "base/radix_sort.hpp"
#include "mesh/sections/outline.hpp"
#include "mesh/solid/solid.hpp"

namespace boxen::detail {
namespace {

/// Finds the faces that each of some parallel planes may cut, in one walk.
template <Real T>
class FacesByPlane {
public:
    /// The offsets are sorted.
    FacesByPlane(const MeshView<T>& mesh, const Vec3<T>& normal, std::span<const T> offsets, Meter& meter) noexcept
        : mesh_(mesh), normal_(widen(normal)), offsets_(offsets), meter_(meter) {}

    Lists<Index> find() {
        visit(mesh_.bvh.root(), offsets_);
        return grouped<Index>(offsets_.size(), [&](const auto& add) {
            for (const auto& [face, planes] : found_) {
                for (const T& offset : planes) add(static_cast<std::size_t>(&offset - offsets_.data()), face);
            }
        });
    }

private:
    using Planes = std::span<const T>;

    // A height has three products and two sums, and the margin another: 8 u of their sizes, and an underflow in each.
    [[nodiscard]] Planes planes_between(Planes planes, double low, double high, const Box<T>& box) const noexcept {
        const auto size = [&](int k) { return absolute(normal_[k]) * widen(maximum(-box.min[k], box.max[k])); };
        const double margin = 8 * roundoff<double> * (size(0) + size(1) + size(2)) + 8 * tiny<double>;
        if (!is_finite(margin)) return planes;
        const auto first = std::lower_bound(planes.begin(), planes.end(), low - margin);
        return {first, std::upper_bound(first, planes.end(), high + margin)};
    }

    void visit(const Node<T>& node, Planes planes) {
        meter_.add_nodes(1);
        for (unsigned lanes = node.used(); lanes != 0;) {
            const unsigned lane = take_lowest(lanes);
            const Box<T> box = node.boxes.get(lane);
            const auto height = [&](int side) { return dot(normal_, widen(extreme_corner(box, normal_, side))); };
            const Planes own = planes_between(planes, height(-1), height(1), box);
            if (!own.empty())
                node.is_branch(lane) ? visit(mesh_.bvh.child(node, lane), own)
                                     : visit(mesh_.leaf_in(node, lane), own, box);
        }
    }

    void visit(const TriangleLeaf<T>& leaf, Planes planes, const Box<T>& box) {
        meter_.add_nodes(1);
        for (unsigned lanes = leaf.used(); lanes != 0;) {
            const unsigned lane = take_lowest(lanes);
            const Triangle<T> t = leaf.get(lane);
            const double a = dot(normal_, widen(t.a)), b = dot(normal_, widen(t.b)), c = dot(normal_, widen(t.c));
            const Planes own = planes_between(planes, minimum(a, minimum(b, c)), maximum(a, maximum(b, c)), box);
            if (!own.empty()) found_.emplace_back(leaf.item(lane), own);
        }
    }

    const MeshView<T>& mesh_;
    Vec3d normal_;
    Planes offsets_;
    Meter& meter_;
    std::vector<std::pair<Index, Planes>> found_;
};

template <Real T>
class PlaneCut {
public:
    explicit PlaneCut(const Plane<T>& plane) noexcept : plane_(plane) {
        for (int k = 0; k < 3; ++k) {
            if (plane.normal[next_axis(k)] == 0 && plane.normal[next_axis(next_axis(k))] == 0) axis_ = k;
        }
    }

    /// With the back of the face on its left.
    [[nodiscard]] std::optional<Segmentd> of(const Triangle<T>& face) const noexcept {
        const Vec3<T> corners[] = {face.a, face.b, face.c};
        const int sides[] = {side_of(face.a), side_of(face.b), side_of(face.c)};
        std::optional<Segmentd> cut;
        for (int i = 0; i < 3; ++i) {
            const int k = next_axis(i), below = sides[i] > 0 ? k : i;
            if ((sides[i] > 0) == (sides[k] > 0)) continue;
            if (!cut) cut.emplace();
            (below == k ? cut->a : cut->b) =
                sides[below] == 0 ? widen(corners[below]) : crossing(corners[below], corners[i + k - below]);
        }
        return cut;
    }

private:
    [[nodiscard]] bool is_at_a_level() const noexcept { return axis_ >= 0 && absolute(plane_.normal[axis_]) == 1; }

    [[nodiscard]] int side_of(const Vec3<T>& point) const noexcept {
        if (!is_at_a_level()) return sign_of<T>([&](auto n) { return plane_value(n, plane_, point); });
        const T height = plane_.normal[axis_] * point[axis_];
        return int{height > -plane_.offset} - int{height < -plane_.offset};
    }

    [[nodiscard]] Vec3d crossing(const Vec3<T>& below, const Vec3<T>& above) const noexcept {
        const double level = axis_ >= 0 ? -widen(plane_.offset) / widen(plane_.normal[axis_]) : 0;
        const double share =
            is_at_a_level()
                ? ratio([&](auto n) { return n(narrow<T>(level), below[axis_]); },
                        [&](auto n) { return n(above[axis_], below[axis_]); })
                : ratio([&](auto n) { return plane_value(n, plane_, below); },
                        [&](auto n) { return dot_term(vector_term(n, plane_.normal), vector_term(n, below, above)); });
        Vec3d point = point_between(widen(below), widen(above), share);
        if (axis_ >= 0) point[axis_] = level;
        return widen(narrow<T>(point));
    }

    static double ratio(const auto& top, const auto& bottom) noexcept {
        return ratio_of<T>(top, bottom, distance_tolerance<T>, 1);
    }

    Plane<T> plane_;
    int axis_ = -1;  // if the normal lies along one
};

/// Each open one goes straight back to its start.
Polylines closed_by_chords(const Polylines& polylines) {
    Polylines closed{{}, {0}};
    for (std::size_t i = 0; i < polylines.size(); ++i) {
        append_polyline(closed, polylines[i]);
        if (!is_closed_loop(polylines[i])) closed.items.push_back(polylines[i].front());
        closed.offsets.back() = closed.items.size();
    }
    return closed;
}

template <Real T>
Lists<Vec3<T>> section_of(const MeshData<T>& mesh, const Solid<T>& solid, const Plane<T>& plane, std::span<Index> faces,
                          Meter& meter) {
    sort_indices(faces, mesh.size());
    const PlaneCut<T> cut(plane);
    std::vector<Segmentd> of_solid, of_sheets;
    of_solid.reserve(faces.size());
    for (const Index face : faces) {
        meter.add_steps(1);
        const int weight = solid.weight_in_curves(face);
        const std::optional<Segmentd> segment =
            weight != 0 ? cut.of(as_weighted(mesh.triangle(face), weight)) : std::nullopt;
        std::vector<Segmentd>& list = solid.has_sheet && solid.sheet_ways[face] != 0 ? of_sheets : of_solid;
        for (int copy = 0; segment && copy < std::abs(weight); ++copy) list.push_back(*segment);
    }
    Polylines all{{}, {0}};
    if (!of_solid.empty()) all = outline_of(tidied<double>(joined(of_solid, meter)), widen(plane.normal), meter);
    // A mesh whose faces have two sides is closed, though its solid may span a hole.
    if (solid.boundary && mesh.closure == Closure::closed) all = closed_by_chords(all);
    if (of_sheets.empty()) return tidied<T>(all);
    const Polylines sheets = joined(of_sheets, meter);
    for (std::size_t i = 0; i < sheets.size(); ++i) {
        append_polyline(all, sheets[i]);
        // The sheets of a closed mesh have two sides, so the line comes back.
        if (mesh.closure != Closure::closed || is_closed_loop(sheets[i])) continue;
        all.items.insert(all.items.end(), sheets[i].rbegin() + 1, sheets[i].rend());
        all.offsets.back() = all.items.size();
    }
    return tidied<T>(all);
}

}  // namespace

template <Real T>
std::vector<Lists<Vec3<T>>> sections_of(const MeshData<T>& mesh, const Vec3<T>& normal, std::span<const T> offsets,
                                        const Execution& execution) {
    const Solid<T>& solid = solid_of(mesh, part_of(execution, 0, 0.2));
    if ((solid.has_sheet || solid.boundary) && mesh.closure == Closure::unknown)
        unmatched_edges(mesh, part_of(execution, 0.2, 0.3));
    std::vector<std::size_t> order(offsets.size());
    std::iota(order.begin(), order.end(), 0);
    std::sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) { return offsets[a] < offsets[b]; });
    std::vector<T> sorted(offsets.size());
    std::transform(order.begin(), order.end(), sorted.begin(), [&](std::size_t i) { return offsets[i]; });

    std::vector<Lists<Vec3<T>>> sections(offsets.size());
    const auto job = [&](Executor executor) {
        Lists<Index> faces;
        run_metered(executor, [&](Meter& meter) { faces = FacesByPlane<T>(mesh.view, normal, sorted, meter).find(); });
        executor.for_pieces(sorted.size(), sorted.size() / 1024 + 1, 1, [&](std::size_t begin, std::size_t end) {
            run_metered(executor, [&](Meter& meter) {
                for (std::size_t i = begin; i < end; ++i) {
                    const std::span<Index> own(faces.items.data() + faces.offsets[i], faces[i].size());
                    sections[order[i]] = section_of(mesh, solid, {normal, -sorted[i]}, own, meter);
                }
            });
        });
    };
    Executor::run(part_of(execution, 0.3, 1), job, offsets.size() < 2);
    return sections;
}

template std::vector<Lists<Vec3f>> sections_of(const MeshData<float>&, const Vec3f&, std::span<const float>,
                                               const Execution&);
template std::vector<Lists<Vec3d>> sections_of(const MeshData<double>&, const Vec3d&, std::span<const double>,
                                               const Execution&);

}  // namespace boxen::detail
