#pragma once

#include <string>
#include <utility>

#include "boxen/containers/box_container.hpp"

namespace boxen {

template <Real T>
class BoxTree;

namespace detail {

template <Real T>
class TreeStore;
template <Real T>
struct TreeCalls;

template <class Range, class T>
concept ShapeRange = Queryable<ElementOf<const Range>, T>;

using PairSink = FunctionRef<bool(std::span<const std::pair<Index, Index>>)>;

/// For tests: what is wrong with the tree's structure, or "" if it is whole.
std::string first_broken_invariant(const BoxTree<float>& tree);
std::string first_broken_invariant(const BoxTree<double>& tree);

}  // namespace detail

/// A bounding-volume hierarchy that keeps itself fast as boxes move, come and go. Its verbs are those of
/// detail::BoxContainer, and the ones below.
/// `threads` is the most threads to use, 0 for all cores; no answer depends on it.
template <Real T>
class BoxTree : public detail::BoxContainer<T, detail::TreeStore<T>> {
public:
    BoxTree() noexcept = default;

    /// One box for each Bounded thing, in order. A range of doubles does not go into floats.
    template <detail::RangeWithin<T> Range>
    // NOLINTNEXTLINE(bugprone-forwarding-reference-overload): the concept admits no container
    BOXEN_INLINE explicit BoxTree(Range&& items, unsigned threads = 1) {
        this->build(detail::gather_boxes<T>(items), {threads});
    }
    BOXEN_INLINE BoxTree(std::initializer_list<Box<T>> boxes, unsigned threads = 1) { this->build(boxes, {threads}); }

    /// The k nearest boxes that are not empty, by distance and then index. None for a point that is not finite.
    [[nodiscard]] std::vector<Neighbor<T>> nearest(const Vec3<T>& point, std::size_t k = 1) const;
    /// The same, refilling the caller's vector.
    void nearest(const Vec3<T>& point, std::size_t k, std::vector<Neighbor<T>>& out) const;

    /// Every (i, j) with i < j whose boxes intersect, sorted.
    [[nodiscard]] std::vector<std::pair<Index, Index>> pairs(unsigned threads = 1) const;
    /// Every (i, j) for which box i here intersects box j of the other tree, sorted.
    [[nodiscard]] std::vector<std::pair<Index, Index>> pairs(const BoxTree& other, unsigned threads = 1) const;

    /// Calls f(i, j) for the same pairs in any order, on this thread and without allocating.
    /// f may return false to stop.
    template <std::invocable<Index, Index> F>
    BOXEN_INLINE void for_each_pair(F&& f) const {
        visit_pairs(nullptr, pair_by_pair(f));
    }
    template <std::invocable<Index, Index> F>
    BOXEN_INLINE void for_each_pair(const BoxTree& other, F&& f) const {
        visit_pairs(&other, pair_by_pair(f));
    }

    /// hits[i] = first_hit(rays[i]). Throws std::invalid_argument if the lengths differ.
    void first_hits(std::span<const Ray<T>> rays, std::span<std::optional<BoxHit<T>>> hits, unsigned threads = 1) const;
    void first_hits(std::span<const Segment<T>> segments, std::span<std::optional<BoxHit<T>>> hits,
                    unsigned threads = 1) const;

    /// hits[i] = any(rays[i]). Throws std::invalid_argument if the lengths differ.
    void any_hits(std::span<const Ray<T>> rays, std::span<bool> hits, unsigned threads = 1) const;
    void any_hits(std::span<const Segment<T>> segments, std::span<bool> hits, unsigned threads = 1) const;

    /// all_hits(ray) for each ray.
    [[nodiscard]] Lists<BoxHit<T>> all_hits_each(std::span<const Ray<T>> rays, unsigned threads = 1) const;
    [[nodiscard]] Lists<BoxHit<T>> all_hits_each(std::span<const Segment<T>> segments, unsigned threads = 1) const;

    /// find(shape) for each shape of a range that can be indexed.
    template <detail::ShapeRange<T> Shapes>
    [[nodiscard]] BOXEN_INLINE Lists<Index> find_each(const Shapes& shapes, unsigned threads = 1) const {
        const auto shape_at = [&](std::size_t i) { return detail::Query<T>(shapes[i]); };
        return find_indexed(static_cast<std::size_t>(std::size(shapes)), shape_at, threads);
    }

    /// nearest(point, k) for each point.
    template <detail::PointsWithin<T> Points = std::initializer_list<Vec3<T>>>
    [[nodiscard]] BOXEN_INLINE Lists<Neighbor<T>> nearest_each(Points&& points, std::size_t k = 1,
                                                               unsigned threads = 1) const {
        return nearest_to_points(detail::gather_points<T>(points), k, threads);
    }

private:
    friend detail::TreeCalls<T>;
    friend std::string detail::first_broken_invariant(const BoxTree<float>& tree);
    friend std::string detail::first_broken_invariant(const BoxTree<double>& tree);

    template <class F>
    BOXEN_INLINE static auto pair_by_pair(F& f) {
        return [&f](std::span<const std::pair<Index, Index>> found) {
            for (const auto& [i, j] : found) {
                if (!detail::goes_on(f, i, j)) return false;
            }
            return true;
        };
    }

    void visit_pairs(const BoxTree* other, detail::PairSink sink) const;
    [[nodiscard]] Lists<Index> find_indexed(std::size_t count, detail::ShapeAt<T> shape_at, unsigned threads) const;
    [[nodiscard]] Lists<Neighbor<T>> nearest_to_points(std::span<const Vec3<T>> points, std::size_t k,
                                                       unsigned threads) const;
};

template <BoundedRange Range, std::integral... Threads>
BoxTree(Range&&, Threads...) -> BoxTree<detail::RealOfRange<Range>>;

using BoxTreef = BoxTree<float>;
using BoxTreed = BoxTree<double>;

}  // namespace boxen
