// Collectors that take a node's items side by side, and so can often do without their values.

#if defined(BOXEN_BVH_TRAVERSE_LANE_COLLECTORS) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_BVH_TRAVERSE_LANE_COLLECTORS
#undef BOXEN_BVH_TRAVERSE_LANE_COLLECTORS
#else
#define BOXEN_BVH_TRAVERSE_LANE_COLLECTORS
#endif

#include "bvh/traverse/near_to_far-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

/// Stops at the first match. Its leaves also have surely_match(node, lanes): of lanes that the screen is sure of, some
/// that `evaluate` would give a value.
template <Real T>
struct AnyMatch {
    bool is_found = false;

    template <class Search>
    HWY_INLINE bool take(Search& search, const Node<T>& node, unsigned lanes, const T* /*keys*/) {
        auto [maybe, sure] = search.leaves.screen(node, lanes);
        is_found = search.leaves.surely_match(node, maybe & sure) != 0;
        while (!is_found && maybe != 0) {
            const unsigned lane = take_lowest(maybe);
            is_found = search.leaves.evaluate(node, lane, has_bit(sure, lane)).has_value();
        }
        return !is_found;
    }
};

/// Prunes by bounds on the values, and lets the items that may be best wait. They are evaluated only if a rival comes
/// too close to tell apart. Its leaves also have
///   confirm(node, lanes)      the matches among the items;
///   value_above(node, lanes)  a value that one of those does not exceed;
///   exact()                   a small object whose value_of_match(node, lane) evaluates one.
template <Real T>
class DeferredClosest {
public:
    [[nodiscard]] HWY_INLINE Rank<T> bound() const { return closest_.bound(); }

    template <class Search>
    HWY_INLINE bool take(Search& search, const Node<T>& node, unsigned lanes, const T* keys) {
        lanes = search.leaves.confirm(node, lanes);
        search.metric.limit_to(search.leaves.value_above(node, lanes));
        const unsigned rivals = waiting_ & lanes_up_to(waiting_keys_, search.metric.horizon);
        if (HWY_UNLIKELY(rivals != 0)) {
            evaluate(search.bvh, search.leaves.exact(), *waiting_node_, rivals, closest_);
            search.metric.limit_to(closest_.best.value);
        }
        waiting_node_ = &node;
        waiting_ = lanes & lanes_up_to(keys, search.metric.horizon);
        std::copy_n(keys, node_width, waiting_keys_);
        return true;
    }

    /// After the walk: the place of the best item, or nowhere.
    template <class Leaves>
    HWY_INLINE Place winner(BvhView<T> bvh, const Leaves& leaves) {
        if (waiting_ == 0) return closest_.place;
        if (!closest_.best.is_result() && std::has_single_bit(waiting_))
            return bvh.place(*waiting_node_, take_lowest(waiting_));
        evaluate(bvh, leaves.exact(), *waiting_node_, waiting_, closest_);
        return closest_.place;
    }

private:
    template <class Exact>
    HWY_NOINLINE static void evaluate(BvhView<T> bvh, Exact exact, const Node<T>& node, unsigned lanes,
                                      Closest<T>& closest) {
        while (lanes != 0) {
            const unsigned lane = take_lowest(lanes);
            closest.offer({exact.value_of_match(node, lane), node.child[lane]}, bvh.place(node, lane));
        }
    }

    Closest<T> closest_;
    const Node<T>* waiting_node_ = nullptr;
    unsigned waiting_ = 0;
    T waiting_keys_[node_width] = {};
};

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
