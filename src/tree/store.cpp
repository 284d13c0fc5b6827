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

template <Real T, class Visit>
void for_each_node(const Nodes<T>& nodes, Index index, const Visit& visit) {
    visit(index);
    for (unsigned lanes = nodes[index].branches; lanes != 0;) {
        for_each_node(nodes, nodes[index].child[take_lowest(lanes)], visit);
    }
}

}  // namespace

template <Real T>
TreeStore<T>::TreeStore(std::span<const Box<T>> boxes, unsigned threads) {
    build(
        boxes.size(), [&](std::size_t i) { return boxes[i]; }, threads);
}

template <Real T>
template <class BoxAt>
void TreeStore<T>::build(std::size_t count, const BoxAt& box_at, unsigned threads) {
    Team::run(threads, [&](Team team) {
        Items<T> items = make_items<T>(count, box_at, team);
        TreeStore fresh;
        fresh.nodes_ = build_tree<T>(items, team);
        fresh.places_.assign(count, nowhere);
        for_each_item<T>(fresh.nodes_, team,
                         [&](Index node, unsigned lane, Index index) { fresh.places_[index] = place_of(node, lane); });
        *this = std::move(fresh);
    });
}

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

template <Real T>
void TreeStore<T>::rebuild(Index root) {
    // Start high enough that the new subtree ends well short of max_depth.
    unsigned depth = 0;
    for (Index index = root; index != 0; index = nodes_[index].parent / node_width) ++depth;
    for (; depth + built_depth(nodes_[root].count) + 8 > max_depth; --depth) root = nodes_[root].parent / node_width;

    Items<T> items;
    std::vector<Index> slots;
    items.reserve(nodes_[root].count);
    slots.reserve(nodes_[root].count / 4 + 4);
    for_each_node(nodes_, root, [&](Index index) {
        const Node<T>& node = nodes_[index];
        slots.push_back(index);
        for (unsigned lanes = node.items; lanes != 0;) {
            const unsigned lane = take_lowest(lanes);
            items.push_back(Item<T>::from(node.boxes.get(lane), node.child[lane]));
        }
    });
    Nodes<T> fresh;
    Team::run(1, [&](Team team) { fresh = build_tree<T>(items, team); });
    slots.reserve(fresh.size());
    if (fresh.size() > slots.size()) make_room(nodes_, fresh.size() - slots.size());

    // Nothing throws from here on. A whole new tree takes its nodes in a row, as a fresh one has them.
    if (root == 0) {
        nodes_.resize(1);
        slots.resize(1);
        free_node_ = nowhere;
    }
    while (slots.size() < fresh.size()) slots.push_back(take_node());
    for (std::size_t i = fresh.size(); i < slots.size(); ++i) release(slots[i]);
    fresh[0].parent = nodes_[root].parent;
    // Children come after their parent, so going backwards each is in its slot before it is told its place.
    for (std::size_t i = fresh.size(); i-- > 0;) {
        Node<T>& node = nodes_[slots[i]] = fresh[i];
        for (unsigned lanes = node.used(); lanes != 0;) {
            const unsigned lane = take_lowest(lanes);
            Index& child = node.child[lane];
            if (node.is_branch(lane)) child = slots[child];
            (node.is_branch(lane) ? nodes_[child].parent : places_[child]) = place_of(slots[i], lane);
        }
    }
    worn_node_ = nowhere;
}

/// How far the nodes are from the size they were built with.
template <Real T>
struct TreeStore<T>::Strain {
    double sum = 0;
    double nodes = 0;

    void add(T now, T built) noexcept {
        sum += now == built ? 1 : lesser(double{now} / double{built}, 64.0);
        ++nodes;
    }

    [[nodiscard]] bool is_bearable() const noexcept { return sum <= 1.25 * nodes && sum >= 0.5 * nodes; }
};

/// Gives the subtree's new bounds. With `strain` it only measures; without, it moves the boxes.
template <Real T>
Box<T> TreeStore<T>::refit_subtree(Index index, std::span<const Box<T>> boxes, Strain* strain) noexcept {
    Node<T>& node = nodes_[index];
    Item<T> bounds = Item<T>::nothing();
    for (unsigned lanes = node.used(); lanes != 0;) {
        const unsigned lane = take_lowest(lanes);
        const Box<T> box =
            node.is_branch(lane) ? refit_subtree(node.child[lane], boxes, strain) : boxes[node.child[lane]];
        bounds.merge(Item<T>::from(box, 0));
        if (strain == nullptr) node.boxes.set(lane, box);
    }
    if (strain != nullptr) strain->add(girth(bounds.box()), node.built_girth);
    return bounds.box();
}

template <Real T>
void TreeStore<T>::refit(std::span<const Box<T>> boxes, const std::vector<bool>& removed) {
    const auto box_at = [&](std::size_t i) { return removed[i] ? Box<T>{} : boxes[i]; };
    bool keeps_shape = !nodes_.empty();
    for (std::size_t i = 0; i < size() && keeps_shape; ++i)
        keeps_shape = box_at(i).is_empty() == (places_[i] == nowhere);
    Strain strain;
    if (keeps_shape) refit_subtree(0, boxes, &strain);
    if (keeps_shape && strain.is_bearable()) {
        refit_subtree(0, boxes, nullptr);
    } else {
        build(size(), box_at, 1);
    }
}

template class TreeStore<float>;
template class TreeStore<double>;

}  // namespace boxen::detail
