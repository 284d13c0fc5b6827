#pragma once

#include <span>
#include <vector>

#include "boxen/grid.hpp"
#include "boxen/mesh.hpp"

namespace boxen {

class Voxels;

namespace detail {

/// Takes over the words of a grid.
Voxels adopt_words(std::shared_ptr<std::uint64_t[]> words, const std::array<std::size_t, 3>& counts) noexcept;

}  // namespace detail

/// `surface` marks each cell that a triangle intersects, so both cells where a face lies on their wall. The others mark
/// more. `solid`, `even_odd` and `winding` add the cells whose centre is inside by that rule of Inside. `enclosed` adds
/// those that cannot be reached from outside the grid through the faces of unmarked cells.
enum class Fill { surface, solid, winding, enclosed, even_odd };

/// One bit for each cell of a grid. It does not depend on the grid's number type. On a 32-bit target, making one of
/// more than 2^32 - 64 cells throws std::length_error.
class Voxels {
public:
    /// A grid of no cells.
    BOXEN_INLINE Voxels() noexcept = default;
    // Spelt out to carry the tag, as those of Mesh are.
    BOXEN_INLINE Voxels(const Voxels&) noexcept = default;
    BOXEN_INLINE Voxels(Voxels&&) noexcept = default;
    BOXEN_INLINE Voxels& operator=(const Voxels&) noexcept = default;
    BOXEN_INLINE Voxels& operator=(Voxels&&) noexcept = default;
    BOXEN_INLINE ~Voxels() = default;

    /// From bits laid out as words() gives them. Throws std::invalid_argument if they do not fit the counts.
    Voxels(const std::array<std::size_t, 3>& counts, std::span<const std::uint64_t> words);

    [[nodiscard]] std::array<std::size_t, 3> counts() const noexcept;
    /// Throws std::out_of_range for a cell that the grid lacks.
    [[nodiscard]] bool operator()(std::size_t i, std::size_t j, std::size_t k) const;
    /// Marks or clears a cell, with the same check. Copies are not changed.
    void set(std::size_t i, std::size_t j, std::size_t k, bool on = true);
    /// The number of marked cells.
    [[nodiscard]] std::size_t count() const noexcept;
    /// Cell (i, j, k) is bit n % 64 of word n / 64, where n = (i * ny + j) * nz + k. Spare bits are 0.
    [[nodiscard]] std::span<const std::uint64_t> words() const noexcept;

    [[nodiscard]] bool operator==(const Voxels& other) const noexcept;

private:
    friend Voxels detail::adopt_words(std::shared_ptr<std::uint64_t[]> words,
                                      const std::array<std::size_t, 3>& counts) noexcept;

    std::array<std::size_t, 3> counts_{};
    std::shared_ptr<std::uint64_t[]> words_;  // shared by copies until one is changed
};

/// Marks the cells of the grid that the mesh fills. Exact. Throws std::invalid_argument for Fill::even_odd on a mesh
/// that is not closed.
[[nodiscard]] Voxels voxelize(const Meshf& mesh, const Gridf& grid, Fill fill = Fill::surface,
                              const Execution& execution = {});
[[nodiscard]] Voxels voxelize(const Meshd& mesh, const Gridd& grid, Fill fill = Fill::surface,
                              const Execution& execution = {});

namespace detail {

using PointAt = FunctionRef<Vec3d(std::size_t)>;

Voxels voxelize_points(std::size_t count, PointAt point_at, const Gridf& grid, const Execution& execution);
Voxels voxelize_points(std::size_t count, PointAt point_at, const Gridd& grid, const Execution& execution);

}  // namespace detail

inline namespace BOXEN_ABI {

/// Marks for each point the one cell that Grid::locate gives, if any.
template <Real T, detail::PointsWithin<double> Points>
[[nodiscard]] Voxels voxelize(Points&& points, const Grid<T>& grid, const Execution& execution = {}) {
    const auto all = detail::gather_points<detail::RealOfRange<Points>>(points);
    return detail::voxelize_points(
        all.size(), [&](std::size_t i) { return Vec3d::from(all[i]); }, grid, execution);
}

}  // namespace BOXEN_ABI
}  // namespace boxen
