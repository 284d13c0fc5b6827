#pragma once

#include <memory>
#include <string>
#include <utility>

#include "boxen/detail/batches.hpp"
#include "boxen/detail/gather.hpp"

namespace boxen::detail {

using PairSink = FunctionRef<bool(std::span<const std::pair<Index, Index>>)>;

template <Real T>
using ItemTest = FunctionRef<std::optional<T>(Index)>;

/// Whether boxes that only touch are a pair.
enum class Touching { counts, is_no_pair };

template <Real T>
class ArrayStore;
template <Real T>
class TreeStore;
template <Real T, class Store>
class BoxContainer;

/// The parameter type that takes a BoxTree or a BoxArray.
template <Real T>
struct AnyContainer {
    const BoxContainer<T, TreeStore<T>>* tree = nullptr;
    const BoxContainer<T, ArrayStore<T>>* array = nullptr;

    BOXEN_INLINE AnyContainer(const BoxContainer<T, TreeStore<T>>& any) noexcept : tree(&any) {}
    BOXEN_INLINE AnyContainer(const BoxContainer<T, ArrayStore<T>>& any) noexcept : array(&any) {}
};

/// What tests check of a tree.
struct TreeHealth {
    std::string first_broken_invariant;  ///< "" if it is whole
    std::uint64_t nodes_renewed;         ///< by upkeep, since it was last built whole
};

TreeHealth health_of(const BoxContainer<float, TreeStore<float>>& tree, bool checks_invariants = true);
TreeHealth health_of(const BoxContainer<double, TreeStore<double>>& tree, bool checks_invariants = true);

inline namespace BOXEN_ABI {

/// What the test of first_hit_with gave, as a time. A hit without one is at `start`.
template <Real T, class Result>
std::optional<T> as_time(Result&& result, T start) {
    using Plain = std::remove_cvref_t<Result>;
    if constexpr (std::same_as<Plain, bool> || std::same_as<Plain, std::optional<bool>>) {
        return result == true ? std::optional(start) : std::nullopt;
    } else {
        return std::forward<Result>(result);
    }
}

}  // namespace BOXEN_ABI

/// The verbs that BoxArray and BoxTree share. Each answer equals that of a plain loop over the scalar function.
///
/// A `shape` is a point, box, Interior, oriented box, ray, segment, plane, sphere, capsule, triangle or frustum; a
/// `line` is a ray or a segment. `const` calls may run at once. A callback may query the container, but not change it.
/// A call that throws changes nothing.
template <Real T, class Store>
class BoxContainer : public Batches<T, BoxContainer<T, Store>, BoxHit<T>> {
    using Pairs = std::vector<std::pair<Index, Index>>;

public:
    /// Slots, removed ones included.
    [[nodiscard]] std::size_t size() const noexcept;
    [[nodiscard]] BOXEN_INLINE bool empty() const noexcept { return size() == 0; }
    /// More than this throws std::length_error.
    [[nodiscard]] BOXEN_INLINE static constexpr std::size_t max_size() noexcept { return most_items; }
    [[nodiscard]] std::size_t memory_bytes() const noexcept;

    /// Makes room for `count` slots, so that no change up to that size has to move them all.
    void reserve(std::size_t count);
    /// Gives up all spare room, for which a tree is built anew. No index changes.
    void shrink_to_fit(const Execution& execution = {});

    /// Empty if removed. Here and below, an index that is not under size() throws std::out_of_range.
    [[nodiscard]] Box<T> operator[](std::size_t index) const;
    [[nodiscard]] bool is_removed(std::size_t index) const;
    /// The smallest box around all.
    [[nodiscard]] Box<T> bounds() const noexcept;

    /// Reuses the lowest removed index, else appends. No other index ever changes.
    Index insert(const Box<T>& box);
    /// An empty box keeps the slot. A removed index throws std::out_of_range, here and in `remove`.
    void update(std::size_t index, const Box<T>& box);
    void remove(std::size_t index);

    /// Moves every box. Removed slots stay removed. Throws std::invalid_argument unless there are size() boxes.
    template <RangeWithin<T> Range = std::initializer_list<Box<T>>>
    BOXEN_INLINE void refit(Range&& boxes, const Execution& execution = {}) {
        refit_boxes(gather_boxes<T>(boxes), execution);
    }

    /// The boxes that intersect the shape, ascending.
    [[nodiscard]] std::vector<Index> find(const Query<T>& shape) const;
    /// The same, refilling the caller's vector.
    void find(const Query<T>& shape, std::vector<Index>& out) const;
    [[nodiscard]] std::size_t count(const Query<T>& shape) const;
    [[nodiscard]] bool any(const Query<T>& shape) const;

    /// The same among the boxes for which keep(index) is true.
    template <std::predicate<Index> Keep>
    [[nodiscard]] BOXEN_INLINE bool any(const Query<T>& shape, Keep&& keep) const {
        bool is_found = false;
        for_each(shape, [&](Index index) {
            is_found = static_cast<bool>(keep(index));
            return !is_found;
        });
        return is_found;
    }

    /// Calls f(index) for the same boxes in any order, without allocating. f may return false to stop.
    template <std::invocable<Index> F>
    BOXEN_INLINE void for_each(const Query<T>& shape, F&& f) const {
        visit(shape, each_index_to(f));
    }

    /// The boxes that may_intersect the frustum, ascending.
    [[nodiscard]] BOXEN_INLINE std::vector<Index> cull(const Frustum<T>& view) const { return find(Culling<T>{view}); }
    BOXEN_INLINE void cull(const Frustum<T>& view, std::vector<Index>& out) const { find(Culling<T>{view}, out); }

    /// The entrance with the least t; of equals, the lowest index.
    [[nodiscard]] std::optional<BoxHit<T>> first_hit(const LineQuery<T>& line) const;

    /// The same among the boxes for which keep(index) is true.
    template <std::predicate<Index> Keep>
    [[nodiscard]] BOXEN_INLINE std::optional<BoxHit<T>> first_hit(const LineQuery<T>& line, Keep&& keep) const {
        return first_kept_hit(line.line, as_test<Index>(keep));
    }

    /// The first hit on the caller's primitives: test(index, line) gives an optional t for one whose box the line
    /// meets. An infinite t, or one outside the line's range, is a miss, and one below the box's entry is raised to it.
    /// The test may also give a bool: false is a miss, and true a hit at the entry.
    template <LineOf<T> S = Ray<T>, std::invocable<Index, const S&> Test>
    [[nodiscard]] BOXEN_INLINE std::optional<ItemHit<T>> first_hit_with(const S& line, Test&& test) const {
        const Line<T> range = as_line(line);
        return first_item_hit(range, [&](Index index) { return as_time(test(index, line), range.t_min); });
    }

    /// Every entrance, by t and then index.
    [[nodiscard]] std::vector<BoxHit<T>> all_hits(const LineQuery<T>& line) const;

    /// The contact with the least t; of equals, the lowest index. Its box overlaps no box that `moving` did not. Where
    /// it is on an edge, the normal is that of a face met at the same time, so that seams between tiles do not catch.
    [[nodiscard]] std::optional<BoxContact<T>> sweep(const Box<T>& moving, const Vec3<T>& displacement) const;

    /// The same among the boxes for which keep(index) is true.
    template <std::predicate<Index> Keep>
    [[nodiscard]] BOXEN_INLINE std::optional<BoxContact<T>> sweep(const Box<T>& moving, const Vec3<T>& displacement,
                                                                  Keep&& keep) const {
        return sweep_kept(moving, displacement, as_test<Index>(keep));
    }

    /// The k nearest boxes that are not empty, by distance and then index. None for a point that is not finite.
    [[nodiscard]] std::vector<Neighbor<T>> nearest(const Vec3<T>& point, std::size_t k = 1) const;
    /// The same, refilling the caller's vector.
    void nearest(const Vec3<T>& point, std::size_t k, std::vector<Neighbor<T>>& out) const;

    /// The same among the boxes for which keep(index) is true.
    template <std::predicate<Index> Keep>
    [[nodiscard]] BOXEN_INLINE std::vector<Neighbor<T>> nearest(const Vec3<T>& point, std::size_t k,
                                                                Keep&& keep) const {
        return nearest_kept(point, k, as_test<Index>(keep));
    }

    /// Every (i, j) with i < j whose boxes intersect, sorted.
    [[nodiscard]] BOXEN_INLINE Pairs pairs(const Execution& execution = {}) const {
        return list_pairs(nullptr, Touching::counts, execution);
    }
    /// Every (i, j) for which box i here intersects box j of the other container, sorted.
    [[nodiscard]] BOXEN_INLINE Pairs pairs(AnyContainer<T> other, const Execution& execution = {}) const {
        return list_pairs(&other, Touching::counts, execution);
    }

    /// Those of the pairs for which interiors_intersect, so that adjacent tiles are none.
    [[nodiscard]] BOXEN_INLINE Pairs interior_pairs(const Execution& execution = {}) const {
        return list_pairs(nullptr, Touching::is_no_pair, execution);
    }
    [[nodiscard]] BOXEN_INLINE Pairs interior_pairs(AnyContainer<T> other, const Execution& execution = {}) const {
        return list_pairs(&other, Touching::is_no_pair, execution);
    }

    /// Calls f(i, j) for each of `pairs`, in any order and on this thread. f may return false to stop. Among trees it
    /// does not allocate.
    template <std::invocable<Index, Index> F>
    BOXEN_INLINE void for_each_pair(F&& f) const {
        visit_pairs(nullptr, pair_by_pair(f));
    }
    template <std::invocable<Index, Index> F>
    BOXEN_INLINE void for_each_pair(AnyContainer<T> other, F&& f) const {
        visit_pairs(&other, pair_by_pair(f));
    }

    /// nearest(point, k) for each point. The batches of lines and shapes are those of Batches.
    template <PointsWithin<T> Points = std::initializer_list<Vec3<T>>>
    [[nodiscard]] BOXEN_INLINE Lists<Neighbor<T>> nearest_each(Points&& points, std::size_t k = 1,
                                                               const Execution& execution = {}) const {
        return nearest_to_points(gather_points<T>(points), k, execution);
    }

protected:
    BoxContainer() noexcept;
    BoxContainer(const BoxContainer& other);
    BoxContainer(BoxContainer&& other) noexcept;
    BoxContainer& operator=(const BoxContainer& other);
    BoxContainer& operator=(BoxContainer&& other) noexcept;
    ~BoxContainer();

    /// Fills a new container.
    void build(std::span<const Box<T>> boxes, const Execution& execution);
    [[nodiscard]] const Store& store() const noexcept;

private:
    template <Real, class>
    friend class BoxContainer;
    friend TreeHealth health_of(const BoxContainer<float, TreeStore<float>>& tree, bool checks_invariants);
    friend TreeHealth health_of(const BoxContainer<double, TreeStore<double>>& tree, bool checks_invariants);
    friend Batches<T, BoxContainer, BoxHit<T>>;
    struct State;

    template <class F>
    BOXEN_INLINE static auto pair_by_pair(F& f) {
        return [&f](std::span<const std::pair<Index, Index>> found) {
            for (const auto& [i, j] : found) {
                if (!goes_on(f, i, j)) return false;
            }
            return true;
        };
    }

    [[nodiscard]] const State& state() const noexcept;
    void refit_boxes(std::span<const Box<T>> boxes, const Execution& execution);
    void visit(const Query<T>& shape, IndexSink sink) const;
    [[nodiscard]] std::optional<BoxHit<T>> first_kept_hit(const Line<T>& line, IndexTest keep) const;
    [[nodiscard]] std::optional<ItemHit<T>> first_item_hit(const Line<T>& line, ItemTest<T> test) const;
    [[nodiscard]] std::optional<BoxContact<T>> sweep_kept(const Box<T>& moving, const Vec3<T>& displacement,
                                                          IndexTest keep) const;
    [[nodiscard]] std::vector<Neighbor<T>> nearest_kept(const Vec3<T>& point, std::size_t k, IndexTest keep) const;
    template <class F>
    auto with_searches(std::size_t count, const Execution& execution, const F& f) const;
    template <class F>
    auto with_trees(const AnyContainer<T>* other, const Execution& execution, const F& f) const;
    [[nodiscard]] Pairs list_pairs(const AnyContainer<T>* other, Touching touching, const Execution& execution) const;
    void visit_pairs(const AnyContainer<T>* other, PairSink sink) const;
    [[nodiscard]] Lists<Neighbor<T>> nearest_to_points(std::span<const Vec3<T>> points, std::size_t k,
                                                       const Execution& execution) const;

    std::unique_ptr<State> state_;  // null when new or moved from, which both count as empty
};

}  // namespace boxen::detail
