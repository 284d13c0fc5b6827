#include "mesh/rays/leaving.hpp"

#include "boxen/core/detail/leaving.hpp"
#include "mesh/storage/exact_stages.hpp"
#include "mesh/storage/scale.hpp"

namespace boxen::detail {

enum class Sight { clear, past_a_plane, blocked };

namespace {

/// So many roundings from an edge, a neighbour at an angle of a fifth of a degree is one rounding above the triangle.
/// In double that angle is a millionth of it.
template <Real T>
constexpr double rim_roundings = std::same_as<T, float> ? 0x1p8 : 0x1p28;

/// True if the point is within the reach of the line of an edge.
bool is_near_a_side(const Triangled& t, const Vec3d& point, double reach) noexcept {
    const auto is_near = [&](const Vec3d& from, const Vec3d& to) {
        const Vec3d edge = to - from, moment = cross(edge, point - from);
        return dot(moment, moment) <= reach * reach * dot(edge, edge);
    };
    return is_near(t.a, t.b) || is_near(t.b, t.c) || is_near(t.c, t.a);
}

/// The nearest point of the triangle that is that far from all its sides, or else its incentre.
Vec3d inset_point(const Triangled& t, const Vec3d& point, double inset) noexcept {
    const double a = length(t.c - t.b), b = length(t.a - t.c), c = length(t.b - t.a);
    const Vec3d center = t.a + ((t.b - t.a) * b + (t.c - t.a) * c) / (a + b + c);
    const double share = minimum(inset * (a + b + c) / length(cross(t.b - t.a, t.c - t.a)), 1.0);
    const auto pulled = [&](const Vec3d& corner) { return corner + (center - corner) * share; };
    const Approach<double> approach({pulled(t.a), pulled(t.b), pulled(t.c)}, point);
    return approach.nearest(approach.distance()).point;
}

/// From the origin to the triangle's centroid. Only an `other` that rises on that side of the triangle can matter.
template <Real T>
Sight view_past(const Triangle<T>& other, const Triangle<T>& triangle, int side, const Vec3<T>& origin) noexcept {
    const CornerSides rises = sides_of(triangle, other);
    if (rises.a != side && rises.b != side && rises.c != side) return Sight::clear;
    const auto side_of_centroid = [&](const Vec3<T>& p, const Vec3<T>& q, const Vec3<T>& r) {
        return sign_of<T>([&](auto n) {
            const auto height = [&](const Vec3<T>& corner) {
                return triple_product(n, Arrow{q, p}, Arrow{r, p}, Arrow{corner, p});
            };
            return height(triangle.a) + height(triangle.b) + height(triangle.c);
        });
    };
    const int middle = side_of_centroid(other.a, other.b, other.c);
    if (middle == 0 || side_of_near(other, origin) == middle) return Sight::clear;
    const CornerSides edges{side_of_centroid(origin, other.a, other.b), side_of_centroid(origin, other.b, other.c),
                            side_of_centroid(origin, other.c, other.a)};
    return are_on_both_sides(edges) ? Sight::past_a_plane : Sight::blocked;
}

}  // namespace

template <Real T>
Vec3<T> origin_in_view(const Triangle<T>& triangle, const Vec3<T>& point, const Vec3<T>& direction,
                       TrianglesNear<T> triangles_near) {
    const Vec3<T> across = origin_leaving(triangle, point, direction);
    if (!is_valid(triangle) || !is_valid(across) || !is_valid(direction)) return across;
    const double scale = std::same_as<T, float> ? 1 : unit_scale(hull(triangle));
    const double rounding = maximum(roundoff<T> * largest_coordinate(hull(triangle)), double{tiny<T>}) * scale;
    const double reach = rim_roundings<T> * rounding;
    const Triangled scaled{widen(triangle.a) * scale, widen(triangle.b) * scale, widen(triangle.c) * scale};
    const Vec3d start = widen(across) * scale;
    if (!is_valid(start) || !is_near_a_side(scaled, start, reach)) return across;
    const int side =
        handedness(Arrow{triangle.b, triangle.a}, Arrow{triangle.c, triangle.a}, Arrow{direction, Vec3<T>{}});
    if (side == 0 || !(Approach<double>(scaled, start).distance() <= reach)) return across;

    // A neighbour in the same plane but for rounding can have the centroid on either side.
    const auto is_level = [&](const Triangle<T>& other) {
        const Vec3d way = (scaled.a + scaled.b + scaled.c) / 3 - widen(other.a) * scale;
        return absolute(dot(normalized(ExactPiercing<T>::normal(other)), way)) <= reach;
    };
    const auto view_from = [&](const Vec3<T>& origin) {
        if (!is_valid(origin)) return Sight::blocked;
        const T gap = narrow<T>((Approach<double>(scaled, widen(origin) * scale).distance() + 4 * rounding) / scale);
        const Box<T> around{origin - Vec3<T>{gap, gap, gap}, origin + Vec3<T>{gap, gap, gap}};
        Sight view = Sight::clear;
        triangles_near(around, [&](const Triangle<T>& other, Index /*index*/) {
            if (view == Sight::blocked || !bounds_overlap(around, hull(other))) return;
            const Sight past = view_past(other, triangle, side, origin);
            if (past != Sight::past_a_plane || !is_level(other)) view = std::max(view, past);
        });
        return view;
    };
    // A plane that the view passes may belong to a wall that goes on in other triangles, so a clear view is better.
    std::optional<Vec3<T>> second_best;
    Vec3<T> origin = across;
    for (double inset = 2 * rounding; inset <= 16 * reach; inset *= 2) {
        const Sight view = view_from(origin);
        if (view == Sight::clear) return origin;
        if (view == Sight::past_a_plane && !second_best) second_best = origin;
        origin = origin_leaving(triangle, narrow<T>(inset_point(scaled, start, inset) / scale), direction);
    }
    return second_best.value_or(across);
}

template Vec3f origin_in_view(const Trianglef&, const Vec3f&, const Vec3f&, TrianglesNear<float>);
template Vec3d origin_in_view(const Triangled&, const Vec3d&, const Vec3d&, TrianglesNear<double>);

}  // namespace boxen::detail
