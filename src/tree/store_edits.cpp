// How a TreeStore takes a change to one box.

#include "tree/store.hpp"

namespace boxen::detail {
namespace {

template <Real T>
BOXEN_HOT bool all_equal(const Box<T>& a, const Box<T>& b) noexcept {
    return (int{all_at_most(a.min, b.min)} & int{all_at_most(b.min, a.min)} & int{all_at_most(a.max, b.max)} &
            int{all_at_most(b.max, a.max)}) != 0;
}

/// The used lane that the box would enlarge least. Squared girth stands in for area, which boxes on a line lack.
template <Real T>
unsigned best_lane(const Node<T>& node, const Box<T>& box) noexcept {
    T costs[node_width];
    for (unsigned lane = 0; lane < node_width; ++lane) {
        T before = 0;
        T after = 0;
        BOXEN_UNROLL
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const T low = node.boxes.rows[axis][lane];
            const T high = node.boxes.rows[axis + 3][lane];
            before += high - low;
            after += greater(high, box.max[axis]) - lesser(low, box.min[axis]);
        }
        // The second term decides among lanes that hold the box already.
        costs[lane] = (after - before) * (after + before) + after * after * T{0x1p-6F};
    }
    unsigned lanes = node.used();
    unsigned best = take_lowest(lanes);
    T least = lesser(costs[best], endless<T>());
    while (lanes != 0) {
        const unsigned lane = take_lowest(lanes);
        best = costs[lane] < least ? lane : best;
        least = lesser(costs[lane], least);
    }
    return best;
}

}  // namespace

template <Real T>
void TreeStore<T>::append(const Box<T>& box) {
    prepare_for_change();
    places_.push_back(nowhere);
    place_box(static_cast<Index>(places_.size() - 1), box);
}

template <Real T>
void TreeStore<T>::set(Index index, const Box<T>& box) {
    prepare_for_change();
    place_box(index, box);
}

template <Real T>
void TreeStore<T>::prepare_for_change() {
    if (worn_node_ != nowhere) rebuild(worn_node_);
    if (free_node_ == nowhere) make_room(nodes_, 1);
}

template <Real T>
void TreeStore<T>::place_box(Index index, const Box<T>& box) noexcept {
    const Place place = places_[index];
    const bool is_empty = box.is_empty();
    if (place != nowhere && !is_empty && stays_near(place, box)) {
        Node<T>& node = nodes_[place / node_width];
        if (all_equal(box, node.boxes.get(place % node_width))) return;
        node.boxes.set(place % node_width, box);
        return refresh_path(place / node_width, 0, nowhere);
    }
    if (place != nowhere) {
        places_[index] = nowhere;
        detach(place);
    }
    if (!is_empty) attach(index, box);
}

/// True if the box still touches the bounds of the node that it is in.
template <Real T>
bool TreeStore<T>::stays_near(Place place, const Box<T>& box) const noexcept {
    const Place above = nodes_[place / node_width].parent;
    if (above == nowhere) return true;
    const Box<T> bounds = nodes_[above / node_width].boxes.get(above % node_width);
    return bounds_overlap(bounds, box) && girth(box) <= 2 * girth(bounds);
}

template <Real T>
void TreeStore<T>::put(Place place, const Box<T>& box, Index target, bool is_node) noexcept {
    nodes_[place / node_width].fill(place % node_width, box, target, is_node);
    (is_node ? nodes_[target].parent : places_[target]) = place;
}

template <Real T>
void TreeStore<T>::attach(Index index, const Box<T>& box) noexcept {
    if (nodes_.empty()) {
        put(place_of(take_node(), 0), box, index, false);
        nodes_[0].lowest = index;
        nodes_[0].finish(nowhere, 1);
        return;
    }
    Index current = 0;
    for (unsigned depth = 1;; ++depth) {
        const Node<T>& node = nodes_[current];
        const unsigned lane = best_lane(node, box);
        const auto free_lane = static_cast<unsigned>(std::countr_one(node.used()));
        const Box<T> neighbor = node.boxes.get(lane);
        if (free_lane < node_width && (!node.is_branch(lane) || girth(box) > girth(neighbor))) {
            put(place_of(current, free_lane), box, index, false);
            break;
        }
        if (node.is_branch(lane)) {
            current = node.child[lane];
            continue;
        }
        // The node is full, so the box and its neighbour share a new one.
        const Index pair = take_node();
        put(place_of(pair, 0), neighbor, node.child[lane], false);
        put(place_of(pair, 1), box, index, false);
        nodes_[pair].lowest = std::min(node.child[lane], index);
        put(place_of(current, lane), nodes_[pair].finish(nowhere, 2), pair, true);
        if (depth + 1 >= max_depth) nodes_[current].credit = 0;
        break;
    }
    refresh_path(current, 1, index);
}

template <Real T>
void TreeStore<T>::detach(Place place) noexcept {
    const Index index = place / node_width;
    Node<T>& node = nodes_[index];
    node.vacate(place % node_width);
    if (index == 0 && node.used() == 0) {
        nodes_.clear();
        free_node_ = nowhere;
    } else if (index == 0 || !std::has_single_bit(node.used())) {
        refresh_path(index, -1, nowhere);
    } else {  // The last lane takes the node's place.
        const auto lane = static_cast<unsigned>(std::countr_zero(node.used()));
        const Place above = node.parent;
        put(above, node.boxes.get(lane), node.child[lane], node.is_branch(lane));
        release(index);
        refresh_path(above / node_width, -1, nowhere);
    }
}

/// Brings a changed node and all above it up to date.
template <Real T>
void TreeStore<T>::refresh_path(Index index, int count_change, Index new_item) noexcept {
    for (bool has_moved = true;;) {
        Node<T>& node = nodes_[index];
        node.count += static_cast<Index>(count_change);
        node.lowest = std::min(node.lowest, new_item);
        node.credit -= node.credit > 0 ? 1 : 0;
        if (node.credit == 0) worn_node_ = index;
        if (node.parent == nowhere) return;
        index = node.parent / node_width;
        if (!has_moved) continue;
        const Box<T> bounds = node.boxes.bounds();
        has_moved = !all_equal(bounds, nodes_[index].boxes.get(node.parent % node_width));
        nodes_[index].boxes.set(node.parent % node_width, bounds);
    }
}

/// There must be a free node, or room for one.
template <Real T>
Index TreeStore<T>::take_node() noexcept {
    Index index = free_node_;
    if (index == nowhere) {
        index = static_cast<Index>(nodes_.size());
        nodes_.emplace_back();
    } else {
        free_node_ = nodes_[index].parent;
    }
    nodes_[index].clear();
    return index;
}

template <Real T>
void TreeStore<T>::release(Index index) noexcept {
    nodes_[index].parent = std::exchange(free_node_, index);
}

template class TreeStore<float>;
template class TreeStore<double>;

}  // namespace boxen::detail
