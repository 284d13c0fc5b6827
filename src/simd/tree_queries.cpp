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

template <Real T, class S>
struct ShapeVisitor {
    static constexpr bool is_ordered = false;

    Filter<T, S> filter;
    const S& shape;
    IndexSink sink;

    HWY_INLINE unsigned reach(const Node<T>& node, T* /*keys*/) const { return maybe_bits(node.boxes, filter); }

    HWY_INLINE bool take(const Node<T>& node, unsigned lanes, const T* /*keys*/) const {
        Index found[node_width];
        std::size_t count = 0;
        for (lanes = exact_bits(node.boxes, filter, shape, lanes); lanes != 0;) {
            found[count++] = node.child[take_lowest(lanes)];
        }
        return count == 0 || sink({found, count});
    }
};

template <Real T, class S>
HWY_NOINLINE void visit_shape(const Node<T>* nodes, const S& shape, IndexSink sink) {
    const ShapeVisitor<T, S> visitor{Filter<T, S>(shape), shape, sink};
    if (!visitor.filter.meets_nothing()) traverse(nodes, 0, visitor);
}

template <Real T>
void visit(const Node<T>* nodes, const Shape<T>& shape, IndexSink sink) {
    std::visit([&](const auto& which) { visit_shape(nodes, which, sink); }, shape);
}

// Both searches below also skip a branch that can at best tie, if all its indices are higher. That is sound because a
// reported time or distance never falls from a box to one inside it, and it keeps a heap of equal boxes cheap.

template <Real T>
struct FirstHitVisitor : AlongLine<T> {
    const Node<T>* nodes;
    FirstHit<T>& first;

    HWY_INLINE bool take(const Node<T>& node, unsigned lanes, const T* keys) {
        const unsigned sure = sure_bits(node.boxes, this->filter);
        while (lanes != 0) {
            const unsigned lane = take_nearest(lanes, keys);
            if (keys[lane] > this->horizon) break;
            const Box<T> box = node.boxes.get(lane);
            if ((sure >> lane & 1) == 0 && !passes_through(box, first.line)) continue;
            if (first.offer(node.child[lane], box)) this->end_at(first.best->t);
        }
        return true;
    }

    [[nodiscard]] HWY_INLINE bool skips(T key, const Node<T>& node) const {
        if (key > this->horizon) return true;
        const Slabs<T>& slabs = this->filter.slabs;
        return first.best && above(key, slabs.slack, false) >= lesser(first.best->t, slabs.t_max) &&
               node.lowest > first.best->index &&
               entry_time(bounds_in_parent(nodes, node), first.line) >= first.best->t;
    }
};

template <Real T>
void first_hit(const Node<T>* nodes, FirstHit<T>& first) {
    FirstHitVisitor<T> visitor{AlongLine<T>(first.line), nodes, first};
    if (!visitor.filter.meets_nothing()) traverse(nodes, 0, visitor);
}

/// Keeps the best so far as a heap with the worst on top. Keys are squared distances.
template <Real T>
struct NearestVisitor {
    static constexpr bool is_ordered = true;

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
        while (lanes != 0) {
            const unsigned lane = take_nearest(lanes, keys);
            if (keys[lane] > horizon) break;
            offer({node.child[lane], boxen::distance(node.boxes.get(lane), point)});
        }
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
        ties_from = square_below(heap[0].distance);
    }

    [[nodiscard]] HWY_INLINE bool skips(T key, const Node<T>& node) const {
        return key > horizon || (key >= ties_from && count == heap.size() && node.lowest > heap[0].index &&
                                 boxen::distance(bounds_in_parent(nodes, node), point) >= heap[0].distance);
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
constexpr TreeKernels<T> kernels{visit<T>, first_hit<T>, nearest<T>, pairs<T>};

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
