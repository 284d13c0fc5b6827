// How a DynamicBvh takes a change to one box.

#include "boxen/core/overlap.hpp"
#include "bvh/dynamic/dynamic_bvh.hpp"
#include "bvh/dynamic/neighbor.hpp"

namespace boxen::detail {
namespace {

template <Real T>
BOXEN_HOT bool all_equal(const Box<T>& a, const Box<T>& b) noexcept {
    return (int{all_at_most(a.min, b.min)} & int{all_at_most(b.min, a.min)} & int{all_at_most(a.max, b.max)} &
            int{all_at_most(b.max, a.max)}) != 0;
}

template <Real T>
BOXEN_HOT Box<T> around_both(const Box<T>& a, const Box<T>& b) noexcept {
    return {{minimum(a.min.x, b.min.x), minimum(a.min.y, b.min.y), minimum(a.min.z, b.min.z)},
            {maximum(a.max.x, b.max.x), maximum(a.max.y, b.max.y), maximum(a.max.z, b.max.z)}};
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
    if (worn_node_ != nowhere) renew(worn_node_);
    make_room_for_nodes(1);
    ++changes_;
}

template <Real T>
void DynamicBvh<T>::place_box(Index index, const Box<T>& box) noexcept {
    const Place place = places_[index];
    const bool is_empty = box.is_empty();
    if (place != nowhere) {
        if (!is_empty && move_in_place(place, box)) return;
        places_[index] = nowhere;
        detach(place);
    }
    // A tree that grows needs a new shape sooner than one whose boxes trade places.
    if (!is_empty) attach(index, box, place == nowhere ? 8 : 1);
}

/// True if a box would push the bounds at a place, and those above it, by more than `limit`. A box that pushes a high
/// node blurs the border between two large subtrees, which no treelet can mend. The lowest two levels weigh little,
/// since they are soon built anew.
template <Real T>
bool DynamicBvh<T>::pushes_beyond(T limit, Place place, const Box<T>& box) const noexcept {
    constexpr T weights[] = {1, 10, 200, 2000};
    for (std::size_t level = 0; place != nowhere; place = upkeep_[place / node_width].parent, ++level) {
        const Box<T> bounds = box_at(place);
        const T growth = units_.size_of(around_both(bounds, box)) - units_.size_of(bounds);
        if (!(growth > 0)) return false;
        limit -= weights[std::min(level, std::size(weights) - 1)] * growth;
        if (limit < 0) return true;
    }
    return false;
}

// A box that creeps away would chunk every node above it without end. So the harder a step pushes them, the likelier
// the box is to look for a new place, and the longer a step, the likelier it is to count as wear. Chance does that
// without a record for each box. False if the box must leave.
template <Real T>
bool DynamicBvh<T>::move_in_place(Place place, const Box<T>& box) noexcept {
    const Index index = place / node_width;
    const Box<T> before = box_at(place);
    if (all_equal(box, before)) return true;
    bool wears = true;
    if (const Place above = upkeep_[index].parent; above != nowhere) {
        const Box<T> bounds = box_at(above);
        if (!bounds_overlap(bounds, box)) return false;
        const T slight = minimum(units_.size_of(bounds), upkeep_[index].built_size) * scrambled_fraction(changes_);
        if (pushes_beyond(slight, above, box)) return false;
        const T step = 2 * units_.size_of(around_both(before, box)) - units_.size_of(before) - units_.size_of(box);
        wears = !(6 * step < slight);
    }
    nodes_[index].boxes.set(place % node_width, box);
    refresh_bounds(index);
    if (wears) note_change(index, 0, nowhere, 1);
    return true;
}

template <Real T>
void DynamicBvh<T>::put(Place place, const Box<T>& box, Index target, bool is_node) noexcept {
    nodes_[place / node_width].fill(place % node_width, box, target, is_node);
    (is_node ? upkeep_[target].parent : places_[target]) = place;
}

template <Real T>
void DynamicBvh<T>::attach(Index index, const Box<T>& box, unsigned wear) noexcept {
    if (nodes_.empty()) {
        put(place_of(take_node(), 0), box, index, false);
        nodes_[0].lowest = index;
        nodes_[0].count = 1;
        start_upkeep(0, box);
        return;
    }
    Place beside = cheapest_neighbor(view(), box, units_);
    if (!can_sink(beside)) beside = shallow_neighbor(view());
    const Index current = beside / node_width;
    if (const auto free_lane = static_cast<unsigned>(std::countr_one(nodes_[current].used())); free_lane < node_width) {
        put(place_of(current, free_lane), box, index, false);
    } else {
        share_new_node(beside, index, box);
    }
    refresh_bounds(current);
    note_change(current, 1, index, wear);
}

/// Puts a box in a new node with its neighbour in a full one. Items close by go along, or the tree would fill with
/// nodes of two, which take twice the memory and cache.
template <Real T>
void DynamicBvh<T>::share_new_node(Place beside, Index index, const Box<T>& box) noexcept {
    const Index fresh = take_node();
    Node<T>& full = nodes_[beside / node_width];
    Node<T>& shared = nodes_[fresh];
    const double most_area = 0.45 * units_.area_of(around_both(full.boxes.bounds(), box));
    Box<T> bounds = box;
    unsigned filled = 0;
    const auto take = [&](const Box<T>& own, Index target, bool is_branch) {
        put(place_of(fresh, filled++), own, target, is_branch);
        shared.lowest = std::min(shared.lowest, is_branch ? nodes_[target].lowest : target);
        shared.count += is_branch ? nodes_[target].count : 1;
        bounds = around_both(bounds, own);
    };
    take(box, index, false);
    for (unsigned lane = beside % node_width; lane < node_width;) {
        take(full.boxes.get(lane), full.child[lane], full.is_branch(lane));
        full.vacate(lane);
        lane = node_width;
        double least = most_area;
        for (unsigned lanes = filled < 5 ? full.items : 0U; lanes != 0;) {
            const unsigned other = take_lowest(lanes);
            const double area = units_.area_of(around_both(bounds, full.boxes.get(other)));
            if (area < least) lane = other;
            least = minimum(area, least);
        }
    }
    start_upkeep(fresh, bounds);
    put(beside, bounds, fresh, true);
    if (shared.is_branch(1)) raise_heights_above(shared.child[1]);
    raise_heights_above(fresh);
}

/// True if all in a lane would stay above max_depth one level lower.
template <Real T>
bool DynamicBvh<T>::can_sink(Place place) const noexcept {
    const Index index = place / node_width;
    return upkeep_[0].height + 1U < max_depth || depth_of(index) + upkeep_[index].height + 1U < max_depth;
}

template <Real T>
unsigned DynamicBvh<T>::depth_of(Index index) const noexcept {
    unsigned depth = 0;
    for (; index != 0; index = upkeep_[index].parent / node_width) ++depth;
    return depth;
}

template <Real T>
void DynamicBvh<T>::detach(Place place) noexcept {
    Index index = place / node_width;
    Node<T>& node = nodes_[index];
    node.vacate(place % node_width);
    if (index == 0 && node.used() == 0) {
        nodes_.clear();
        upkeep_.clear();
        free_node_ = nowhere;
        free_count_ = 0;
        return;
    }
    if (index != 0 && std::has_single_bit(node.used())) {  // The last lane takes the node's place.
        const auto lane = static_cast<unsigned>(std::countr_zero(node.used()));
        const Place above = upkeep_[index].parent;
        put(above, node.boxes.get(lane), node.child[lane], node.is_branch(lane));
        release(std::exchange(index, above / node_width));
    }
    refresh_bounds(index);
    note_change(index, -1, nowhere, 1);
}

/// Of the nodes above one whose boxes have changed.
template <Real T>
void DynamicBvh<T>::refresh_bounds(Index index) noexcept {
    for (Place above = upkeep_[index].parent; above != nowhere; above = upkeep_[index].parent) {
        const Box<T> bounds = nodes_[index].boxes.bounds();
        if (all_equal(bounds, box_at(above))) return;
        index = above / node_width;
        nodes_[index].boxes.set(above % node_width, bounds);
    }
}

/// Spends that much credit of a node and of all above it.
template <Real T>
void DynamicBvh<T>::note_change(Index index, int count_change, Index new_item, unsigned wear) noexcept {
    while (true) {
        if (count_change != 0) {
            nodes_[index].count += static_cast<Index>(count_change);
            nodes_[index].lowest = std::min(nodes_[index].lowest, new_item);
        }
        Upkeep<T>& upkeep = upkeep_[index];
        if (upkeep.credit >= wear) {
            upkeep.credit = (upkeep.credit - wear) & 0xFF'FFFF;
        } else {
            worn_node_ = index;
        }
        if (upkeep.parent == nowhere) return;
        index = upkeep.parent / node_width;
    }
}

template <Real T>
void DynamicBvh<T>::raise_heights_above(Index index) noexcept {
    for (Place above = upkeep_[index].parent; above != nowhere; above = upkeep_[index].parent) {
        const unsigned height = upkeep_[index].height + 1U;
        index = above / node_width;
        if (upkeep_[index].height >= height) return;
        upkeep_[index].height = height & 0xFF;
    }
}

/// After this, that many nodes can be taken.
template <Real T>
void DynamicBvh<T>::make_room_for_nodes(std::size_t count) {
    if (count <= free_count_) return;
    make_room(nodes_, count - free_count_);
    make_room(upkeep_, count - free_count_);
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
        --free_count_;
    }
    nodes_[index].clear();
    return index;
}

template <Real T>
void DynamicBvh<T>::release(Index index) noexcept {
    upkeep_[index].parent = std::exchange(free_node_, index);
    ++free_count_;
}

template class DynamicBvh<float>;
template class DynamicBvh<double>;

}  // namespace boxen::detail
