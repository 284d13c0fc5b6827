#pragma once

// The shared verbs, over a Store that keeps the boxes and finds those that meet a shape.

#include "base/buffer.hpp"
#include "base/errors.hpp"
#include "base/radix_sort.hpp"
#include "boxen/containers/box_container.hpp"
#include "boxes/box_hit.hpp"
#include "boxes/kernels.hpp"
#include "boxes/sweep.hpp"

namespace boxen::detail {

template <Real T, class Store>
std::optional<BoxHit<T>> first_accepted_hit(const Store& store, const Line<T>& line, const Accept<T>* accept) {
    Closest<T> closest{accept};
    store.collect(line, closest);
    if (!closest.best.is_result()) return std::nullopt;
    return hit_on(closest.best.index, store.get(closest.best.index), line);
}

template <Real T, class Store>
struct BoxContainer<T, Store>::State {
    Store store;
    std::vector<bool> removed = {};
    std::vector<Index> vacant = {};  // the removed indices, as a heap with the lowest on top

    void require_present(std::size_t index) const {
        require_index(index, removed.size());
        if (removed[index]) refuse<std::out_of_range>("box " + std::to_string(index) + " was removed");
    }
};

template <Real T, class Store>
BoxContainer<T, Store>::BoxContainer() noexcept = default;

template <Real T, class Store>
void BoxContainer<T, Store>::build(std::span<const Box<T>> boxes, const Execution& execution) {
    state_.reset(new State{Store(boxes, execution), std::vector<bool>(boxes.size())});
}

template <Real T, class Store>
BoxContainer<T, Store>::BoxContainer(const BoxContainer& other) : state_(std::make_unique<State>(other.state())) {}

template <Real T, class Store>
BoxContainer<T, Store>::BoxContainer(BoxContainer&& other) noexcept = default;

template <Real T, class Store>
BoxContainer<T, Store>& BoxContainer<T, Store>::operator=(const BoxContainer& other) {
    if (this != &other) state_ = std::make_unique<State>(other.state());
    return *this;
}

template <Real T, class Store>
BoxContainer<T, Store>& BoxContainer<T, Store>::operator=(BoxContainer&& other) noexcept = default;

template <Real T, class Store>
BoxContainer<T, Store>::~BoxContainer() = default;

template <Real T, class Store>
auto BoxContainer<T, Store>::state() const noexcept -> const State& {
    if (state_) [[likely]] {
        return *state_;
    }
    static const State nothing{};
    return nothing;
}

template <Real T, class Store>
const Store& BoxContainer<T, Store>::store() const noexcept {
    return state().store;
}

template <Real T, class Store>
std::size_t BoxContainer<T, Store>::size() const noexcept {
    return store().size();
}

template <Real T, class Store>
std::size_t BoxContainer<T, Store>::memory_bytes() const noexcept {
    return store().memory_bytes() + state().removed.capacity() / 8 + bytes_held(state().vacant);
}

template <Real T, class Store>
Box<T> BoxContainer<T, Store>::operator[](std::size_t index) const {
    require_index(index, size());
    const Box<T> box = store().get(index);
    return box.is_empty() ? Box<T>{} : box;
}

template <Real T, class Store>
bool BoxContainer<T, Store>::is_removed(std::size_t index) const {
    require_index(index, size());
    return state().removed[index];
}

template <Real T, class Store>
Box<T> BoxContainer<T, Store>::bounds() const noexcept {
    return store().bounds();
}

template <Real T, class Store>
Index BoxContainer<T, Store>::insert(const Box<T>& box) {
    if (!state_) state_ = std::make_unique<State>();
    auto& [boxes, removed, vacant] = *state_;
    if (vacant.empty()) {
        require_within_limit(size() + 1);
        make_room(removed, 1);
        boxes.append(box);
        removed.push_back(false);
        return static_cast<Index>(size() - 1);
    }
    const Index index = vacant.front();
    boxes.set(index, box);
    std::pop_heap(vacant.begin(), vacant.end(), std::greater<>{});
    vacant.pop_back();
    removed[index] = false;
    return index;
}

template <Real T, class Store>
void BoxContainer<T, Store>::update(std::size_t index, const Box<T>& box) {
    state().require_present(index);
    state_->store.set(static_cast<Index>(index), box);
}

template <Real T, class Store>
void BoxContainer<T, Store>::remove(std::size_t index) {
    state().require_present(index);
    auto& [boxes, removed, vacant] = *state_;
    make_room(vacant, 1);
    boxes.set(static_cast<Index>(index), Box<T>{});
    removed[index] = true;
    vacant.push_back(static_cast<Index>(index));
    std::push_heap(vacant.begin(), vacant.end(), std::greater<>{});
}

template <Real T, class Store>
void BoxContainer<T, Store>::refit_boxes(std::span<const Box<T>> boxes, const Execution& execution) {
    require_length("refit", size(), "boxes", boxes.size());
    if (state_) state_->store.refit(boxes, state_->removed, execution);
}

template <Real T, class Store>
void BoxContainer<T, Store>::visit(const Query<T>& shape, IndexSink sink) const {
    store().visit(shape.shape, sink);
}

template <Real T, class Store>
std::vector<Index> BoxContainer<T, Store>::find(const Query<T>& shape) const {
    std::vector<Index> found;
    find(shape, found);
    return found;
}

template <Real T, class Store>
void BoxContainer<T, Store>::find(const Query<T>& shape, std::vector<Index>& out) const {
    out.clear();
    store().visit(shape.shape, AppendTo{out});
    if constexpr (!Store::visits_in_order) sort_indices(out, size());
}

template <Real T, class Store>
std::size_t BoxContainer<T, Store>::count(const Query<T>& shape) const {
    std::size_t total = 0;
    visit(shape, [&](std::span<const Index> indices) {
        total += indices.size();
        return true;
    });
    return total;
}

template <Real T, class Store>
bool BoxContainer<T, Store>::any(const Query<T>& shape) const {
    bool is_found = false;
    visit(shape, [&](std::span<const Index> /*indices*/) {
        is_found = true;
        return false;
    });
    return is_found;
}

template <Real T, class Store>
std::vector<Index> BoxContainer<T, Store>::cull(const Frustum<T>& frustum) const {
    return find(Culling<T>{frustum});
}

template <Real T, class Store>
void BoxContainer<T, Store>::cull(const Frustum<T>& frustum, std::vector<Index>& out) const {
    find(Culling<T>{frustum}, out);
}

template <Real T, class Store>
std::optional<BoxHit<T>> BoxContainer<T, Store>::first_hit(const LineQuery<T>& line) const {
    return store().first_hit(line.line);
}

template <Real T, class Store>
std::optional<BoxHit<T>> BoxContainer<T, Store>::first_kept_hit(const Line<T>& line,
                                                                FunctionRef<bool(Index)> keep) const {
    const auto if_kept = [&](Rank<T> entrance, Place /*place*/) {
        return keep(entrance.index) ? std::optional(entrance.value) : std::nullopt;
    };
    const Accept<T> accept = if_kept;
    return first_accepted_hit(store(), line, &accept);
}

template <Real T, class Store>
std::optional<ItemHit<T>> BoxContainer<T, Store>::first_item_hit(const Line<T>& line, ItemTest<T> test) const {
    const auto tested = [&](Rank<T> entrance, Place /*place*/) -> std::optional<T> {
        const std::optional<T> t = test(entrance.index);
        if (!t || !(*t >= line.t_min && *t <= lesser(line.t_max, largest<T>))) return std::nullopt;
        return greater(*t, entrance.value);
    };
    const Accept<T> accept = tested;
    Closest<T> closest{&accept};
    store().collect(line, closest);
    if (!closest.best.is_result()) return std::nullopt;
    return ItemHit<T>{closest.best.index, closest.best.value};
}

template <Real T, class Store>
std::vector<BoxHit<T>> BoxContainer<T, Store>::all_hits(const LineQuery<T>& line) const {
    std::vector<BoxHit<T>> hits;
    for_each(line.line, [&](Index index) { hits.push_back(hit_on(index, store().get(index), line.line)); });
    sort_by_rank(std::span(hits));
    return hits;
}

template <Real T, class Store>
std::optional<BoxContact<T>> BoxContainer<T, Store>::sweep(const Box<T>& moving, const Vec3<T>& displacement) const {
    return sweep_kept(moving, displacement, [](Index /*index*/) { return true; });
}

template <Real T, class Store>
std::optional<BoxContact<T>> BoxContainer<T, Store>::sweep_kept(const Box<T>& moving, const Vec3<T>& displacement,
                                                                FunctionRef<bool(Index)> keep) const {
    return sweep_store(store(), moving, displacement, keep);
}

}  // namespace boxen::detail
