#pragma once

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

/// Calls visit(index) for each node of a subtree, children first.
template <Real T, class Visit>
void for_each_node(BvhView<T> bvh, Index root, const Visit& visit) {
    struct Nothing {};
    bottom_up<Nothing>(bvh, root, [&](Index index, const Nothing* /*below*/) {
        visit(index);
        return Nothing{};
    });
}

}  // namespace boxen::detail
