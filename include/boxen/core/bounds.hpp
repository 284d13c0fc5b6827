#pragma once

// bounds_of for points, boxes, the caller's types, and ranges of them. Each other shape has its own, beside it.

#include <initializer_list>
#include <iterator>

#include "boxen/core/transform.hpp"

namespace boxen {

/// Specialise this, with `static Box<T> bounds(const X&)`, for a type that cannot be given a member `bounds()`.
template <class X>
struct bounds_traits {};

namespace detail {

template <class B>
concept AnyBox = std::same_as<std::remove_cvref_t<B>, Boxf> || std::same_as<std::remove_cvref_t<B>, Boxd>;

template <class X>
concept HasBoundsTraits = AnyBox<decltype(bounds_traits<X>::bounds(std::declval<const X&>()))>;

template <class X>
concept HasBoundsMember = AnyBox<decltype(std::declval<const X&>().bounds())>;

template <class X>
concept KnowsItsBounds = HasBoundsTraits<X> || HasBoundsMember<X> || AnyBox<X>;

template <class X>
concept PlainlyBounded = KnowsItsBounds<X> || PointLike<X>;

template <class V>
struct Coordinate {
    using Type = std::remove_cvref_t<decltype(std::declval<const V&>()[0])>;
};
template <HasXyz V>
struct Coordinate<V> {
    using Type = std::remove_cvref_t<decltype(V::x)>;
};

/// float for a point of floats, else double.
template <class V>
using RealFor =
    std::conditional_t<std::same_as<typename Coordinate<std::remove_cvref_t<V>>::Type, float>, float, double>;

template <class Range>
using ElementOf = std::remove_cvref_t<decltype(*std::begin(std::declval<Range&>()))>;

template <class Range>
concept PointRange = PointLike<ElementOf<Range>>;

}  // namespace detail

inline namespace BOXEN_ABI {

/// The box of one point (empty if that is not finite), of a box, or of a type with `bounds()` or `bounds_traits`.
template <detail::PlainlyBounded X>
[[nodiscard]] constexpr auto bounds_of(const X& x) {
    if constexpr (detail::HasBoundsTraits<X>) {
        return bounds_traits<X>::bounds(x);
    } else if constexpr (detail::HasBoundsMember<X>) {
        return x.bounds();
    } else if constexpr (detail::AnyBox<X>) {
        return x;
    } else {
        return Box<detail::RealFor<X>>::from_point(Vec3<detail::RealFor<X>>::from(x));
    }
}

}  // namespace BOXEN_ABI

/// One thing that has a box: a point, a shape that is not endless, or a type with `bounds()` or `bounds_traits`.
template <class X>
concept Bounded = detail::AnyBox<decltype(bounds_of(std::declval<const X&>()))>;

template <class Range>
concept BoundedRange = Bounded<detail::ElementOf<Range>>;

namespace detail {

template <Bounded X>
using BoxFor = decltype(bounds_of(std::declval<const X&>()));

/// A range that has bounds of its own is one thing, not many.
template <class Range>
concept RangeToMerge = BoundedRange<Range> && !PlainlyBounded<std::remove_cvref_t<Range>>;

inline namespace BOXEN_ABI {

/// A point's image, in the wider of the two types.
template <PointLike V, Real T>
auto image_of(const V& point, const Mat4<T>& matrix) {
    using Wide = std::common_type_t<RealFor<V>, T>;
    if constexpr (std::same_as<Wide, T>) {
        return transformed(Vec3<T>::from(point), matrix);
    } else {
        Mat4<Wide> wide;
        for (int i = 0; i < 16; ++i) wide(i / 4, i % 4) = matrix(i / 4, i % 4);
        return detail::image_of(point, wide);
    }
}

/// box.merge(bounds_of(x)) for a box that began as Box{}. That is neutral as it stands, so only x needs a check.
template <Real T, Bounded X>
BOXEN_HOT constexpr void gather(Box<T>& box, const X& x) {
    if constexpr (PointLike<X> && !KnowsItsBounds<X>) {
        // Pinned, or GCC loads them as integers for the sake of the rare test below, at twice the cost.
        const auto point = pin_each(Vec3<T>::from(x));
        // One test of the sum serves for all three, unless that overflows.
        if ((std::is_constant_evaluated() || !is_finite(pin(point.x + point.y) + point.z)) && !is_valid(point))
            [[unlikely]] {
            return;
        }
        box = spanning(box, Box<T>{point, point});
    } else {
        if (const auto other = bounds_of(x); !other.is_empty()) box = spanning(box, other);
    }
}

/// Keeps a loop's six bounds in registers. Else they live in the caller's memory, or GCC packs them into vectors for
/// the caller's sake and takes them apart again at every step.
template <Real T>
BOXEN_HOT constexpr Box<T> copy_of(const Box<T>& box) noexcept {
    return {pin_each(box.min), pin_each(box.max)};
}

template <class Range>
constexpr auto merge_all(Range& range) {
    BoxFor<ElementOf<Range>> box;
    for (const auto& element : range) detail::gather(box, element);
    return detail::copy_of(box);
}

/// points(index) for a callback, else points[index], checked against the size if there is one.
template <class Points, class I>
constexpr decltype(auto) point_at(Points& points, I index) {
    if constexpr (requires { points[0]; }) {
        if constexpr (requires { std::size(points); }) {
            if (static_cast<std::size_t>(index) >= static_cast<std::size_t>(std::size(points))) {
                fail<std::out_of_range>("boxen: bounds_of_indexed has an index past the last point");
            }
        }
        return points[static_cast<std::size_t>(index)];
    } else {
        return points(index);
    }
}

/// The bounds of get(index) over the indices that are not negative.
template <class Indices, class Get>
constexpr auto merge_indexed(Indices& indices, const Get& get) {
    decltype(bounds_of(get(*std::begin(indices)))) box;
    for (const std::integral auto index : indices) {
        if (std::cmp_greater_equal(+index, 0)) detail::gather(box, get(index));
    }
    return detail::copy_of(box);
}

}  // namespace BOXEN_ABI
}  // namespace detail

inline namespace BOXEN_ABI {

/// The smallest box around a range of Bounded things. Points that are not finite are skipped.
template <detail::RangeToMerge Range>
[[nodiscard]] constexpr auto bounds_of(Range&& range) {
    return detail::merge_all(range);
}

template <Bounded X>
[[nodiscard]] constexpr auto bounds_of(std::initializer_list<X> list) {
    return detail::merge_all(list);
}

/// The bounds of transformed(point, matrix) over a range of points. Images that are not finite are skipped.
template <detail::PointRange Range, Real T>
[[nodiscard]] auto bounds_of(Range&& points, const Mat4<T>& matrix) {
    decltype(bounds_of(detail::image_of(*std::begin(points), matrix))) box;
    for (const auto& point : points) detail::gather(box, detail::image_of(point, matrix));
    return detail::copy_of(box);
}

/// The bounds of get(0) to get(count - 1).
template <std::integral Count, std::invocable<Count> Get>
[[nodiscard]] constexpr auto bounds_of(Count count, Get&& get) {
    decltype(bounds_of(get(count))) box;
    for (Count i = 0; i < count; ++i) detail::gather(box, get(i));
    return detail::copy_of(box);
}

/// The bounds of the points that the indices name; negative ones are skipped. `points` is indexed or called. An index
/// past its size throws std::out_of_range.
template <class Indices = std::initializer_list<int>, class Points>
[[nodiscard]] constexpr auto bounds_of_indexed(Indices&& indices, Points&& points) {
    return detail::merge_indexed(indices,
                                 [&](auto index) -> decltype(auto) { return detail::point_at(points, index); });
}

template <class Indices = std::initializer_list<int>, class Points, Real T>
[[nodiscard]] auto bounds_of_indexed(Indices&& indices, Points&& points, const Mat4<T>& matrix) {
    return detail::merge_indexed(indices,
                                 [&](auto index) { return detail::image_of(detail::point_at(points, index), matrix); });
}

}  // namespace BOXEN_ABI
}  // namespace boxen
