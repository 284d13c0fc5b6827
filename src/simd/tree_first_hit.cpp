// The first box of a BoxTree that a line meets.

#include "simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/tree_first_hit.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "simd/traverse-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {
namespace {

template <Real T>
BOXEN_OUTLINED T entry_time_of(const Node<T>* nodes, const Node<T>& node, const Line<T>& line) {
    return entry_time(bounds_in_parent(nodes, node), line);
}

/// A reported time never falls from a box to one inside it, so a branch that can at best tie is outranked.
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

template <Real T>
constexpr FirstHitKernels<T> kernels_for{first_hit<T>, first_tested<T>};

BOXEN_KERNEL_TABLE(FirstHitKernels)

}  // namespace
}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
BOXEN_EXPORT_KERNELS(FirstHitKernels)
#endif
