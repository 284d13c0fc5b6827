// The first box of a BoxTree that a line meets.

#include <algorithm>

#include "simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/tree_first_hit.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "simd/line_filter-inl.hpp"
#include "simd/near_first-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {
namespace {

template <Real T>
BOXEN_OUTLINED T entry_time_of(const Node<T>* nodes, const Node<T>& node, const Line<T>& line) {
    return entry_time(bounds_in_parent(nodes, node), line);
}

/// Offers each box as it is reached. A reported time never falls from a box to one inside it, so a branch that can at
/// best tie is outranked.
template <Real T, class F, bool HasTest>
struct FirstHitVisitor : AlongLine<T, F> {
    const Node<T>* nodes;
    FirstHit<T>& first;
    T ties_from = endless<T>();  // a key; only a hint of where the check pays

    HWY_INLINE bool take(const Node<T>& node, unsigned lanes, const T* keys) {
        const unsigned sure = sure_bits(node.boxes, this->filter);
        do {
            const unsigned lane = nearest_lane<F::has_signed_keys>(lanes, keys);
            lanes ^= 1U << lane;
            if (HWY_UNLIKELY((sure >> lane & 1) == 0) && scalar_misses(node.boxes, first.line, 1U << lane) != 0)
                continue;
            ties_from = lesser(ties_from, keys[lane]);
            if (!first.template offer<HasTest>(node.child[lane], node.boxes.get(lane))) continue;
            this->end_at(first.best.t);
            lanes &= lanes_up_to(node, keys, this->horizon);
        } while (lanes != 0);
        return true;
    }

    [[nodiscard]] HWY_INLINE bool outranks(T key, const Node<T>& node) const {
        return key >= ties_from && node.lowest > first.best.index &&
               entry_time_of(nodes, node, first.line) >= first.best.t;
    }
};

template <Real T>
HWY_NOINLINE void offer_all(FirstHit<T>& first, const Node<T>& node, unsigned lanes) {
    while (lanes != 0) {
        const unsigned lane = take_lowest(lanes);
        first.template offer<false>(node.child[lane], node.boxes.get(lane));
    }
}

template <Real T>
HWY_NOINLINE std::optional<BoxHit<T>> first_of(FirstHit<T>& first, const Node<T>& node, unsigned lanes) {
    offer_all(first, node, lanes);
    return first.box_hit();
}

/// The same for one lane and no rival, which needs no loop.
template <Real T>
HWY_NOINLINE std::optional<BoxHit<T>> only_hit(const Line<T>& line, const Node<T>& node, unsigned lane) {
    return hit_on(node.child[lane], node.boxes.get(lane), line);
}

/// Prunes by the Beam's own bounds on a time, and lets the boxes that may be first wait for their reported times. These
/// are then worked out once at the end, unless boxes of two nodes are too close to tell apart.
template <Real T>
struct BeamVisitor : FirstHitVisitor<T, Beam<T>, false> {
    const Node<T>* waiting_node = nullptr;
    unsigned waiting = 0;
    T waiting_keys[node_width] = {};

    HWY_INLINE bool take(const Node<T>& node, unsigned lanes, const T* keys) {
        const unsigned unsure = lanes & ~sure_bits(node.boxes, this->filter);
        if (HWY_UNLIKELY(unsure != 0)) lanes ^= scalar_misses(node.boxes, this->first.line, unsure);
        this->end_at(
            lowest_in(node, lanes, [&](auto slice) BOXEN_LANE_LAMBDA { return this->filter.late_key(slice); }));
        const unsigned rivals = waiting & lanes_up_to(node, waiting_keys, this->horizon);
        if (HWY_UNLIKELY(rivals != 0)) {
            offer_all(this->first, *waiting_node, rivals);
            this->end_at(this->first.best.t);
            this->ties_from = lowest_key(node, rivals, waiting_keys);
        }
        waiting_node = &node;
        waiting = lanes & lanes_up_to(node, keys, this->horizon);
        std::copy_n(keys, node_width, waiting_keys);
        return true;
    }
};

template <Real T>
HWY_NOINLINE std::optional<BoxHit<T>> general_first_hit(const Node<T>* nodes, const Line<T>& line) {
    FirstHit<T> first{line};
    with_general_filter<T>(line, [&]<class F>(F& filter) BOXEN_LANE_LAMBDA {
        FirstHitVisitor<T, F, false> visitor{AlongLine<T, F>(filter), nodes, first};
        traverse_near_first(nodes, visitor, own_habit());
    });
    return first.box_hit();
}

template <Real T>
std::optional<BoxHit<T>> first_hit(const Node<T>* nodes, const Line<T>& line) {
    Habit& habit = own_habit();
    Beam<T> beam(opaque(line));
    if (HWY_UNLIKELY(!beam.is_usable)) return general_first_hit(nodes, line);
    FirstHit<T> first{line};
    BeamVisitor<T> visitor{{AlongLine<T, Beam<T>>(beam), nodes, first}};
    traverse_near_first(nodes, visitor, habit);
    if (visitor.waiting_node == nullptr) return std::nullopt;
    if (is_hit(first.best) || !std::has_single_bit(visitor.waiting))
        return first_of(first, *visitor.waiting_node, visitor.waiting);
    return only_hit(line, *visitor.waiting_node, take_lowest(visitor.waiting));
}

template <Real T>
void first_tested(const Node<T>* nodes, FirstHit<T>& first) {
    Habit& habit = own_habit();
    with_filter<T>(first.line, [&]<class F>(F& filter) BOXEN_LANE_LAMBDA {
        FirstHitVisitor<T, F, true> visitor{AlongLine<T, F>(filter), nodes, first};
        traverse_near_first(nodes, visitor, habit);
    });
}

template <Real T>
constexpr FirstHitKernels<T> kernels_for{first_hit<T>, first_tested<T>};

BOXEN_KERNEL_TABLE(FirstHitKernels)

}  // namespace
}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
BOXEN_EXPORT_KERNELS(FirstHitKernels)
#endif
