#include "boxen/grid.hpp"

#include "base/errors.hpp"
#include "voxels/cells.hpp"

namespace boxen {
namespace detail {
namespace {

std::string text_of(const Counts& counts, const char* separator) {
    return std::to_string(counts[0]) + separator + std::to_string(counts[1]) + separator + std::to_string(counts[2]);
}

[[noreturn]] void refuse_as_too_large(const std::string& grid) {
    refuse<std::length_error>(grid + " is past the limit of 2^24 cells on an axis and 2^35 in all");
}

template <Real T>
void require_finite(const Box<T>& box) {
    if (box.is_empty()) refuse<std::invalid_argument>("a grid cannot cover an empty box");
    if (!box.is_bounded()) refuse<std::invalid_argument>("a grid cannot cover an unbounded box");
}

/// As few cubes as cover the box, where `cells` of them span to - from. Counts are exact; ends are rounded up.
template <Real T>
Grid<T> cover(const Box<T>& box, double to, double from, double cells) {
    Box<T> covered = box;
    Counts counts{};
    const AsExact n;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const double low = box.min[axis];
        const auto needed = n(double{box.max[axis]}, low) * n(cells);
        const auto covers = [&](double count) { return (n(count) * n(to, from) - needed).sign() >= 0; };
        const double estimate = quotient(needed.limbs(), n(to, from).limbs());
        if (estimate > static_cast<double>(Grid<T>::max_count + 1)) refuse_as_too_large("a grid with cells this small");
        double count = greater(::floor(estimate), 1.0);
        while (!covers(count)) ++count;
        counts[axis] = static_cast<std::size_t>(count);

        const auto end = n(low) * n(cells) + n(count) * n(to, from);
        const auto is_past = [&](T bound) { return (n(bound) * n(cells) - end).sign() >= 0; };
        T high = lesser(narrow<T>(quotient(end.limbs(), n(cells).limbs())), largest<T>);
        for (int i = 0; i < 4 && is_past(step(high, false)); ++i) high = step(high, false);
        covered.max[axis] = clamp(step_until(high, true, is_past), box.max[axis], largest<T>);
    }
    return {covered, counts};
}

}  // namespace

std::size_t checked_cell_count(const Counts& counts) {
    const std::string grid = "a grid of " + text_of(counts, " x ") + " cells";
    if (counts[0] == 0 || counts[1] == 0 || counts[2] == 0)
        refuse<std::invalid_argument>(grid + " has a count of zero");
    std::uint64_t cells = 1;
    for (const std::size_t count : counts) {
        if (count > Gridf::max_count || (cells *= count) > Gridf::max_cells) refuse_as_too_large(grid);
    }
    return cells;
}

void require_cell(const Counts& counts, const Counts& cell) {
    if (cell[0] >= counts[0] || cell[1] >= counts[1] || cell[2] >= counts[2]) {
        refuse<std::out_of_range>("cell (" + text_of(cell, ", ") + ") is outside a grid of " + text_of(counts, " x "));
    }
}

}  // namespace detail

template <Real T>
Grid<T>::Grid(const Box<T>& box, const std::array<std::size_t, 3>& counts) : box_(box), counts_(counts) {
    detail::require_finite(box);
    detail::checked_cell_count(counts);
}

template <Real T>
Grid<T> Grid<T>::from_resolution(const Box<T>& box, std::size_t count) {
    const Grid thinnest(box, {count, 1, 1});
    if (box.min == box.max) return thinnest;
    const int axis = box.longest_axis();
    return detail::cover(box, box.max[axis], box.min[axis], static_cast<double>(count));
}

template <Real T>
Grid<T> Grid<T>::from_cell_size(const Box<T>& box, T size) {
    detail::require_finite(box);
    if (!(size > 0) || !detail::is_finite(size)) {
        detail::refuse<std::invalid_argument>("a cell size must be positive and finite");
    }
    return detail::cover(box, size, 0, 1);
}

template <Real T>
Vec3<T> Grid<T>::cell_size() const noexcept {
    Vec3<T> size;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const auto edge = [&](auto n) { return n(box_.max[axis], box_.min[axis]); };
        size[axis] = detail::measure<T>(edge, static_cast<double>(counts_[axis]));
    }
    return size;
}

template <Real T>
Box<T> Grid<T>::cell(std::size_t i, std::size_t j, std::size_t k) const {
    const detail::Counts cell{i, j, k};
    detail::require_cell(counts_, cell);
    Box<T> box;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        box.min[axis] = detail::wall(box_.min[axis], box_.max[axis], counts_[axis], cell[axis]);
        box.max[axis] = detail::wall(box_.min[axis], box_.max[axis], counts_[axis], cell[axis] + 1);
    }
    return box;
}

template class Grid<float>;
template class Grid<double>;

}  // namespace boxen
