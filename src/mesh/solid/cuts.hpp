#pragma once

// What lies just in front of a face changes only where other faces cross a plane just in front of it. So the face is
// cut there, and one sample tells of each piece.
//
// "Just" is a hairline: far enough for rounded arithmetic, and to look past the cracks that rounding leaves between
// abutting parts. No cut takes off less than that.

#include "mesh/solid/kernels.hpp"

namespace boxen::detail {

struct Hairline {
    double scale = 1;  // a power of two that brings all coordinates within 1
    double width = 0;  // once scaled

    /// Of a mesh in those bounds. `are_floats` if no coordinate has more digits than a float.
    template <Real T>
    static Hairline of(const Box<T>& bounds, bool are_floats) noexcept;
};

/// A triangle in scaled coordinates, with its first corner as the origin.
template <Real T>
struct Facet {
    Triangle<T> triangle;
    Hairline hairline;
    std::array<Vec3d, 3> corners;
    Vec3d normal;  // of length 1; zero if it is thin

    Facet(const Triangle<T>& its_triangle, Hairline its_hairline) noexcept;

    /// True if it is no wider than two hairlines.
    [[nodiscard]] bool is_thin() const noexcept { return normal == Vec3d{}; }
    [[nodiscard]] Vec3d local(const Vec3<T>& point) const noexcept;
    /// So many hairlines in front of a local point.
    [[nodiscard]] Vec3<T> in_world(const Vec3d& point, double hairlines = 0) const noexcept;
};

using Polygon = std::span<const Vec3d>;

/// A point within a convex polygon, and off the lines of symmetry on which other faces like to lie.
Vec3d inner_point(Polygon polygon) noexcept;

/// Where a value that goes from one number at p to another at q is 0.
inline Vec3d zero_between(const Vec3d& p, double at_p, const Vec3d& q, double at_q) noexcept {
    return p + (q - p) * (at_p / (at_p - at_q));
}

/// Appends the part of a convex polygon where a linear function is not negative. If the polygon lies in `corners`, that
/// has room for it twice more.
template <class Linear>
void append_clipped(std::vector<Vec3d>& corners, Polygon polygon, const Linear& value_at) {
    for (std::size_t i = 0; i < polygon.size(); ++i) {
        const Vec3d p = polygon[i], q = polygon[i + 1 < polygon.size() ? i + 1 : 0];
        const double at_p = value_at(p), at_q = value_at(q);
        if (at_p >= 0) corners.push_back(p);
        if ((at_p > 0 && at_q < 0) || (at_p < 0 && at_q > 0)) corners.push_back(zero_between(p, at_p, q, at_q));
    }
}

/// Cuts one facet after another, by the triangles of a mesh whose weight is not 0.
template <Real T>
class Cutter {
public:
    /// Says whether a piece is to be kept. One that faces of that much weight still cross may be dropped, or else is
    /// cut.
    using Judge = FunctionRef<bool(Polygon piece, std::int64_t crossing_weight)>;

    Cutter(const WeightedMesh<T>& mesh, Meter& meter) noexcept : mesh_(mesh), meter_(meter) {}

    /// Finds the cuts of a facet that is not thin.
    void start(const Facet<T>& facet);
    /// True if most of them are crossed by others. The pieces may then be as many as their square.
    [[nodiscard]] bool is_tangled() const noexcept;
    /// True if all of the facet is kept. Else `kept` is the convex pieces that are.
    bool cut(Judge judge);

    Lists<Vec3d> kept;

private:
    /// Where a triangle crosses the plane in front.
    struct Cut {
        Vec3d from;
        Vec3d to;
        Vec3d across;  // of length 1, square to it and to the normal
        double level;  // of dot(across, x) on the line to cut along
        int weight;
    };

    void add_own_cuts(const Facet<T>& facet);
    void add_placed_cuts(const Facet<T>& facet);
    void add_cut(const Facet<T>& facet, const Triangle<T>& other, int weight);
    bool split(std::size_t first_corner, std::size_t first_cut, Judge judge);

    WeightedMesh<T> mesh_;
    Meter& meter_;
    double width_ = 0;  // of a hairline
    std::vector<Place> near_;
    // Stacks, with the piece at hand on top.
    std::vector<Vec3d> corners_;
    std::vector<Cut> cuts_;
};

}  // namespace boxen::detail
