// The verbs of BoxArray and BoxTree, over a Store that keeps the boxes and finds those that meet a shape.

#include "base/errors.hpp"
#include "base/once.hpp"
#include "boxes/array/store.hpp"
#include "boxes/batches.hpp"
#include "boxes/sweep.hpp"
#include "boxes/tree/store.hpp"

namespace boxen::detail {

template <Real T, class Store>
struct BoxContainer<T, Store>::State {
    Store store;
    IndexSet removed = {};

    void require_present(std::size_t index) const {
        require_index(index, store.size());
        if (removed.has(index)) refuse<std::out_of_range>("box " + std::to_string(index) + " was removed");
    }
};

template <Real T, class Store>
BoxContainer<T, Store>::BoxContainer() noexcept = default;

template <Real T, class Store>
void BoxContainer<T, Store>::build(std::span<const Box<T>> boxes, const Execution& execution) {
    state_.reset(new State{Store(boxes, execution), IndexSet(boxes.size())});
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
    return blank<State>();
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
    return store().memory_bytes() + state().removed.memory_bytes();
}

template <Real T, class Store>
void BoxContainer<T, Store>::reserve(std::size_t count) {
    require_within_limit(count);
    if (!state_) state_ = std::make_unique<State>();
    state_->store.reserve(std::max(count, size()));
    state_->removed.raise_limit_to(count);
}

template <Real T, class Store>
void BoxContainer<T, Store>::shrink_to_fit(const Execution& execution) {
    if (!state_) return;
    state_->store.shrink_to_fit(execution);
    state_->removed.shrink_to(size());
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
    return state().removed.has(index);
}

template <Real T, class Store>
Box<T> BoxContainer<T, Store>::bounds() const noexcept {
    return store().bounds();
}

template <Real T, class Store>
Index BoxContainer<T, Store>::insert(const Box<T>& box) {
    if (!state_) state_ = std::make_unique<State>();
    auto& [boxes, removed] = *state_;
    if (removed.empty()) {
        require_within_limit(size() + 1);
        removed.raise_limit_to(size() + 1);
        boxes.append(box);
        return static_cast<Index>(size() - 1);
    }
    const Index index = removed.lowest();
    boxes.set(index, box);
    removed.remove(index);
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
    state_->store.set(static_cast<Index>(index), Box<T>{});
    state_->removed.add(index);
}

template <Real T, class Store>
void BoxContainer<T, Store>::refit_boxes(std::span<const Box<T>> boxes, const Execution& execution) {
    require_length("refit", size(), "boxes", boxes.size());
    if (state_) state_->store.refit(boxes, state_->removed, execution);
}

template <Real T, class Store>
void BoxContainer<T, Store>::visit(const Query<T>& shape, IndexSink sink) const {
    Meter meter;
    store().visit(shape.shape, meter, sink);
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
    visit(shape, AppendTo{out});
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
    Meter meter;
    return meets_any(store(), shape.shape, meter);
}

template <Real T, class Store>
std::optional<BoxHit<T>> BoxContainer<T, Store>::first_hit(const LineQuery<T>& line) const {
    return store().first_hit(line.line);
}

template <Real T, class Store>
std::optional<BoxHit<T>> BoxContainer<T, Store>::first_kept_hit(const Line<T>& line, IndexTest keep) const {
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
        if (!t || !(*t >= line.t_min && *t <= minimum(line.t_max, largest<T>))) return std::nullopt;
        return maximum(*t, entrance.value);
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
    Meter meter;
    store().append_hits(line.line, Listed::all_hits, hits, meter);
    return hits;
}

template <Real T, class Store>
std::optional<BoxContact<T>> BoxContainer<T, Store>::sweep(const Box<T>& moving, const Vec3<T>& displacement) const {
    return sweep_kept(moving, displacement, [](Index /*index*/) { return true; });
}

template <Real T, class Store>
std::optional<BoxContact<T>> BoxContainer<T, Store>::sweep_kept(const Box<T>& moving, const Vec3<T>& displacement,
                                                                IndexTest keep) const {
    return sweep_store(store(), moving, displacement, keep);
}

template <Real T, class Store>
std::vector<Neighbor<T>> BoxContainer<T, Store>::nearest(const Vec3<T>& point, std::size_t k) const {
    std::vector<Neighbor<T>> found;
    nearest(point, k, found);
    return found;
}

template <Real T, class Store>
void BoxContainer<T, Store>::nearest(const Vec3<T>& point, std::size_t k, std::vector<Neighbor<T>>& out) const {
    out.clear();
    Meter meter;
    store().nearest({point, k}, out, meter);
}

template <Real T, class Store>
std::vector<Neighbor<T>> BoxContainer<T, Store>::nearest_kept(const Vec3<T>& point, std::size_t k,
                                                              IndexTest keep) const {
    std::vector<Neighbor<T>> found;
    Meter meter;
    store().nearest({point, k, &keep}, found, meter);
    return found;
}

/// f(own tree, other tree or null, the rest of the execution).
template <Real T, class Store>
template <class F>
auto BoxContainer<T, Store>::with_trees(const AnyContainer<T>* other, const Execution& execution, const F& f) const {
    const double built = std::same_as<Store, ArrayStore<T>> ? 0.3 : 0;
    const TreeStore<T>& own = store().as_tree(part_of(execution, 0, built));
    if (other == nullptr || other->tree != nullptr)
        return f(own, other != nullptr ? &other->tree->store() : nullptr, part_of(execution, built, 1));
    const TreeStore<T> theirs = other->array->store().as_tree(part_of(execution, built, built + 0.3));
    return f(own, &theirs, part_of(execution, built + 0.3, 1));
}

template <Real T, class Store>
std::vector<IndexPair> BoxContainer<T, Store>::list_pairs(const AnyContainer<T>* other, Touching touching,
                                                          const Execution& execution) const {
    return with_trees(other, execution,
                      [&](const TreeStore<T>& own, const TreeStore<T>* theirs, const Execution& rest) {
                          return own.pairs(theirs, touching, rest);
                      });
}

template <Real T, class Store>
void BoxContainer<T, Store>::visit_pairs(const AnyContainer<T>* other, PairSink sink) const {
    with_trees(other, {}, [&](const TreeStore<T>& own, const TreeStore<T>* theirs, const Execution& /*rest*/) {
        own.visit_pairs(theirs, sink);
    });
}

/// A short batch on an array is a scan for each query. A build costs about as much as 256 of those.
template <Real T, class Store>
template <class F>
auto BoxContainer<T, Store>::with_searches(std::size_t count, const Execution& execution, const F& f) const {
    if (std::same_as<Store, TreeStore<T>> || count < 256) return f(store(), execution);
    return f(store().as_tree(part_of(execution, 0, 0.5)), part_of(execution, 0.5, 1));
}

template <Real T, class Store>
Lists<Neighbor<T>> BoxContainer<T, Store>::nearest_to_points(std::span<const Vec3<T>> points, std::size_t k,
                                                             const Execution& execution) const {
    return with_searches(points.size(), execution, [&](const auto& searches, const Execution& rest) {
        return list_each<Neighbor<T>>(points.size(), rest, [&](std::size_t i, auto& found, Meter& meter) {
            searches.nearest({points[i], k}, found, meter);
        });
    });
}

TreeHealth health_of(const BoxContainer<float, TreeStore<float>>& tree, bool checks_invariants) {
    return {checks_invariants ? tree.store().first_broken_invariant() : "", tree.store().nodes_renewed()};
}

TreeHealth health_of(const BoxContainer<double, TreeStore<double>>& tree, bool checks_invariants) {
    return {checks_invariants ? tree.store().first_broken_invariant() : "", tree.store().nodes_renewed()};
}

template class Batches<float, BoxContainer<float, ArrayStore<float>>, BoxHitf>;
template class Batches<double, BoxContainer<double, ArrayStore<double>>, BoxHitd>;
template class Batches<float, BoxContainer<float, TreeStore<float>>, BoxHitf>;
template class Batches<double, BoxContainer<double, TreeStore<double>>, BoxHitd>;
template class BoxContainer<float, ArrayStore<float>>;
template class BoxContainer<double, ArrayStore<double>>;
template class BoxContainer<float, TreeStore<float>>;
template class BoxContainer<double, TreeStore<double>>;

}  // namespace boxen::detail
