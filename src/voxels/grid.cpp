#include "boxen/grid.hpp"

#include <queue>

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

/// Twice the most by which rounding can have moved a number to x. A zero is taken to be meant.
template <Real T>
double spacing_at(T x) noexcept {
    const T size = minimum(absolute(x), step(largest<T>, false));
    return x == 0 ? 0 : double{step(size, true) - size};
}

/// As few cubes as cover the box, where `cells` of them fill the span. Ends are rounded up. A last cell is left out if
/// less than half of it is needed, and only because of how the inputs were rounded.
template <Real T>
Grid<T> cover(const Box<T>& box, T end_of_span, T start_of_span, double cells) {
    const double to = end_of_span;
    const double from = start_of_span;
    Box<T> covered = box;
    Counts counts{};
    const AsExact n;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const double low = box.min[axis];
        const auto needed = n(double{box.max[axis]}, low) * n(cells);
        const auto covers = [&](double count) { return (n(count) * n(to, from) - needed).sign() >= 0; };
        const double estimate = quotient(needed.limbs(), n(to, from).limbs());
        if (estimate > static_cast<double>(Grid<T>::max_count + 1)) refuse_as_too_large("a grid with cells this small");
        double count = maximum(::floor(estimate), 1.0);
        while (!covers(count)) ++count;
        const auto twice_short = n(2.0) * (needed - n(count - 1) * n(to, from));
        const auto twice_rounding = n(cells) * n(spacing_at(box.max[axis]), -spacing_at(box.min[axis])) +
                                    n(count - 1) * n(spacing_at(end_of_span), -spacing_at(start_of_span));
        if (count > 1 && (twice_short - twice_rounding).sign() < 0 && (twice_short - n(to, from)).sign() < 0) --count;
        counts[axis] = static_cast<std::size_t>(count);

        const auto end = n(low) * n(cells) + n(count) * n(to, from);
        const auto is_past = [&](T bound) { return (n(bound) * n(cells) - end).sign() >= 0; };
        T high = minimum(narrow<T>(quotient(end.limbs(), n(cells).limbs())), largest<T>);
        for (int i = 0; i < 4 && is_past(step(high, false)); ++i) high = step(high, false);
        covered.max[axis] = clamp(step_until(high, true, is_past), box.max[axis], largest<T>);
    }
    return {covered, counts};
}

}  // namespace

std::uint64_t checked_cell_count(const Counts& counts) {
    const std::string grid = "a grid of " + text_of(counts, " x ") + " cells";
    if (counts[0] == 0 || counts[1] == 0 || counts[2] == 0)
        refuse<std::invalid_argument>(grid + " has a count of zero");
    std::uint64_t cells = 1;
    for (const std::size_t count : counts) {
        if (count > Gridf::max_count || (cells *= count) > Gridf::max_cells) refuse_as_too_large(grid);
    }
    return cells;
}

std::size_t checked_word_count(const Counts& counts) {
    const std::uint64_t words = (checked_cell_count(counts) + 63) / 64;
    if (words > std::numeric_limits<std::size_t>::max() / 64) {
        refuse<std::length_error>(text_of(counts, " x ") +
                                  " voxels are past the limit of 2^32 - 64 on a 32-bit target");
    }
    return static_cast<std::size_t>(words);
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
    return detail::cover(box, size, T{0}, 1);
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

template <Real T>
std::optional<detail::Counts> Grid<T>::cell_at(const Vec3d& point) const noexcept {
    if (!contains(box_, point)) return std::nullopt;
    detail::Counts cell{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const T low = box_.min[axis];
        const T high = box_.max[axis];
        const std::size_t count = counts_[axis];
        const auto ends_before = [&](std::size_t i) {
            return i + 1 < count && double{detail::wall(low, high, count, i + 1)} <= point[axis];
        };
        // The quotient is nearly always right, and the walls say if it is.
        const double share = (point[axis] - double{low}) / (double{high} - double{low});
        const std::size_t guess =
            share < 1 ? std::min(static_cast<std::size_t>(share * static_cast<double>(count)), count - 1) : count - 1;
        const bool is_right = !ends_before(guess) && (guess == 0 || ends_before(guess - 1));
        cell[axis] = is_right ? guess : detail::first_not({0, count}, ends_before);
    }
    return cell;
}

// Blocks of cells that the line meets are halved, earliest first. No cell reports an earlier entrance than a block that
// holds it, nor has a lower number, so single cells come up in order.
template <Real T>
void Grid<T>::visit_cells(const detail::Line<T>& line,
                          detail::FunctionRef<bool(std::size_t, std::size_t, std::size_t)> f) const {
    using namespace detail;
    struct Part {
        std::pair<T, std::uint64_t> rank;
        CellBlock block;
        Box<T> box;

        bool operator<(const Part& other) const noexcept { return other.rank < rank; }
    };
    std::priority_queue<Part> parts;
    const auto offer = [&](const CellBlock& block, const Box<T>& bounds) {
        if (!intersects(bounds, line)) return;
        const std::uint64_t row = std::uint64_t{block[0].begin} * counts_[1] + block[1].begin;
        parts.push({{entry_time(bounds, line), row * counts_[2] + block[2].begin}, block, bounds});
    };
    offer({{{0, counts_[0]}, {0, counts_[1]}, {0, counts_[2]}}}, box_);
    while (!parts.empty()) {
        Part first = parts.top();
        parts.pop();
        const std::size_t axis = longest_axis(first.block);
        const Run run = first.block[axis];
        if (run.size() == 1) {
            if (!f(first.block[0].begin, first.block[1].begin, first.block[2].begin)) return;
            continue;
        }
        Part second = first;
        second.block = split_off_half(first.block, axis);
        const std::size_t middle = second.block[axis].begin;
        first.box.max[axis] = second.box.min[axis] = wall(box_.min[axis], box_.max[axis], counts_[axis], middle);
        offer(first.block, first.box);
        offer(second.block, second.box);
    }
}

template class Grid<float>;
template class Grid<double>;

}  // namespace boxen
