// The queries of a BoxTree, each a small visitor.

#include <algorithm>

#include "simd/dispatch.hpp"
#include "simd/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/tree_queries.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "simd/filters-inl.hpp"
#include "simd/pairs-inl.hpp"
#include "simd/traverse-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {
namespace {

template <Real T, class F, class S>
struct ShapeVisitor {
    static constexpr bool is_ordered = false;

    const F& filter;
    Referee<T, S> referee;
    IndexSink sink;

    HWY_INLINE unsigned reach(const Node<T>& node, T* /*keys*/) const { return maybe_bits(node.boxes, filter); }

    HWY_INLINE bool take(const Node<T>& node, unsigned lanes, const T* /*keys*/) {
        Index found[node_width];
        std::size_t count = 0;
        for (lanes = exact_bits(node.boxes, filter, referee, lanes); lanes != 0;) {
            found[count++] = node.child[take_lowest(lanes)];
        }
        return count == 0 || sink({found, count});
    }
};

template <Real T, class S>
HWY_NOINLINE void visit_shape(const Node<T>* nodes, const S& shape, IndexSink sink) {
    with_filter<T>(shape, [&]<class F>(const F& filter) BOXEN_LANE_LAMBDA {
        ShapeVisitor<T, F, S> visitor{filter, {shape}, sink};
        traverse(nodes, 0, visitor);
    });
}

template <Real T>
void visit(const Node<T>* nodes, const Shape<T>& shape, IndexSink sink) {
    std::visit([&](const auto& which) { visit_shape(nodes, which, sink); }, shape);
}

// Both searches below also skip a branch that can at best tie, if all its indices are higher. That is sound because a
// reported time or distance never falls from a box to one inside it, and it keeps a heap of equal boxes cheap.

template <Real T>
BOXEN_OUTLINED T entry_time_of(const Node<T>* nodes, const Node<T>& node, const Line<T>& line) {
    return entry_time(bounds_in_parent(nodes, node), line);
}

template <Real T, class F, bool HasTest>
struct FirstHitVisitor : AlongLine<T, F> {
    const Node<T>* nodes;
    FirstHit<T>& first;
    std::uint32_t ties_from = ~std::uint32_t{0};  // a rank; only a hint of where the check pays

    HWY_INLINE bool take(const Node<T>& node, unsigned lanes, const T* keys) {
        const unsigned sure = sure_bits(node.boxes, this->filter);
        do {
            const unsigned lane = nearest_lane<F::has_signed_keys>(lanes, keys);
            lanes ^= 1U << lane;
            if (HWY_UNLIKELY((sure >> lane & 1) == 0) && scalar_misses(node.boxes, first.line, 1U << lane) != 0)
                continue;
            if (!first.template offer<HasTest>(node.child[lane], node.boxes.get(lane))) continue;
            this->end_at(first.best.t);
            ties_from = rank_of<F::has_signed_keys>(keys[lane]);
            lanes &= lanes_up_to(node, keys, this->horizon);
        } while (lanes != 0);
        return true;
    }

    [[nodiscard]] HWY_INLINE bool outranks(std::uint32_t rank, const Node<T>& node) const {
        return rank >= ties_from && node.lowest > first.best.index &&
               entry_time_of(nodes, node, first.line) >= first.best.t;
    }
};

template <Real T, bool HasTest>
HWY_INLINE void search_first(const Node<T>* nodes, FirstHit<T>& first) {
    with_filter<T>(first.line, [&]<class F>(F& filter) BOXEN_LANE_LAMBDA {
        FirstHitVisitor<T, F, HasTest> visitor{{filter}, nodes, first};
        traverse(nodes, 0, visitor);
    });
}

template <Real T>
std::optional<BoxHit<T>> first_hit(const Node<T>* nodes, const Line<T>& line) {
    FirstHit<T> first{line};
    search_first<T, false>(nodes, first);
    return first.box_hit();
}

template <Real T>
void first_tested(const Node<T>* nodes, FirstHit<T>& first) {
    search_first<T, true>(nodes, first);
}

/// Keeps the best so far as a heap with the worst on top. Keys are squared distances.
template <Real T>
struct NearestVisitor {
    static constexpr bool is_ordered = true;
    static constexpr bool has_signed_keys = false;

    const Node<T>* nodes;
    Vec3<T> point;
    std::span<Neighbor<T>> heap;
    std::size_t count = 0;
    T horizon = endless<T>();
    T ties_from = endless<T>();

    HWY_INLINE unsigned reach(const Node<T>& node, T* keys) const {
        return lane_bits(node.boxes, [&](auto slice) BOXEN_LANE_LAMBDA {
            const auto squared = squared_distance(slice, point);
            slice.store(squared, keys);
            return hn::Le(squared, slice.splat(horizon));
        });
    }

    HWY_INLINE bool take(const Node<T>& node, unsigned lanes, const T* keys) {
        do {
            const unsigned lane = nearest_lane<false>(lanes, keys);
            offer({node.child[lane], boxen::distance(node.boxes.get(lane), point)});
            lanes &= lanes_up_to(node, keys, horizon) & ~(1U << lane);
        } while (lanes != 0);
        return true;
    }

    HWY_INLINE void offer(const Neighbor<T>& neighbor) {
        if (count == heap.size()) {
            if (!NearerNeighbor{}(neighbor, heap[0])) return;
            std::pop_heap(heap.data(), heap.data() + count--, NearerNeighbor{});
        }
        heap[count++] = neighbor;
        std::push_heap(heap.data(), heap.data() + count, NearerNeighbor{});
        if (count < heap.size()) return;
        // A reported distance is within 4 u, so a box that is truly 8 u farther reports more.
        horizon = square_above(heap[0].distance * (1 + 8 * roundoff<T>));
        ties_from = greater(square_below(heap[0].distance), T{0});
    }

    [[nodiscard]] HWY_INLINE bool outranks(std::uint32_t rank, const Node<T>& node) const {
        return rank >= rank_of<false>(ties_from) && count == heap.size() && node.lowest > heap[0].index &&
               boxen::distance(bounds_in_parent(nodes, node), point) >= heap[0].distance;
    }
};

template <Real T>
void nearest(const Node<T>* nodes, const Vec3<T>& point, std::span<Neighbor<T>> found) {
    NearestVisitor<T> visitor{nodes, point, found};
    traverse(nodes, 0, visitor);
    std::sort_heap(found.begin(), found.end(), NearerNeighbor{});
}

template <Real T>
void pairs(const PairSearch<T>& search, PairTask task) {
    PairWalk<T>(search).run(task);
}

template <Real T>
constexpr TreeKernels<T> kernels{visit<T>, first_hit<T>, first_tested<T>, nearest<T>, pairs<T>};

const KernelPair<TreeKernels>& tree_table() {
    static constexpr KernelPair<TreeKernels> table{kernels<float>, kernels<double>};
    return table;
}

}  // namespace
}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace boxen::detail {

HWY_EXPORT(tree_table);

const KernelPair<TreeKernels>& tree_kernels() {
    return BOXEN_DISPATCH(tree_table)();
}

}  // namespace boxen::detail
#endif
