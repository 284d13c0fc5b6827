#pragma once

#include <array>
#include <optional>

#include "boxen/detail/query.hpp"

namespace boxen {

/// A box cut into cells. Neighbours share their bounds exactly, and the outer cells end at the box's.
///
/// Making one throws std::invalid_argument for an empty or unbounded box or a count of zero, and std::length_error for
/// more than max_count cells on an axis or max_cells in all.
template <Real T>
class Grid {
public:
    static constexpr std::size_t max_count = std::size_t{1} << 24;
    static constexpr std::uint64_t max_cells = std::uint64_t{1} << 35;

    Grid(const Box<T>& box, const std::array<std::size_t, 3>& counts);

    /// The same from `{nx, ny, nz}` of a signed type.
    template <std::signed_integral I>
    BOXEN_INLINE Grid(const Box<T>& box, const I (&counts)[3])
        : Grid(box, std::array{checked(counts[0]), checked(counts[1]), checked(counts[2])}) {}

    /// Cubic cells from box.min on that cover the box, `count` of them along its longest axis.
    [[nodiscard]] static Grid from_resolution(const Box<T>& box, std::size_t count);
    /// Cubic cells from box.min on, as few as cover the box. The size must be positive and finite. Here and above, an
    /// edge that is a whole number of cells but for the rounding of the inputs gets that number.
    [[nodiscard]] static Grid from_cell_size(const Box<T>& box, T size);

    [[nodiscard]] BOXEN_INLINE const Box<T>& box() const noexcept { return box_; }
    [[nodiscard]] BOXEN_INLINE const std::array<std::size_t, 3>& counts() const noexcept { return counts_; }
    /// The edges of a cell, before its bounds are rounded.
    [[nodiscard]] Vec3<T> cell_size() const noexcept;
    /// Throws std::out_of_range for a cell that the grid lacks.
    [[nodiscard]] Box<T> cell(std::size_t i, std::size_t j, std::size_t k) const;

    /// Of the cells that hold the point, the highest on each axis. The point is not rounded to T.
    template <Real U = T>
    [[nodiscard]] BOXEN_INLINE std::optional<std::array<std::size_t, 3>> locate(const Vec3<U>& point) const noexcept {
        return cell_at(Vec3d::from(point));
    }

    /// Calls f(i, j, k) for each cell that a ray or segment intersects, by the t of its entrance and then by index.
    /// f may return false to stop.
    template <std::invocable<std::size_t, std::size_t, std::size_t> F>
    BOXEN_INLINE void for_each_cell(const detail::LineQuery<T>& line, F&& f) const {
        visit_cells(line.line,
                    [&](std::size_t i, std::size_t j, std::size_t k) { return detail::goes_on(f, i, j, k); });
    }

    BOXEN_INLINE bool operator==(const Grid&) const = default;

private:
    BOXEN_INLINE static std::size_t checked(std::int64_t count) {
        if (count < 0) detail::fail<std::invalid_argument>("boxen: a grid cannot have a negative count");
        return static_cast<std::size_t>(count);
    }

    [[nodiscard]] std::optional<std::array<std::size_t, 3>> cell_at(const Vec3d& point) const noexcept;
    void visit_cells(const detail::Line<T>& line,
                     detail::FunctionRef<bool(std::size_t, std::size_t, std::size_t)> f) const;

    Box<T> box_;
    std::array<std::size_t, 3> counts_;
};

using Gridf = Grid<float>;
using Gridd = Grid<double>;

}  // namespace boxen
