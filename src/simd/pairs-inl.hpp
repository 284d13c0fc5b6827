// Overlapping pairs, by walking two subtrees together. Recursion is no deeper than the trees.

// Included once for each Highway target.
#if defined(BOXEN_SIMD_PAIRS) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_SIMD_PAIRS
#undef BOXEN_SIMD_PAIRS
#else
#define BOXEN_SIMD_PAIRS
#endif

#include <hwy/highway.h>

#include "simd/box_filter-inl.hpp"
#include "simd/kernels.hpp"
#include "simd/traverse-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

template <Real T>
class PairWalk {
public:
    explicit PairWalk(const PairSearch<T>& search) : search_(search) {}

    void run(PairTask task) {
        const Node<T>& first = search_.first_tree[task.first];
        const bool is_going =
            task.second == nowhere ? within(first) : between(first, search_.second_tree[task.second], first.used());
        if (is_going) flush();
    }

private:
    /// One item of one tree against a subtree of the other.
    struct ItemVisitor {
        PairWalk& walk;
        Box<T> box;
        Index item;
        bool is_of_first;

        HWY_INLINE unsigned reach(const Node<T>& node) const { return overlaps(node, box); }
        HWY_INLINE bool take(const Node<T>& node, unsigned lanes) const {
            return walk.emit(item, is_of_first, node, lanes);
        }
    };

    HWY_INLINE static unsigned overlaps(const Node<T>& node, const Box<T>& box) {
        return lane_bits(node.boxes,
                         [&](auto slice) BOXEN_LANE_LAMBDA { return Filter<T, Box<T>>::overlap(slice, box); });
    }

    bool flush() { return search_.sink({found_, std::exchange(count_, 0)}); }

    HWY_INLINE bool emit(Index item, bool is_of_first, const Node<T>& node, unsigned lanes) {
        std::size_t count = count_;
        while (lanes != 0) {
            const Index other = node.child[take_lowest(lanes)];
            const Index first = (search_.is_one_tree ? item < other : is_of_first) ? item : other;
            found_[count++] = {first, first ^ item ^ other};
        }
        count_ = count;
        return count + node_width <= capacity || flush();
    }

    bool puts_off(Index count, PairTask task) {
        if (count >= search_.small_task) return false;
        search_.put_off->push_back(task);
        return true;
    }

    HWY_NOINLINE bool item_against(ItemVisitor visitor, Index subtree) {
        return traverse(visitor.is_of_first ? search_.second_tree : search_.first_tree, subtree, visitor);
    }

    /// One lane of `a` against some lanes of `b`.
    HWY_INLINE bool lane_against(const Node<T>& a, unsigned lane, const Node<T>& b, unsigned lanes) {
        const Box<T> box = a.boxes.get(lane);
        const Index own = a.child[lane];
        lanes &= overlaps(b, box);
        if (!a.is_branch(lane)) {
            if (!emit(own, true, b, lanes & b.items)) return false;
            lanes &= b.branches;
        }
        while (lanes != 0) {
            const unsigned other = take_lowest(lanes);
            const Index theirs = b.child[other];
            bool is_going = true;
            if (!a.is_branch(lane)) {
                is_going = item_against({*this, box, own, true}, theirs);
            } else if (!b.is_branch(other)) {
                is_going = item_against({*this, b.boxes.get(other), theirs, false}, own);
            } else {
                const Node<T>& first = search_.first_tree[own];
                const Node<T>& second = search_.second_tree[theirs];
                is_going = puts_off(first.count + second.count, {own, theirs}) ||
                           between(first, second, first.used() & overlaps(first, b.boxes.get(other)));
            }
            if (!is_going) return false;
        }
        return true;
    }

    bool between(const Node<T>& a, const Node<T>& b, unsigned lanes) {
        while (lanes != 0) {
            if (!lane_against(a, take_lowest(lanes), b, b.used())) return false;
        }
        return true;
    }

    bool within(const Node<T>& node) {
        for (unsigned lanes = node.branches; lanes != 0;) {
            const Index child = node.child[take_lowest(lanes)];
            const Node<T>& subtree = search_.first_tree[child];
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
    std::pair<Index, Index> found_[capacity];
    std::size_t count_ = 0;
};

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
