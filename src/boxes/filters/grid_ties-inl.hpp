// A vector stage for ties on grids, where a line runs through the edges and corners of many boxes.

#if defined(BOXEN_BOXES_FILTERS_GRID_TIES) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_BOXES_FILTERS_GRID_TIES
#undef BOXEN_BOXES_FILTERS_GRID_TIES
#else
#define BOXEN_BOXES_FILTERS_GRID_TIES
#endif

#include "boxes/filters/filter-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

// Let the direction be small integers, and P the product of those that are not zero. Then P t = (b - o) (P / d), with
// an integer factor. A lane's products are exact if its differences are (by the test of detail/unrounded.hpp), leave
// enough low bits free for the factor, and do not overflow; none underflows. Such a lane is decided by comparing them.
template <Real T>
struct ExactStage<T, Line<T>> {
    const Line<T>& line;
    Meter& meter;
    std::optional<bool> is_on_grid = std::nullopt;  // found out at the first tie
    T factor[3] = {};
    T range[2] = {};
    T spare_bits = 0;  // as a mask

    template <std::size_t Width>
    [[nodiscard]] HWY_NOINLINE unsigned misses(const BoxLanes<T, Width>& boxes, unsigned lanes) {
        if (!is_on_grid) is_on_grid = prepare();
        if (!*is_on_grid) return scalar_misses(boxes, line, lanes, meter);
        unsigned hits = 0;
        const unsigned decided =
            lanes & lane_bits(boxes, [&](auto slice) BOXEN_LANE_LAMBDA { return decide(slice, hits); });
        return (decided & ~hits) | (decided == lanes ? 0 : scalar_misses(boxes, line, lanes ^ decided, meter));
    }

private:
    bool prepare() {
        const AsUnrounded<T> n;
        int speeds[3];
        int product = 1;
        for (int axis = 0; axis < 3; ++axis) {
            const Unrounded speed = n(line.head[axis], line.tail[axis]);
            if (!speed.is_exact || absolute(speed.value) > 64 || speed.value != ::floor(speed.value)) return false;
            speeds[axis] = static_cast<int>(speed.value);
            product *= std::max(std::abs(speeds[axis]), 1);
        }
        unsigned all_factors = 0;
        for (int axis = 0; axis < 3; ++axis) {
            const int multiple = speeds[axis] == 0 ? 0 : product / speeds[axis];
            factor[axis] = static_cast<T>(multiple);
            all_factors |= static_cast<unsigned>(std::abs(multiple));
        }
        spare_bits = from_bits<T>((Bits<T>{1} << std::bit_width(all_factors)) - 1);
        for (int end = 0; end < 2; ++end) {
            const T t = end == 0 ? line.t_min : line.t_max;
            const Unrounded scaled = n(t) * n(static_cast<T>(product));
            range[end] = t * static_cast<T>(product);
            if (is_finite(t) && !(scaled.is_exact && scaled.value == range[end])) return false;
        }
        return true;
    }

    /// Gives the lanes that it can decide, and adds those that meet the line to `hits`.
    template <class Boxes>
    HWY_INLINE auto decide(Boxes boxes, unsigned& hits) const {
        const typename Boxes::Tag tag;
        const hn::RebindToUnsigned<decltype(tag)> integers;
        auto is_exact = hn::Not(boxes.no_lane());
        auto meets = is_exact;
        auto in = boxes.splat(range[0]);
        auto out = boxes.splat(range[1]);
        auto low_bits = hn::Zero(tag);
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const auto origin = boxes.splat(line.origin[axis]);
            if (factor[axis] == 0) {
                meets = hn::And(meets, hn::And(hn::Le(boxes.min(axis), origin), hn::Ge(boxes.max(axis), origin)));
                continue;
            }
            const auto time = [&](auto bound) BOXEN_LANE_LAMBDA {
                const auto offset = hn::Sub(bound, origin);
                const auto scaled = hn::Mul(offset, boxes.splat(factor[axis]));
                is_exact =
                    hn::And(hn::And(is_exact, hn::Le(hn::Abs(scaled), boxes.splat(largest<T>))),
                            hn::And(hn::Eq(hn::Add(offset, origin), bound), hn::Eq(hn::Sub(bound, offset), origin)));
                low_bits = hn::Or(low_bits, offset);
                return scaled;
            };
            const auto to_min = time(boxes.min(axis));
            const auto to_max = time(boxes.max(axis));
            in = hn::Max(in, hn::Min(to_min, to_max));
            out = hn::Min(out, hn::Max(to_min, to_max));
        }
        hits |= bits_of(tag, hn::And(meets, hn::Le(in, out))) << boxes.first_lane;
        const auto in_the_way = hn::BitCast(integers, hn::And(low_bits, boxes.splat(spare_bits)));
        return hn::And(is_exact, hn::RebindMask(tag, hn::Eq(in_the_way, hn::Zero(integers))));
    }
};

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
