#pragma once

// From the caller's ranges to the arrays that the compiled library takes.

#include <span>
#include <vector>

#include "boxen/core.hpp"

namespace boxen::detail {

/// The most boxes or triangles in one container. A place in a tree, eight to a node, must fit an Index.
inline constexpr std::size_t most_items = 500'000'000;

template <class Range>
using RealOfRange = decltype(BoxFor<ElementOf<Range>>::min.x);

/// A range of Bounded things that T holds without rounding.
template <class Range, class T>
concept RangeWithin = BoundedRange<Range> && sizeof(RealOfRange<Range>) <= sizeof(T);

template <class Range, class T>
concept PointsWithin = RangeWithin<Range, T> && PointRange<Range>;

inline namespace BOXEN_ABI {

inline void require_within_limit(std::size_t count) {
    if (count > most_items) fail<std::length_error>("boxen: a container holds at most 500,000,000 items");
}

/// The range as a span of Item if it is one already, else a vector of convert(element).
template <class Item, class Range, class Convert>
auto gather(Range& range, const Convert& convert, std::size_t elements_per_item = 1) {
    if constexpr (requires { std::size(range); }) {
        require_within_limit(static_cast<std::size_t>(std::size(range)) / elements_per_item);
    }
    if constexpr (std::is_constructible_v<std::span<const Item>, Range&>) {
        return std::span<const Item>(range);
    } else {
        std::vector<Item> items;
        if constexpr (requires { std::size(range); }) items.reserve(static_cast<std::size_t>(std::size(range)));
        for (const auto& element : range) {
            require_within_limit(items.size() / elements_per_item + 1);
            items.push_back(convert(element));
        }
        return items;
    }
}

template <Real T, class Range>
auto gather_boxes(Range& range) {
    return gather<Box<T>>(range, [](const auto& x) { return Box<T>::from(bounds_of(x)); });
}

template <Real T, class Range>
auto gather_points(Range& range) {
    return gather<Vec3<T>>(range, [](const auto& point) { return Vec3<T>::from(point); });
}

}  // namespace BOXEN_ABI
}  // namespace boxen::detail
