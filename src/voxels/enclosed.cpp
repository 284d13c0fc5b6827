// A flood from outside the grid. It takes a run of cells along z at a time, and so a word of bits at a time.

#include "voxels/enclosed.hpp"

#include <algorithm>
#include <deque>

#include "base/meter.hpp"

namespace boxen::detail {
namespace {

constexpr std::uint64_t all_bits = ~std::uint64_t{0};

class Flood {
public:
    /// `blocked` holds the marked cells, and gains those that are reached.
    Flood(const Counts& counts, std::span<std::uint64_t> blocked, Executor executor)
        : counts_(counts), blocked_(blocked), meter_(executor) {}

    /// From the cells of a run along z, to all that they lead to.
    void spread_from(std::size_t i, std::size_t j, Run run) {
        // Oldest first, so that no more than a front is pending.
        for (pending_.push_back({i, j, run}); !pending_.empty(); pending_.pop_front()) enter(pending_.front());
    }

private:
    struct Column {
        std::size_t i;
        std::size_t j;
        Run run;
    };

    void enter(Column column) {
        const auto [i, j, run] = column;
        const std::size_t line = number_of(counts_, i, j, 0);
        const std::size_t last = line + run.end;
        meter_.add_steps(1 + run.size() / 64);
        for (std::size_t cell = next(line + run.begin, last, false); cell < last; cell = next(cell, last, false)) {
            const std::size_t begin = start_of_gap(cell, line);
            cell = next(cell, line + counts_[2], true);
            block(begin, cell);
            const Run reached{begin - line, cell - line};
            if (i > 0) pending_.push_back({i - 1, j, reached});
            if (j > 0) pending_.push_back({i, j - 1, reached});
            if (i + 1 < counts_[0]) pending_.push_back({i + 1, j, reached});
            if (j + 1 < counts_[1]) pending_.push_back({i, j + 1, reached});
        }
    }

    /// The first cell from `cell` on that is blocked, or that is not; `end` if there is none before it.
    [[nodiscard]] std::size_t next(std::size_t cell, std::size_t end, bool is_blocked) const noexcept {
        for (; cell < end; cell += 64 - cell % 64) {
            const std::uint64_t ahead = (blocked_[cell / 64] ^ (is_blocked ? 0 : all_bits)) >> cell % 64;
            if (ahead != 0) return std::min(cell + static_cast<std::size_t>(std::countr_zero(ahead)), end);
        }
        return end;
    }

    /// The first of the free cells that lead up to `cell`, but none before `first`.
    [[nodiscard]] std::size_t start_of_gap(std::size_t cell, std::size_t first) const noexcept {
        for (; cell > first; cell -= (cell - 1) % 64 + 1) {
            const std::uint64_t behind = blocked_[(cell - 1) / 64] << (63 - (cell - 1) % 64);
            if (behind != 0) return std::max(cell - static_cast<std::size_t>(std::countl_zero(behind)), first);
        }
        return first;
    }

    void block(std::size_t begin, std::size_t end) noexcept {
        while (begin < end) {
            const std::size_t count = std::min(64 - begin % 64, end - begin);
            blocked_[begin / 64] |= all_bits >> (64 - count) << begin % 64;
            begin += count;
        }
    }

    Counts counts_;
    std::span<std::uint64_t> blocked_;
    std::deque<Column> pending_;
    Meter meter_;
};

}  // namespace

void fill_enclosed(const Counts& counts, std::span<std::uint64_t> words, std::span<std::uint64_t> scratch,
                   Executor executor) {
    std::copy(words.begin(), words.end(), scratch.begin());
    Flood flood(counts, scratch, executor);
    const auto [nx, ny, nz] = counts;
    for (std::size_t i = 0; i < nx; ++i) {
        for (std::size_t j = 0; j < ny; ++j) {
            const bool is_outermost = i == 0 || j == 0 || i + 1 == nx || j + 1 == ny;
            flood.spread_from(i, j, {0, is_outermost ? nz : 1});
            flood.spread_from(i, j, {nz - 1, nz});
        }
    }
    for (std::size_t i = 0; i < words.size(); ++i) words[i] |= ~scratch[i];
    if (const std::size_t used = nx * ny * nz % 64; used != 0) words.back() &= all_bits >> (64 - used);
}

}  // namespace boxen::detail
