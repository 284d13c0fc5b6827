#pragma once

#include "boxen/detail/box_container.hpp"

namespace boxen {

/// A bounding-volume hierarchy that keeps itself fast as boxes move, come and go, with a little work at each change.
/// Its verbs are those of detail::BoxContainer.
template <Real T>
class BoxTree : public detail::BoxContainer<T, detail::TreeStore<T>> {
public:
    BoxTree() noexcept = default;

    /// One box for each Bounded thing, in order. A range of doubles does not go into floats.
    template <detail::RangeWithin<T> Range>
    // NOLINTNEXTLINE(bugprone-forwarding-reference-overload): the concept admits no container
    BOXEN_INLINE explicit BoxTree(Range&& items, const Execution& execution = {}) {
        this->build(detail::gather_boxes<T>(items), execution);
    }
    BOXEN_INLINE BoxTree(std::initializer_list<Box<T>> boxes, const Execution& execution = {}) {
        this->build(boxes, execution);
    }
};

template <BoundedRange Range>
BoxTree(Range&&, const Execution& = {}) -> BoxTree<detail::RealOfRange<Range>>;

using BoxTreef = BoxTree<float>;
using BoxTreed = BoxTree<double>;

}  // namespace boxen
