// The scans behind the queries of a BoxArray.

#include <algorithm>
#include <cstring>

#include "boxes/kernels.hpp"
#include "simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "boxes/array/scan_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "boxes/filters/all-inl.hpp"
#include "bvh/traverse/metrics-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {
namespace {

constexpr unsigned whole_block = (1U << block_width) - 1;

/// One bit for each block of the words that has a bit set.
HWY_INLINE std::uint64_t busy_blocks(std::span<const std::uint64_t> words) {
    static_assert(block_width == 16);
    constexpr std::uint64_t tops = 0x8000'8000'8000'8000;
    std::uint64_t busy = 0;
    for (std::size_t i = 0; i < words.size(); ++i) {
        // Any bit of a block carries into its top one, and the product lines the four tops up.
        const std::uint64_t flags = (((words[i] & ~tops) + ~tops) | words[i]) & tops;
        busy |= (flags * 0x2000'4000'8001 >> 60) << (i * blocks_per_word);
    }
    return busy;
}

template <Real T, class F, class S>
HWY_NOINLINE unsigned both_passes(const Block<T>& block, const F& filter, ExactStage<T, S>& exact) {
    return exact_bits(block, filter, exact, maybe_bits(block, filter));
}

/// The candidates or, for a dense filter, the answers.
template <Real T, class F, class S>
HWY_INLINE unsigned first_pass(const Block<T>& block, const F& filter, ExactStage<T, S>& exact) {
    if constexpr (DenseFilter<F>) {
        unsigned hits = 0;
        const unsigned known = lane_bits(block, [&](auto slice) BOXEN_LANE_LAMBDA {
            const auto hit = filter.is_quickly(slice, 1);
            hits |= bits_of(typename decltype(slice)::Tag{}, hit) << slice.first_lane;
            return hn::Or(hit, filter.is_quickly(slice, -1));
        });
        return HWY_LIKELY(known == whole_block) ? hits : both_passes(block, filter, exact);
    } else if constexpr (CostlyFilter<F>) {
        return maybe_bits(block, filter.bounds);
    } else {
        return maybe_bits(block, filter);
    }
}

/// The scan goes by chunks of so many words, whose boxes stay in the nearest cache.
constexpr std::size_t chunk = 64 / blocks_per_word;

/// Positions within a chunk, gathered with no branch on them.
struct Positions {
    static constexpr hn::CappedTag<std::int32_t, block_width> tag{};

    std::int32_t all[64 * chunk + block_width];
    std::size_t count = 0;

    /// Adds a set out of a block's worth. from(lane) gives a vector of them.
    template <class From>
    HWY_INLINE void add(unsigned set, const From& from) {
        for (std::size_t lane = 0; lane < block_width; lane += hn::Lanes(tag)) {
            const auto is_in = mask_of(tag, set >> lane);
            hn::StoreU(hn::Compress(from(lane), is_in), tag, all + count);
            count += hn::CountTrue(tag, is_in);
        }
    }

    HWY_INLINE std::size_t operator[](std::size_t i) const { return static_cast<std::size_t>(all[i]); }
};

template <Real T>
HWY_INLINE void pack(const Block<T>* blocks, const std::int32_t* positions, Block<T>& packed) {
    // Two at a time, as neighbouring stores are cheaper.
    for (std::size_t lane = 0; lane < block_width; lane += 2) {
        const auto i = static_cast<std::size_t>(positions[lane]), k = static_cast<std::size_t>(positions[lane + 1]);
        BOXEN_UNROLL
        for (std::size_t row = 0; row < 6; ++row) {
            const T both[] = {blocks[i / block_width].rows[row][i % block_width],
                              blocks[k / block_width].rows[row][k % block_width]};
            std::memcpy(packed.rows[row] + lane, both, sizeof both);
        }
    }
}

/// Decides the candidates of a chunk a full block at a time, wherever they lie.
template <Real T, class F, class S>
HWY_NOINLINE void decide_packed(const Block<T>* blocks, const F& filter, ExactStage<T, S>& exact,
                                std::span<std::uint64_t> words) {
    constexpr auto tag = Positions::tag;
    Positions candidates, misses;
    for (std::size_t i = 0; i < words.size(); ++i) {
        if (words[i] == 0) continue;
        BOXEN_UNROLL
        for (std::size_t shift = 0; shift < 64; shift += block_width) {
            candidates.add(words[i] >> shift & whole_block, [&](std::size_t lane) BOXEN_LANE_LAMBDA {
                return hn::Add(hn::Iota(tag, 0), hn::Set(tag, static_cast<std::int32_t>(64 * i + shift + lane)));
            });
        }
    }
    if (candidates.count == 0) return;
    std::fill_n(candidates.all + candidates.count, block_width, 0);
    // Each is packed a turn ahead, since a vector that is read from single stores waits for them.
    Block<T> two[2];
    pack(blocks, candidates.all, two[0]);
    for (std::size_t first = 0, turn = 0; first < candidates.count; first += block_width, turn ^= 1) {
        if (first + block_width < candidates.count) pack(blocks, candidates.all + first + block_width, two[turn ^ 1]);
        const Block<T>& packed = two[turn];
        const unsigned used = (1U << std::min(block_width, candidates.count - first)) - 1;
        const unsigned passed =
            lane_bits(packed, [&](auto slice) BOXEN_LANE_LAMBDA { return filter.maybe_within_bounds(slice); });
        misses.add(used ^ exact_bits(packed, filter, exact, used & passed),
                   [&](std::size_t lane) BOXEN_LANE_LAMBDA { return hn::LoadU(tag, candidates.all + first + lane); });
    }
    for (std::size_t i = 0; i < misses.count; ++i) words[misses[i] / 64] ^= std::uint64_t{1} << misses[i] % 64;
}

// Two passes over each chunk. The first has no branch, and most blocks need no more.
template <Real T, class F, class S>
HWY_NOINLINE void scan(const Block<T>* blocks, const F filter, const S& shape, std::span<std::uint64_t> words) {
    Meter meter;
    ExactStage<T, S> exact{shape, meter};
    for (std::size_t first = 0; first < words.size(); first += chunk) {
        const std::span<std::uint64_t> part = words.subspan(first, std::min(chunk, words.size() - first));
        const Block<T>* const start = blocks + first * blocks_per_word;
        const Block<T>* block = start;
        for (std::uint64_t& word : part) {
            std::uint64_t found = 0;
            for (std::size_t shift = 0; shift < 64; shift += block_width, ++block) {
                found |= std::uint64_t{first_pass(*block, filter, exact)} << shift;
            }
            word = found;
        }
        if constexpr (ExactFilter<F> || DenseFilter<F>) continue;
        if constexpr (CostlyFilter<F>) {
            decide_packed(start, filter, exact, part);
            continue;
        }
        for (std::uint64_t busy = busy_blocks(part); busy != 0;) {
            const unsigned i = take_lowest(busy);
            const std::size_t shift = i % blocks_per_word * block_width;
            std::uint64_t& word = part[i / blocks_per_word];
            const unsigned candidates = word >> shift & whole_block;
            word ^= std::uint64_t{candidates ^ exact_bits(start[i], filter, exact, candidates)} << shift;
        }
    }
}

template <Real T>
void mask(const Block<T>* blocks, const Shape<T>& any_shape, std::span<std::uint64_t> words) {
    std::fill(words.begin(), words.end(), 0);
    std::visit(
        [&](const auto& shape) HWY_ATTR {
            with_filter<T>(shape, [&](const auto& filter) HWY_ATTR { scan(blocks, filter, shape, words); });
        },
        any_shape);
}

template <Real T>
void nearest(std::span<const Block<T>> blocks, const Vec3<T>& point, KClosest<T>& closest) {
    FromPoint<T> metric{point};
    for (std::size_t i = 0; i < blocks.size(); ++i) {
        unsigned lanes = lane_bits(blocks[i], [&](auto slice) BOXEN_LANE_LAMBDA {
            return hn::And(hn::Le(squared_distance(slice, point), slice.splat(metric.horizon)),
                           hn::Le(slice.min(0), slice.max(0)));
        });
        while (lanes != 0) {
            const unsigned lane = take_lowest(lanes);
            const Rank<T> rank{boxen::distance(blocks[i].get(lane), point), static_cast<Index>(i * block_width + lane)};
            if (closest.offer(rank, nowhere)) metric.limit_to(closest.bound().value);
        }
    }
}

template <Real T>
constexpr ScanKernels<T> kernels_for{mask<T>, nearest<T>};

BOXEN_KERNEL_TABLE(ScanKernels)

}  // namespace
}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
BOXEN_EXPORT_KERNELS(ScanKernels)
#endif
