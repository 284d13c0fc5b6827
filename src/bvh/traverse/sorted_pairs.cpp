#include "bvh/traverse/sorted_pairs.hpp"

#include "base/radix_sort.hpp"

namespace boxen::detail {

/// Pairs as one job finds them, in blocks that never move.
struct PairBuffer {
    static constexpr std::size_t block_size = 8192;

    std::vector<std::vector<IndexPair>> blocks;

    bool add(std::span<const IndexPair> pairs) {
        if (pairs.empty()) return true;
        if (blocks.empty() || blocks.back().size() + pairs.size() > block_size) {
            blocks.emplace_back().reserve(blocks.size() > 1 ? block_size : 0);
        }
        blocks.back().insert(blocks.back().end(), pairs.begin(), pairs.end());
        return true;
    }

    template <class Visit>
    void for_each(Executor executor, const Visit& visit) const {
        for (const auto& block : blocks) {
            executor.checkpoint();
            std::for_each(block.begin(), block.end(), visit);
        }
    }
};

namespace {

// The pairs are dealt into buckets by the top bits of their first index, and each bucket is sorted within the cache.
std::vector<IndexPair> merge_sorted(std::vector<PairBuffer>& buffers, std::size_t first_size, std::size_t second_size,
                                    Executor executor) {
    std::size_t total = 0;
    for (const PairBuffer& buffer : buffers) {
        for (const auto& block : buffer.blocks) total += block.size();
    }
    const auto first_bits = static_cast<unsigned>(std::bit_width(first_size - 1));
    const auto second_bits = static_cast<unsigned>(std::bit_width(second_size - 1));
    const unsigned bucket_bits = std::min({static_cast<unsigned>(std::bit_width(total / 8192)), first_bits, 10U});
    const unsigned shift = first_bits - bucket_bits;
    const std::size_t bucket_count = std::size_t{1} << bucket_bits;

    std::vector<IndexPair> pairs;
    std::vector<std::size_t> cursors(buffers.size() * bucket_count);
    const auto for_buffers = [&](const auto& visit) {
        executor.for_pieces(buffers.size(), 1, [&](std::size_t i, std::size_t /*end*/) {
            std::size_t* const own = &cursors[i * bucket_count];
            buffers[i].for_each(executor,
                                [&, own, shift](const IndexPair& pair) { visit(own[pair.first >> shift], pair); });
        });
    };
    const auto make_places = [&] {
        pairs.reserve(total);
        for (; pairs.size() < total; executor.checkpoint()) pairs.resize(std::min(total, pairs.size() + (1U << 20)));
    };
    executor.both(make_places, [&] { for_buffers([](std::size_t& count, const IndexPair&) { ++count; }); });
    std::vector<std::size_t> starts(bucket_count + 1);
    for (std::size_t bucket = 0, start = 0; bucket < bucket_count; starts[++bucket] = start) {
        for (std::size_t i = 0; i < buffers.size(); ++i)
            start += std::exchange(cursors[i * bucket_count + bucket], start);
    }
    for_buffers([out = pairs.data()](std::size_t& cursor, const IndexPair& pair) { out[cursor++] = pair; });
    executor.for_pieces(bucket_count, 1, 0.2, [&](std::size_t bucket, std::size_t /*end*/) {
        const auto key = [shift, second_bits](const IndexPair& pair) {
            return (pair.first & ((std::uint64_t{1} << shift) - 1)) << second_bits | pair.second;
        };
        radix_sort(std::span(pairs).subspan(starts[bucket], starts[bucket + 1] - starts[bucket]), shift + second_bits,
                   key);
    });
    return pairs;
}

}  // namespace

template <Real T>
std::vector<IndexPair> sorted_pairs(PairSide<T> first, PairSide<T> second, bool is_one_tree, RunPairTasks<T> run,
                                    const Execution& execution) {
    if (first.bvh.item_count() == 0 || second.bvh.item_count() == 0) return {};
    std::vector<IndexPair> pairs;
    Executor::run(execution, [&](Executor executor) {
        // Subtrees of fewer than `small_task` items are left as tasks.
        std::vector<PairTask> tasks;
        const auto walk = [&](std::span<const PairTask> some, PairBuffer& buffer, Index small_task) {
            const auto sink = [&](std::span<const IndexPair> found) { return buffer.add(found); };
            run_metered(executor, [&](Meter& meter) {
                run({first.bvh, second.bvh, is_one_tree, sink, &tasks, small_task}, some, meter);
            });
        };
        std::vector<PairBuffer> buffers(1);
        const PairTask whole = PairTask::whole(is_one_tree);
        walk({&whole, 1}, buffers[0], (first.bvh.item_count() + second.bvh.item_count()) / 64);

        constexpr std::size_t most_jobs = 64;
        const std::size_t grain = tasks.size() / most_jobs + 1;
        buffers.resize(1 + piece_count(tasks.size(), grain));
        executor.for_pieces(tasks.size(), grain, 0.8, [&](std::size_t begin, std::size_t end) {
            walk(std::span(tasks).subspan(begin, end - begin), buffers[1 + begin / grain], 0);
        });
        pairs = merge_sorted(buffers, first.index_end, second.index_end, executor);
    });
    return pairs;
}

template std::vector<IndexPair> sorted_pairs(PairSide<float>, PairSide<float>, bool, RunPairTasks<float>,
                                             const Execution&);
template std::vector<IndexPair> sorted_pairs(PairSide<double>, PairSide<double>, bool, RunPairTasks<double>,
                                             const Execution&);

}  // namespace boxen::detail
