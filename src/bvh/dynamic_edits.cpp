// How a DynamicBvh takes a change to one box.

#include "boxen/core/overlap.hpp"
#include "bvh/dynamic_bvh.hpp"

namespace boxen::detail {
namespace {

template <Real T>
BOXEN_HOT bool all_equal(const Box<T>& a, const Box<T>& b) noexcept {
    return (int{all_at_most(a.min, b.min)} & int{all_at_most(b.min, a.min)} & int{all_at_most(a.max, b.max)} &
            int{all_at_most(b.max, a.max)}) != 0;
}

/// The used lane that the box would enlarge least. The squared edge_sum stands in for area, which boxes on a line lack.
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
void DynamicBvh<T>::append(const Box<T>& box) {
    prepare_for_change();
    places_.push_back(nowhere);
    place_box(static_cast<Index>(places_.size() - 1), box);
}

template <Real T>
void DynamicBvh<T>::set(Index index, const Box<T>& box) {
    prepare_for_change();
    place_box(index, box);
}

template <Real T>
void DynamicBvh<T>::prepare_for_change() {
    if (worn_node_ != nowhere) rebuild(worn_node_);
    if (free_node_ == nowhere) make_room_for_nodes(1);
}

template <Real T>
void DynamicBvh<T>::place_box(Index index, const Box<T>& box) noexcept {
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
bool DynamicBvh<T>::stays_near(Place place, const Box<T>& box) const noexcept {
    const Place above = upkeep_[place / node_width].parent;
    if (above == nowhere) return true;
    const Box<T> bounds = box_at(above);
    return bounds_overlap(bounds, box) && edge_sum(box) <= 2 * edge_sum(bounds);
}

template <Real T>
void DynamicBvh<T>::put(Place place, const Box<T>& box, Index target, bool is_node) noexcept {
    nodes_[place / node_width].fill(place % node_width, box, target, is_node);
    (is_node ? upkeep_[target].parent : places_[target]) = place;
}

template <Real T>
void DynamicBvh<T>::attach(Index index, const Box<T>& box) noexcept {
    if (nodes_.empty()) {
        put(place_of(take_node(), 0), box, index, false);
        nodes_[0].lowest = index;
        nodes_[0].count = 1;
        upkeep_[0] = Upkeep<T>::fresh(nowhere, 1, box);
        return;
    }
    Index current = 0;
    for (unsigned depth = 1;; ++depth) {
        const Node<T>& node = nodes_[current];
        const unsigned lane = best_lane(node, box);
        const auto free_lane = static_cast<unsigned>(std::countr_one(node.used()));
        const Box<T> neighbor = node.boxes.get(lane);
        if (free_lane < node_width && (!node.is_branch(lane) || edge_sum(box) > edge_sum(neighbor))) {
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
        nodes_[pair].count = 2;
        const Box<T> bounds = nodes_[pair].boxes.bounds();
        upkeep_[pair] = Upkeep<T>::fresh(nowhere, 2, bounds);
        put(place_of(current, lane), bounds, pair, true);
        BOXEN_ASSERT(depth < max_depth);
        if (depth + 1 >= max_depth) upkeep_[current].credit = 0;
        break;
    }
    refresh_path(current, 1, index);
}

template <Real T>
void DynamicBvh<T>::detach(Place place) noexcept {
    const Index index = place / node_width;
    Node<T>& node = nodes_[index];
    node.vacate(place % node_width);
    if (index == 0 && node.used() == 0) {
        keep_nodes(0);
    } else if (index == 0 || !std::has_single_bit(node.used())) {
        refresh_path(index, -1, nowhere);
    } else {  // The last lane takes the node's place.
        const auto lane = static_cast<unsigned>(std::countr_zero(node.used()));
        const Place above = upkeep_[index].parent;
        put(above, node.boxes.get(lane), node.child[lane], node.is_branch(lane));
        release(index);
        refresh_path(above / node_width, -1, nowhere);
    }
}

/// Brings a changed node and all above it up to date.
template <Real T>
void DynamicBvh<T>::refresh_path(Index index, int count_change, Index new_item) noexcept {
    for (bool has_moved = true;;) {
        Node<T>& node = nodes_[index];
        node.count += static_cast<Index>(count_change);
        node.lowest = std::min(node.lowest, new_item);
        std::int32_t& credit = upkeep_[index].credit;
        credit -= credit > 0 ? 1 : 0;
        if (credit == 0) worn_node_ = index;
        const Place above = upkeep_[index].parent;
        if (above == nowhere) return;
        index = above / node_width;
        if (!has_moved) continue;
        const Box<T> bounds = node.boxes.bounds();
        has_moved = !all_equal(bounds, box_at(above));
        nodes_[index].boxes.set(above % node_width, bounds);
    }
}

template <Real T>
void DynamicBvh<T>::make_room_for_nodes(std::size_t extra) {
    make_room(nodes_, extra);
    make_room(upkeep_, extra);
}

/// There must be a free node, or room for one.
template <Real T>
Index DynamicBvh<T>::take_node() noexcept {
    Index index = free_node_;
    if (index == nowhere) {
        index = static_cast<Index>(nodes_.size());
        BOXEN_ASSERT(index < nodes_.capacity() && index < upkeep_.capacity());
        nodes_.emplace_back();
        upkeep_.emplace_back();
    } else {
        free_node_ = upkeep_[index].parent;
    }
    nodes_[index].clear();
    return index;
}

template <Real T>
void DynamicBvh<T>::release(Index index) noexcept {
    upkeep_[index].parent = std::exchange(free_node_, index);
}

/// Drops all nodes but the first few, none of which is free.
template <Real T>
void DynamicBvh<T>::keep_nodes(std::size_t count) noexcept {
    nodes_.resize(count);
    upkeep_.resize(count);
    free_node_ = nowhere;
}

template class DynamicBvh<float>;
template class DynamicBvh<double>;

}  // namespace boxen::detail
