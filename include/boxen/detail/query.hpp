#pragma once

#include <span>
#include <variant>

#include "boxen/core.hpp"
#include "boxen/detail/function_ref.hpp"
#include "boxen/results.hpp"

namespace boxen::detail {

/// A frustum as a query that is decided by may_intersect.
template <Real T>
struct Culling {
    Frustum<T> frustum;
};

/// A moving box as a query that is decided by sweep.
template <Real T>
struct Swept {
    Box<T> box;
    Vec3<T> displacement;
};

/// Every shape that containers can be asked about. Each needs intersects(box, shape), and a lane filter in
/// src/boxes/filters.
template <Real T>
using Shape = std::variant<Vec3d, Box<T>, Line<T>, Plane<T>, Sphere<T>, Triangle<T>, Frustum<T>, Culling<T>, Swept<T>,
                           Interior<T>, OrientedBox<T>, Capsule<T>>;

template <class S, class Variant>
inline constexpr bool is_one_of = false;
template <class S, class... Shapes>
inline constexpr bool is_one_of<S, std::variant<Shapes...>> = (std::same_as<S, Shapes> || ...);

template <class S, class T>
concept Queryable = is_one_of<S, Shape<T>> || LineOf<S, T> || std::same_as<S, Vec3f>;

/// The parameter type that takes any shape.
template <Real T>
struct Query {
    Shape<T> shape;

    template <Queryable<T> S>
    BOXEN_INLINE Query(const S& any) noexcept : shape(stored(any)) {}
    BOXEN_INLINE Query(T x, T y, T z) noexcept : Query(Vec3<T>{x, y, z}) {}
    BOXEN_INLINE Query(const Vec3<T>& low, const Vec3<T>& high) noexcept : Query(Box<T>{low, high}) {}

private:
    template <class S>
    BOXEN_INLINE static auto stored(const S& any) noexcept {
        if constexpr (LineOf<S, T>) {
            return as_line(any);
        } else if constexpr (std::same_as<S, Vec3f>) {
            return Vec3d::from(any);
        } else {
            return any;
        }
    }
};

/// The parameter type that takes any ray or a segment.
template <Real T>
struct LineQuery {
    Line<T> line;

    template <LineOf<T> S>
    BOXEN_INLINE LineQuery(const S& any) noexcept : line(as_line(any)) {}
};

/// Takes indices a few at a time, and returns false to stop.
using IndexSink = FunctionRef<bool(std::span<const Index>)>;

/// Whether a box, triangle or instance takes part in a query.
using IndexTest = FunctionRef<bool(Index)>;

template <class Range, class T>
concept ShapeRange = Queryable<std::remove_cvref_t<decltype(std::declval<const Range&>()[0])>, T>;

/// Gives the shapes of a batch by index.
template <Real T>
using ShapeAt = FunctionRef<Query<T>(std::size_t)>;

/// The rays or the segments of a batch.
template <Real T>
struct Lines {
    const Ray<T>* rays = nullptr;
    const Segment<T>* segments = nullptr;
    std::size_t count = 0;

    BOXEN_INLINE Lines(std::span<const Ray<T>> all) noexcept : rays(all.data()), count(all.size()) {}
    BOXEN_INLINE Lines(std::span<const Segment<T>> all) noexcept : segments(all.data()), count(all.size()) {}

    [[nodiscard]] BOXEN_INLINE std::size_t size() const noexcept { return count; }
    [[nodiscard]] BOXEN_INLINE BOXEN_HOT Line<T> operator[](std::size_t i) const noexcept {
        return rays != nullptr ? as_line(rays[i]) : as_line(segments[i]);
    }
    [[nodiscard]] BOXEN_INLINE Lines subspan(std::size_t first, std::size_t length) const noexcept {
        return rays != nullptr ? Lines(std::span(rays + first, length)) : Lines(std::span(segments + first, length));
    }
};

inline namespace BOXEN_ABI {

/// With no test, all are.
inline bool is_kept(const IndexTest* keep, Index index) {
    return keep == nullptr || (*keep)(index);
}

/// The caller's predicate, with a plain bool for its result.
template <class Argument, class Keep>
auto as_test(Keep& keep) noexcept {
    return [&keep](Argument argument) { return static_cast<bool>(keep(argument)); };
}

/// An IndexSink that calls f(index), which may return false to stop.
template <class F>
auto each_index_to(F& f) noexcept {
    return [&f](std::span<const Index> indices) {
        for (const Index index : indices) {
            if (!goes_on(f, index)) return false;
        }
        return true;
    };
}

template <Real T>
BOXEN_HOT bool intersects(const Box<T>& box, const Culling<T>& culling) noexcept {
    return may_intersect(box, culling.frustum);
}

template <Real T>
bool intersects(const Box<T>& box, const Swept<T>& swept) noexcept {
    return first_impact(swept.box, swept.displacement, box).has_value();
}

}  // namespace BOXEN_ABI
}  // namespace boxen::detail
