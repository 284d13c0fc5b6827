#pragma once

#include "simd/kernels.hpp"
#include "tree/build.hpp"

namespace boxen::detail {

/// What is wrong with the structure, or "".
template <Real T>
std::string first_broken_invariant(std::span<const Node<T>> nodes, std::span<const Place> places, Index free_node);

/// The tree behind a BoxTree, and its upkeep. Every branch always holds exact bounds.
///
/// A change edits one path and spends one credit of each node on it. The highest node to run out has its subtree built
/// anew at the start of the next change, before anything else is touched, so a failed allocation leaves all as it was.
template <Real T>
class TreeStore {
public:
    TreeStore() = default;
    TreeStore(std::span<const Box<T>> boxes, unsigned threads);

    [[nodiscard]] std::size_t size() const noexcept { return places_.size(); }
    [[nodiscard]] std::size_t memory_bytes() const noexcept { return bytes_held(nodes_) + bytes_held(places_); }

    [[nodiscard]] Box<T> get(std::size_t index) const noexcept {
        const Place place = places_[index];
        return place == nowhere ? Box<T>{} : nodes_[place / node_width].boxes.get(place % node_width);
    }

    [[nodiscard]] Box<T> bounds() const noexcept { return nodes_.empty() ? Box<T>{} : nodes_[0].boxes.bounds(); }

    void append(const Box<T>& box);
    void set(Index index, const Box<T>& box);
    void refit(std::span<const Box<T>> boxes, const std::vector<bool>& removed);

    void visit(const Shape<T>& shape, IndexSink sink) const {
        if (!nodes_.empty()) kernels<TreeKernels, T>().visit(nodes_.data(), shape, sink);
    }

    [[nodiscard]] std::optional<BoxHit<T>> first_hit(const Line<T>& line) const {
        return nodes_.empty() ? std::nullopt : kernels<FirstHitKernels, T>().first_hit(nodes_.data(), line);
    }

    void first_tested(FirstHit<T>& first) const {
        if (!nodes_.empty()) kernels<FirstHitKernels, T>().first_tested(nodes_.data(), first);
    }

    static constexpr bool visits_in_order = false;

    /// Empty if every box is. Some may be free.
    [[nodiscard]] std::span<const Node<T>> nodes() const noexcept { return nodes_; }
    [[nodiscard]] Index item_count() const noexcept { return nodes_.empty() ? 0 : nodes_[0].count; }
    [[nodiscard]] std::string first_broken_invariant() const {
        return detail::first_broken_invariant<T>(nodes_, places_, free_node_);
    }

private:
    struct Strain;

    template <class BoxAt>
    void build(std::size_t count, const BoxAt& box_at, unsigned threads);
    void prepare_for_change();
    void place_box(Index index, const Box<T>& box) noexcept;
    [[nodiscard]] bool stays_near(Place place, const Box<T>& box) const noexcept;
    void attach(Index index, const Box<T>& box) noexcept;
    void detach(Place place) noexcept;
    void put(Place place, const Box<T>& box, Index target, bool is_node) noexcept;
    void refresh_path(Index node, int count_change, Index new_item) noexcept;
    Index take_node() noexcept;
    void release(Index node) noexcept;
    void rebuild(Index root);

    Box<T> refit_subtree(Index node, std::span<const Box<T>> boxes, Strain* strain) noexcept;

    Nodes<T> nodes_;
    std::vector<Place> places_;  // of each index; nowhere for an empty box
    Index free_node_ = nowhere;  // a list, linked by `parent`
    Index worn_node_ = nowhere;
};

}  // namespace boxen::detail
