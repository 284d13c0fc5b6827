// How a TreeStore is built, and renewed in whole or in part.

#include "tree/store.hpp"

namespace boxen::detail {
namespace {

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
        fresh.nodes_ = build_tree<T>(items, Sample::small, team);
        fresh.places_.assign(count, nowhere);
        for_each_item<T>(fresh.nodes_, team,
                         [&](Index node, unsigned lane, Index index) { fresh.places_[index] = place_of(node, lane); });
        *this = std::move(fresh);
    });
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
    Team::run(1, [&](Team team) { fresh = build_tree<T>(items, Sample::small, team); });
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

template TreeStore<float>::TreeStore(std::span<const Box<float>>, unsigned);
template void TreeStore<float>::rebuild(Index);
template void TreeStore<float>::refit(std::span<const Box<float>>, const std::vector<bool>&);
template TreeStore<double>::TreeStore(std::span<const Box<double>>, unsigned);
template void TreeStore<double>::rebuild(Index);
template void TreeStore<double>::refit(std::span<const Box<double>>, const std::vector<bool>&);

}  // namespace boxen::detail
