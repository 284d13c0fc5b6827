// How a DynamicBvh is built, and renewed in whole or in part.

#include "bvh/bottom_up.hpp"
#include "bvh/dynamic_bvh.hpp"

namespace boxen::detail {

template <Real T>
DynamicBvh<T>::DynamicBvh(std::span<const Box<T>> boxes, const Execution& execution) {
    build(
        boxes.size(), [&](std::size_t i) { return boxes[i]; }, execution);
}

template <Real T>
template <class BoxOf>
void DynamicBvh<T>::build(std::size_t count, const BoxOf& box_of, const Execution& execution) {
    DynamicBvh fresh;
    Executor::run(execution, [&](Executor executor) {
        Items<T> items = make_items<T>(count, box_of, executor);
        fresh.nodes_ = build_tree<T>(items, Sample::small, executor);
        fresh.upkeep_.resize(fresh.nodes_.size());
        fresh.places_.assign(count, nowhere);
        for_each_lane<T>(fresh.nodes_, executor, [&](Index node, unsigned lane) { fresh.link(node, lane); });
    });
    if (!fresh.nodes_.empty()) fresh.upkeep_[0] = Upkeep<T>::fresh(nowhere, fresh.nodes_[0].count, fresh.bounds());
    *this = std::move(fresh);
}

/// Tells the item or the new subtree in a lane where it is.
template <Real T>
BOXEN_HOT void DynamicBvh<T>::link(Index index, unsigned lane) noexcept {
    const Node<T>& node = nodes_[index];
    const Index child = node.child[lane];
    if (node.is_branch(lane)) {
        upkeep_[child] = Upkeep<T>::fresh(place_of(index, lane), nodes_[child].count, node.boxes.get(lane));
    } else {
        places_[child] = place_of(index, lane);
    }
}

template <Real T>
void DynamicBvh<T>::rebuild(Index root) {
    // Start high enough that the new subtree ends well short of max_depth.
    unsigned depth = 0;
    for (Index index = root; index != 0; index = upkeep_[index].parent / node_width) ++depth;
    for (; depth + built_depth(nodes_[root].count) + 8 > max_depth; --depth) root = upkeep_[root].parent / node_width;

    Items<T> items;
    std::vector<Index> slots;
    items.reserve(nodes_[root].count);
    slots.reserve(nodes_[root].count / 4 + 4);
    for_each_node(view(), root, [&](Index index) {
        const Node<T>& node = nodes_[index];
        slots.push_back(index);
        for (unsigned lanes = node.items; lanes != 0;) {
            const unsigned lane = take_lowest(lanes);
            items.push_back(Item<T>::from(node.boxes.get(lane), node.child[lane]));
        }
    });
    std::rotate(slots.begin(), slots.end() - 1, slots.end());  // The root keeps its slot.
    const Nodes<T> fresh = build_tree<T>(items, Sample::small, Executor());
    slots.reserve(fresh.size());
    if (fresh.size() > slots.size()) make_room_for_nodes(fresh.size() - slots.size());

    // Nothing throws from here on. A whole new tree takes its nodes in a row, as a fresh one has them.
    if (root == 0) {
        keep_nodes(1);
        slots.resize(1);
    }
    while (slots.size() < fresh.size()) slots.push_back(take_node());
    for (std::size_t i = fresh.size(); i < slots.size(); ++i) release(slots[i]);
    // Children come after their parent, so going backwards each is in its slot before it is linked.
    for (std::size_t i = fresh.size(); i-- > 0;) {
        Node<T>& node = nodes_[slots[i]] = fresh[i];
        for (unsigned lanes = node.used(); lanes != 0;) {
            const unsigned lane = take_lowest(lanes);
            if (node.is_branch(lane)) node.child[lane] = slots[node.child[lane]];
            link(slots[i], lane);
        }
    }
    upkeep_[root] = Upkeep<T>::fresh(upkeep_[root].parent, fresh[0].count, fresh[0].boxes.bounds());
    worn_node_ = nowhere;
}

namespace {

/// The bounds of each node if the items moved to `boxes`. Calls on_lane(node, lane, box) and on_node(node, bounds).
template <Real T, class OnLane, class OnNode>
void for_moved_bounds(BvhView<T> bvh, std::span<const Box<T>> boxes, const OnLane& on_lane, const OnNode& on_node) {
    bottom_up<Item<T>>(bvh, 0, [&](Index index, const Item<T>* below) {
        const Node<T>& node = bvh.node(index);
        Item<T> bounds = Item<T>::nothing();
        for (unsigned lanes = node.used(); lanes != 0;) {
            const unsigned lane = take_lowest(lanes);
            const Box<T> box = node.is_branch(lane) ? below[lane].box() : boxes[node.child[lane]];
            bounds.merge(Item<T>::from(box, 0));
            on_lane(index, lane, box);
        }
        on_node(index, bounds.box());
        return bounds;
    });
}

}  // namespace

/// True if, on these boxes, the nodes would on average stay near the size that they were built with.
template <Real T>
bool DynamicBvh<T>::keeps_sizes(std::span<const Box<T>> boxes) const noexcept {
    double growth = 0;
    double nodes = 0;
    const auto measure = [&](Index index, const Box<T>& bounds) {
        const T now = edge_sum(bounds);
        const T built = upkeep_[index].built_size;
        growth += now == built ? 1 : lesser(double{now} / double{built}, 64.0);
        ++nodes;
    };
    for_moved_bounds(
        view(), boxes, [](Index, unsigned, const Box<T>&) {}, measure);
    return growth <= 1.25 * nodes && growth >= 0.5 * nodes;
}

template <Real T>
void DynamicBvh<T>::refit(std::span<const Box<T>> boxes, const std::vector<bool>& removed, const Execution& execution) {
    const auto box_of = [&](std::size_t i) { return removed[i] ? Box<T>{} : boxes[i]; };
    bool keeps_items = !nodes_.empty();
    for (std::size_t i = 0; i < size() && keeps_items; ++i)
        keeps_items = box_of(i).is_empty() == (places_[i] == nowhere);
    if (!keeps_items || !keeps_sizes(boxes)) return build(size(), box_of, execution);
    const auto move = [&](Index index, unsigned lane, const Box<T>& box) { nodes_[index].boxes.set(lane, box); };
    for_moved_bounds(view(), boxes, move, [](Index, const Box<T>&) {});
}

template DynamicBvh<float>::DynamicBvh(std::span<const Box<float>>, const Execution&);
template void DynamicBvh<float>::rebuild(Index);
template void DynamicBvh<float>::refit(std::span<const Box<float>>, const std::vector<bool>&, const Execution&);
template DynamicBvh<double>::DynamicBvh(std::span<const Box<double>>, const Execution&);
template void DynamicBvh<double>::rebuild(Index);
template void DynamicBvh<double>::refit(std::span<const Box<double>>, const std::vector<bool>&, const Execution&);

}  // namespace boxen::detail
