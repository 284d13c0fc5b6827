#pragma once

#include "boxen/mesh.hpp"

namespace boxen {

/// The MeshHit on triangle `index` of an instance, in the world.
template <Real T>
struct SceneHit {
    Index instance = 0;
    Index index = 0;
    T t = 0;
    T u = 0;
    T v = 0;
    Vec3<T> point;
    Vec3<T> normal;

    BOXEN_INLINE constexpr bool operator==(const SceneHit&) const = default;
};

/// The MeshPoint, likewise.
template <Real T>
struct ScenePoint {
    Index instance = 0;
    Index index = 0;
    T distance = 0;
    T u = 0;
    T v = 0;
    Vec3<T> point;

    BOXEN_INLINE constexpr bool operator==(const ScenePoint&) const = default;
};

/// The MeshContact, likewise.
template <Real T>
struct SceneContact {
    Index instance = 0;
    Index index = 0;
    T t = 0;
    Vec3<T> point;
    Vec3<T> normal;

    BOXEN_INLINE constexpr bool operator==(const SceneContact&) const = default;
};

/// `overlap`: deeper than the tolerance. `touch`: an overlap no deeper, or a gap no wider. `close`: farther apart, but
/// within the clearance.
enum class ClashKind { overlap, touch, close };

/// `distance` is 0 unless they are close, and then the points are that far apart, one on each surface.
///
/// `depth` is 0 unless they overlap. It is then the greater of how far either surface reaches into the other solid, and
/// the diameter of the largest ball in both: a lower bound, within 10%. The points are that far apart, one on each
/// surface or at the ends of that diameter. Where there is no depth, they are where the parts meet.
template <Real T>
struct Clash {
    Index a = 0;
    Index b = 0;
    ClashKind kind = ClashKind::overlap;
    T distance = 0;
    T depth = 0;
    Vec3<T> point_a;
    Vec3<T> point_b;
    bool duplicate = false;  ///< an overlap in which each surface lies within the tolerance of the other

    BOXEN_INLINE constexpr bool operator==(const Clash&) const = default;
};

template <Real T>
struct ClashOptions {
    T clearance = 0;
    /// By default a few roundings of the pair's coordinates. 0 gives the exact kinds.
    std::optional<T> tolerance = {};
    /// Only pairs of an instance in `a` and one in `b` are examined. An empty set stands for all.
    std::span<const Index> a = {};
    std::span<const Index> b = {};
};

template <Real T>
class Scene;

namespace detail {

template <Real T>
struct SceneData;

/// For the library's own use.
template <Real T>
const SceneData<T>& data_of(const Scene<T>& scene) noexcept;

}  // namespace detail

/// Meshes, each placed by a matrix. An instance is the mesh whose vertices are transformed(vertex, matrix), and a scene
/// gives, bit for bit, what one Mesh of all those triangles in order would give. It does not store them: instances
/// share their meshes. Only the normals of a mirrored instance differ: they keep to its outside. Two matrices that
/// round differently can leave a real gap between instances that were meant to meet. Its verbs for lines, shapes and
/// points are those of detail::Surface.
template <Real T>
class Scene : public detail::Surface<T, Scene<T>, SceneHit<T>, ScenePoint<T>, SceneContact<T>> {
public:
    Scene() noexcept;
    Scene(const Scene& other);
    Scene(Scene&& other) noexcept;
    Scene& operator=(const Scene& other);
    Scene& operator=(Scene&& other) noexcept;
    ~Scene();

    /// Reuses the lowest removed index, else appends. The matrix may scale, shear, mirror or flatten. Throws
    /// std::invalid_argument, here and in `update`, if it is not finite or not affine.
    Index insert(const Mesh<T>& mesh, const Mat4<T>& matrix = {});
    /// Here and below, an instance that is removed or not under size() throws std::out_of_range.
    void update(std::size_t instance, const Mat4<T>& matrix);
    void remove(std::size_t instance);

    /// Slots, removed ones included.
    [[nodiscard]] std::size_t size() const noexcept;
    [[nodiscard]] BOXEN_INLINE bool empty() const noexcept { return size() == 0; }
    [[nodiscard]] BOXEN_INLINE static constexpr std::size_t max_size() noexcept { return detail::most_items; }
    /// With each mesh counted once.
    [[nodiscard]] std::size_t memory_bytes() const;
    [[nodiscard]] bool is_removed(std::size_t instance) const;
    [[nodiscard]] Mesh<T> mesh(std::size_t instance) const;
    [[nodiscard]] Mat4<T> matrix(std::size_t instance) const;
    /// In the world, like all below.
    [[nodiscard]] Triangle<T> triangle(std::size_t instance, std::size_t index) const;
    /// The smallest box around all instances, or around one. It is searched for at each call.
    [[nodiscard]] Box<T> bounds() const noexcept;
    [[nodiscard]] Box<T> bounds(std::size_t instance) const;

    [[nodiscard]] Ray<T> ray_from(std::size_t instance, std::size_t index, const Vec3<T>& point,
                                  const Vec3<T>& direction) const;

    /// True if the solid of some instance holds the point, as for Mesh::contains.
    [[nodiscard]] bool contains(const Vec3<T>& point) const;
    /// inside[i] = contains(points[i]). Lengths that differ throw std::invalid_argument.
    void contains_each(std::span<const Vec3<T>> points, std::span<bool> inside, const Execution& execution = {}) const;
    /// True if the solids of two instances share a point, so also if one lies wholly within the other.
    [[nodiscard]] bool collides(std::size_t a, std::size_t b, const Execution& execution = {}) const;

    // The surfaces of two instances, as for two meshes.

    [[nodiscard]] bool intersects(std::size_t a, std::size_t b, const Execution& execution = {}) const;
    [[nodiscard]] std::vector<std::pair<Index, Index>> pairs(std::size_t a, std::size_t b,
                                                             const Execution& execution = {}) const;
    [[nodiscard]] std::optional<Gap<T>> closest_points(std::size_t a, std::size_t b,
                                                       T max_distance = detail::stored_infinity<T>,
                                                       const Execution& execution = {}) const;

    /// The pairs of instances whose solids overlap, touch, or are apart by at most the clearance, sorted. A pair has
    /// a < b, unless the sets say otherwise. Throws std::invalid_argument for a clearance or tolerance that is negative
    /// or NaN.
    [[nodiscard]] std::vector<Clash<T>> clashes(const ClashOptions<T>& options, const Execution& execution = {}) const;
    [[nodiscard]] std::vector<Clash<T>> clashes(T clearance = 0, const Execution& execution = {}) const;

private:
    friend const detail::SceneData<T>& detail::data_of<>(const Scene& scene) noexcept;

    std::unique_ptr<detail::SceneData<T>> data_;  // null when new or moved from, which both count as empty
};

using Scenef = Scene<float>;
using Scened = Scene<double>;
using SceneHitf = SceneHit<float>;
using SceneHitd = SceneHit<double>;
using ScenePointf = ScenePoint<float>;
using ScenePointd = ScenePoint<double>;
using SceneContactf = SceneContact<float>;
using SceneContactd = SceneContact<double>;
using Clashf = Clash<float>;
using Clashd = Clash<double>;
using ClashOptionsf = ClashOptions<float>;
using ClashOptionsd = ClashOptions<double>;

}  // namespace boxen
