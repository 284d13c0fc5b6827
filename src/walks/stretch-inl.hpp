// What packets and streams share: a stretch of ordinary lines, and the best hit of each so far. For wide targets.
//
// A line keeps bounds on the time of its best hit. An item replaces that hit if the bounds show it to be surely
// earlier. Any other item that may matter is settled by the exact stage of the single call, so both find the same hit.
// Their leaves have
//   bvh, time_tolerance            the tree, and the relative error of a reported time;
//   for_packet(node, packet)       an object whose test(lane, lines, f) calls f(TimedVerdicts [, EntryFace])
//                                  for one item against a vector of lines;
//   for_line(node, slice, line, falling) -> TimedVerdicts, for a vector of items against one line;
//   prefetch_items(node)           a chance to ask for their data;
//   closest_in(line, node, verdicts, meter) -> Closest, exactly, among those items;
//   time_at(line, place)           the reported time of a hit.

// Included once for each Highway target.
#if defined(BOXEN_WALKS_STRETCH) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_WALKS_STRETCH
#undef BOXEN_WALKS_STRETCH
#else
#define BOXEN_WALKS_STRETCH
#endif

#include <hwy/highway.h>

#include "filters/timed_boxes-inl.hpp"
#include "walks/collectors.hpp"
#include "walks/near_to_far-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

/// What is asked of each line.
enum class Wanted { first_hit, any_hit };

/// Numbers of lines in a stretch.
class LineList {
public:
    HWY_INLINE void add(std::size_t i) { lines_[size_++] = static_cast<std::uint16_t>(i); }

    /// Line first + i, for each i of the set.
    HWY_INLINE void add_set(std::size_t first, unsigned set) {
        while (set != 0) add(first + take_lowest(set));
    }

    [[nodiscard]] HWY_INLINE std::span<const std::uint16_t> all() const { return {lines_, size_}; }

private:
    std::uint16_t lines_[stretch_length];
    std::size_t size_ = 0;
};

#if BOXEN_WIDE_TARGET

/// The reported time of the hit at `place` is within [low, high]. With no hit, both are t_max.
template <Real T>
struct BestHit {
    T low;
    T high;
    Place place;
};

template <Real T, class Leaves>
struct Stretch {
    /// A box that is entered by raised(high, reach_margin) may hold an item that reports `high`: the estimate of its
    /// entry and that of an exit err by 4.01 u each, a box reports within 8 u, and a triangle within its tolerance.
    static constexpr double reach_margin = 2 * slab_margin<T> + 2 * Leaves::time_tolerance;

    const Leaves& leaves;
    Lines<T> lines;
    const LineLanes<T>& lanes;
    /// The answers: a place for each line, or nowhere.
    Place* places;
    Meter& meter;

    /// Lets some items of a node compete exactly with the best hit of line i.
    HWY_NOINLINE void settle(std::size_t i, const Node<T>& node, Verdicts candidates, BestHit<T>& best) const {
        const Line<T> line = lines[i];
        const Closest<T> found = leaves.closest_in(line, node, candidates, meter);
        if (!found.best.is_result() || found.best.value > best.high) return;
        if (best.place != nowhere && !(found.best.value < best.low)) {
            const Rank<T> rival{best.low == best.high ? best.low : leaves.time_at(line, best.place),
                                leaves.bvh.item_at(best.place)};
            if (rival < found.best) {
                best.low = best.high = rival.value;
                return;
            }
        }
        best = {found.best.value, found.best.value, found.place};
    }
};

#endif

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
