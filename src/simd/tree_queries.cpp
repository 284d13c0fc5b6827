// The queries of a BoxTree by shape, by distance and for pairs.

#include <algorithm>

#include "simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/tree_queries.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "simd/filters-inl.hpp"
#include "simd/near_first-inl.hpp"
#include "simd/pairs-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {
namespace {

template <Real T, class F, class S>
struct ShapeVisitor {
    const F& filter;
    Referee<T, S> referee;
    IndexSink sink;

    HWY_INLINE unsigned reach(const Node<T>& node) const { return maybe_bits(node.boxes, filter); }

    HWY_INLINE bool take(const Node<T>& node, unsigned lanes) {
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

/// Keeps the best so far as a heap with the worst on top. Keys are squared distances.
/// A reported distance never falls from a box to one inside it, so a branch that can at best tie is outranked.
template <Real T>
struct NearestVisitor : NearFirst<T> {
    static constexpr bool has_signed_keys = false;

    const Node<T>* nodes;
    Vec3<T> point;
    std::span<Neighbor<T>> heap;
    std::size_t count = 0;
    T ties_from = endless<T>();

    HWY_INLINE unsigned reach(const Node<T>& node, T* keys) const {
        return lane_bits(node.boxes, [&](auto slice) BOXEN_LANE_LAMBDA {
            const auto squared = squared_distance(slice, point);
            slice.store(squared, keys);
            return hn::Le(squared, slice.splat(this->horizon));
        });
    }

    HWY_INLINE bool take(const Node<T>& node, unsigned lanes, const T* keys) {
        do {
            const unsigned lane = nearest_lane<false>(lanes, keys);
            offer({node.child[lane], boxen::distance(node.boxes.get(lane), point)});
            lanes &= lanes_up_to(node, keys, this->horizon) & ~(1U << lane);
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
        this->horizon = square_above(heap[0].distance * (1 + 8 * roundoff<T>));
        ties_from = greater(square_below(heap[0].distance), T{0});
    }

    [[nodiscard]] HWY_INLINE bool outranks(T key, const Node<T>& node) const {
        return key >= ties_from && count == heap.size() && node.lowest > heap[0].index &&
               boxen::distance(bounds_in_parent(nodes, node), point) >= heap[0].distance;
    }
};

template <Real T>
void nearest(const Node<T>* nodes, const Vec3<T>& point, std::span<Neighbor<T>> found) {
    NearestVisitor<T> visitor{{}, nodes, point, found};
    traverse_near_first(nodes, visitor, own_habit());
    std::sort_heap(found.begin(), found.end(), NearerNeighbor{});
}

template <Real T>
void pairs(const PairSearch<T>& search, PairTask task) {
    PairWalk<T>(search).run(task);
}

template <Real T>
constexpr TreeKernels<T> kernels_for{visit<T>, nearest<T>, pairs<T>};

BOXEN_KERNEL_TABLE(TreeKernels)

}  // namespace
}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
BOXEN_EXPORT_KERNELS(TreeKernels)
#endif
