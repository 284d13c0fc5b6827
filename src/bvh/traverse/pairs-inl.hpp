// Pairs of items, by walking two subtrees together. Recursion is no deeper than the trees.

#if defined(BOXEN_BVH_TRAVERSE_PAIRS) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_BVH_TRAVERSE_PAIRS
#undef BOXEN_BVH_TRAVERSE_PAIRS
#else
#define BOXEN_BVH_TRAVERSE_PAIRS
#endif

#include "bvh/traverse/overlap-inl.hpp"
#include "bvh/traverse/pair_search.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

/// One lane, as the other tree sees it.
template <Real T>
struct PairProbe {
    Box<T> box;  // in the common space
    Index index;
    Place place;
    bool is_of_first;
};

/// Leaves have
///   BoxFilter                                whose `overlap` says whether two boxes meet;
///   most_held                                how many pairs may wait for the sink;
///   boxes_of(is_of_first, boxes, room)       the boxes of two trees in their common space; it may use the room;
///   narrow(own, node, lanes)                 of the lanes of a node whose boxes meet that of a PairProbe, fewer;
///   pair_up(item, node, lanes, add)          calls add(first, second) for each pair of an item and some of the other
///   tree's; pair_within(node, lane, add)             the same within one item. Both stop once that returns false, and
///   do so too.
template <Real T, class Leaves>
class PairWalk {
public:
    PairWalk(const PairSearch<T>& search, Leaves leaves, Meter& meter)
        : search_(search), leaves_(leaves), meter_(meter) {}

    void run(std::span<const PairTask> tasks) {
        for (const PairTask task : tasks) {
            const Node<T>& first = search_.first.node(task.first);
            if (!(task.second == nowhere ? within(first)
                                         : between(first, search_.second.node(task.second), first.used())))
                return;
        }
        flush();
    }

private:
    using Boxes = BoxLanes<T, node_width>;

    /// A node, and its boxes in the common space.
    struct Seen {
        const Node<T>& node;
        const Boxes& boxes;
    };

    struct Probe : PairProbe<T> {
        template <class Slice>
        [[nodiscard]] HWY_INLINE auto maybe(Slice boxes) const {
            return Leaves::BoxFilter::overlap(boxes, this->box);
        }
    };

    /// A filter for boxes as the other tree stores them.
    struct StoredProbe {
        const Leaves& leaves;
        Probe item;

        [[nodiscard]] HWY_INLINE unsigned maybe_lanes(const Boxes& boxes) const {
            Boxes room;
            return maybe_bits(leaves.boxes_of(!item.is_of_first, boxes, room), item);
        }

        [[nodiscard]] HWY_INLINE unsigned narrow(const Node<T>& node, unsigned lanes) const {
            return leaves.narrow(item, node, lanes);
        }
    };

    HWY_INLINE Probe probe_of(bool is_of_first, Seen seen, unsigned lane) const {
        const BvhView<T> bvh = is_of_first ? search_.first : search_.second;
        return {{seen.boxes.get(lane), seen.node.child[lane], bvh.place(seen.node, lane), is_of_first}};
    }

    bool flush() { return search_.sink({found_, std::exchange(count_, 0)}); }

    /// Gives find(add) a way to add pairs.
    template <class Find>
    HWY_INLINE bool collect(const Find& find) {
        std::size_t count = count_;
        const bool is_going = find([&](Index first, Index second) BOXEN_LANE_LAMBDA {
            const Index leading = search_.is_one_tree ? std::min(first, second) : first;
            found_[count++] = {leading, leading ^ first ^ second};
            return Leaves::most_held != 0 || search_.sink({found_, std::exchange(count, 0)});
        });
        count_ = count;
        return is_going && (count <= Leaves::most_held || flush());
    }

    HWY_INLINE bool emit(const Probe& item, const Node<T>& node, unsigned lanes) {
        return collect([&](const auto& add) BOXEN_LANE_LAMBDA { return leaves_.pair_up(item, node, lanes, add); });
    }

    bool puts_off(Index count, PairTask task) {
        if (count >= search_.small_task) return false;
        search_.put_off->push_back(task);
        return true;
    }

    HWY_NOINLINE bool item_against(const Probe item, Index subtree) {
        const BvhView<T> bvh = item.is_of_first ? search_.second : search_.first;
        return walk_overlap(bvh, bvh.node(subtree), StoredProbe{leaves_, item}, meter_,
                            [&](const Node<T>& node, unsigned lanes)
                                BOXEN_LANE_LAMBDA { return emit(item, node, lanes); });
    }

    /// One lane of `a` against some lanes of `b`.
    HWY_INLINE bool lane_against(Seen seen_a, unsigned lane, Seen seen_b, unsigned lanes) {
        const Node<T>&a = seen_a.node, &b = seen_b.node;
        const Probe own = probe_of(true, seen_a, lane);
        lanes = leaves_.narrow(own, b, lanes & maybe_bits(seen_b.boxes, own));
        if (!a.is_branch(lane)) {
            if (!emit(own, b, lanes & b.items)) return false;
            lanes &= b.branches;
        }
        while (lanes != 0) {
            const unsigned other = take_lowest(lanes);
            const Probe theirs = probe_of(false, seen_b, other);
            bool is_going = true;
            if (!a.is_branch(lane)) {
                is_going = item_against(own, theirs.index);
            } else if (!b.is_branch(other)) {
                is_going = item_against(theirs, own.index);
            } else {
                const Node<T>& first = search_.first.node(own.index);
                const Node<T>& second = search_.second.node(theirs.index);
                is_going = puts_off(first.count + second.count, {own.index, theirs.index}) ||
                           between(first, second, first.used() & reached_lanes(first, StoredProbe{leaves_, theirs}));
            }
            if (!is_going) return false;
        }
        return true;
    }

    bool between(const Node<T>& a, const Node<T>& b, unsigned lanes) {
        meter_.add_nodes(2);
        if (lanes == 0) return true;
        Boxes room_a, room_b;
        const Seen seen_a{a, leaves_.boxes_of(true, a.boxes, room_a)},
            seen_b{b, leaves_.boxes_of(false, b.boxes, room_b)};
        while (lanes != 0) {
            if (!lane_against(seen_a, take_lowest(lanes), seen_b, b.used())) return false;
        }
        return true;
    }

    bool within(const Node<T>& node) {
        meter_.add_nodes(1);
        for (unsigned lanes = node.branches; lanes != 0;) {
            const Index child = node.child[take_lowest(lanes)];
            const Node<T>& subtree = search_.first.node(child);
            if (!puts_off(subtree.count, {child, nowhere}) && !within(subtree)) return false;
        }
        for (unsigned lanes = node.used(); lanes != 0;) {
            const unsigned lane = take_lowest(lanes);
            const auto find = [&](const auto& add) BOXEN_LANE_LAMBDA { return leaves_.pair_within(node, lane, add); };
            if (!node.is_branch(lane) && !collect(find)) return false;
            if (!lane_against({node, node.boxes}, lane, {node, node.boxes}, lanes)) return false;
        }
        return true;
    }

    PairSearch<T> search_;
    [[no_unique_address]] Leaves leaves_;
    Meter& meter_;
    IndexPair found_[Leaves::most_held + node_width];
    std::size_t count_ = 0;
};

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
