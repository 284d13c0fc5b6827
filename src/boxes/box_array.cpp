#include "boxen/box_array.hpp"

#include "boxes/array_store.hpp"

namespace boxen {
namespace detail {
namespace {

/// A build costs about as much as this many scans.
constexpr std::size_t least_batch_for_tree = 256;

/// The lists that append(i, items) makes.
template <class Item, class Append>
Lists<Item> list_by_scans(std::size_t count, const Execution& execution, const Append& append) {
    return list_each<Item>(count, execution, [&](std::size_t begin, std::size_t end, auto& writer, Meter& /*meter*/) {
        for (std::size_t i = begin; i < end; ++i) {
            append(i, writer.items);
            writer.end_list();
        }
    });
}

}  // namespace

template <Real T>
TreeStore<T> ArrayStore<T>::as_tree(const Execution& execution) const {
    std::vector<Box<T>> boxes(size_);
    for (std::size_t i = 0; i < size_; ++i) boxes[i] = get(i);
    return TreeStore<T>(boxes, execution);
}

template <Real T>
void ArrayStore<T>::first_hits(Lines<T> lines, std::span<std::optional<BoxHit<T>>> hits,
                               const Execution& execution) const {
    require_length("first_hits", lines.size(), "places for its results", hits.size());
    if (lines.size() >= least_batch_for_tree) return as_tree(execution).first_hits(lines, hits, execution);
    for (std::size_t i = 0; i < lines.size(); ++i) hits[i] = first_hit(lines[i]);
}

template <Real T>
void ArrayStore<T>::any_hits(Lines<T> lines, std::span<bool> hits, const Execution& execution) const {
    require_length("any_hits", lines.size(), "places for its results", hits.size());
    if (lines.size() >= least_batch_for_tree) return as_tree(execution).any_hits(lines, hits, execution);
    for (std::size_t i = 0; i < lines.size(); ++i) hits[i] = meets_any<T>(*this, lines[i]);
}

template <Real T>
Lists<BoxHit<T>> ArrayStore<T>::all_hits_each(Lines<T> lines, const Execution& execution) const {
    if (lines.size() >= least_batch_for_tree) return as_tree(execution).all_hits_each(lines, execution);
    return list_by_scans<BoxHit<T>>(lines.size(), execution,
                                    [&](std::size_t i, auto& hits) { append_hits(*this, lines[i], hits); });
}

template <Real T>
Lists<Index> ArrayStore<T>::find_each(std::size_t count, ShapeAt<T> shape_at, const Execution& execution) const {
    if (count >= least_batch_for_tree) return as_tree(execution).find_each(count, shape_at, execution);
    return list_by_scans<Index>(count, execution,
                                [&](std::size_t i, auto& found) { visit(shape_at(i).shape, AppendTo{found}); });
}

template <Real T>
Lists<Neighbor<T>> ArrayStore<T>::nearest_each(std::span<const Vec3<T>> points, std::size_t k,
                                               const Execution& execution) const {
    if (points.size() >= least_batch_for_tree) return as_tree(execution).nearest_each(points, k, execution);
    return list_by_scans<Neighbor<T>>(points.size(), execution, [&](std::size_t i, auto& found) {
        nearest({points[i], k}, found);
    });
}

template class ArrayStore<float>;
template class ArrayStore<double>;

}  // namespace detail

template <Real T>
void BoxArray<T>::mask(const detail::Query<T>& shape, std::span<std::uint64_t> words) const {
    detail::require_length("mask", this->store().word_count(), "words", words.size());
    this->store().mask(shape.shape, words);
}

template class BoxArray<float>;
template class BoxArray<double>;

}  // namespace boxen
