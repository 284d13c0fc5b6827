#pragma once

#include "boxen/containers/box_container.hpp"

namespace boxen {

namespace detail {
template <Real T>
class ArrayStore;
}

/// Boxes laid out for vector scans. It costs nothing to build or change, and each query reads every box.
/// Its verbs are those of detail::BoxContainer, and `mask`.
template <Real T>
class BoxArray : public detail::BoxContainer<T, detail::ArrayStore<T>> {
public:
    BoxArray() noexcept = default;

    /// One box for each Bounded thing, in order. A range of doubles does not go into floats.
    template <detail::RangeWithin<T> Range>
    // NOLINTNEXTLINE(bugprone-forwarding-reference-overload): the concept admits no container
    BOXEN_INLINE explicit BoxArray(Range&& items) {
        this->build(detail::gather_boxes<T>(items), {});
    }
    BOXEN_INLINE BoxArray(std::initializer_list<Box<T>> boxes) { this->build(boxes, {}); }

    /// Sets bit i % 64 of word i / 64 if box i intersects the shape, and clears every other bit. Throws
    /// std::invalid_argument unless there are (size() + 63) / 64 words.
    void mask(const detail::Query<T>& shape, std::span<std::uint64_t> words) const;
};

template <BoundedRange Range>
BoxArray(Range&&) -> BoxArray<detail::RealOfRange<Range>>;

using BoxArrayf = BoxArray<float>;
using BoxArrayd = BoxArray<double>;

}  // namespace boxen
