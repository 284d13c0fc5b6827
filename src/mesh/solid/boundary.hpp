#pragma once

// What a winding number needs beyond the signed crossings of the way up from a point: the edges that do not cancel.
//
// They are cut into short loops. The mesh less a cap on each loop has no such edges, so its winding number is its
// crossings. The mesh's is therefore its own crossings plus, for each loop, the cap's winding number less the cap's
// crossings. That share depends on the loop alone, and is a sum over its edges (Martens and others, "The Antipodal
// Method", 2026). For loops that are far away and not on the way up, a tree holds the far field of their caps.

#include <optional>

#include "base/meter.hpp"
#include "base/once.hpp"
#include "bvh/view.hpp"
#include "mesh/solid/far_field.hpp"
#include "mesh/solid/rough_field.hpp"

namespace boxen::detail {

template <Real T>
struct UnmatchedEdges;

struct Loops {
    /// A loop's corners, with the first again at the end, fill at most this many places.
    static constexpr std::size_t width = 8;

    std::vector<double> coordinates[3];  // of the loops end to end, and a width of spare places
    std::vector<std::size_t> starts{0};  // of each loop, and the end of the last

    [[nodiscard]] std::size_t size() const noexcept { return starts.size() - 1; }
    [[nodiscard]] Vec3d corner(std::size_t place) const noexcept {
        return {coordinates[0][place], coordinates[1][place], coordinates[2][place]};
    }
};

template <Real T>
struct Boundary {
    Loops loops;
    Nodes<T> nodes;                    // whose items are the loops
    std::optional<Triangle<T>> plane;  // one with an area, if its plane holds every loop
    Buffer<RoughFields> rough_fields;  // of each node's lanes, in scaled coordinates
    Vec3d origin;
    double scale = 1;  // a power of two

    Boundary(UnmatchedEdges<T> unmatched, const Execution& execution);

    [[nodiscard]] bool empty() const noexcept { return nodes.empty(); }
    [[nodiscard]] std::size_t memory_bytes() const noexcept;
    [[nodiscard]] Vec3d scaled(const Vec3d& point) const noexcept { return (point - origin) * scale; }

    /// Of each node's lanes. Few inside tests need them, so they are made at the first call.
    [[nodiscard]] const std::vector<FarFields>& far_fields(Meter& meter) const;

    /// True if the winding number surely changes by less than `allowed` on a straight way from the point that is no
    /// longer than `reach` and does not meet the mesh.
    [[nodiscard]] bool changes_less(const Vec3d& point, double reach, double allowed, Meter& meter) const;

    /// Calls take(loop, box) for each loop whose box passes the test, as do those of its nodes. It must not be empty.
    void visit_loops(FunctionRef<bool(const Boxd&)> passes, FunctionRef<void(Index, const Boxd&)> take, Meter& meter,
                     Index node = 0) const;
    /// True if a triangle of the loop's cap passes the test.
    [[nodiscard]] bool any_of_cap(Index loop, FunctionRef<bool(const Triangle<T>&)> passes) const;

private:
    void find_plane() noexcept;
    Moments add_rough_fields(Index node, Meter& meter);
    void add_far_fields(Index node, std::vector<FarFields>& fields, std::vector<Index>& below, Meter& meter) const;
    void spend_change(Index node, const Vec3d& point, double reach, double& budget, Meter& meter) const;

    Once<std::vector<FarFields>> far_fields_;
};

}  // namespace boxen::detail
