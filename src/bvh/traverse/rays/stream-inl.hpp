// A ray stream: many lines in flight, each with a stack of its own. A round visits one node for each, in loops with no
// branch that depends on a line, so that one line's cache misses overlap with the work on the others. For wide targets.

#if defined(BOXEN_BVH_TRAVERSE_RAYS_STREAM) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_BVH_TRAVERSE_RAYS_STREAM
#undef BOXEN_BVH_TRAVERSE_RAYS_STREAM
#else
#define BOXEN_BVH_TRAVERSE_RAYS_STREAM
#endif

#include "bvh/traverse/rays/chunk-inl.hpp"
#include "bvh/traverse/rays/stream_slabs-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

#if BOXEN_WIDE_TARGET

using NodeIntegers = hn::FixedTag<std::int32_t, node_width>;

/// The greatest first: a bitonic network.
HWY_INLINE hn::Vec<NodeIntegers> sorted_descending(hn::Vec<NodeIntegers> v) {
    using V = hn::Vec<NodeIntegers>;
    const auto by_ones = [](V x) BOXEN_LANE_LAMBDA {
        const V other = hn::Shuffle2301(x);
        return hn::OddEven(hn::Min(x, other), hn::Max(x, other));
    };
    const auto by_twos = [](V x, V other) BOXEN_LANE_LAMBDA {
        const hn::Repartition<std::int64_t, NodeIntegers> pairs;
        return hn::BitCast(NodeIntegers{},
                           hn::OddEven(hn::BitCast(pairs, hn::Min(x, other)), hn::BitCast(pairs, hn::Max(x, other))));
    };
    v = by_ones(v);
    v = by_ones(by_twos(v, hn::Shuffle0123(v)));
    const V reversed = hn::Reverse(NodeIntegers{}, v);
    v = hn::OddEvenBlocks(hn::Min(v, reversed), hn::Max(v, reversed));
    return by_ones(by_twos(v, hn::Shuffle1032(v)));
}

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
        FlightList flying;
        for (; next < std::min(lines.size(), width); ++next) flying.add(launch(flights_[next], lines[next]));
        while (flying.size > 0) {
            visited += flying.size;
            chunk_.meter.add_nodes(flying.size);
            FlightList forked;
            FlightList at_items;
            visit_nodes(flying, forked, at_items);
            for (std::size_t i = 0; i < std::min(at_items.size, lead); ++i)
                prefetch_items(chunk_.leaves, *at_items.flights[i]);
            push_branches(forked);
            FlightList finders;
            test_items(at_items, finders);
            for (Flight* const flight : finders.all()) take_items(*flight);
            if constexpr (Nested<Leaves>) change_trees(flying);
            const FlightList landed = remove_landed(flying);
            for (Flight* const flight : landed.all()) {
                chunk_.winners.places[flight->line] = flight->best.place;
                if constexpr (Nested<Leaves>) chunk_.winners.instances[flight->line] = flight->best.instance;
                if (next < lines.size()) flying.add(launch(*flight, lines[next++]));
            }
        }
        return visited;
    }

private:
    static constexpr std::size_t width = 32;
    /// How many lines ahead the data of items is asked for.
    static constexpr std::size_t lead = 3;
    /// A line that needs a deeper stack, or more of the exact stage, is among many equal items. The single call is
    /// better there, since it can pass over ties.
    static constexpr unsigned stack_size = 56;
    static constexpr unsigned most_settled = 6;
    static constexpr int most_unsure = 2;

    static constexpr NodeIntegers integers{};
    using Boxes = Slice<T, node_width>;
    using V = hn::Vec<typename Boxes::Tag>;
    static constexpr typename Boxes::Tag tag{};
    static constexpr std::size_t step = hn::MaxLanes(tag);

    // With Nested leaves, one stack serves both levels. Its entries from the outer tree have a tag, and instances two.
    static constexpr std::int32_t outer_tag = 1 << 30;
    static constexpr std::int32_t instance_tag = 1 << 29;

    struct Nothing {};
    template <class Member>
    using IfNested = std::conditional_t<Nested<Leaves>, Member, Nothing>;
    using Inner = decltype(std::declval<Chunk<T, Leaves>>().inner(0));

    /// The tree that a line is in.
    struct CurrentTree {
        Inner leaves;  // in the outer tree, only their `bvh` is set
        Index instance;
        std::int32_t tag;
    };

    struct alignas(64) Flight {
        typename StreamSlabs<T>::OfLine slabs;
        [[no_unique_address]] IfNested<CurrentTree> in;
        const Node<T>* node;  // the last one visited
        T horizon;            // the latest entry that matters
        unsigned top;         // the stack's entry to visit next; entry 0 is a stand-in, for when there is none
        unsigned branches;    // of `node`, that were reached
        unsigned items;       // likewise, and then those that may matter
        unsigned sure;
        unsigned hits;  // items that are surely hits, and earlier than the best
        unsigned line;
        unsigned settled;
        T low[node_width];  // the keys of the branches, and then of the hits on the items
        T high[node_width];
        BestHit<T> best;
        // Keys are times as floats, which order as their bits do. The last three bits are not part of it.
        std::int32_t keys[stack_size + node_width];
        std::int32_t nodes[stack_size + node_width];
    };

    struct FlightList {
        Flight* flights[width];
        std::size_t size = 0;

        HWY_INLINE void add(Flight* flight) { flights[size++] = flight; }
        [[nodiscard]] HWY_INLINE std::span<Flight* const> all() const { return {flights, size}; }
    };

    /// Fills a list without a branch, and with its end in a register.
    class Filler {
    public:
        HWY_INLINE explicit Filler(FlightList& list) : list_(list) {}
        HWY_INLINE ~Filler() { list_.size = size_; }

        HWY_INLINE void add_if(bool condition, Flight* flight) {
            list_.flights[size_] = flight;
            size_ += condition ? 1 : 0;
        }

    private:
        FlightList& list_;
        std::size_t size_ = 0;
    };

    HWY_INLINE static T horizon_for(T high) {
        return high * static_cast<T>(1 + Chunk<T, Leaves>::reach_margin) + 4 * tiny<T>;
    }

    HWY_INLINE Flight* launch(Flight& flight, unsigned line) const {
        const T t_max = chunk_.lanes.t_max[line];
        flight.line = line;
        enter_outer_tree(flight);
        flight.horizon = horizon_for(t_max);
        flight.best = {t_max, t_max, nowhere};
        flight.top = 1;
        flight.settled = 0;
        flight.nodes[0] = flight.nodes[1] = 0;
        return &flight;
    }

    HWY_INLINE void enter_outer_tree(Flight& flight) const {
        flight.slabs = {slabs_, flight.line, falling_of(flight.line)};
        if constexpr (Nested<Leaves>) {
            flight.in.leaves.bvh = chunk_.leaves.bvh;
            flight.in.tag = outer_tag;
        }
    }

    [[nodiscard]] HWY_INLINE static const Inner& leaves_at([[maybe_unused]] const Leaves& all,
                                                           [[maybe_unused]] const Flight& flight) {
        if constexpr (Nested<Leaves>) {
            return flight.in.leaves;
        } else {
            return all;
        }
    }

    HWY_INLINE static void prefetch_items(const Leaves& all, const Flight& flight) {
        leaves_at(all, flight).prefetch_items(*flight.node);
    }

    HWY_INLINE static Index untagged(std::int32_t entry) {
        return static_cast<Index>(Nested<Leaves> ? entry & (instance_tag - 1) : entry);
    }

    HWY_INLINE static void prefetch_entry(BvhView<T> bvh, std::int32_t entry) {
        prefetch(bvh.node(static_cast<Index>(Nested<Leaves> && entry >= outer_tag ? 0 : entry)));
    }

    /// Moves each line to the tree of the entry that is next.
    HWY_INLINE void change_trees(const FlightList& flying) {
        FlightList changing;
        {
            Filler changes(changing);
            for (Flight* const flight : flying.all())
                changes.add_if((flight->nodes[flight->top] & (outer_tag | instance_tag)) > flight->in.tag, flight);
        }
        for (Flight* const flight : changing.all()) {
            if ((flight->nodes[flight->top] & instance_tag) == 0) {
                enter_outer_tree(*flight);
                continue;
            }
            const auto instance = untagged(std::exchange(flight->nodes[flight->top], 0));
            const FusedSlabs<T> filter = chunk_.leaves.filter_in(instance, chunk_.lines[flight->line]);
            flight->slabs = local_slabs_.hold(static_cast<std::size_t>(flight - flights_), filter);
            flight->in = {chunk_.inner(instance), instance, 0};
            if (HWY_UNLIKELY(!filter.is_usable)) abandon(*flight);
        }
    }

    [[nodiscard]] HWY_INLINE unsigned falling_of(unsigned line) const {
        return static_cast<unsigned>(static_cast<int>(chunk_.lanes.falling[line]));
    }

    HWY_INLINE void abandon(Flight& flight) {
        alone_.add(flight.line);
        flight.top = 0;
        flight.items = 0;
    }

    /// One node for each line. A lone branch takes its place on the stack; lines with more are `forked`.
    HWY_INLINE void visit_nodes(const FlightList& flying, FlightList& forked, FlightList& at_items) const {
        Leaves all = chunk_.leaves;
        Filler forks(forked);
        Filler visits(at_items);
        for (Flight* const flight : flying.all()) {
            const std::size_t top = flight->top;
            BvhView<T> bvh = leaves_at(all, *flight).bvh;
            const Node<T>& node = bvh.node(untagged(flight->nodes[top]));
            unsigned reached = 0;
            for (std::size_t first = 0; first < node_width; first += step) {
                auto [entry, exit] = flight->slabs.times(Boxes{node.boxes, first}, flight->horizon);
                reached |= bits_of(tag, hn::Le(entry, exit)) << first;
                hn::StoreU(What == Wanted::first_hit ? entry : exit, tag, flight->low + first);
            }
            unsigned instances = 0;
            if constexpr (Nested<Leaves>) instances = node.items & -static_cast<unsigned>(flight->in.tag / outer_tag);
            const unsigned branches = reached & (node.branches | instances);
            const unsigned items = reached & (node.items ^ instances);
            const unsigned lone = static_cast<unsigned>(std::countr_zero(branches)) % node_width;
            flight->node = &node;
            flight->branches = branches;
            flight->items = items;
            flight->nodes[top] = static_cast<std::int32_t>(node.child[lone]);
            if constexpr (Nested<Leaves>)
                flight->nodes[top] |= flight->in.tag | (has_bit(instances, lone) ? instance_tag : 0);
            if constexpr (What == Wanted::first_hit) flight->keys[top] = 0;
            const std::size_t new_top = top - (branches == 0 ? 1 : 0);
            flight->top = static_cast<unsigned>(new_top);
            prefetch_entry(bvh, flight->nodes[new_top]);
            forks.add_if((branches & (branches - 1)) != 0, flight);
            visits.add_if(items != 0, flight);
        }
    }

    /// The one to visit first goes on top.
    HWY_INLINE void push_branches(const FlightList& forked) {
        Leaves all = chunk_.leaves;
        const auto keys_from = [](const T* times) BOXEN_LANE_LAMBDA { return converted<float>(hn::LoadU(tag, times)); };
        for (Flight* const flight : forked.all()) {
            hn::Vec<NodeIntegers> keys;
            if constexpr (step == node_width) {
                keys = hn::BitCast(integers, keys_from(flight->low));
            } else {
                keys = hn::BitCast(integers, hn::Combine(hn::FixedTag<float, node_width>{},
                                                         keys_from(flight->low + step), keys_from(flight->low)));
            }
            const std::size_t top = flight->top;
            const unsigned branches = flight->branches;
            auto children = hn::Load(integers, reinterpret_cast<const std::int32_t*>(flight->node->child));
            if constexpr (Nested<Leaves>) {
                const auto tag_of_item = hn::Set(integers, flight->in.tag / (outer_tag / instance_tag));
                children = hn::Or(hn::Or(children, hn::Set(integers, flight->in.tag)),
                                  hn::IfThenElseZero(mask_of(integers, flight->node->items), tag_of_item));
            }
            // As in BackAlongLine, any hit is looked for first in the box that the line leaves last.
            if constexpr (What == Wanted::any_hit) keys = hn::Xor(keys, hn::Set(integers, INT32_MAX));
            keys = hn::OrAnd(hn::Iota(integers, 0), keys, hn::Set(integers, -static_cast<int>(node_width)));
            keys = sorted_descending(hn::IfThenElse(mask_of(integers, branches), keys, hn::Set(integers, -1)));
            const auto lanes = hn::IndicesFromVec(integers, hn::And(keys, hn::Set(integers, node_width - 1)));
            if constexpr (What == Wanted::first_hit) hn::StoreU(keys, integers, flight->keys + top);
            hn::StoreU(hn::TableLookupLanes(children, lanes), integers, flight->nodes + top);
            const std::size_t new_top = top - 1 + static_cast<unsigned>(std::popcount(branches));
            flight->top = static_cast<unsigned>(new_top);
            prefetch_entry(leaves_at(all, *flight).bvh, flight->nodes[new_top]);
            if (HWY_UNLIKELY(new_top > stack_size)) abandon(*flight);
        }
    }

    /// Lists the lines for which an item may matter.
    HWY_INLINE void test_items(const FlightList& at_items, FlightList& finders) const {
        Leaves all = chunk_.leaves;
        const LineLanes<T>& lanes = chunk_.lanes;
        Filler finds(finders);
        for (std::size_t i = 0, count = at_items.size; i < count; ++i) {
            prefetch_items(all, *at_items.flights[std::min(i + lead, count - 1)]);
            Flight& flight = *at_items.flights[i];
            const Node<T>& node = *flight.node;
            auto line =
                line_vectors(lanes, [&](const T* row) BOXEN_LANE_LAMBDA { return hn::Set(tag, row[flight.line]); });
            unsigned matters = 0;
            unsigned sure = 0;
            unsigned hits = 0;
            for (std::size_t first = 0; first < node_width; first += step) {
                TimedVerdicts<V> verdicts =
                    leaves_at(all, flight).for_line(node, Boxes{node.boxes, first}, line, falling_of(flight.line));
                matters |=
                    bits_of(tag, hn::AndNot(hn::Gt(verdicts.low, hn::Set(tag, flight.best.high)), verdicts.maybe))
                    << first;
                sure |= bits_of(tag, verdicts.sure) << first;
                hits |= bits_of(tag, hn::And(verdicts.is_hit_unless_late,
                                             hn::Lt(verdicts.high, hn::Set(tag, flight.best.low))))
                        << first;
                hn::StoreU(verdicts.low, tag, flight.low + first);
                hn::StoreU(verdicts.high, tag, flight.high + first);
            }
            matters &= flight.items;
            flight.items = matters;
            flight.sure = sure;
            flight.hits = hits & matters;
            finds.add_if(matters != 0, &flight);
        }
    }

    HWY_INLINE void take_items(Flight& flight) {
        const Node<T>& node = *flight.node;
        Index instance = 0;
        if constexpr (Nested<Leaves>) instance = flight.in.instance;
        unsigned items = flight.items;
        if constexpr (requires(Inner leaves, Line<T> line) { leaves.rules_out(node, line, T{}); }) {
            if (const unsigned doubtful = items & ~flight.hits; doubtful != 0) {
                items &= ~leaves_at(chunk_.leaves, flight)
                              .rules_out(node, chunk_.lines[flight.line], flight.low[std::countr_zero(doubtful)]);
                if (items == 0) return;
            }
        }
        auto lane = static_cast<unsigned>(std::countr_zero(flight.hits));
        if (What == Wanted::first_hit && !std::has_single_bit(items) && flight.hits != 0) {
            lane = nearest_lane<false>(flight.hits, flight.high);
            items &= lane_bits(node.boxes, [&](auto slice) BOXEN_LANE_LAMBDA {
                return hn::Not(hn::Gt(slice.load(flight.low), slice.splat(flight.high[lane])));
            });
        }
        if (HWY_LIKELY(flight.hits != 0 && (What == Wanted::any_hit || std::has_single_bit(items)))) {
            flight.best = {flight.low[lane], flight.high[lane], leaves_at(chunk_.leaves, flight).bvh.place(node, lane),
                           instance};
        } else if (++flight.settled <= most_settled && std::popcount(items & ~flight.sure) <= most_unsure) {
            chunk_.settle(flight.line, instance, node, {items, flight.sure}, flight.best);
            if (flight.best.place == nowhere) return;
        } else {
            return abandon(flight);
        }
        if constexpr (What == Wanted::first_hit) {
            flight.horizon = horizon_for(flight.best.high);
            drop_late_entries(flight);
        } else {
            flight.top = 0;
        }
    }

    HWY_INLINE void drop_late_entries(Flight& flight) const {
        const auto limit = static_cast<std::int32_t>(to_bits(static_cast<float>(flight.horizon)) | (node_width - 1));
        unsigned kept = 1;
        unsigned first = 1;
        do {
            const auto keys = hn::LoadU(integers, flight.keys + first);
            const auto nodes = hn::LoadU(integers, flight.nodes + first);
            const auto stays =
                hn::AndNot(hn::Gt(keys, hn::Set(integers, limit)), hn::FirstN(integers, flight.top + 1 - first));
            hn::StoreU(hn::Compress(keys, stays), integers, flight.keys + kept);
            hn::StoreU(hn::Compress(nodes, stays), integers, flight.nodes + kept);
            kept += static_cast<unsigned>(hn::CountTrue(integers, stays));
            first += node_width;
        } while (first <= flight.top);
        flight.top = kept - 1;
        prefetch_entry(leaves_at(chunk_.leaves, flight).bvh, flight.nodes[flight.top]);
    }

    HWY_INLINE static FlightList remove_landed(FlightList& flying) {
        FlightList landed;
        std::size_t kept = 0;
        for (std::size_t i = 0, count = flying.size; i < count; ++i) {
            Flight* const flight = flying.flights[i];
            flying.flights[kept] = landed.flights[i - kept] = flight;
            kept += flight->top != 0 ? 1 : 0;
        }
        landed.size = std::exchange(flying.size, kept) - kept;
        return landed;
    }

    StreamSlabs<T> slabs_;
    [[no_unique_address]] IfNested<StreamSlabs<T>> local_slabs_;  // a column for each flight
    Flight flights_[width];
    const Chunk<T, Leaves>& chunk_;
    LineList& alone_;
};

#endif

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
