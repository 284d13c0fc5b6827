#include <algorithm>
#include <atomic>

#include "base/buffer.hpp"
#include "base/errors.hpp"
#include "base/executor.hpp"
#include "boxen/voxels.hpp"
#include "voxels/crossings.hpp"
#include "voxels/enclosed.hpp"
#include "voxels/winding.hpp"

namespace boxen {
namespace detail {
namespace {

/// The bits of a grid while triangles are drawn into them, from any thread.
template <Real T>
class Rasterizer {
public:
    Rasterizer(const Walls<T>& walls, std::span<std::uint64_t> words) : walls_(walls), words_(words) {}

    /// Marks the cells that the triangle intersects.
    void draw_surface(const Triangle<T>& triangle, Executor executor) const {
        const Box<T> bounds = hull(triangle);
        const CellBlock block{walls_.cells_meeting(bounds, 0), walls_.cells_meeting(bounds, 1),
                              walls_.cells_meeting(bounds, 2)};
        if (block[0].size() > 0 && block[1].size() > 0 && block[2].size() > 0) {
            draw_in(block, {triangle, bounds, facing(triangle), executor});
        }
    }

private:
    struct Target {
        Triangle<T> triangle;
        Box<T> bounds;
        Facing normal;
        Executor executor;
    };

    // Halving a block only where the triangle meets it keeps the work in step with the cells marked.
    void draw_in(CellBlock block, const Target& target) const {
        const std::size_t longest = longest_axis(block);
        if (block[longest].size() > 128) target.executor.checkpoint();
        Box<T> box;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            box.min[axis] = maximum(walls_.at[axis][block[axis].begin], target.bounds.min[axis]);
            box.max[axis] = minimum(walls_.at[axis][block[axis].end], target.bounds.max[axis]);
        }
        if (!no_axis_separates(box, target.triangle, target.normal)) return;
        if (block[longest].size() == 1) {
            const std::size_t cell = number_of(walls_.counts, block[0].begin, block[1].begin, block[2].begin);
            mark_bits(std::atomic_ref(words_[cell / 64]), std::uint64_t{1} << cell % 64);
            return;
        }
        const CellBlock second = split_off_half(block, longest);
        draw_in(block, target);
        draw_in(second, target);
    }

    const Walls<T>& walls_;
    std::span<std::uint64_t> words_;
};

/// Calls draw(triangle) for the valid triangles that meet the region, and perhaps for others.
template <Real T, class Draw>
void for_triangles_in(const Mesh<T>& mesh, const Box<T>& region, const Execution& execution, const Draw& draw) {
    const bool takes_all = boxen::contains(region, mesh.bounds());
    std::vector<Index> some;
    if (!takes_all) mesh.find(region, some, execution);
    const std::size_t count = takes_all ? mesh.size() : some.size();
    Executor::run(execution, [&](Executor executor) {
        executor.for_pieces(count, std::min<std::size_t>(count / 256 + 1, 256), 1,
                            [&](std::size_t begin, std::size_t end) {
                                for (std::size_t i = begin; i < end; ++i) {
                                    if (const Triangle<T> t = mesh.triangle(takes_all ? i : some[i]); is_valid(t))
                                        draw(t, executor);
                                }
                            });
    });
}

void clear(std::span<std::uint64_t> words, const Execution& execution) {
    Executor::run(execution, [&](Executor executor) {
        executor.for_pieces(words.size(), std::size_t{1} << 18, [&](std::size_t begin, std::size_t end) {
            std::fill_n(words.data() + begin, end - begin, 0);
        });
    });
}

template <Real T>
Voxels fill_cells(const Mesh<T>& mesh, const Grid<T>& grid, Fill fill, const Execution& execution) {
    // All memory for cells is claimed first, so that a grid too large for it fails at once.
    const auto words = std::make_shared<Buffer<std::uint64_t>>(checked_word_count(grid.counts()));
    Buffer<std::uint64_t> scratch(fill == Fill::enclosed ? words->size() : 0);
    if (fill == Fill::even_odd && !mesh.is_closed(part_of(execution, 0, 0.1))) {
        refuse<std::invalid_argument>(
            "a fill by the even-odd rule needs a closed mesh, but this one has an edge that an odd number of triangles "
            "use; a solid fill takes any mesh");
    }
    clear(*words, part_of(execution, 0.1, 0.1));
    const Walls<T> walls(grid);
    const Rasterizer<T> rasterizer(walls, *words);
    const double drawn = fill == Fill::surface ? 1 : 0.5;
    for_triangles_in(mesh, grid.box(), part_of(execution, 0.1, drawn),
                     [&](const Triangle<T>& t, Executor executor) { rasterizer.draw_surface(t, executor); });
    // Without holes, a cell that the surface misses is wholly inside or outside.
    if (fill == Fill::even_odd)
        fill_by_crossings<T>({{data_of(mesh).view}}, true, walls, *words, part_of(execution, drawn, 1));
    if (fill == Fill::solid || fill == Fill::winding) {
        const InsideTest<T> test(data_of(mesh), fill == Fill::solid ? Inside::solid : Inside::winding, 0,
                                 part_of(execution, drawn, 0.6));
        if (test.changes_only_at_faces()) {
            fill_by_crossings(test.mesh(), false, walls, *words, part_of(execution, 0.6, 1));
        } else {
            Executor::run(part_of(execution, 0.6, 1),
                          [&](Executor executor) { fill_by_winding(test, grid, *words, executor); });
        }
    }
    if (fill == Fill::enclosed) {
        Executor::run_alone(part_of(execution, drawn, 1),
                            [&](Executor executor) { fill_enclosed(grid.counts(), *words, scratch, executor); });
    }
    return adopt_words({words, words->data()}, grid.counts());
}

template <Real T>
Voxels mark_cells(std::size_t count, PointAt point_at, const Grid<T>& grid, const Execution& execution) {
    const auto words = std::make_shared<Buffer<std::uint64_t>>(checked_word_count(grid.counts()));
    clear(*words, execution);
    Executor::run(execution, [&](Executor executor) {
        executor.for_pieces(count, 16384, 1, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i) {
                const std::optional<Counts> at = grid.locate(point_at(i));
                if (!at) continue;
                const std::size_t cell = number_of(grid.counts(), (*at)[0], (*at)[1], (*at)[2]);
                std::atomic_ref((*words)[cell / 64]).fetch_or(std::uint64_t{1} << cell % 64, std::memory_order_relaxed);
            }
        });
    });
    return adopt_words({words, words->data()}, grid.counts());
}

}  // namespace

Voxels adopt_words(std::shared_ptr<std::uint64_t[]> words, const Counts& counts) noexcept {
    Voxels voxels;
    voxels.counts_ = counts;
    voxels.words_ = std::move(words);
    return voxels;
}

Voxels voxelize_points(std::size_t count, PointAt point_at, const Gridf& grid, const Execution& execution) {
    return mark_cells(count, point_at, grid, execution);
}

Voxels voxelize_points(std::size_t count, PointAt point_at, const Gridd& grid, const Execution& execution) {
    return mark_cells(count, point_at, grid, execution);
}

}  // namespace detail

Voxels voxelize(const Meshf& mesh, const Gridf& grid, Fill fill, const Execution& execution) {
    return detail::fill_cells(mesh, grid, fill, execution);
}

Voxels voxelize(const Meshd& mesh, const Gridd& grid, Fill fill, const Execution& execution) {
    return detail::fill_cells(mesh, grid, fill, execution);
}

}  // namespace boxen
