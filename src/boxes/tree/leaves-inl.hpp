// The leaves of a BoxTree for each walk. An item is its box, so a value never falls from a box to one inside it.

#if defined(BOXEN_BOXES_TREE_LEAVES) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_BOXES_TREE_LEAVES
#undef BOXEN_BOXES_TREE_LEAVES
#else
#define BOXEN_BOXES_TREE_LEAVES
#endif

#include "boxes/filters/line-inl.hpp"
#include "boxes/kernels.hpp"
#include "bvh/traverse/keys-inl.hpp"
#include "bvh/traverse/pairs-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

/// Gives the sink the boxes that meet the shape, whose filter must have been included.
template <Real T, class S>
HWY_NOINLINE void visit_shape(BvhView<T> bvh, const S& shape, IndexSink sink, Meter& meter) {
    with_filter<T>(shape, [&](const auto& filter) BOXEN_LANE_LAMBDA {
        ExactStage<T, S> exact{shape, meter};
        walk_overlap(bvh, bvh.root(), filter, meter, [&](Leaf<T> leaf, unsigned lanes) BOXEN_LANE_LAMBDA {
            return give_items(leaf, exact_bits(leaf.boxes(), filter, exact, lanes), sink);
        });
    });
}

// The kernels for rays have these.
extern template void visit_shape(BvhView<float>, const Line<float>&, IndexSink, Meter&);
extern template void visit_shape(BvhView<double>, const Line<double>&, IndexSink, Meter&);

/// The reported times of a line's entrances.
template <Real T, class F>
struct BoxEntrances {
    const F& filter;
    const Line<T>& line;
    Meter& meter;

    [[nodiscard]] HWY_INLINE Verdicts screen(Leaf<T> leaf, unsigned lanes) const {
        return {lanes, sure_bits(leaf.boxes(), filter)};
    }

    [[nodiscard]] HWY_INLINE std::optional<T> evaluate(Leaf<T> leaf, unsigned lane, bool is_sure) const {
        if (HWY_UNLIKELY(!is_sure) && scalar_misses(leaf.boxes(), line, 1U << lane, meter) != 0) return std::nullopt;
        return entry_time(leaf.boxes().get(lane), line);
    }

    [[nodiscard]] HWY_INLINE static T farthest(T t) { return t; }
    [[nodiscard]] HWY_INLINE T least_value(const BoxLanes<T, node_width>& boxes) const {
        return entry_time_of(boxes, line);
    }

private:
    HWY_NOINLINE static T entry_time_of(const BoxLanes<T, node_width>& boxes, const Line<T>& line) {
        return entry_time(boxes.bounds(), line);
    }
};

template <Real T>
struct BoxDistances {
    const Vec3<T>& point;

    [[nodiscard]] HWY_INLINE static Verdicts screen(Leaf<T> /*leaf*/, unsigned lanes) { return {lanes, lanes}; }

    [[nodiscard]] HWY_INLINE std::optional<T> evaluate(Leaf<T> leaf, unsigned lane, bool /*is_sure*/) const {
        return boxen::distance(leaf.boxes().get(lane), point);
    }

    [[nodiscard]] HWY_INLINE static T farthest(T distance) { return distance; }
    [[nodiscard]] HWY_INLINE T least_value(const BoxLanes<T, node_width>& boxes) const {
        return boxen::distance(boxes.bounds(), point);
    }
};

/// The reported times of a moving box's impacts. With no least_value, all that tie are evaluated.
template <Real T>
struct BoxImpacts {
    ImpactTime<T> time_of;

    [[nodiscard]] HWY_INLINE static Verdicts screen(Leaf<T> /*leaf*/, unsigned lanes) { return {lanes, 0}; }

    [[nodiscard]] HWY_INLINE std::optional<T> evaluate(Leaf<T> leaf, unsigned lane, bool /*is_sure*/) const {
        return time_of(leaf.item(lane), leaf.boxes().get(lane));
    }

    [[nodiscard]] HWY_INLINE static T farthest(T t) { return t; }
};

/// Two boxes are a pair if one meets the other as an S.
template <Real T, class S>
struct BoxPairs {
    using BoxFilter = Filter<T, S>;
    static constexpr std::size_t most_held = 248;

    template <class Boxes>
    HWY_INLINE static const Boxes& boxes_of(bool /*is_of_first*/, const Boxes& boxes, Boxes& /*room*/) {
        return boxes;
    }

    HWY_INLINE static unsigned narrow(const PairProbe<T>& /*own*/, Leaf<T> /*node*/, unsigned lanes) { return lanes; }

    template <class Add>
    HWY_INLINE static bool pair_up(const PairProbe<T>& item, Leaf<T> leaf, unsigned lanes, const Add& add) {
        while (lanes != 0) {
            const Index other = leaf.item(take_lowest(lanes)), first = item.is_of_first ? item.index : other;
            add(first, first ^ item.index ^ other);
        }
        return true;
    }

    template <class Add>
    HWY_INLINE static bool pair_within(Leaf<T> /*leaf*/, unsigned /*lane*/, const Add& /*add*/) {
        return true;
    }
};

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
