#include "tree/pairs.hpp"

#include "radix_sort.hpp"

namespace boxen::detail {
namespace {

template <Real T>
PairSearch<T> search_of(const TreeStore<T>& first, const TreeStore<T>* second, PairSink sink) {
    return {first.nodes().data(), (second != nullptr ? *second : first).nodes().data(), second == nullptr, sink};
}

template <Real T>
bool has_no_pairs(const TreeStore<T>& first, const TreeStore<T>* second) {
    return first.item_count() == 0 || (second != nullptr && second->item_count() == 0);
}

PairTask whole_task(const void* second) {
    return {0, second != nullptr ? 0 : nowhere};
}

/// Pairs as one job finds them, in blocks that never move.
struct Haul {
    static constexpr std::size_t block_size = 8192;

    std::vector<std::vector<IndexPair>> blocks;

    bool add(std::span<const IndexPair> pairs) {
        if (pairs.empty()) return true;
        if (blocks.empty() || blocks.back().size() + pairs.size() > block_size) {
            allow_interrupt();
            blocks.emplace_back().reserve(blocks.size() > 1 ? block_size : 0);
        }
        blocks.back().insert(blocks.back().end(), pairs.begin(), pairs.end());
        return true;
    }

    template <class Visit>
    void for_each(const Visit& visit) const {
        for (const auto& block : blocks) std::for_each(block.begin(), block.end(), visit);
    }
};

// The pairs are dealt into buckets by the top bits of their first index, and each bucket is sorted within the cache.
std::vector<IndexPair> merge_sorted(std::vector<Haul>& hauls, std::size_t first_size, std::size_t second_size,
                                    Team team) {
    std::size_t total = 0;
    for (const Haul& haul : hauls) {
        for (const auto& block : haul.blocks) total += block.size();
    }
    const auto first_bits = static_cast<unsigned>(std::bit_width(first_size - 1));
    const auto second_bits = static_cast<unsigned>(std::bit_width(second_size - 1));
    const unsigned bucket_bits = std::min({static_cast<unsigned>(std::bit_width(total / 8192)), first_bits, 10U});
    const unsigned shift = first_bits - bucket_bits;
    const std::size_t bucket_count = std::size_t{1} << bucket_bits;

    std::vector<IndexPair> pairs;
    std::vector<std::size_t> cursors(hauls.size() * bucket_count);
    const auto for_hauls = [&](const auto& visit) {
        team.for_pieces(hauls.size(), 1, [&](std::size_t i, std::size_t /*end*/) {
            std::size_t* const own = &cursors[i * bucket_count];
            hauls[i].for_each([&, own, shift](const IndexPair& pair) { visit(own[pair.first >> shift], pair); });
        });
    };
    team.both([&] { pairs.resize(total); }, [&] { for_hauls([](std::size_t& count, const IndexPair&) { ++count; }); });
    std::vector<std::size_t> starts(bucket_count + 1);
    for (std::size_t bucket = 0, start = 0; bucket < bucket_count; starts[++bucket] = start) {
        for (std::size_t i = 0; i < hauls.size(); ++i)
            start += std::exchange(cursors[i * bucket_count + bucket], start);
    }
    for_hauls([out = pairs.data()](std::size_t& cursor, const IndexPair& pair) { out[cursor++] = pair; });
    team.for_pieces(bucket_count, 1, [&](std::size_t bucket, std::size_t /*end*/) {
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
void visit_pairs(const TreeStore<T>& first, const TreeStore<T>* second, PairSink sink) {
    if (!has_no_pairs(first, second))
        kernels<TreeKernels, T>().pairs(search_of(first, second, sink), whole_task(second));
}

template <Real T>
std::vector<IndexPair> sorted_pairs(const TreeStore<T>& first, const TreeStore<T>* second, unsigned threads) {
    if (has_no_pairs(first, second)) return {};
    const TreeStore<T>& other = second != nullptr ? *second : first;
    const auto run = kernels<TreeKernels, T>().pairs;

    // The top of the walk runs here, and leaves its small subtrees as tasks.
    std::vector<Haul> hauls(1);
    std::vector<PairTask> tasks;
    const auto into = [&](std::size_t haul) {
        return [&hauls, haul](std::span<const IndexPair> pairs) { return hauls[haul].add(pairs); };
    };
    const auto top_sink = into(0);
    PairSearch<T> top = search_of(first, second, top_sink);
    top.put_off = &tasks;
    top.small_task = (first.item_count() + other.item_count()) / 64;
    run(top, whole_task(second));

    constexpr std::size_t most_jobs = 64;
    const std::size_t grain = tasks.size() / most_jobs + 1;
    hauls.resize(1 + piece_count(tasks.size(), grain));
    std::vector<IndexPair> pairs;
    Team::run(threads, [&](Team team) {
        team.for_pieces(tasks.size(), grain, [&](std::size_t begin, std::size_t end) {
            const auto sink = into(1 + begin / grain);
            for (std::size_t i = begin; i < end; ++i) run(search_of(first, second, sink), tasks[i]);
        });
        pairs = merge_sorted(hauls, first.size(), other.size(), team);
    });
    return pairs;
}

template void visit_pairs(const TreeStore<float>&, const TreeStore<float>*, PairSink);
template void visit_pairs(const TreeStore<double>&, const TreeStore<double>*, PairSink);
template std::vector<IndexPair> sorted_pairs(const TreeStore<float>&, const TreeStore<float>*, unsigned);
template std::vector<IndexPair> sorted_pairs(const TreeStore<double>&, const TreeStore<double>*, unsigned);

}  // namespace boxen::detail
