#pragma once

#include <span>

#include "bvh/node.hpp"

namespace boxen::detail {

/// The items that a walk hands over at once, each in a lane. Outside src/bvh, it is all that a query knows of how items
/// are stored.
template <Real T>
class Leaf {
public:
    BOXEN_HOT Leaf(const Node<T>& node) noexcept : node_(&node) {}

    /// The caller's index of an item.
    [[nodiscard]] BOXEN_HOT Index item(unsigned lane) const noexcept { return node_->child[lane]; }
    /// A lane without an item may hold any box.
    [[nodiscard]] BOXEN_HOT const BoxLanes<T, node_width>& boxes() const noexcept { return node_->boxes; }

private:
    template <Real>
    friend class BvhView;

    const Node<T>* node_;
};

/// A tree as queries see it. The nodes must outlive it.
template <Real T>
class BvhView {
public:
    BvhView() noexcept = default;

    /// With no nodes it has a root of empty lanes, so that no walk needs a case for it.
    explicit BvhView(std::span<const Node<T>> nodes) noexcept
        : nodes_(nodes.empty() ? &empty_root : nodes.data()), node_count_(nodes.size()) {}

    [[nodiscard]] BOXEN_HOT const Node<T>& root() const noexcept { return *nodes_; }
    [[nodiscard]] BOXEN_HOT const Node<T>& node(Index index) const noexcept { return nodes_[index]; }
    [[nodiscard]] BOXEN_HOT Index index_of(Leaf<T> leaf) const noexcept {
        return static_cast<Index>(leaf.node_ - nodes_);
    }

    [[nodiscard]] BOXEN_HOT const Node<T>& child(const Node<T>& node, unsigned lane) const noexcept {
        BOXEN_ASSERT(node.is_branch(lane));
        return nodes_[node.child[lane]];
    }

    [[nodiscard]] BOXEN_HOT Place place(Leaf<T> leaf, unsigned lane) const noexcept {
        return place_of(index_of(leaf), lane);
    }
    [[nodiscard]] BOXEN_HOT Box<T> box_at(Place place) const noexcept {
        return nodes_[leaf_of(place)].boxes.get(lane_of(place));
    }
    [[nodiscard]] BOXEN_HOT Index item_at(Place place) const noexcept {
        BOXEN_ASSERT(has_bit(nodes_[leaf_of(place)].items, lane_of(place)));
        return nodes_[leaf_of(place)].child[lane_of(place)];
    }

    /// Calls f(item) for each one in or below a lane, until it returns false.
    template <class F>
    bool all_below(const Node<T>& node, unsigned lane, const F& f) const {
        if (!node.is_branch(lane)) return f(node.child[lane]);
        for (unsigned lanes = child(node, lane).used(); lanes != 0;) {
            if (!all_below(child(node, lane), take_lowest(lanes), f)) return false;
        }
        return true;
    }

    /// Free ones count too.
    [[nodiscard]] std::size_t node_count() const noexcept { return node_count_; }
    [[nodiscard]] Index item_count() const noexcept { return root().count; }
    [[nodiscard]] Box<T> bounds() const noexcept { return item_count() == 0 ? Box<T>{} : root().boxes.bounds(); }

private:
    static constexpr Node<T> empty_root = [] {
        Node<T> node{};
        node.clear();
        return node;
    }();

    const Node<T>* nodes_ = &empty_root;
    std::size_t node_count_ = 0;
};

}  // namespace boxen::detail
