// A block with no marked cell is clear of the mesh. It is filled or left as a whole if its points all agree, and halved
// if not, so the work goes with the cells near the surface and near the middle of holes.

#include "voxels/winding.hpp"

namespace boxen::detail {
namespace {

template <Real T>
struct WindingFill {
    const InsideTest<T>& test;
    const Grid<T>& grid;
    Counts counts;
    std::span<std::uint64_t> words;
    Executor executor;

    /// Calls f(word, bits) for the block's cells, until it returns false.
    template <class F>
    bool for_bits_in(const CellBlock& block, const F& f) const {
        for (std::size_t i = block[0].begin; i < block[0].end; ++i) {
            for (std::size_t j = block[1].begin; j < block[1].end; ++j) {
                const std::size_t end = number_of(counts, i, j, block[2].end);
                if (!for_bits_of({end - block[2].size(), end}, words, f)) return false;
            }
        }
        return true;
    }

    [[nodiscard]] std::optional<bool> is_inside(const CellBlock& block, bool is_one_cell, Meter& meter) const {
        const Box<T> first = grid.cell(block[0].begin, block[1].begin, block[2].begin);
        if (is_one_cell) return test.contains(first.center(), meter);
        if (block[0].size() * block[1].size() * block[2].size() < 8) return std::nullopt;  // not worth a try
        return test.contains_all({first.min, grid.cell(block[0].end - 1, block[1].end - 1, block[2].end - 1).max},
                                 meter);
    }

    void fill(CellBlock block, Meter& meter) const {
        const std::size_t longest = longest_axis(block);
        const bool is_one_cell = block[longest].size() == 1;
        meter.add_steps(1);
        if (for_bits_in(block,
                        [](auto word, auto bits) { return (word.load(std::memory_order_relaxed) & bits) == 0; })) {
            const std::optional<bool> inside = is_inside(block, is_one_cell, meter);
            if (inside.value_or(false)) for_bits_in(block, mark_bits);
            if (inside) return;
        }
        if (is_one_cell) return;
        const bool is_large = block[longest].size() > 32;
        const CellBlock second = split_off_half(block, longest);
        if (is_large) return executor.both([&] { start(block); }, [&] { start(second); });
        fill(block, meter);
        fill(second, meter);
    }

    void start(const CellBlock& block) const {
        run_metered(executor, [&](Meter& meter) { fill(block, meter); });
    }
};

}  // namespace

template <Real T>
void fill_by_winding(const InsideTest<T>& test, const Grid<T>& grid, std::span<std::uint64_t> words,
                     Executor executor) {
    const Counts counts = grid.counts();
    WindingFill<T>{test, grid, counts, words, executor}.start({{{0, counts[0]}, {0, counts[1]}, {0, counts[2]}}});
}

template void fill_by_winding(const InsideTest<float>&, const Gridf&, std::span<std::uint64_t>, Executor);
template void fill_by_winding(const InsideTest<double>&, const Gridd&, std::span<std::uint64_t>, Executor);

}  // namespace boxen::detail
