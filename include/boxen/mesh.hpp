#pragma once

#include <memory>
#include <optional>

#include "boxen/detail/gather.hpp"
#include "boxen/detail/surface.hpp"

namespace boxen {

template <Real T>
class Mesh;

namespace detail {

template <Real T>
struct MeshData;

/// For the library's own use.
template <Real T>
const MeshData<T>& data_of(const Mesh<T>& mesh) noexcept;

template <class V>
concept HasW = Number<decltype(V::w)>;

template <class V>
concept FaceLike = PointLike<V> && std::integral<typename Coordinate<V>::Type> && !HasW<V>;

template <class Range>
concept FaceRange = std::integral<ElementOf<Range>> || FaceLike<ElementOf<Range>>;

template <class V>
concept QuadLike = std::integral<std::remove_cvref_t<decltype(std::declval<const V&>()[0])>> &&
    (std::extent_v<V> == 4 || std::tuple_size<V>::value == 4);

template <class Range>
concept QuadRange = QuadLike<ElementOf<Range>>;

template <Real T>
struct Quads {
    static std::vector<std::array<Index, 3>> split(std::span<const Vec3<T>> vertices,
                                                   std::span<const std::array<Index, 4>> quads);
};

inline namespace BOXEN_ABI {

/// An index that does not fit becomes one that no vertex has, so that the mesh refuses it by its face.
template <std::integral I>
constexpr Index vertex_index(I index) noexcept {
    return std::in_range<Index>(+index) ? static_cast<Index>(index) : ~Index{0};
}

/// Three vertex indices a face, in a row.
template <FaceRange Range>
auto gather_corners(Range& faces) {
    if constexpr (std::integral<ElementOf<Range>>) {
        return gather<Index>(faces, vertex_index<ElementOf<Range>>, 3);
    } else {
        return gather<std::array<Index, 3>>(faces, [](const auto& face) -> std::array<Index, 3> {
            if constexpr (HasXyz<ElementOf<Range>>) {
                return {vertex_index(face.x), vertex_index(face.y), vertex_index(face.z)};
            } else {
                return {vertex_index(face[0]), vertex_index(face[1]), vertex_index(face[2])};
            }
        });
    }
}

}  // namespace BOXEN_ABI
}  // namespace detail

/// What is inside a mesh, besides its surface.
///
/// `solid`, the default: the solid that it stands for. Flipped, doubled and double-sided faces, split vertices and
/// mirrored parts change nothing. Overlapping and abutting parts give their union, and an inward shell is a cavity
/// where it lies wholly within the rest. Holes are spanned, and a lone sheet holds nothing. The others take the faces
/// as given. `even_odd`: the way towards +z crosses an odd number of them. `winding`: the winding number is above 1/2
/// in size.
enum class Inside { even_odd, winding, solid };

/// Triangles in a tree. Whether a ray meets one is exact, from either side, edges and vertices included, so none leaks
/// through a closed mesh. A ray does not hit a triangle in whose plane it lies, nor one of zero area; a triangle with a
/// vertex that is not finite keeps its index and meets nothing.
///
/// However grazing the ray or thin the triangle, t is within 2^-23 of its exact value, relatively, and u and v within
/// 2^-23, absolutely; in double, t is within 2^-40, and u and v within 2^-32. Like any t, it may also underflow or
/// overflow. A mesh never changes, so copies are cheap. Its verbs for lines, shapes and points are those of
/// detail::Surface.
template <Real T>
class Mesh : public detail::Surface<T, Mesh<T>, MeshHit<T>, MeshPoint<T>, MeshContact<T>> {
public:
    // Spelt out to carry the tag: the library copies and destroys meshes too.
    BOXEN_INLINE Mesh() noexcept = default;
    BOXEN_INLINE Mesh(const Mesh&) noexcept = default;
    BOXEN_INLINE Mesh(Mesh&&) noexcept = default;
    BOXEN_INLINE Mesh& operator=(const Mesh&) noexcept = default;
    BOXEN_INLINE Mesh& operator=(Mesh&&) noexcept = default;
    BOXEN_INLINE ~Mesh() = default;

    /// Keeps its own copy. `faces` holds triples of vertex indices, or three indices a face in a row. Throws
    /// std::out_of_range for an index that no vertex has, and std::invalid_argument for a last face cut short.
    template <detail::PointsWithin<T> Vertices = std::initializer_list<Vec3<T>>,
              detail::FaceRange Faces = std::initializer_list<std::array<Index, 3>>>
    BOXEN_INLINE Mesh(Vertices&& vertices, Faces&& faces, const Execution& execution = {}) {
        const auto corners = detail::gather_corners(faces);
        build(detail::gather_points<T>(vertices), std::as_bytes(std::span(corners)), execution);
    }

    /// From arrays of four indices. Quad i becomes the triangles 2 i and 2 i + 1. It is split from its first corner,
    /// unless only the other diagonal lies within it.
    template <detail::PointsWithin<T> Vertices = std::initializer_list<Vec3<T>>, detail::QuadRange Faces>
    BOXEN_INLINE Mesh(Vertices&& vertices, Faces&& quads, const Execution& execution = {}) {
        using detail::vertex_index;
        const auto points = detail::gather_points<T>(vertices);
        const auto corners =
            detail::Quads<T>::split(points, detail::gather<std::array<Index, 4>>(quads, [](const auto& quad) {
                                        return std::array{vertex_index(quad[0]), vertex_index(quad[1]),
                                                          vertex_index(quad[2]), vertex_index(quad[3])};
                                    }));
        build(points, std::as_bytes(std::span(corners)), execution);
    }

    /// The same faces on moved vertices, as the constructor would give them but much sooner. Throws
    /// std::invalid_argument unless there are as many vertices as before.
    template <detail::PointsWithin<T> Vertices = std::initializer_list<Vec3<T>>>
    [[nodiscard]] BOXEN_INLINE Mesh refitted(Vertices&& vertices, const Execution& execution = {}) const {
        return refitted_to(detail::gather_points<T>(vertices), execution);
    }

    /// The number of triangles.
    [[nodiscard]] std::size_t size() const noexcept;
    [[nodiscard]] BOXEN_INLINE bool empty() const noexcept { return size() == 0; }
    [[nodiscard]] BOXEN_INLINE static constexpr std::size_t max_size() noexcept { return detail::most_items; }
    [[nodiscard]] std::size_t memory_bytes() const noexcept;
    /// Throws std::out_of_range unless index < size().
    [[nodiscard]] Triangle<T> triangle(std::size_t index) const;
    [[nodiscard]] Box<T> bounds() const noexcept;

    /// Copies of what it was built from. The faces are triangles.
    [[nodiscard]] std::vector<Vec3<T>> vertices() const;
    [[nodiscard]] std::vector<std::array<Index, 3>> faces() const;
    /// For each triangle, the unit vector along (b - a) x (c - a), and its area. Both have the error of a hit's t, and
    /// are zero for one that is degenerate.
    [[nodiscard]] std::vector<Vec3<T>> normals() const;
    [[nodiscard]] std::vector<T> areas() const;
    /// Random points, evenly spread over the area. A seed gives the same ones on every platform, and more of them begin
    /// as fewer do. Throws std::domain_error if there is no area.
    [[nodiscard]] Samples<T> sample(std::size_t count, std::uint64_t seed = 0, const Execution& execution = {}) const;

    /// True if every edge, matched by position, is used an even number of times. Worked out at the first call.
    [[nodiscard]] bool is_closed(const Execution& execution = {}) const;
    /// The other edges, each once, and running as most of its triangles have it.
    [[nodiscard]] std::vector<Segment<T>> boundary_edges(const Execution& execution = {}) const;
    /// The edges that run one way in two or more triangles beyond those in which they run the other way. There are none
    /// if the mesh is consistently oriented.
    [[nodiscard]] std::vector<Segment<T>> misoriented_edges(const Execution& execution = {}) const;
    /// Those that have no area, or are not finite, ascending.
    [[nodiscard]] std::vector<Index> degenerate_triangles() const;
    /// Those with the three corners of an earlier one, in any order, ascending.
    [[nodiscard]] std::vector<Index> duplicate_triangles() const;

    /// How each triangle counts in the solid: 1 as it is given, -1 turned over, and 0 not at all, like a second copy, a
    /// wall between two parts or a lone sheet.
    [[nodiscard]] std::vector<std::int8_t> mended_orientation(const Execution& execution = {}) const;
    /// The edges that are still open then: the rims of the holes that the solid spans. With none, it is exact.
    [[nodiscard]] std::vector<Segment<T>> spanned_edges(const Execution& execution = {}) const;

    /// A ray that leaves triangle `index`, and so hits neither it nor any other in its plane. Its origin is `point`,
    /// moved if need be by a few roundings: just across that plane to the side that `direction` goes to, and at an edge
    /// or a vertex into plain view of the triangle's interior. Throws std::out_of_range unless index < size().
    [[nodiscard]] Ray<T> ray_from(std::size_t index, const Vec3<T>& point, const Vec3<T>& direction) const;

    /// True if the point is on the surface, or inside by the rule. Exact, but on a mesh with holes, where rounding can
    /// tip the answer for a point on the surface that spans one.
    [[nodiscard]] bool contains(const Vec3<T>& point, Inside rule = Inside::solid) const;
    /// inside[i] = contains(points[i], rule). Here and below, the rule may come before the execution or after it, and
    /// lengths that differ throw std::invalid_argument.
    void contains_each(std::span<const Vec3<T>> points, std::span<bool> inside, const Execution& execution = {},
                       Inside rule = Inside::solid) const;
    template <std::same_as<Inside> Rule>
    BOXEN_INLINE void contains_each(std::span<const Vec3<T>> points, std::span<bool> inside, Rule rule,
                                    const Execution& execution = {}) const {
        contains_each(points, inside, execution, rule);
    }

    /// How often the surface winds round the point: its signed solid angle over 4 pi, so 1 within outward faces. It is
    /// an exact integer if each edge, matched by position, is used as often one way as the other. Else it is within
    /// 2^-10, unless the point is nearer to such an edge than 2^-30 of its length. On the surface it is that of one
    /// side, and for a point that is not valid it is 0.
    [[nodiscard]] double winding_number(const Vec3<T>& point) const;
    /// numbers[i] = winding_number(points[i]).
    void winding_numbers(std::span<const Vec3<T>> points, std::span<double> numbers,
                         const Execution& execution = {}) const;

    /// The distance to the solid's boundary, negative inside; infinite if there is none. A face with the solid on both
    /// sides is buried, and does not count. By the other rules it is the distance of nearest(point).
    [[nodiscard]] T signed_distance(const Vec3<T>& point, Inside rule = Inside::solid) const;
    /// distances[i] = signed_distance(points[i], rule).
    void signed_distances(std::span<const Vec3<T>> points, std::span<T> distances, const Execution& execution = {},
                          Inside rule = Inside::solid) const;
    template <std::same_as<Inside> Rule>
    BOXEN_INLINE void signed_distances(std::span<const Vec3<T>> points, std::span<T> distances, Rule rule,
                                       const Execution& execution = {}) const {
        signed_distances(points, distances, execution, rule);
    }

    /// The point that signed_distance(point, rule) measures to, with that distance.
    [[nodiscard]] std::optional<MeshPoint<T>> signed_nearest(const Vec3<T>& point, Inside rule = Inside::solid) const;
    /// found[i] = signed_nearest(points[i], rule).
    void signed_nearest_each(std::span<const Vec3<T>> points, std::span<std::optional<MeshPoint<T>>> found,
                             const Execution& execution = {}, Inside rule = Inside::solid) const;
    template <std::same_as<Inside> Rule>
    BOXEN_INLINE void signed_nearest_each(std::span<const Vec3<T>> points, std::span<std::optional<MeshPoint<T>>> found,
                                          Rule rule, const Execution& execution = {}) const {
        signed_nearest_each(points, found, execution, rule);
    }

    /// True if the two surfaces share a point.
    [[nodiscard]] bool intersects(const Mesh& other, const Execution& execution = {}) const;
    /// The pair of triangles with the least distance, if that is at most `max_distance`; of equals, the one with the
    /// lowest indices. The distance has the error of a hit's t, and is 0 only where they meet or by underflow.
    [[nodiscard]] std::optional<Gap<T>> closest_points(const Mesh& other, T max_distance = detail::stored_infinity<T>,
                                                       const Execution& execution = {}) const;
    /// The sorted pairs of a triangle of this mesh and one of the other that intersect.
    [[nodiscard]] std::vector<std::pair<Index, Index>> pairs(const Mesh& other, const Execution& execution = {}) const;
    /// The sorted pairs i < j of triangles that share more than their common vertices or edge. Vertices are matched by
    /// position. A triangle of zero area is in no pair.
    [[nodiscard]] std::vector<std::pair<Index, Index>> self_intersections(const Execution& execution = {}) const;

    /// The outline of the solid in a plane, as polylines. A closed one repeats its first point, and a closed mesh gives
    /// no others. Seen from the normal's side the solid is on the left, so holes run clockwise. The plane counts as
    /// moved along its normal by an infinitesimal. Lone sheets give their lines too. Throws std::invalid_argument for a
    /// normal that is zero, or a number that is not finite.
    [[nodiscard]] Lists<Vec3<T>> section(const Plane<T>& plane, const Execution& execution = {}) const;
    /// The section by each plane dot(normal, x) = offset. Many planes cost little more than their output.
    [[nodiscard]] std::vector<Lists<Vec3<T>>> sections(const Vec3<T>& normal, std::span<const T> offsets,
                                                       const Execution& execution = {}) const;
    [[nodiscard]] BOXEN_INLINE std::vector<Lists<Vec3<T>>> sections(const Vec3<T>& normal,
                                                                    std::initializer_list<T> offsets,
                                                                    const Execution& execution = {}) const {
        return sections(normal, std::span(offsets), execution);
    }
    /// The polylines along which the two surfaces cross, which are closed if both solids are. They run along the cross
    /// product of the outward normals. Where the surfaces only touch, the other counts as moved by an infinitesimal
    /// along x, and by far less along y and then z.
    [[nodiscard]] Lists<Vec3<T>> intersection_curves(const Mesh& other, const Execution& execution = {}) const;

private:
    friend const detail::MeshData<T>& detail::data_of<>(const Mesh& mesh) noexcept;

    void build(std::span<const Vec3<T>> vertices, std::span<const std::byte> corners, const Execution& execution);
    [[nodiscard]] Mesh refitted_to(std::span<const Vec3<T>> vertices, const Execution& execution) const;

    std::shared_ptr<const detail::MeshData<T>> data_;  // null when new or moved from, which both count as empty
};

template <BoundedRange Vertices, class Faces>
Mesh(Vertices&&, Faces&&, const Execution& = {}) -> Mesh<detail::RealOfRange<Vertices>>;

using Meshf = Mesh<float>;
using Meshd = Mesh<double>;

inline namespace BOXEN_ABI {

template <Real T, std::same_as<Mesh<T>> Other>
[[nodiscard]] bool intersects(const Mesh<T>& a, const Other& b) {
    return a.intersects(b);
}

template <Real T>
[[nodiscard]] std::optional<Gap<T>> closest_points(const Mesh<T>& a, const Mesh<T>& b,
                                                   std::type_identity_t<T> max_distance = detail::stored_infinity<T>) {
    return a.closest_points(b, max_distance);
}

}  // namespace BOXEN_ABI

}  // namespace boxen
