// A ray stream: many lines in flight, each with a stack of its own. A round visits one node for each, in loops with no
// branch that depends on a line, so that one line's cache misses overlap with the work on the others. For wide targets.

#if defined(BOXEN_BVH_TRAVERSE_RAYS_STREAM) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_BVH_TRAVERSE_RAYS_STREAM
#undef BOXEN_BVH_TRAVERSE_RAYS_STREAM
#else
#define BOXEN_BVH_TRAVERSE_RAYS_STREAM
#endif

#include "bvh/traverse/flights.hpp"
#include "bvh/traverse/rays/chunk-inl.hpp"
#include "bvh/traverse/rays/stream_slabs-inl.hpp"
#include "bvh/traverse/stack-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

#if BOXEN_WIDE_TARGET

template <Wanted What, Real T, class Leaves>
class Stream {
public:
    /// No coordinate of the tree is above `extent` in size. Lines that a stream suits badly are added to `alone`.
    HWY_INLINE Stream(const Chunk<T, Leaves>& chunk, T extent, LineList& alone)
        : slabs_(chunk.lanes, chunk.lines.size(), extent), chunk_(chunk), alone_(alone) {}

    /// Writes the places of the lines, which are ordinary. Gives the number of nodes visited.
    HWY_NOINLINE std::size_t cast(std::span<const std::uint16_t> lines) {
        std::size_t visited = 0;
        std::size_t next = 0;
        FlightList at_nodes, at_items;
        for (; next < std::min(lines.size(), width); ++next) at_nodes.add(launch(flights_[next], lines[next]));
        while (at_nodes.size + at_items.size > 0) {
            const std::size_t count = at_nodes.size + at_items.size;
            visited += count;
            chunk_.meter.add_nodes(count);
            FlightList forked, finders;
            visit_nodes(at_nodes, forked, at_items);
            push_branches(forked);
            test_items(at_items, finders);
            for (Flight* const flight : finders.all()) take_items(*flight);
            const FlightList landed = regroup < Grouped<Leaves> ? item_flag : 0 > (at_nodes, at_items);
            for (Flight* const flight : landed.all()) {
                chunk_.winners.places[flight->line] = flight->best.place;
                if (next < lines.size()) at_nodes.add(launch(*flight, lines[next++]));
            }
        }
        return visited;
    }

private:
    static constexpr std::size_t width = 32;
    /// A line that needs a deeper stack, or more of the exact stage, is among many equal items. The single call is
    /// better there, since it can pass over ties.
    static constexpr unsigned stack_size = 56;
    static constexpr unsigned most_settled = 6;
    static constexpr int most_unsure = 2;

    using Boxes = Slice<T, node_width>;
    using V = hn::Vec<typename Boxes::Tag>;
    static constexpr typename Boxes::Tag tag{};
    static constexpr std::size_t step = hn::MaxLanes(tag);

    /// Grouped items wait on the stack as branches do.
    static constexpr ItemsAs items_as = Grouped<Leaves> ? ItemsAs::indices : ItemsAs::nothing;

    struct alignas(64) Flight {
        typename StreamSlabs<T>::OfLine slabs;
        Index group;        // the last node or leaf visited
        T horizon;          // the latest entry that matters
        unsigned top;       // the stack's entry to visit next; entry 0 is a stand-in, for when there is none
        unsigned branches;  // of that node, that were reached
        unsigned line;
        unsigned settled;
        TimedLanes<T> items;  // its `low` first holds the keys of the branches
        BestHit<T> best;
        StackKey keys[stack_size + node_width];
        StackTarget targets[stack_size + node_width];
    };

    using FlightList = Flights<Flight, width>;
    using Filler = typename FlightList::Filler;

    HWY_INLINE static T horizon_for(T high) {
        return high * static_cast<T>(1 + Chunk<T, Leaves>::reach_margin) + 4 * tiny<T>;
    }

    HWY_INLINE Flight* launch(Flight& flight, unsigned line) const {
        const T t_max = chunk_.lanes.t_max[line];
        flight.line = line;
        flight.slabs = {slabs_, line, falling_of(line)};
        flight.horizon = horizon_for(t_max);
        flight.best = {t_max, t_max};
        flight.top = 1;
        flight.settled = flight.items.matters = 0;
        flight.targets[0] = flight.targets[1] = 0;
        return &flight;
    }

    HWY_INLINE static void prefetch_entry(const Leaves& leaves, StackTarget entry) {
        if constexpr (Grouped<Leaves>) {
            leaves.prefetch(entry >= item_flag, entry & ~item_flag);
        } else {
            prefetch(leaves.bvh.node(entry));
        }
    }

    [[nodiscard]] HWY_INLINE LineVectors<V> line_of(const Flight& flight) const {
        return line_vectors(chunk_.lanes,
                            [&](const T* row) BOXEN_LANE_LAMBDA { return hn::Set(tag, row[flight.line]); });
    }

    [[nodiscard]] HWY_INLINE unsigned falling_of(unsigned line) const {
        return static_cast<unsigned>(static_cast<int>(chunk_.lanes.falling[line]));
    }

    HWY_INLINE void abandon(Flight& flight) {
        alone_.add(flight.line);
        flight.top = 0;
        flight.items.matters = 0;
    }

    /// One node for each line. A lone branch takes its place on the stack; lines with more are `forked`.
    HWY_INLINE void visit_nodes(const FlightList& flying, FlightList& forked, FlightList& at_items) const {
        Leaves all = chunk_.leaves;
        Filler forks(forked);
        Filler visits(at_items);
        for (Flight* const flight : flying.all()) {
            const std::size_t top = flight->top;
            flight->group = flight->targets[top];
            const Node<T>& node = all.bvh.node(flight->group);
            unsigned reached = 0;
            for (std::size_t first = 0; first < node_width; first += step) {
                auto [entry, exit] = flight->slabs.times(Boxes{node.boxes, first}, flight->horizon);
                reached |= bits_of(tag, hn::Le(entry, exit)) << first;
                hn::StoreU(What == Wanted::first_hit ? entry : exit, tag, flight->items.low + first);
            }
            if constexpr (Grouped<Leaves>) {
                if (HWY_UNLIKELY(node.turned != nowhere))
                    reached = all.narrow(node, line_of(*flight), flight->horizon, reached, flight->items.low);
            }
            const unsigned branches = Grouped<Leaves> ? reached : reached & node.branches;
            // No step asks whether there are none, or GCC would branch on that.
            const auto lone = static_cast<unsigned>(std::countr_zero(branches | 1U << (node_width - 1)));
            flight->branches = branches;
            flight->targets[top] = target_in<items_as>(node, lone);
            if constexpr (What == Wanted::first_hit) flight->keys[top] = 0;
            const std::size_t new_top = top - ((branches - 1) >> 31);
            flight->top = static_cast<unsigned>(new_top);
            prefetch_entry(all, flight->targets[new_top]);
            forks.add_if((branches & (branches - 1)) != 0, flight);
            if constexpr (!Grouped<Leaves>) visits.add_if((flight->items.matters = reached & node.items) != 0, flight);
        }
    }

    /// The one to visit first goes on top.
    HWY_INLINE void push_branches(const FlightList& forked) {
        Leaves all = chunk_.leaves;
        for (Flight* const flight : forked.all()) {
            const std::size_t top = flight->top;
            const unsigned branches = flight->branches;
            // On the benchmark's meshes, any hit is found soonest in the box that the line leaves last.
            write_sorted<items_as, What == Wanted::any_hit>(all.bvh.node(flight->group), branches, flight->items.low,
                                                            flight->keys + top, flight->targets + top);
            const std::size_t new_top = top - 1 + static_cast<unsigned>(std::popcount(branches));
            flight->top = static_cast<unsigned>(new_top);
            prefetch_entry(all, flight->targets[new_top]);
            if (HWY_UNLIKELY(new_top > stack_size)) abandon(*flight);
        }
    }

    /// Lists the lines for which an item may matter.
    HWY_INLINE void test_items(const FlightList& at_items, FlightList& finders) const {
        Leaves all = chunk_.leaves;
        Filler finds(finders);
        for (Flight* const flight : at_items.all()) {
            unsigned reached = flight->items.matters;
            if constexpr (Grouped<Leaves>) {
                flight->group = flight->targets[flight->top--] ^ item_flag;
                prefetch_entry(all, flight->targets[flight->top]);
                reached = all.used(flight->group);
            }
            const LineVectors<V> line = line_of(*flight);
            TimedLanes<T>& items = flight->items;
            items.matters = items.sure = items.hits = 0;
            for (std::size_t first = 0; first < node_width; first += step) {
                auto [maybe, sure, is_hit, low, high] =
                    all.for_line(flight->group, first, line, falling_of(flight->line));
                flight->best.compare(items, first, maybe, sure, is_hit, low, high);
            }
            finds.add_if((items.matters &= reached) != 0, flight);
        }
    }

    HWY_INLINE void take_items(Flight& flight) {
        TimedLanes<T>& items = flight.items;
        if (HWY_UNLIKELY(!flight.best.template take_if_clear<What>(items, flight.group, 0))) {
            if (++flight.settled > most_settled || std::popcount(items.matters & ~items.sure) > most_unsure)
                return abandon(flight);
            chunk_.settle(flight.line, 0, flight.group, {items.matters, items.sure}, flight.best);
            if (flight.best.place == nowhere) return;
        }
        if constexpr (What == Wanted::first_hit) {
            flight.horizon = horizon_for(flight.best.high);
            flight.top = drop_beyond(highest_key(flight.horizon), flight.top, flight.keys, flight.targets);
            prefetch_entry(chunk_.leaves, flight.targets[flight.top]);
        } else {
            flight.top = 0;
        }
    }

    StreamSlabs<T> slabs_;
    Flight flights_[width];
    const Chunk<T, Leaves>& chunk_;
    LineList& alone_;
};

#endif

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
