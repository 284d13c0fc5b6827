#pragma once

#include "boxen/detail/box_container.hpp"

namespace boxen {

/// Boxes laid out for vector scans. It costs nothing to build or change, and each query reads every box.
/// Pairs and long batches build a tree for that one call. Its verbs are those of detail::BoxContainer, and `mask`.
template <Real T>
class BoxArray : public detail::BoxContainer<T, detail::ArrayStore<T>> {
public:
    BoxArray() noexcept = default;

    /// One box for each Bounded thing, in order. A range of doubles does not go into floats.
    template <detail::RangeWithin<T> Range>
    // NOLINTNEXTLINE(bugprone-forwarding-reference-overload): the concept admits no container
    BOXEN_INLINE explicit BoxArray(Range&& items, const Execution& execution = {}) {
        this->build(detail::gather_boxes<T>(items), execution);
    }
    BOXEN_INLINE BoxArray(std::initializer_list<Box<T>> boxes, const Execution& execution = {}) {
        this->build(boxes, execution);
    }

    /// Sets bit i % 64 of word i / 64 if box i intersects the shape, and clears every other bit. Throws
    /// std::invalid_argument unless there are (size() + 63) / 64 words.
    void mask(const detail::Query<T>& shape, std::span<std::uint64_t> words) const;
};

template <BoundedRange Range>
BoxArray(Range&&, const Execution& = {}) -> BoxArray<detail::RealOfRange<Range>>;

using BoxArrayf = BoxArray<float>;
using BoxArrayd = BoxArray<double>;

}  // namespace boxen
