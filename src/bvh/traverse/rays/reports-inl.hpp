// From the places that a chunk of lines has found to its hits. A Hit is indices and then only numbers. Reports have
//   item_at(place);
//   hit_at(line, place) -> Hit   as the single call gives it;
// and for wide targets, where a vector of hits is worked out at once with the same bits,
//   item_size, number_count      how many numbers an item and a Hit have;
//   numbers_of(place)            an array of the item's;
//   in_lanes(line, item, numbers) -> bits   fills the numbers, and gives the lanes that need no exact stage.
// Nested reports have the counts and in_lanes, and of_instance(instance) gives the rest.

#if defined(BOXEN_BVH_TRAVERSE_RAYS_REPORTS) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_BVH_TRAVERSE_RAYS_REPORTS
#undef BOXEN_BVH_TRAVERSE_RAYS_REPORTS
#else
#define BOXEN_BVH_TRAVERSE_RAYS_REPORTS
#endif

#include "bvh/traverse/rays/chunk-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

#if BOXEN_WIDE_TARGET

/// Lines as Line has them, with nothing rounded.
template <class V>
struct ExactLines {
    Xyz<V> origin;
    Xyz<V> head;
    Xyz<V> tail;
    V t_min;
    V t_max;
};

/// Reports the hits among 64 lines.
template <Real T, class Reports>
class HitBlock {
public:
    static constexpr std::size_t length = 64;

    /// Lanes without a hit then hold ordinary numbers, which are fast.
    HWY_INLINE HitBlock() : items_() {}

    /// Of the lines first + i, for each i of the set.
    template <class Hit>
    HWY_INLINE void report(const Reports& reports, Lines<T> lines, const LineLanes<T>& lanes, const Winners& winners,
                           std::size_t first, std::uint64_t set, std::optional<Hit>* hits) {
        const Place* const places = winners.places;
        const auto reports_of = [&]([[maybe_unused]] std::size_t line) BOXEN_LANE_LAMBDA {
            if constexpr (Nested<Reports>) {
                return reports.of_instance(winners.instances[line]);
            } else {
                return reports;
            }
        };
        for (std::uint64_t left = set; left != 0;) {
            const unsigned i = take_lowest(left);
            const auto item = reports_of(first + i).numbers_of(places[first + i]);
            BOXEN_UNROLL
            for (std::size_t k = 0; k < Reports::item_size; ++k) items_[k][i] = item[k];
        }
        std::uint64_t sharp = 0;
        for (std::uint64_t left = set; left != 0;) {
            const auto i = static_cast<std::size_t>(std::countr_zero(left)) / step * step;
            left &= ~(((std::uint64_t{1} << step) - 1) << i);
            sharp |= std::uint64_t{work_out(lanes, first, i)} << i;
        }
        for (std::uint64_t left = set & sharp; left != 0;) {
            const unsigned i = take_lowest(left);
            Hit& hit = **std::construct_at(hits + first + i, std::in_place);
            if constexpr (Nested<Reports>) hit.instance = winners.instances[first + i];
            write(i, reports_of(first + i).item_at(places[first + i]), hit);
        }
        for (std::uint64_t left = set & ~sharp; left != 0;) {
            const std::size_t i = first + take_lowest(left);
            hits[i] = reports_of(i).hit_at(lines[i], places[i]);
        }
    }

private:
    static constexpr hn::Rebind<T, hn::ScalableTag<double>> tag{};
    static constexpr std::size_t step = hn::MaxLanes(tag);
    static constexpr std::size_t quad_count = Reports::number_count / 4;
    static constexpr std::size_t rest_count = Reports::number_count % 4;
    using V = hn::Vec<hn::Rebind<T, hn::ScalableTag<double>>>;

    HWY_INLINE unsigned work_out(const LineLanes<T>& lanes, std::size_t first, std::size_t i) {
        const auto load = [&](const T* row) BOXEN_LANE_LAMBDA { return hn::Load(tag, row + first + i); };
        const auto three = [&](const auto& rows) BOXEN_LANE_LAMBDA {
            return xyz_of([&](unsigned axis) BOXEN_LANE_LAMBDA { return load(rows[axis]); });
        };
        const V zero = hn::Zero(tag);
        ExactLines<V> lines{
            three(lanes.origin), three(lanes.direction), {zero, zero, zero}, load(lanes.t_min), load(lanes.t_max)};
        if (lanes.are_segments) lines = {lines.origin, three(lanes.head), lines.origin, lines.t_min, lines.t_max};
        V numbers[Reports::number_count];
        const unsigned sharp = Reports::in_lanes(
            lines, [&](std::size_t k) BOXEN_LANE_LAMBDA { return hn::Load(tag, items_[k] + i); }, numbers);
        BOXEN_UNROLL
        for (std::size_t k = 0; k < quad_count; ++k) {
            hn::StoreInterleaved4(numbers[4 * k], numbers[4 * k + 1], numbers[4 * k + 2], numbers[4 * k + 3], tag,
                                  quads_[k] + 4 * i);
        }
        BOXEN_UNROLL
        for (std::size_t k = 0; k < rest_count; ++k) hn::Store(numbers[4 * quad_count + k], tag, rest_[k] + i);
        return sharp & below(load(lanes.falling), hn::Set(tag, LineLanes<T>::not_ordinary));
    }

    template <class Hit>
    HWY_INLINE void write(std::size_t i, Index index, Hit& hit) const {
        static_assert(sizeof(Hit) == offsetof(Hit, t) + Reports::number_count * sizeof(T));
        hit.index = index;
        char* const numbers = reinterpret_cast<char*>(&hit) + offsetof(Hit, t);
        BOXEN_UNROLL
        for (std::size_t k = 0; k < quad_count; ++k)
            std::memcpy(numbers + 4 * k * sizeof(T), quads_[k] + 4 * i, 4 * sizeof(T));
        BOXEN_UNROLL
        for (std::size_t k = 0; k < rest_count; ++k)
            std::memcpy(numbers + (4 * quad_count + k) * sizeof(T), rest_[k] + i, sizeof(T));
    }

    alignas(64) T items_[Reports::item_size][length];
    T quads_[quad_count][4 * length];  // four numbers of each hit in a row, which are then copied as one
    T rest_[rest_count][length];
};

/// The places are filled up to a whole vector.
template <Real T, class Reports, class Hit>
HWY_NOINLINE void report_hits(const Reports reports, Lines<T> lines, const LineLanes<T>& lanes, const Winners& winners,
                              std::span<std::optional<Hit>> hits) {
    BOXEN_UNROLL
    for (std::optional<Hit>& hit : hits) std::construct_at(&hit, std::nullopt);
    const hn::ScalableTag<Place> tag;
    HitBlock<T, Reports> block;
    constexpr std::size_t length = decltype(block)::length;
    for (std::size_t first = 0; first < hits.size(); first += length) {
        std::uint64_t set = 0;
        for (std::size_t i = 0; i < length && first + i < hits.size(); i += hn::Lanes(tag)) {
            set |=
                std::uint64_t{bits_of(tag, hn::Ne(hn::LoadU(tag, winners.places + first + i), hn::Set(tag, nowhere)))}
                << i;
        }
        if (set != 0) block.report(reports, lines, lanes, winners, first, set, hits.data());
    }
}

template <Real T, class Reports>
HWY_INLINE void report_hits(const Reports& /*reports*/, Lines<T> /*lines*/, const LineLanes<T>& /*lanes*/,
                            const Winners& winners, std::span<bool> hits) {
    for (std::size_t i = 0; i < hits.size(); ++i) hits[i] = winners.places[i] != nowhere;
}

#endif

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
