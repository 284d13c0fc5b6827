#include "boxen/box_array.hpp"

#include "boxes/array/store.hpp"

namespace boxen {
namespace detail {
namespace {

/// A build costs about as much as this many scans.
constexpr std::size_t least_batch_for_tree = 256;

/// A scan reads about so many boxes in the time of a node.
constexpr std::size_t boxes_a_step = 64;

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
    if (lines.size() >= least_batch_for_tree)
        return as_tree(part_of(execution, 0, 0.5)).first_hits(lines, hits, part_of(execution, 0.5, 1));
    answer_each("first_hits", lines, hits, execution, [&](Lines<T> some, auto results, Meter& meter) {
        for (std::size_t i = 0; i < some.size(); ++i, meter.add_steps(size_ / boxes_a_step))
            results[i] = first_hit(some[i]);
    });
}

template <Real T>
void ArrayStore<T>::any_hits(Lines<T> lines, std::span<bool> hits, const Execution& execution) const {
    require_length("any_hits", lines.size(), "places for its results", hits.size());
    if (lines.size() >= least_batch_for_tree)
        return as_tree(part_of(execution, 0, 0.5)).any_hits(lines, hits, part_of(execution, 0.5, 1));
    answer_each("any_hits", lines, hits, execution, [&](Lines<T> some, auto results, Meter& meter) {
        for (std::size_t i = 0; i < some.size(); ++i, meter.add_steps(size_ / boxes_a_step))
            results[i] = meets_any<T>(*this, some[i]);
    });
}

template <Real T>
Lists<BoxHit<T>> ArrayStore<T>::all_hits_each(Lines<T> lines, const Execution& execution) const {
    if (lines.size() >= least_batch_for_tree)
        return as_tree(part_of(execution, 0, 0.5)).all_hits_each(lines, part_of(execution, 0.5, 1));
    return list_one_by_one<BoxHit<T>>(lines.size(), execution, [&](std::size_t i, auto& hits, Meter& meter) {
        meter.add_steps(size_ / boxes_a_step);
        append_hits(*this, lines[i], hits);
    });
}

template <Real T>
Lists<Index> ArrayStore<T>::find_each(std::size_t count, ShapeAt<T> shape_at, const Execution& execution) const {
    if (count >= least_batch_for_tree)
        return as_tree(part_of(execution, 0, 0.5)).find_each(count, shape_at, part_of(execution, 0.5, 1));
    return list_one_by_one<Index>(count, execution, [&](std::size_t i, auto& found, Meter& meter) {
        meter.add_steps(size_ / boxes_a_step);
        visit(shape_at(i).shape, AppendTo{found});
    });
}

template <Real T>
Lists<Neighbor<T>> ArrayStore<T>::nearest_each(std::span<const Vec3<T>> points, std::size_t k,
                                               const Execution& execution) const {
    if (points.size() >= least_batch_for_tree)
        return as_tree(part_of(execution, 0, 0.5)).nearest_each(points, k, part_of(execution, 0.5, 1));
    return list_one_by_one<Neighbor<T>>(points.size(), execution, [&](std::size_t i, auto& found, Meter& meter) {
        meter.add_steps(size_ / boxes_a_step);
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
