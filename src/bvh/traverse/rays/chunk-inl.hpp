// What packets and streams share: a chunk of ordinary lines, and the best hit of each so far. For wide targets.
//
// A line keeps bounds on the time of its best hit. An item replaces that hit if the bounds show it to be surely
// earlier. Any other item that may matter is settled by the exact stage of the single call, so both find the same hit.
// Their leaves have
//   bvh, time_tolerance            the tree, and the relative error of a reported time;
//   for_packet(leaf, packet)       an object whose test(lane, lines, f) calls f(TimedVerdicts [, EntryFace])
//                                  for one item against a vector of lines;
//   for_line(leaf, slice, line, falling) -> TimedVerdicts, for a vector of items against one line;
//   prefetch_items(leaf)           a chance to ask for their data;
//   rules_out(leaf, line, t)       optional: items that are surely not hit, where one in doubt may be as early as t;
//   closest_in(line, leaf, verdicts, meter) -> Closest, exactly, among those items;
//   time_at(line, place)           the reported time of a hit.
// Or they are Nested: the items are instances, each a tree in a space of its own. Such leaves have bvh, time_tolerance,
//   inner(instance) -> Inner       leaves as above, which work in the world;
//   frame(instance)                the LocalFrame in which its boxes lie;
//   filter_in(instance, line)      the line's FusedSlabs in that frame.

#if defined(BOXEN_BVH_TRAVERSE_RAYS_CHUNK) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_BVH_TRAVERSE_RAYS_CHUNK
#undef BOXEN_BVH_TRAVERSE_RAYS_CHUNK
#else
#define BOXEN_BVH_TRAVERSE_RAYS_CHUNK
#endif

#include "bvh/traverse/collectors.hpp"
#include "bvh/traverse/near_to_far-inl.hpp"
#include "bvh/traverse/rays/timed_boxes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

/// What is asked of each line.
enum class Wanted { first_hit, any_hit };

template <class Leaves>
concept Nested = requires {
    typename Leaves::Inner;
};

/// The answer for each line of a chunk.
struct Winners {
    Place places[chunk_length];     // nowhere for a miss
    Index instances[chunk_length];  // with Nested leaves
};

/// Numbers of lines in a chunk.
class LineList {
public:
    HWY_INLINE void add(std::size_t i) { lines_[size_++] = static_cast<std::uint16_t>(i); }

    /// Line first + i, for each i of the set.
    HWY_INLINE void add_set(std::size_t first, unsigned set) {
        while (set != 0) add(first + take_lowest(set));
    }

    [[nodiscard]] HWY_INLINE std::span<const std::uint16_t> all() const { return {lines_, size_}; }

private:
    std::uint16_t lines_[chunk_length];
    std::size_t size_ = 0;
};

#if BOXEN_WIDE_TARGET

/// The reported time of the hit at `place` is within [low, high]. With no hit, both are t_max.
template <Real T>
struct BestHit {
    T low;
    T high;
    Place place;
    Index instance = 0;
};

template <Real T, class Leaves>
struct Chunk {
    /// A box that is entered by raised(high, reach_margin) may hold an item that reports `high`: the estimate of its
    /// entry and that of an exit err by 4.01 u each, a box reports within 8 u, and a triangle within its tolerance.
    static constexpr double reach_margin = 2 * slab_margin<T> + 2 * Leaves::time_tolerance;

    const Leaves& leaves;
    Lines<T> lines;
    const LineLanes<T>& lanes;
    Winners& winners;
    Meter& meter;

    [[nodiscard]] HWY_INLINE auto inner([[maybe_unused]] Index instance) const {
        if constexpr (Nested<Leaves>) {
            return leaves.inner(instance);
        } else {
            return leaves;
        }
    }

    /// Lets some items of a node compete exactly with the best hit of line i.
    HWY_NOINLINE void settle(std::size_t i, Index instance, const Node<T>& node, Verdicts candidates,
                             BestHit<T>& best) const {
        const Line<T> line = lines[i];
        const Closest<T> found = inner(instance).closest_in(line, node, candidates, meter);
        if (!found.best.is_result() || found.best.value > best.high) return;
        if (best.place != nowhere && !(found.best.value < best.low)) {
            const auto theirs = inner(best.instance);
            const Rank<T> rival{best.low == best.high ? best.low : theirs.time_at(line, best.place),
                                theirs.bvh.item_at(best.place)};
            if (best.instance == instance ? rival < found.best
                                          : Rank<T>{rival.value, best.instance} < Rank<T>{found.best.value, instance}) {
                best.low = best.high = rival.value;
                return;
            }
        }
        best = {found.best.value, found.best.value, found.place, instance};
    }
};

#endif

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
