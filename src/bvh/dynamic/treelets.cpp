// How a DynamicBvh renews the top of a worn subtree. The branches that cost most are opened, up to a limit, and all
// that hangs from the opened nodes is built into a new top. A small subtree is so built anew as a whole.

#include "bvh/dynamic/dynamic_bvh.hpp"

namespace boxen::detail {

template <Real T>
void Treelet<T>::reserve(std::size_t limit) {
    reserve_in_memory(slots, limit);
    reserve_in_memory(closed, limit);
    reserve_in_memory(entries, limit);
    reserve_in_memory(splits, limit);
    reserve_in_memory(nodes, limit / 2 + 1);
}

template <Real T>
void Treelet<T>::clear() noexcept {
    slots.clear();
    closed.clear();
    entries.clear();
    splits.clear();
    nodes.clear();
}

template <Real T>
std::size_t Treelet<T>::memory_bytes() const noexcept {
    return bytes_held(slots) + bytes_held(closed) + bytes_held(entries) + bytes_held(splits) + bytes_held(nodes);
}

template <Real T>
void DynamicBvh<T>::renew(Index root) {
    const std::size_t limit = Treelet<T>::limit_for(size());
    treelet_.clear();
    if (std::min({treelet_.slots.capacity(), treelet_.closed.capacity(), treelet_.entries.capacity()}) < limit) {
        treelet_.reserve(limit + limit / 4);
    }
    if (root == 0) units_.fit(size(), [&](std::size_t i) { return get(i); });
    const double old_area = open_treelet(root, limit);
    nodes_renewed_ += treelet_.slots.size();

    // The levels above the new top and below it leave it this many.
    unsigned levels = max_depth - 1 - depth_of(root);
    unsigned tallest = 0;
    for (const auto& branch : treelet_.closed) {
        const Index child = nodes_[branch.place / node_width].child[branch.place % node_width];
        treelet_.entries.push_back(Item<T>::from(box_at(branch.place), child | Treelet<T>::branch_tag));
        tallest = std::max<unsigned>(tallest, upkeep_[child].height);
    }
    levels -= tallest;

    treelet_.splits.resize(treelet_.entries.size());
    const Goal goal{levels, old_area};
    if (build_tree<T>(treelet_.entries, {Sample::small, units_}, goal, treelet_.splits.data(), treelet_.nodes)) {
        treelet_.slots.reserve(treelet_.nodes.size());
        make_room_for_nodes(treelet_.nodes.size() - std::min(treelet_.nodes.size(), treelet_.slots.size()));
        install_treelet();
    } else {
        for (const Index index : treelet_.slots) renew_credit(index);
    }
    treelet_.clear();
    worn_node_ = nowhere;
}

/// Fills `slots` and `closed`, and `entries` with the items. Gives the area of the opened nodes.
template <Real T>
double DynamicBvh<T>::open_treelet(Index root, std::size_t limit) noexcept {
    auto& closed = treelet_.closed;
    const bool is_whole = nodes_[root].count <= limit;
    const Box<T> bounds = nodes_[root].boxes.bounds();
    const double root_area = units_.area_of(bounds);
    double area = 0;
    for (auto [index, box] = std::pair(root, bounds);;) {
        const Node<T>& node = nodes_[index];
        treelet_.slots.push_back(index);
        area += units_.area_of(box);
        for (unsigned lanes = node.items; lanes != 0;) {
            const unsigned lane = take_lowest(lanes);
            treelet_.entries.push_back(Item<T>::from(node.boxes.get(lane), node.child[lane]));
        }
        for (unsigned lanes = node.branches; lanes != 0;) {
            const unsigned lane = take_lowest(lanes);
            closed.push_back({0, place_of(index, lane)});
            if (is_whole) continue;
            const double levels = 1 + upkeep_[node.child[lane]].height;
            closed.back().weight = static_cast<float>(units_.area_of(node.boxes.get(lane)) / root_area * levels);
            std::push_heap(closed.begin(), closed.end());
        }
        if (closed.empty()) return area;
        if (!is_whole) {
            if (treelet_.entries.size() + closed.size() + node_width > limit) return area;
            std::pop_heap(closed.begin(), closed.end());
        }
        const Place next = closed.back().place;
        closed.pop_back();
        index = nodes_[next / node_width].child[next % node_width];
        box = box_at(next);
    }
}

/// Puts the new nodes in the slots of the opened ones. The root keeps its own.
template <Real T>
void DynamicBvh<T>::install_treelet() noexcept {
    auto& slots = treelet_.slots;
    const Nodes<T>& fresh = treelet_.nodes;
    const Place above = upkeep_[slots[0]].parent;
    while (slots.size() < fresh.size()) slots.push_back(take_node());
    std::sort(slots.begin() + 1, slots.end());  // so that neighbours in the tree stay close in memory
    for (std::size_t i = fresh.size(); i < slots.size(); ++i) release(slots[i]);
    // Children come after their parent, so going backwards each is in its slot before it is linked.
    for (std::size_t i = fresh.size(); i-- > 0;) {
        const Index index = slots[i];
        Node<T>& node = nodes_[index] = fresh[i];
        node.count = 0;
        node.lowest = nowhere;
        unsigned height = 0;
        for (unsigned lanes = node.used(); lanes != 0;) {
            const unsigned lane = take_lowest(lanes);
            Index& child = node.child[lane];
            if (!node.is_branch(lane) && child < Treelet<T>::branch_tag) {
                places_[child] = place_of(index, lane);
                node.count += 1;
                node.lowest = std::min(node.lowest, child);
                continue;
            }
            child = node.is_branch(lane) ? slots[child] : child - Treelet<T>::branch_tag;
            node.mark(lane, true);
            upkeep_[child].parent = place_of(index, lane);
            node.count += nodes_[child].count;
            node.lowest = std::min(node.lowest, nodes_[child].lowest);
            height = std::max(height, upkeep_[child].height + 1U);
        }
        start_upkeep(index, node.boxes.bounds());
        upkeep_[index].height = height & 0xFF;
    }
    upkeep_[slots[0]].parent = above;
    raise_heights_above(slots[0]);
}

template struct Treelet<float>;
template struct Treelet<double>;
template void DynamicBvh<float>::renew(Index);
template void DynamicBvh<double>::renew(Index);

}  // namespace boxen::detail
