#include "boxen/box_tree.hpp"

#include "batch.hpp"
#include "box_container.hpp"
#include "tree/pairs.hpp"

namespace boxen {
namespace detail {
namespace {

template <Real T>
void append_nearest(const TreeStore<T>& store, const Vec3<T>& point, std::size_t k, std::vector<Neighbor<T>>& out) {
    const std::size_t count = is_valid(point) ? std::min<std::size_t>(k, store.item_count()) : 0;
    if (count == 0) return;
    out.resize(out.size() + count);
    kernels<TreeKernels, T>().nearest(store.nodes().data(), point, std::span(out).last(count));
}

template <Real T, class Shape>
void first_hit_each(const TreeStore<T>& store, std::span<const Shape> lines, std::span<std::optional<BoxHit<T>>> hits,
                    unsigned threads) {
    answer_each("first_hits", lines, hits, threads,
                [&](const Shape& shape) { return store.first_hit(as_line(shape)); });
}

}  // namespace

template class BoxContainer<float, TreeStore<float>>;
template class BoxContainer<double, TreeStore<double>>;

std::string first_broken_invariant(const BoxTree<float>& tree) {
    return tree.store().first_broken_invariant();
}

std::string first_broken_invariant(const BoxTree<double>& tree) {
    return tree.store().first_broken_invariant();
}

}  // namespace detail

template <Real T>
std::vector<Neighbor<T>> BoxTree<T>::nearest(const Vec3<T>& point, std::size_t k) const {
    std::vector<Neighbor<T>> found;
    nearest(point, k, found);
    return found;
}

template <Real T>
void BoxTree<T>::nearest(const Vec3<T>& point, std::size_t k, std::vector<Neighbor<T>>& out) const {
    out.clear();
    detail::append_nearest(this->store(), point, k, out);
}

template <Real T>
Lists<Neighbor<T>> BoxTree<T>::nearest_to_points(std::span<const Vec3<T>> points, std::size_t k,
                                                 unsigned threads) const {
    return detail::list_each<Neighbor<T>>(points.size(), threads, [&](std::size_t i, std::vector<Neighbor<T>>& out) {
        detail::append_nearest(this->store(), points[i], k, out);
    });
}

template <Real T>
Lists<Index> BoxTree<T>::find_indexed(std::size_t count, detail::FunctionRef<detail::Query<T>(std::size_t)> shape_at,
                                      unsigned threads) const {
    return detail::list_each<Index>(count, threads, [&](std::size_t i, std::vector<Index>& out) {
        detail::append_found(this->store(), shape_at(i).shape, out);
    });
}

template <Real T>
void BoxTree<T>::first_hits(std::span<const Ray<T>> rays, std::span<std::optional<BoxHit<T>>> hits,
                            unsigned threads) const {
    detail::first_hit_each(this->store(), rays, hits, threads);
}

template <Real T>
void BoxTree<T>::first_hits(std::span<const Segment<T>> segments, std::span<std::optional<BoxHit<T>>> hits,
                            unsigned threads) const {
    detail::first_hit_each(this->store(), segments, hits, threads);
}

template <Real T>
std::vector<std::pair<Index, Index>> BoxTree<T>::pairs(unsigned threads) const {
    return detail::sorted_pairs<T>(this->store(), nullptr, threads);
}

template <Real T>
std::vector<std::pair<Index, Index>> BoxTree<T>::pairs(const BoxTree& other, unsigned threads) const {
    return detail::sorted_pairs(this->store(), &other.store(), threads);
}

template <Real T>
void BoxTree<T>::visit_pairs(const BoxTree* other, detail::PairSink sink) const {
    detail::visit_pairs(this->store(), other != nullptr ? &other->store() : nullptr, sink);
}

template class BoxTree<float>;
template class BoxTree<double>;

}  // namespace boxen
