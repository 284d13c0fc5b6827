// Pairs of items, by walking two subtrees together. Recursion is no deeper than the trees.

// Included once for each Highway target.
#if defined(BOXEN_WALKS_PAIRS) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_WALKS_PAIRS
#undef BOXEN_WALKS_PAIRS
#else
#define BOXEN_WALKS_PAIRS
#endif

#include <hwy/highway.h>

#include "walks/overlap-inl.hpp"
#include "walks/pair_search.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

/// Leaves have
///   BoxFilter                                whose `overlap` says whether two boxes meet;
///   confirm(item, is_of_first, node, lanes)  of the items in a node of the other tree whose boxes meet that of the one
///                                            at place `item`, those that are a pair with it.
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
    /// One item, as a filter for the other tree.
    struct Probe {
        Box<T> box;
        Index index;
        Place place;
        bool is_of_first;

        template <class Boxes>
        [[nodiscard]] HWY_INLINE auto maybe(Boxes boxes) const {
            return Leaves::BoxFilter::overlap(boxes, box);
        }
    };

    HWY_INLINE Probe probe_of(bool is_of_first, const Node<T>& node, unsigned lane) const {
        const BvhView<T> bvh = is_of_first ? search_.first : search_.second;
        return {node.boxes.get(lane), node.child[lane], bvh.place(node, lane), is_of_first};
    }

    bool flush() { return search_.sink({found_, std::exchange(count_, 0)}); }

    HWY_INLINE bool emit(const Probe& item, const Node<T>& node, unsigned lanes) {
        std::size_t count = count_;
        for (lanes = leaves_.confirm(item.place, item.is_of_first, node, lanes); lanes != 0;) {
            const Index other = node.child[take_lowest(lanes)];
            const Index first = (search_.is_one_tree ? item.index < other : item.is_of_first) ? item.index : other;
            found_[count++] = {first, first ^ item.index ^ other};
        }
        count_ = count;
        return count + node_width <= capacity || flush();
    }

    bool puts_off(Index count, PairTask task) {
        if (count >= search_.small_task) return false;
        search_.put_off->push_back(task);
        return true;
    }

    HWY_NOINLINE bool item_against(const Probe item, Index subtree) {
        const BvhView<T> bvh = item.is_of_first ? search_.second : search_.first;
        return walk_overlap(bvh, bvh.node(subtree), item, meter_,
                            [&](const Node<T>& node, unsigned lanes)
                                BOXEN_LANE_LAMBDA { return emit(item, node, lanes); });
    }

    /// One lane of `a` against some lanes of `b`.
    HWY_INLINE bool lane_against(const Node<T>& a, unsigned lane, const Node<T>& b, unsigned lanes) {
        const Probe own = probe_of(true, a, lane);
        lanes &= maybe_bits(b.boxes, own);
        if (!a.is_branch(lane)) {
            if (!emit(own, b, lanes & b.items)) return false;
            lanes &= b.branches;
        }
        while (lanes != 0) {
            const unsigned other = take_lowest(lanes);
            const Probe theirs = probe_of(false, b, other);
            bool is_going = true;
            if (!a.is_branch(lane)) {
                is_going = item_against(own, theirs.index);
            } else if (!b.is_branch(other)) {
                is_going = item_against(theirs, own.index);
            } else {
                const Node<T>& first = search_.first.node(own.index);
                const Node<T>& second = search_.second.node(theirs.index);
                is_going = puts_off(first.count + second.count, {own.index, theirs.index}) ||
                           between(first, second, first.used() & maybe_bits(first.boxes, theirs));
            }
            if (!is_going) return false;
        }
        return true;
    }

    bool between(const Node<T>& a, const Node<T>& b, unsigned lanes) {
        meter_.add_nodes(2);
        while (lanes != 0) {
            if (!lane_against(a, take_lowest(lanes), b, b.used())) return false;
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
            if (!lane_against(node, lane, node, lanes)) return false;
        }
        return true;
    }

    static constexpr std::size_t capacity = 256;

    PairSearch<T> search_;
    [[no_unique_address]] Leaves leaves_;
    Meter& meter_;
    IndexPair found_[capacity];
    std::size_t count_ = 0;
};

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
