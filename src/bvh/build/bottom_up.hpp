#pragma once

#include "bvh/build/split.hpp"
#include "bvh/view.hpp"

namespace boxen::detail {

/// Works out a Value for each node of a subtree, children first, and gives that of its root. value_of(index, below)
/// finds the value of each branch in `below`, by lane. It may change the boxes of its own node.
template <class Value, Real T, class ValueOf>
Value bottom_up(BvhView<T> bvh, Index root, const ValueOf& value_of) {
    const Node<T>& node = bvh.node(root);
    Value below[node_width];
    for (unsigned lanes = node.branches; lanes != 0;) {
        const unsigned lane = take_lowest(lanes);
        below[lane] = bottom_up<Value>(bvh, node.child[lane], value_of);
    }
    return value_of(root, static_cast<const Value*>(below));
}

/// The bounds of each node if each item moved to box_of(item). Calls on_lane(node, lane, box), which may store the box,
/// and on_node(node, bounds).
template <Real T, class BoxOf, class OnLane, class OnNode>
void for_moved_bounds(BvhView<T> bvh, const BoxOf& box_of, const OnLane& on_lane, const OnNode& on_node) {
    bottom_up<Item<T>>(bvh, 0, [&](Index index, const Item<T>* below) {
        const Node<T>& node = bvh.node(index);
        Item<T> bounds = Item<T>::nothing();
        for (unsigned lanes = node.used(); lanes != 0;) {
            const unsigned lane = take_lowest(lanes);
            const Box<T> box = node.is_branch(lane) ? below[lane].box() : box_of(node.child[lane]);
            bounds.merge(Item<T>::from(box, 0));
            on_lane(index, lane, box);
        }
        on_node(index, bounds.box());
        return bounds;
    });
}

}  // namespace boxen::detail
