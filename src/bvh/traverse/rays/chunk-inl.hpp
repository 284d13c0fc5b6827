// What packets and streams share: a chunk of ordinary lines, and the best hit of each so far. For wide targets.
//
// Their leaves are as best_hit-inl.hpp describes them, and also have
//   for_packet(group, packet)                 an object whose test(lane, lines, f) calls f(TimedVerdicts [, EntryFace])
//                                             for one item against a vector of lines;
//   for_line(group, first, line, falling)     the TimedVerdicts of a vector of items against one line;
// Where the items of the tree are leaves, they are Grouped, and have
//   used(group), boxes_of(group), prefetch(is_leaf, number);
//   narrow(node, line, horizon, lanes, keys)  as for walk_along.
// Nested ones have instead frame(instance), the LocalFrame in which its boxes lie. They take no stream, so for each
// other line they have find<What>(line, meter, coherence), which gives its BestHit.

#if defined(BOXEN_BVH_TRAVERSE_RAYS_CHUNK) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_BVH_TRAVERSE_RAYS_CHUNK
#undef BOXEN_BVH_TRAVERSE_RAYS_CHUNK
#else
#define BOXEN_BVH_TRAVERSE_RAYS_CHUNK
#endif

#include "bvh/traverse/near_to_far-inl.hpp"
#include "bvh/traverse/rays/best_hit-inl.hpp"
#include "bvh/traverse/rays/timed_boxes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

template <class Leaves>
concept Grouped = Leaves::are_grouped;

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

    /// Lets some items of a group compete exactly with the best hit of line i.
    HWY_INLINE void settle(std::size_t i, Index instance, Index group, Verdicts candidates, BestHit<T>& best) const {
        best.settle(leaves, lines[i], instance, group, candidates, nullptr, meter);
    }
};

#endif

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
