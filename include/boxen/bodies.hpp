#pragma once

#include "boxen/convex.hpp"

namespace boxen {

/// The parameter type that takes a mesh or a convex shape.
template <Real T>
class MeshOrConvex {
public:
    BOXEN_INLINE MeshOrConvex(const Mesh<T>& mesh) noexcept : mesh_(mesh), is_mesh_(true) {}
    template <detail::ConvexShape<T> Shape>
    BOXEN_INLINE MeshOrConvex(const Shape& shape) : convex_(shape) {}

    // Spelt out to carry the tag: the library copies and destroys these too.
    BOXEN_INLINE MeshOrConvex(const MeshOrConvex&) noexcept = default;
    BOXEN_INLINE MeshOrConvex(MeshOrConvex&&) noexcept = default;
    BOXEN_INLINE MeshOrConvex& operator=(const MeshOrConvex&) noexcept = default;
    BOXEN_INLINE MeshOrConvex& operator=(MeshOrConvex&&) noexcept = default;
    BOXEN_INLINE ~MeshOrConvex() = default;

    /// One of these is null.
    [[nodiscard]] BOXEN_INLINE const Mesh<T>* mesh() const noexcept { return is_mesh_ ? &mesh_ : nullptr; }
    [[nodiscard]] BOXEN_INLINE const Convex<T>* convex() const noexcept { return is_mesh_ ? nullptr : &convex_; }

private:
    Mesh<T> mesh_;
    Convex<T> convex_;
    bool is_mesh_ = false;
};

/// The Separation of bodies a and b. If one is a mesh and they collide, the distance and the normal are zero, and both
/// points are one that they share.
template <Real T>
struct BodySeparation {
    Index a = 0;
    Index b = 0;
    T distance = 0;
    Vec3<T> normal;
    Vec3<T> point_a;
    Vec3<T> point_b;

    BOXEN_INLINE constexpr bool operator==(const BodySeparation&) const = default;
};

namespace detail {

template <Real T>
struct BodiesData;

template <class Range, class T>
concept BodyRange = std::convertible_to<ElementOf<Range>, MeshOrConvex<T>>;

}  // namespace detail

/// Solids to be checked against each other in many configurations, such as the links of a robot and its obstacles. It
/// never changes, so copies are cheap.
///
/// `poses` holds a matrix for each body, configuration after configuration. A posed mesh is an instance as a Scene has
/// it, and a posed convex shape is transformed(convex, pose). A pose that is not finite or not affine, or that scales a
/// shape with a radius, throws std::invalid_argument with its index, before any result is written. So do lengths that
/// do not fit.
template <Real T>
class Bodies {
public:
    using Pair = std::pair<Index, Index>;

    // Spelt out to carry the tag.
    BOXEN_INLINE Bodies() noexcept = default;
    BOXEN_INLINE Bodies(const Bodies&) noexcept = default;
    BOXEN_INLINE Bodies(Bodies&&) noexcept = default;
    BOXEN_INLINE Bodies& operator=(const Bodies&) noexcept = default;
    BOXEN_INLINE Bodies& operator=(Bodies&&) noexcept = default;
    BOXEN_INLINE ~Bodies() = default;

    /// Every pair is checked. Throws std::invalid_argument for a convex shape that is not valid.
    template <detail::BodyRange<T> Shapes = std::initializer_list<MeshOrConvex<T>>>
    BOXEN_INLINE explicit Bodies(const Shapes& shapes) : Bodies(shapes, std::nullopt) {}

    /// Only the listed pairs are. Throws std::out_of_range for an index that no body has, and std::invalid_argument for
    /// a body paired with itself.
    template <detail::BodyRange<T> Shapes = std::initializer_list<MeshOrConvex<T>>>
    BOXEN_INLINE Bodies(const Shapes& shapes, const std::vector<Pair>& pairs, const Execution& execution = {}) {
        hold(gathered(shapes), &pairs, execution);
    }
    template <detail::BodyRange<T> Shapes = std::initializer_list<MeshOrConvex<T>>>
    BOXEN_INLINE Bodies(const Shapes& shapes, std::nullopt_t /*all*/, const Execution& execution = {}) {
        hold(gathered(shapes), nullptr, execution);
    }

    [[nodiscard]] std::size_t size() const noexcept;

    /// For each configuration, whether the solids of some pair share a point, so also if one lies within the other.
    void collides(std::span<const Mat4<T>> poses, std::span<bool> results, const Execution& execution = {}) const;

    /// For each configuration, the pair with the least distance, if that is at most `max_distance`. Of equals, it is
    /// the first in the list. A floating-point distance may also come before the execution; an integer there is a
    /// count of threads.
    void separations(std::span<const Mat4<T>> poses, std::span<std::optional<BodySeparation<T>>> results,
                     const Execution& execution = {}, T max_distance = detail::stored_infinity<T>) const;
    template <std::floating_point Distance, detail::ExecutionLike How = Execution>
    BOXEN_INLINE void separations(std::span<const Mat4<T>> poses, std::span<std::optional<BodySeparation<T>>> results,
                                  Distance max_distance, const How& execution = {}) const {
        separations(poses, results, execution, static_cast<T>(max_distance));
    }

private:
    template <class Shapes>
    BOXEN_INLINE static auto gathered(const Shapes& shapes) {
        return detail::gather<MeshOrConvex<T>>(shapes, [](const MeshOrConvex<T>& body) { return body; });
    }

    void hold(std::span<const MeshOrConvex<T>> shapes, const std::vector<Pair>* pairs, const Execution& execution);

    std::shared_ptr<const detail::BodiesData<T>> data_;  // null when new or moved from, which both count as empty
};

using MeshOrConvexf = MeshOrConvex<float>;
using MeshOrConvexd = MeshOrConvex<double>;
using Bodiesf = Bodies<float>;
using Bodiesd = Bodies<double>;
using BodySeparationf = BodySeparation<float>;
using BodySeparationd = BodySeparation<double>;

}  // namespace boxen
