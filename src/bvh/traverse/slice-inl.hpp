// How vector code sees boxes side by side.

#if defined(BOXEN_BVH_TRAVERSE_SLICE) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_BVH_TRAVERSE_SLICE
#undef BOXEN_BVH_TRAVERSE_SLICE
#else
#define BOXEN_BVH_TRAVERSE_SLICE
#endif

#include "base/meter.hpp"
#include "base/opaque.hpp"
#include "boxen/detail/query.hpp"
#include "bvh/box_lanes.hpp"
#include "simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

/// One vector's worth of the boxes in a BoxLanes.
template <Real T, std::size_t Width>
struct Slice {
    using Tag = hn::CappedTag<T, Width>;

    const BoxLanes<T, Width>& boxes;
    std::size_t first_lane;

    [[nodiscard]] HWY_INLINE auto row(std::size_t index) const {
        return hn::Load(Tag{}, boxes.rows[index] + first_lane);
    }
    [[nodiscard]] HWY_INLINE auto min(std::size_t axis) const { return row(axis); }
    [[nodiscard]] HWY_INLINE auto max(std::size_t axis) const { return row(axis + 3); }
    /// The bound that a line meets first on an axis, given the set of axes on which it falls.
    [[nodiscard]] HWY_INLINE auto first_met(unsigned falling, std::size_t axis) const {
        const char* const row = reinterpret_cast<const char*>(&boxes) + first_rows<sizeof(T) * Width>[falling][axis];
        return hn::Load(Tag{}, reinterpret_cast<const T*>(row) + first_lane);
    }
    [[nodiscard]] HWY_INLINE static auto splat(T value) { return hn::Set(Tag{}, value); }
    [[nodiscard]] HWY_INLINE static auto no_lane() { return hn::FirstN(Tag{}, 0); }
    [[nodiscard]] HWY_INLINE auto load(const T* lanes) const { return hn::LoadU(Tag{}, lanes + first_lane); }
    HWY_INLINE void store(hn::Vec<Tag> values, T* lanes) const { hn::StoreU(values, Tag{}, lanes + first_lane); }
};

/// One bit a lane, from test(slice).
template <Real T, std::size_t Width, class Test>
HWY_INLINE unsigned lane_bits(const BoxLanes<T, Width>& boxes, const Test& test) {
    const typename Slice<T, Width>::Tag tag;
    unsigned bits = 0;
    for (std::size_t lane = 0; lane < Width; lane += hn::Lanes(tag)) {
        bits |= bits_of(tag, test(Slice<T, Width>{boxes, lane})) << lane;
    }
    return bits;
}

/// A filter may also give the bits of all lanes at once, as `maybe_lanes`.
template <Real T, std::size_t Width, class F>
HWY_INLINE unsigned maybe_bits(const BoxLanes<T, Width>& boxes, const F& filter) {
    if constexpr (requires { filter.maybe_lanes(boxes); }) {
        return filter.maybe_lanes(boxes);
    } else {
        return lane_bits(boxes, [&](auto slice) BOXEN_LANE_LAMBDA { return filter.maybe(slice); });
    }
}

template <Real T, std::size_t Width, class F>
HWY_INLINE unsigned sure_bits(const BoxLanes<T, Width>& boxes, const F& filter) {
    return lane_bits(boxes, [&](auto slice) BOXEN_LANE_LAMBDA { return filter.sure(slice); });
}

/// Infinite for an empty lane, and never NaN. The point is finite.
template <class Boxes, Real T>
HWY_INLINE auto squared_distance(Boxes boxes, const Vec3<T>& point) {
    const auto gap = [&](std::size_t axis) BOXEN_LANE_LAMBDA {
        const auto at = boxes.splat(point[axis]);
        return hn::Sub(hn::Max(hn::Min(at, boxes.max(axis)), boxes.min(axis)), at);
    };
    const auto x = gap(0);
    const auto y = gap(1);
    const auto z = gap(2);
    return hn::MulAdd(z, z, hn::MulAdd(y, y, hn::Mul(x, x)));
}

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
