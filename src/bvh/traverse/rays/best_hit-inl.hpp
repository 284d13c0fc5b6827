// The best hit of a line so far. Only bounds on its time are kept, and an item replaces it if they show that item to be
// surely earlier. Any other that may matter is settled exactly, so single calls, packets and streams find the same hit.
//
// Items are tested a group at a time: the lanes of a node, or of a leaf that an item of the tree stands for. A Place is
// a lane of a group. Leaves have
//   bvh, time_tolerance                               the tree, and the relative error of a reported time;
//   offer_hits(line, group, verdicts, closest, meter) exactly; true if the collector has taken one;
//   time_at(line, place), item_at(place)              the reported time and index of a hit.
// Or they are Nested: the items are instances, each a tree in a space of its own, and inner(instance) gives its leaves.

#if defined(BOXEN_BVH_TRAVERSE_RAYS_BEST_HIT) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_BVH_TRAVERSE_RAYS_BEST_HIT
#undef BOXEN_BVH_TRAVERSE_RAYS_BEST_HIT
#else
#define BOXEN_BVH_TRAVERSE_RAYS_BEST_HIT
#endif

#include "bvh/traverse/collectors.hpp"
#include "bvh/traverse/keys-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

/// What is asked of a line.
enum class Wanted { first_hit, any_hit };

template <class Leaves>
concept Nested = requires {
    typename Leaves::Inner;
};

template <class Leaves>
HWY_INLINE auto inner_leaves(const Leaves& leaves, [[maybe_unused]] Index instance) {
    if constexpr (requires { leaves.inner(instance); }) {
        return leaves.inner(instance);
    } else {
        return leaves;
    }
}

/// What a filter says of a group against one line, as sets of lanes.
template <Real T>
struct TimedLanes {
    unsigned matters = 0;  // may be hit, and no later than the best
    unsigned sure = 0;     // as the leaves' own verdicts mean it
    unsigned hits = 0;     // surely hit, and earlier than the best
    T low[node_width];     // bounds on the reported times
    T high[node_width];
};

/// The reported time of the hit at `place` is within [low, high]. With no hit, both are t_max.
template <Real T>
struct BestHit {
    T low;
    T high;
    Place place = nowhere;
    Index instance = 0;

    /// Notes one vector of a filter's verdicts, from lane `first` on.
    template <class Mask, class V>
    HWY_INLINE void compare(TimedLanes<T>& lanes, std::size_t first, Mask maybe, Mask sure, Mask is_hit_unless_late,
                            V their_low, V their_high) const {
        const hn::CappedTag<T, node_width> tag;
        lanes.matters |= bits_of(tag, hn::AndNot(hn::Gt(their_low, hn::Set(tag, high)), maybe)) << first;
        lanes.sure |= bits_of(tag, sure) << first;
        lanes.hits |= bits_of(tag, hn::And(is_hit_unless_late, hn::Lt(their_high, hn::Set(tag, low)))) << first;
        hn::StoreU(their_low, tag, lanes.low + first);
        hn::StoreU(their_high, tag, lanes.high + first);
    }

    /// False if the bounds do not tell, and then the lanes that still matter are to be settled.
    template <Wanted What>
    HWY_INLINE bool take_if_clear(TimedLanes<T>& lanes, Index group, Index its_instance) {
        const unsigned hits = lanes.hits & lanes.matters;
        if (HWY_UNLIKELY(hits == 0)) return false;
        auto lane = static_cast<unsigned>(std::countr_zero(hits));
        if (What == Wanted::first_hit && HWY_UNLIKELY(!std::has_single_bit(lanes.matters))) {
            lane = nearest_lane<true>(hits, lanes.high);
            for (unsigned rivals = lanes.matters; rivals != 0;) {
                const unsigned rival = take_lowest(rivals);
                lanes.matters ^= unsigned{lanes.low[rival] > lanes.high[lane]} << rival;
            }
            if (!std::has_single_bit(lanes.matters)) return false;
        }
        *this = {lanes.low[lane], lanes.high[lane], place_of(group, lane), its_instance};
        return true;
    }

    /// Lets some items of a group compete exactly. With no `keep`, all are kept.
    template <class Leaves>
    HWY_NOINLINE void settle(const Leaves leaves, const Line<T>& line, Index its_instance, Index group,
                             Verdicts candidates, const KeepHit<T>* keep, Meter& meter) {
        const auto if_kept = [&](Rank<T> rank, Place at) {
            return (*keep)(its_instance, rank, at) ? std::optional(rank.value) : std::nullopt;
        };
        const Accept<T> accept = if_kept;
        Closest<T> closest{keep != nullptr ? &accept : nullptr};
        if (place != nowhere) {
            const auto rival = inner_leaves(leaves, instance);
            if (low != high) low = high = rival.time_at(line, place);
            // A tie with another instance is won by any index, or by none.
            closest.best = {low, its_instance == instance  ? rival.item_at(place)
                                 : its_instance < instance ? nowhere
                                                           : 0};
        }
        if (inner_leaves(leaves, its_instance).offer_hits(line, group, candidates, closest, meter))
            *this = {closest.best.value, closest.best.value, closest.place, its_instance};
    }
};

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
