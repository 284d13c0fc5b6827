// How a DynamicBvh is built and refitted as a whole.

#include "bvh/build/bottom_up.hpp"
#include "bvh/build/expected_cost.hpp"
#include "bvh/dynamic/dynamic_bvh.hpp"

namespace boxen::detail {

template <Real T>
DynamicBvh<T>::DynamicBvh(std::span<const Box<T>> boxes, const Execution& execution)
    : DynamicBvh(built_of(
          boxes.size(), [&](std::size_t i) { return boxes[i]; }, execution)) {}

template <Real T>
template <class BoxOf>
DynamicBvh<T> DynamicBvh<T>::built_of(std::size_t count, const BoxOf& box_of, const Execution& execution) {
    DynamicBvh fresh;
    Executor::run(execution, [&](Executor executor) {
        Items<T> items = make_items<T>(count, box_of, executor);
        fresh.units_.fit(items.size(), [&](std::size_t i) { return items[i].box(); });
        fresh.nodes_ = build_tree<T>(items, {Sample::small, fresh.units_}, executor);
        fresh.upkeep_.resize(fresh.nodes_.size());
        fresh.places_.assign(count, nowhere);
        for_each_lane<T>(fresh.nodes_, executor, [&](Index index, unsigned lane) {
            const Node<T>& node = fresh.nodes_[index];
            const Index child = node.child[lane];
            if (node.is_branch(lane)) fresh.start_upkeep(child, node.boxes.get(lane));
            (node.is_branch(lane) ? fresh.upkeep_[child].parent : fresh.places_[child]) = place_of(index, lane);
        });
    });
    if (fresh.nodes_.empty()) return fresh;
    fresh.start_upkeep(0, fresh.bounds());
    for (auto index = static_cast<Index>(fresh.nodes_.size()); --index > 0;) fresh.raise_heights_above(index);
    return fresh;
}

/// Of a new node, as yet with no parent and no height.
template <Real T>
void DynamicBvh<T>::start_upkeep(Index node, const Box<T>& bounds) noexcept {
    upkeep_[node] = {nowhere, 0, 0, units_.size_of(bounds)};
    renew_credit(node);
}

// The largest subtrees that a treelet takes whole wear out first, which renews all below them too. Credits vary, so
// that no frame gets the upkeep of all, and no level is always renewed from above just before its own turn.
template <Real T>
void DynamicBvh<T>::renew_credit(Index node) noexcept {
    const Index count = nodes_[node].count;
    const std::size_t limit = Treelet<T>::limit_for(size());
    const float usual = static_cast<float>(count) * (count <= limit && count > limit / 8 ? 1.2F : 6) + 16;
    const float credit = usual * (0.5F + scrambled_fraction(node + changes_));
    upkeep_[node].credit = static_cast<std::uint32_t>(minimum(credit, 0x1p23F)) & 0xFF'FFFF;
}

/// True if queries would cost little more on these boxes than they did on those that each node was built for.
template <Real T>
bool DynamicBvh<T>::stays_fast(std::span<const Box<T>> boxes) const noexcept {
    ExpectedCost cost(nodes_[0].count);
    for_moved_bounds(
        view(), [&](Index item) { return boxes[item]; }, [](Index, unsigned, const Box<T>&) {},
        [&](Index index, const Box<T>& bounds) {
            cost.add_node(nodes_[index].count, upkeep_[index].built_size, units_.size_of(bounds));
        });
    return cost.stays_within(1.5F);
}

template <Real T>
void DynamicBvh<T>::refit(std::span<const Box<T>> boxes, const IndexSet& removed, const Execution& execution) {
    const auto box_of = [&](std::size_t i) { return removed.has(i) ? Box<T>{} : boxes[i]; };
    bool keeps_items = !nodes_.empty();
    for (std::size_t i = 0; i < size() && keeps_items; ++i)
        keeps_items = box_of(i).is_empty() == (places_[i] == nowhere);
    if (keeps_items && stays_fast(boxes)) {
        for_moved_bounds(
            view(), [&](Index item) { return boxes[item]; },
            [&](Index index, unsigned lane, const Box<T>& box) { nodes_[index].boxes.set(lane, box); },
            [](Index, const Box<T>&) {});
        return;
    }
    DynamicBvh fresh = built_of(size(), box_of, execution);
    if (reserved_ > 0) fresh.reserve(reserved_);
    *this = std::move(fresh);
}

template <Real T>
void DynamicBvh<T>::reserve(std::size_t count) {
    // A built tree has a node for every five or six boxes, and one that has changed for long about one for four.
    const std::size_t node_count = count / 3 + 16;
    reserve_in_memory(places_, count);
    reserve_in_memory(nodes_, node_count);
    reserve_in_memory(upkeep_, node_count);
    treelet_.reserve(Treelet<T>::limit_for(count));
    reserved_ = std::max(reserved_, count);
}

template <Real T>
void DynamicBvh<T>::shrink_to_fit(const Execution& execution) {
    *this = built_of(
        size(), [&](std::size_t i) { return get(i); }, execution);
}

template DynamicBvh<float>::DynamicBvh(std::span<const Box<float>>, const Execution&);
template DynamicBvh<double>::DynamicBvh(std::span<const Box<double>>, const Execution&);
template void DynamicBvh<float>::start_upkeep(Index, const Box<float>&) noexcept;
template void DynamicBvh<double>::start_upkeep(Index, const Box<double>&) noexcept;
template void DynamicBvh<float>::renew_credit(Index) noexcept;
template void DynamicBvh<double>::renew_credit(Index) noexcept;
template void DynamicBvh<float>::refit(std::span<const Box<float>>, const IndexSet&, const Execution&);
template void DynamicBvh<double>::refit(std::span<const Box<double>>, const IndexSet&, const Execution&);
template void DynamicBvh<float>::reserve(std::size_t);
template void DynamicBvh<double>::reserve(std::size_t);
template void DynamicBvh<float>::shrink_to_fit(const Execution&);
template void DynamicBvh<double>::shrink_to_fit(const Execution&);

}  // namespace boxen::detail
