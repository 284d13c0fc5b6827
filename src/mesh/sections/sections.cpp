// A plane counts as moved along its normal by an infinitesimal, so a vertex on it is below it. Each face with corners
// on both sides then has one edge that falls through it and one that rises. Both faces at an edge get the same point
// for it, bit for bit, and so their segments join.

#include "mesh/sections/sections.hpp"

#include "base/batch.hpp"
#include "base/radix_sort.hpp"
#include "mesh/sections/outline.hpp"
#include "mesh/solid/solid.hpp"
#include "mesh/storage/exact_stages.hpp"

namespace boxen::detail {
namespace {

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
        const unsigned above = unsigned{sides[0] > 0} | unsigned{sides[1] > 0} << 1 | unsigned{sides[2] > 0} << 2;
        if (above == 0 || above == 7) return std::nullopt;
        const unsigned next_above = (above >> 1 | above << 2) & 7;
        const int falls = std::countr_zero(above & ~next_above), rises = std::countr_zero(~above & next_above);
        const auto on_edge = [&](int low, int high) {
            return sides[low] == 0 ? widen(corners[low]) : crossing(corners[low], corners[high]);
        };
        return Segmentd{on_edge(next_axis(falls), falls), on_edge(rises, next_axis(rises))};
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

struct FaceCut {
    Index face;
    Segmentd segment;  // with the back of the face on its left
};

/// Cuts the faces by some parallel planes, in one walk.
template <Real T>
class CutsByPlane {
public:
    /// The offsets are sorted.
    CutsByPlane(const MeshView<T>& mesh, const Vec3<T>& normal, std::span<const T> offsets, Meter& meter)
        : mesh_(mesh), normal_(normal), offsets_(offsets), meter_(meter), cuts_(offsets.size()) {
        visit(mesh_.bvh.root(), offsets_);
    }

    /// In the order of the faces, so that nothing depends on the tree.
    [[nodiscard]] std::vector<FaceCut> of_plane(std::size_t plane, std::size_t face_count) const {
        const std::vector<FaceCut>& found = cuts_[plane];
        std::vector<std::uint64_t> keys(found.size());
        for (std::size_t i = 0; i < keys.size(); ++i) keys[i] = std::uint64_t{found[i].face} << 32 | i;
        radix_sort(std::span(keys), static_cast<unsigned>(std::bit_width(face_count)),
                   [](std::uint64_t key) { return static_cast<std::size_t>(key >> 32); });
        std::vector<FaceCut> sorted;
        sorted.reserve(keys.size());
        for (const std::uint64_t key : keys) sorted.push_back(found[static_cast<Index>(key)]);
        return sorted;
    }

private:
    using Planes = std::span<const T>;

    [[nodiscard]] double height(const Vec3<T>& point) const noexcept { return dot(widen(normal_), widen(point)); }

    // A height has three products and two sums, and the margin another: 8 u of their sizes, and an underflow in each.
    [[nodiscard]] double margin_in(const Box<T>& box) const noexcept {
        const auto size = [&](int k) { return widen(absolute(normal_[k])) * widen(maximum(-box.min[k], box.max[k])); };
        return 8 * roundoff<double> * (size(0) + size(1) + size(2)) + 8 * tiny<double>;
    }

    [[nodiscard]] static Planes planes_between(Planes planes, double low, double high, double margin) noexcept {
        if (!is_finite(margin)) return planes;
        const auto first = std::lower_bound(planes.begin(), planes.end(), low - margin);
        return {first, std::upper_bound(first, planes.end(), high + margin)};
    }

    void visit(const Node<T>& node, Planes planes) {
        meter_.add_nodes(1);
        for (unsigned lanes = node.used(); lanes != 0;) {
            const unsigned lane = take_lowest(lanes);
            const Box<T> box = node.boxes.get(lane);
            const double margin = margin_in(box);
            const Planes own = planes_between(planes, height(extreme_corner(box, normal_, -1)),
                                              height(extreme_corner(box, normal_, 1)), margin);
            if (own.empty()) continue;
            node.is_branch(lane) ? visit(mesh_.bvh.child(node, lane), own)
                                 : visit(mesh_.leaf_in(node, lane), own, margin);
        }
    }

    void visit(const TriangleLeaf<T>& leaf, Planes planes, double margin) {
        meter_.add_nodes(1);
        double lows[node_width], highs[node_width];
        for (unsigned lane = 0; lane < node_width; ++lane) {
            const Triangle<T> t = leaf.get(lane);
            const double a = height(t.a), b = height(t.b), c = height(t.c);
            lows[lane] = minimum(a, minimum(b, c)) - margin;
            highs[lane] = maximum(a, maximum(b, c)) + margin;
        }
        for (const T& offset : planes) {
            unsigned missed = 0;
            for (unsigned lane = 0; lane < node_width; ++lane)
                missed |= (unsigned{widen(offset) < lows[lane]} | unsigned{widen(offset) > highs[lane]}) << lane;
            const PlaneCut<T> cut({normal_, -offset});
            for (unsigned lanes = leaf.used() & ~(is_finite(margin) ? missed : 0); lanes != 0;) {
                const unsigned lane = take_lowest(lanes);
                meter_.add_steps(1);
                if (const std::optional<Segmentd> segment = cut.of(leaf.get(lane)))
                    cuts_[static_cast<std::size_t>(&offset - offsets_.data())].push_back({leaf.item(lane), *segment});
            }
        }
    }

    const MeshView<T>& mesh_;
    Vec3<T> normal_;
    Planes offsets_;
    Meter& meter_;
    std::vector<std::vector<FaceCut>> cuts_;
};

/// Segments, and the face of each.
struct CutFaces {
    std::vector<Segmentd> segments;
    std::vector<Index> faces;
};

template <Real T>
bool are_in_one_plane(const Triangle<T>& s, const Triangle<T>& t) noexcept {
    const auto is_on_s = [&](const Vec3<T>& point) {
        return point == s.a || point == s.b || point == s.c ||
               handedness(Arrow{s.b, s.a}, Arrow{s.c, s.a}, Arrow{point, s.a}) == 0;
    };
    return is_on_s(t.a) && is_on_s(t.b) && is_on_s(t.c) && TrianglePairs<T>::has_area(s) &&
           TrianglePairs<T>::has_area(t);
}

/// A point within a flat wall is no corner. It is left out, as rounding takes it off the wall, and so would leave a
/// sliver between parts that abut there.
template <Real T>
Polylines joined_at_corners(const MeshData<T>& mesh, double hairline, const CutFaces& cut, Meter& meter) {
    const auto goes_straight = [&](Index first, Index second) {
        const Vec3d in = cut.segments[first].b - cut.segments[first].a,
                    out = cut.segments[second].b - cut.segments[second].a, turn = cross(in, out);
        // A plain bend saves reading the faces.
        if (dot(turn, turn) > hairline * hairline * (dot(in, in) + dot(out, out)) || !(dot(in, out) > 0)) return false;
        return are_in_one_plane(mesh.triangle(cut.faces[first]), mesh.triangle(cut.faces[second]));
    };
    return joined(cut.segments, goes_straight, meter);
}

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
Lists<Vec3<T>> section_of(const MeshData<T>& mesh, const Solid<T>& solid, const Vec3<T>& normal,
                          std::span<const FaceCut> cuts, Meter& meter) {
    CutFaces of_solid, of_sheets;
    of_solid.segments.reserve(cuts.size());
    of_solid.faces.reserve(cuts.size());
    for (const auto& [face, segment] : cuts) {
        const int weight = solid.weight_in_curves(face);
        CutFaces& list = solid.has_sheet && solid.sheet_ways[face] != 0 ? of_sheets : of_solid;
        for (int copy = 0; copy < std::abs(weight); ++copy) {
            list.segments.push_back(weight > 0 ? segment : Segmentd{segment.b, segment.a});
            list.faces.push_back(face);
        }
    }
    // Above what rounding can move a point by.
    const double hairline =
        16 * widen(distance_tolerance<T>) * (length(widen(solid.bounds.min)) + length(widen(solid.bounds.max)));
    Polylines all{{}, {0}};
    if (!of_solid.faces.empty())
        all = outline_of(tidied<double>(joined_at_corners(mesh, hairline, of_solid, meter)), widen(normal), meter);
    // A mesh whose faces have two sides is closed, though its solid may span a hole.
    if (solid.boundary && mesh.closure == Closure::closed) all = closed_by_chords(all);
    if (of_sheets.faces.empty()) return tidied<T>(all);
    const Polylines sheets = joined_at_corners(mesh, hairline, of_sheets, meter);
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

    constexpr std::size_t planes_a_walk = 8;
    std::vector<Lists<Vec3<T>>> sections(offsets.size());
    const auto job = [&](Executor executor) {
        // A walk for every few planes keeps their cuts in the cache. It meets only the boxes that those pass through.
        executor.for_pieces(sorted.size(), planes_a_walk, 1, [&](std::size_t begin, std::size_t end) {
            run_metered(executor, [&](Meter& meter) {
                const CutsByPlane<T> cuts(mesh.view, normal, std::span(sorted).subspan(begin, end - begin), meter);
                for (std::size_t i = begin; i < end; ++i)
                    sections[order[i]] = section_of(mesh, solid, normal, cuts.of_plane(i - begin, mesh.size()), meter);
            });
        });
    };
    Executor::run(part_of(execution, 0.3, 1), job, offsets.size() <= planes_a_walk);
    return sections;
}

template std::vector<Lists<Vec3f>> sections_of(const MeshData<float>&, const Vec3f&, std::span<const float>,
                                               const Execution&);
template std::vector<Lists<Vec3d>> sections_of(const MeshData<double>&, const Vec3d&, std::span<const double>,
                                               const Execution&);

}  // namespace boxen::detail
