// The ways into a BoxTree that the bindings and tests take.

#include "boxen/detail/long_calls.hpp"
#include "boxes/tree_store.hpp"

namespace boxen::detail {

std::string first_broken_invariant(const BoxTree<float>& tree) {
    return tree.store().first_broken_invariant();
}

std::string first_broken_invariant(const BoxTree<double>& tree) {
    return tree.store().first_broken_invariant();
}

template <Real T>
BoxTree<T> TreeCalls<T>::build(std::span<const Box<T>> boxes, const Execution& execution) {
    require_within_limit(boxes.size());
    Tree tree;
    tree.build(boxes, execution);
    return tree;
}

template <Real T>
void TreeCalls<T>::refit(Tree& tree, std::span<const Box<T>> boxes, const Execution& execution) {
    tree.refit_boxes(boxes, execution);
}

template <Real T>
void TreeCalls<T>::shrink_to_fit(Tree& tree, const Execution& execution) {
    tree.shrink(execution);
}

template <Real T>
void TreeCalls<T>::first_hits(const Tree& tree, Lines<T> lines, std::span<std::optional<BoxHit<T>>> hits,
                              const Execution& execution) {
    tree.store().first_hits(lines, hits, execution);
}

template <Real T>
void TreeCalls<T>::any_hits(const Tree& tree, Lines<T> lines, std::span<bool> hits, const Execution& execution) {
    tree.store().any_hits(lines, hits, execution);
}

template <Real T>
Lists<BoxHit<T>> TreeCalls<T>::all_hits_each(const Tree& tree, Lines<T> lines, const Execution& execution) {
    return tree.store().all_hits_each(lines, execution);
}

template <Real T>
Lists<Index> TreeCalls<T>::find_each(const Tree& tree, std::size_t count, ShapeAt<T> shape_at,
                                     const Execution& execution) {
    return tree.store().find_each(count, shape_at, execution);
}

template <Real T>
Lists<Neighbor<T>> TreeCalls<T>::nearest_each(const Tree& tree, std::span<const Vec3<T>> points, std::size_t k,
                                              const Execution& execution) {
    return tree.store().nearest_each(points, k, execution);
}

template <Real T>
std::vector<IndexPair> TreeCalls<T>::pairs(const Tree& tree, const Tree* other, Touching touching,
                                           const Execution& execution) {
    return tree.store().pairs(other != nullptr ? &other->store() : nullptr, touching, execution);
}

template <Real T>
std::uint64_t TreeCalls<T>::nodes_renewed(const Tree& tree) {
    return tree.store().nodes_renewed();
}

template struct TreeCalls<float>;
template struct TreeCalls<double>;

}  // namespace boxen::detail
