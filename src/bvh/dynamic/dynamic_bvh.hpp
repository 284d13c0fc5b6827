#pragma once

#include <string>

#include "base/index_set.hpp"
#include "boxen/detail/gather.hpp"
#include "bvh/build/build.hpp"
#include "bvh/view.hpp"

namespace boxen::detail {

/// What edits need to know of a node, and queries do not.
template <Real T>
struct Upkeep {
    Place parent;
    std::uint32_t credit : 24;  // changes below that may pass before the top of this subtree is built anew
    std::uint32_t height : 8;   // no node lies farther below
    T built_size;               // of the bounds when it was built
};

/// The top of a subtree while it is built anew. It is empty between changes, and keeps only its room.
template <Real T>
struct Treelet {
    struct Entry {
        float weight;  // the heaviest branch is opened first
        Place place;

        bool operator<(const Entry& other) const noexcept {
            return std::pair(weight, place) < std::pair(other.weight, other.place);
        }
    };

    Buffer<Index> slots;   // of the nodes that are opened
    Buffer<Entry> closed;  // the branches below them, as a heap
    Items<T> entries;      // the items and those branches, each branch with branch_tag in its index
    Buffer<Split> splits;
    Nodes<T> nodes;

    static constexpr Index branch_tag = Index{1} << 29;
    static_assert(most_items <= branch_tag);

    /// The most entries in a tree of this many boxes. It keeps a change under a hundredth of a build, from 25,000 on.
    static constexpr std::size_t limit_for(std::size_t boxes) noexcept {
        return std::min(boxes, std::clamp<std::size_t>(boxes / 176, 128, 2048));
    }

    void reserve(std::size_t limit);
    void clear() noexcept;
    [[nodiscard]] std::size_t memory_bytes() const noexcept;
};

/// A tree over boxes that come, go and move. Every branch always holds exact bounds.
///
/// A change edits one path and, unless it is slight, spends credit of each node on it. The highest node to run out
/// has the top of its subtree built anew, a treelet of bounded size, at the start of the next change. That is before
/// anything else is touched, so a failed allocation leaves all as it was.
template <Real T>
class DynamicBvh {
public:
    DynamicBvh() = default;
    DynamicBvh(std::span<const Box<T>> boxes, const Execution& execution);

    [[nodiscard]] BvhView<T> view() const noexcept { return BvhView<T>(nodes_); }
    [[nodiscard]] std::size_t size() const noexcept { return places_.size(); }
    [[nodiscard]] Box<T> bounds() const noexcept { return view().bounds(); }

    [[nodiscard]] std::size_t memory_bytes() const noexcept {
        return bytes_held(nodes_) + bytes_held(upkeep_) + bytes_held(places_) + treelet_.memory_bytes();
    }

    [[nodiscard]] Box<T> get(std::size_t index) const noexcept {
        return places_[index] == nowhere ? Box<T>{} : box_at(places_[index]);
    }

    void append(const Box<T>& box);
    void set(Index index, const Box<T>& box);
    void refit(std::span<const Box<T>> boxes, const IndexSet& removed, const Execution& execution);
    void reserve(std::size_t count);
    void shrink_to_fit(const Execution& execution);

    /// What is wrong with the structure, or "".
    [[nodiscard]] std::string first_broken_invariant() const;
    /// The nodes that treelets have opened so far.
    [[nodiscard]] std::uint64_t nodes_renewed() const noexcept { return nodes_renewed_; }

private:
    [[nodiscard]] Box<T> box_at(Place place) const noexcept {
        return nodes_[place / node_width].boxes.get(place % node_width);
    }

    // dynamic_builds.cpp
    template <class BoxOf>
    static DynamicBvh built_of(std::size_t count, const BoxOf& box_of, const Execution& execution);
    void start_upkeep(Index node, const Box<T>& bounds) noexcept;
    void renew_credit(Index node) noexcept;
    [[nodiscard]] bool stays_fast(std::span<const Box<T>> boxes) const noexcept;

    // dynamic_treelets.cpp
    void renew(Index root);
    double open_treelet(Index root, std::size_t limit) noexcept;
    void install_treelet() noexcept;

    // dynamic_edits.cpp
    void prepare_for_change();
    void place_box(Index index, const Box<T>& box) noexcept;
    [[nodiscard]] bool pushes_beyond(T limit, Place place, const Box<T>& box) const noexcept;
    bool move_in_place(Place place, const Box<T>& box) noexcept;
    void attach(Index index, const Box<T>& box, unsigned wear) noexcept;
    void share_new_node(Place beside, Index index, const Box<T>& box) noexcept;
    [[nodiscard]] bool can_sink(Place place) const noexcept;
    [[nodiscard]] unsigned depth_of(Index node) const noexcept;
    void detach(Place place) noexcept;
    void put(Place place, const Box<T>& box, Index target, bool is_node) noexcept;
    void refresh_bounds(Index node) noexcept;
    void note_change(Index node, int count_change, Index new_item, unsigned wear) noexcept;
    void raise_heights_above(Index node) noexcept;
    void make_room_for_nodes(std::size_t count);
    Index take_node() noexcept;
    void release(Index node) noexcept;

    Nodes<T> nodes_;             // none if every box is empty; some may be free
    Buffer<Upkeep<T>> upkeep_;   // of each node
    std::vector<Place> places_;  // of each index; nowhere for an empty box
    Index free_node_ = nowhere;  // a list, linked by `parent`
    Index free_count_ = 0;
    Index worn_node_ = nowhere;
    std::uint32_t changes_ = 0;  // so far; it seeds the choices that are left to chance
    std::size_t reserved_ = 0;
    Units<T> units_;
    Treelet<T> treelet_;
    std::uint64_t nodes_renewed_ = 0;
};

}  // namespace boxen::detail
