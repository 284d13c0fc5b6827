#pragma once

#include <span>

#include "bvh/node.hpp"

namespace boxen::detail {

/// A tree as queries see it. The nodes must outlive it.
template <Real T>
class BvhView {
public:
    BvhView() noexcept = default;

    /// With no nodes it has a root of empty lanes, so that no walk needs a case for it.
    explicit BvhView(std::span<const Node<T>> nodes) noexcept : nodes_(nodes.empty() ? &empty_root : nodes.data()) {}

    [[nodiscard]] BOXEN_HOT const Node<T>& root() const noexcept { return *nodes_; }
    [[nodiscard]] BOXEN_HOT const Node<T>& node(Index index) const noexcept { return nodes_[index]; }
    [[nodiscard]] BOXEN_HOT Index index_of(const Node<T>& node) const noexcept {
        return static_cast<Index>(&node - nodes_);
    }

    [[nodiscard]] BOXEN_HOT const Node<T>& child(const Node<T>& node, unsigned lane) const noexcept {
        BOXEN_ASSERT(node.is_branch(lane));
        return nodes_[node.child[lane]];
    }

    [[nodiscard]] BOXEN_HOT Place place(const Node<T>& node, unsigned lane) const noexcept {
        return place_of(index_of(node), lane);
    }
    [[nodiscard]] BOXEN_HOT Box<T> box_at(Place place) const noexcept {
        return nodes_[place / node_width].boxes.get(place % node_width);
    }
    [[nodiscard]] BOXEN_HOT Index item_at(Place place) const noexcept {
        BOXEN_ASSERT(has_bit(nodes_[place / node_width].items, place % node_width));
        return nodes_[place / node_width].child[place % node_width];
    }

    [[nodiscard]] Index item_count() const noexcept { return root().count; }
    [[nodiscard]] Box<T> bounds() const noexcept { return item_count() == 0 ? Box<T>{} : root().boxes.bounds(); }

private:
    static constexpr Node<T> empty_root = [] {
        Node<T> node{};
        node.clear();
        return node;
    }();

    const Node<T>* nodes_ = &empty_root;
};

}  // namespace boxen::detail
