#include <algorithm>
#include <atomic>

#include "base/buffer.hpp"
#include "base/errors.hpp"
#include "base/executor.hpp"
#include "boxen/core/detail/parity.hpp"
#include "boxen/voxels.hpp"
#include "voxels/cells.hpp"
#include "voxels/enclosed.hpp"
#include "voxels/winding.hpp"

namespace boxen {
namespace detail {
namespace {

/// The bits of a grid while triangles are drawn into them, from any thread.
template <Real T>
class Rasterizer {
public:
    Rasterizer(const Grid<T>& grid, std::span<std::uint64_t> words) : counts_(grid.counts()), words_(words) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            walls_[axis].resize(counts_[axis] + 1);
            for (std::size_t i = 0; i <= counts_[axis]; ++i) {
                walls_[axis][i] = wall(grid.box().min[axis], grid.box().max[axis], counts_[axis], i);
            }
        }
    }

    /// Marks the cells that the triangle intersects.
    void draw_surface(const Triangle<T>& triangle, Executor executor) const {
        const Box<T> bounds = hull(triangle);
        const CellBlock block = cells_meeting(bounds);
        if (block[0].size() > 0 && block[1].size() > 0 && block[2].size() > 0) {
            draw_in(block, {triangle, bounds, facing(triangle), executor});
        }
    }

    // A cell that the surface misses is inside if its lowest corner is. So, on each line of such corners along z, flip
    // the first cell past the triangle; a running parity then gives the inside. A crossing past the last corner flips
    // the first cell of the next line, and as a closed mesh crosses each line evenly, every line starts from outside.
    void flip_crossings(Triangle<T> t, Executor executor) const {
        const CellBlock block = cells_meeting(hull(t));
        if (!face_upward(t)) return;
        for (std::size_t i = block[0].begin; i < block[0].end; ++i) {
            Run row = block[1];
            if (row.size() > 128) executor.checkpoint();
            const auto keep_left_of = [&](const Vec3<T>& p, const Vec3<T>& q) {
                const bool left_comes_last = q.x >= p.x;
                const std::size_t change = first_not(row, [&](std::size_t j) {
                    return is_left_of(p, q, {walls_[0][i], walls_[1][j], 0}) != left_comes_last;
                });
                (left_comes_last ? row.begin : row.end) = change;
            };
            keep_left_of(t.a, t.b);
            keep_left_of(t.b, t.c);
            keep_left_of(t.c, t.a);
            for (std::size_t j = row.begin; j < row.end; ++j) {
                const std::size_t k = first_not(block[2], [&](std::size_t level) {
                    return side_of(t, {walls_[0][i], walls_[1][j], walls_[2][level]}) < 0;
                });
                const std::size_t cell = number_of(counts_, i, j, k);
                if (cell < 64 * words_.size()) word_of(cell).fetch_xor(bit_of(cell), std::memory_order_relaxed);
            }
        }
    }

private:
    struct Target {
        Triangle<T> triangle;
        Box<T> bounds;
        Facing normal;
        Executor executor;
    };

    [[nodiscard]] CellBlock cells_meeting(const Box<T>& box) const {
        CellBlock block;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const std::vector<T>& walls = walls_[axis];
            const std::size_t begin =
                first_not({0, counts_[axis]}, [&](std::size_t i) { return walls[i + 1] < box.min[axis]; });
            block[axis] = {begin,
                           first_not({begin, counts_[axis]}, [&](std::size_t i) { return walls[i] <= box.max[axis]; })};
        }
        return block;
    }

    // Halving a block only where the triangle meets it keeps the work in step with the cells marked.
    void draw_in(CellBlock block, const Target& target) const {
        const std::size_t longest = longest_axis(block);
        if (block[longest].size() > 128) target.executor.checkpoint();
        Box<T> box;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            box.min[axis] = maximum(walls_[axis][block[axis].begin], target.bounds.min[axis]);
            box.max[axis] = minimum(walls_[axis][block[axis].end], target.bounds.max[axis]);
        }
        if (!no_axis_separates(box, target.triangle, target.normal)) return;
        if (block[longest].size() == 1) {
            const std::size_t cell = number_of(counts_, block[0].begin, block[1].begin, block[2].begin);
            word_of(cell).fetch_or(bit_of(cell), std::memory_order_relaxed);
            return;
        }
        const CellBlock second = split_off_half(block, longest);
        draw_in(block, target);
        draw_in(second, target);
    }

    [[nodiscard]] std::atomic_ref<std::uint64_t> word_of(std::size_t cell) const noexcept {
        return std::atomic_ref(words_[cell / 64]);
    }
    [[nodiscard]] static std::uint64_t bit_of(std::size_t cell) noexcept { return std::uint64_t{1} << cell % 64; }

    Counts counts_;
    std::vector<T> walls_[3];
    std::span<std::uint64_t> words_;
};

constexpr std::size_t words_per_piece = std::size_t{1} << 15;

/// Replaces each bit by the parity of the bits up to it.
void fill_by_parity(std::span<std::uint64_t> words, Executor executor) {
    std::vector<std::uint64_t> carries(piece_count(words.size(), words_per_piece) + 1);
    executor.for_pieces(words.size(), words_per_piece, [&](std::size_t begin, std::size_t end) {
        std::uint64_t all = 0;
        for (std::size_t i = begin; i < end; ++i) all ^= words[i];
        carries[begin / words_per_piece + 1] = std::popcount(all) % 2 == 0 ? 0 : ~std::uint64_t{0};
    });
    for (std::size_t piece = 1; piece < carries.size(); ++piece) carries[piece] ^= carries[piece - 1];
    executor.for_pieces(words.size(), words_per_piece, [&](std::size_t begin, std::size_t end) {
        std::uint64_t carry = carries[begin / words_per_piece];
        for (std::uint64_t& word : words.subspan(begin, end - begin)) {
            std::uint64_t parity = word;
            for (unsigned shift = 1; shift < 64 && parity != 0; shift *= 2) parity ^= parity << shift;
            word = parity ^ carry;
            carry = 0 - (word >> 63);
        }
    });
}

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
        executor.for_pieces(words.size(), 8 * words_per_piece, [&](std::size_t begin, std::size_t end) {
            std::fill_n(words.data() + begin, end - begin, 0);
        });
    });
}

template <Real T>
Voxels fill_cells(const Mesh<T>& mesh, const Grid<T>& grid, Fill fill, const Execution& execution) {
    // All memory for cells is claimed first, so that a grid too large for it fails at once.
    const auto words = std::make_shared<Buffer<std::uint64_t>>(checked_word_count(grid.counts()));
    Buffer<std::uint64_t> scratch(fill == Fill::enclosed ? words->size() : 0);
    if (fill == Fill::solid && !mesh.is_closed(part_of(execution, 0, 0.1))) {
        refuse<std::invalid_argument>(
            "a solid fill needs a closed mesh, but this one has an edge that an odd number of triangles use, so it "
            "has no inside by the even-odd rule; close its holes, or fill by the rule winding or enclosed");
    }
    clear(*words, part_of(execution, 0.1, 0.1));
    const Rasterizer<T> rasterizer(grid, *words);
    if (fill == Fill::solid) {
        Box<T> column = grid.box();
        column.min.z = -inf<T>();
        column.max.z = inf<T>();
        for_triangles_in(mesh, column, part_of(execution, 0.1, 0.4),
                         [&](const Triangle<T>& t, Executor executor) { rasterizer.flip_crossings(t, executor); });
        Executor::run(part_of(execution, 0.4, 0.4), [&](Executor executor) { fill_by_parity(*words, executor); });
    }
    const double drawn = fill == Fill::winding || fill == Fill::enclosed ? 0.5 : 1;
    for_triangles_in(mesh, grid.box(), part_of(execution, fill == Fill::solid ? 0.4 : 0.1, drawn),
                     [&](const Triangle<T>& t, Executor executor) { rasterizer.draw_surface(t, executor); });
    if (fill == Fill::winding) {
        const InsideTest<T> test(data_of(mesh), Inside::winding, 0, part_of(execution, drawn, 0.6));
        Executor::run(part_of(execution, 0.6, 1),
                      [&](Executor executor) { fill_by_winding(test, grid, *words, executor); });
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
