#pragma once

#include <string>

#include "bvh/build.hpp"
#include "bvh/view.hpp"

namespace boxen::detail {

/// The sum of a box's edges: a size that only a point lacks.
template <Real T>
BOXEN_HOT T edge_sum(const Box<T>& box) noexcept {
    return (box.max.x - box.min.x) + (box.max.y - box.min.y) + (box.max.z - box.min.z);
}

/// What edits need to know of a node, and queries do not.
template <Real T>
struct Upkeep {
    Place parent;
    std::int32_t credit;  // changes below that may pass before this subtree is built anew
    T built_size;         // edge_sum of the bounds when it was built

    /// Of a new subtree of `count` items. Small ones wear out first, and are cheap to build.
    static Upkeep fresh(Place parent, Index count, const Box<T>& bounds) noexcept {
        const std::int64_t changes_per_item = count <= 128 ? 1 : count <= 4096 ? 2 : 4;
        const std::int64_t credit = changes_per_item * count + 16;
        return {parent, static_cast<std::int32_t>(credit < INT32_MAX ? credit : INT32_MAX), edge_sum(bounds)};
    }
};

/// A tree over boxes that come, go and move. Every branch always holds exact bounds.
///
/// A change edits one path and spends one credit of each node on it. The highest node to run out has its subtree built
/// anew at the start of the next change, before anything else is touched, so a failed allocation leaves all as it was.
template <Real T>
class DynamicBvh {
public:
    DynamicBvh() = default;
    DynamicBvh(std::span<const Box<T>> boxes, const Execution& execution);

    [[nodiscard]] BvhView<T> view() const noexcept { return BvhView<T>(nodes_); }
    [[nodiscard]] std::span<const Place> places() const noexcept { return places_; }
    [[nodiscard]] std::size_t size() const noexcept { return places_.size(); }
    [[nodiscard]] Box<T> bounds() const noexcept { return view().bounds(); }

    [[nodiscard]] std::size_t memory_bytes() const noexcept {
        return bytes_held(nodes_) + bytes_held(upkeep_) + bytes_held(places_);
    }

    [[nodiscard]] Box<T> get(std::size_t index) const noexcept {
        return places_[index] == nowhere ? Box<T>{} : box_at(places_[index]);
    }

    void append(const Box<T>& box);
    void set(Index index, const Box<T>& box);
    void refit(std::span<const Box<T>> boxes, const std::vector<bool>& removed, const Execution& execution);

    /// What is wrong with the structure, or "".
    [[nodiscard]] std::string first_broken_invariant() const;

private:
    [[nodiscard]] Box<T> box_at(Place place) const noexcept {
        return nodes_[place / node_width].boxes.get(place % node_width);
    }

    template <class BoxOf>
    void build(std::size_t count, const BoxOf& box_of, const Execution& execution);
    void link(Index node, unsigned lane) noexcept;
    void rebuild(Index root);
    [[nodiscard]] bool keeps_sizes(std::span<const Box<T>> boxes) const noexcept;

    void prepare_for_change();
    void place_box(Index index, const Box<T>& box) noexcept;
    [[nodiscard]] bool stays_near(Place place, const Box<T>& box) const noexcept;
    void attach(Index index, const Box<T>& box) noexcept;
    void detach(Place place) noexcept;
    void put(Place place, const Box<T>& box, Index target, bool is_node) noexcept;
    void refresh_path(Index node, int count_change, Index new_item) noexcept;
    void make_room_for_nodes(std::size_t extra);
    Index take_node() noexcept;
    void release(Index node) noexcept;
    void keep_nodes(std::size_t count) noexcept;

    Nodes<T> nodes_;             // none if every box is empty; some may be free
    Buffer<Upkeep<T>> upkeep_;   // of each node
    std::vector<Place> places_;  // of each index; nowhere for an empty box
    Index free_node_ = nowhere;  // a list, linked by `parent`
    Index worn_node_ = nowhere;
};

}  // namespace boxen::detail
