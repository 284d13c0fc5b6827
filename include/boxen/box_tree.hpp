#pragma once

#include <string>

#include "boxen/containers/box_container.hpp"

namespace boxen {

template <Real T>
class BoxTree;

namespace detail {

template <Real T>
struct TreeCalls;

/// For tests: what is wrong with the tree's structure, or "" if it is whole.
std::string first_broken_invariant(const BoxTree<float>& tree);
std::string first_broken_invariant(const BoxTree<double>& tree);

}  // namespace detail

/// A bounding-volume hierarchy that keeps itself fast as boxes move, come and go, with a little work at each change.
/// Its verbs are those of detail::BoxContainer.
template <Real T>
class BoxTree : public detail::BoxContainer<T, detail::TreeStore<T>> {
    using Base = detail::BoxContainer<T, detail::TreeStore<T>>;

public:
    BoxTree() noexcept = default;

    /// One box for each Bounded thing, in order. A range of doubles does not go into floats.
    template <detail::RangeWithin<T> Range>
    // NOLINTNEXTLINE(bugprone-forwarding-reference-overload): the concept admits no container
    BOXEN_INLINE explicit BoxTree(Range&& items, unsigned threads = 1) {
        this->build(detail::gather_boxes<T>(items), {threads});
    }
    BOXEN_INLINE BoxTree(std::initializer_list<Box<T>> boxes, unsigned threads = 1) { this->build(boxes, {threads}); }

    // These take as the other tree anything that converts to one.
    using Base::for_each_pair;
    using Base::pairs;
    [[nodiscard]] BOXEN_INLINE std::vector<std::pair<Index, Index>> pairs(const BoxTree& other,
                                                                          unsigned threads = 1) const {
        return Base::pairs(other, threads);
    }
    template <std::invocable<Index, Index> F>
    BOXEN_INLINE void for_each_pair(const BoxTree& other, F&& f) const {
        Base::for_each_pair(other, f);
    }

private:
    friend detail::TreeCalls<T>;
    friend std::string detail::first_broken_invariant(const BoxTree<float>& tree);
    friend std::string detail::first_broken_invariant(const BoxTree<double>& tree);
};

template <BoundedRange Range, std::integral... Threads>
BoxTree(Range&&, Threads...) -> BoxTree<detail::RealOfRange<Range>>;

using BoxTreef = BoxTree<float>;
using BoxTreed = BoxTree<double>;

}  // namespace boxen
