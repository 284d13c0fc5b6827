// A Placement in lanes, with the same bits.

#if defined(BOXEN_BVH_TRAVERSE_PLACED) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_BVH_TRAVERSE_PLACED
#undef BOXEN_BVH_TRAVERSE_PLACED
#else
#define BOXEN_BVH_TRAVERSE_PLACED
#endif

#include "bvh/placement.hpp"
#include "bvh/traverse/slice-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

/// One row of transformed(point, matrix), in its steps and with none fused.
template <Real T, class V>
HWY_INLINE V placed_coordinates(const Mat4<T>& matrix, unsigned axis, V x, V y, V z) {
    const auto entry = [&](int k) BOXEN_LANE_LAMBDA { return hn::Set(hn::DFromV<V>{}, matrix(axis, k)); };
    return hn::Add(hn::Add(hn::Add(hn::Mul(entry(0), x), hn::Mul(entry(1), y)), hn::Mul(entry(2), z)), entry(3));
}

/// An empty lane becomes anything, NaN included.
template <Real T, std::size_t Width>
HWY_INLINE void place(const Placement<T>& placement, const BoxLanes<T, Width>& boxes, BoxLanes<T, Width>& placed) {
    for (std::size_t lane = 0; lane < Width; lane += hn::Lanes(typename Slice<T, Width>::Tag{})) {
        const Slice<T, Width> slice{boxes, lane};
        BOXEN_UNROLL
        for (unsigned row = 0; row < 6; ++row) {
            const unsigned highs = placement.negatives[row % 3] ^ (row < 3 ? 0 : 7);
            slice.store(placed_coordinates(placement.matrix, row % 3, slice.first_met(highs, 0),
                                           slice.first_met(highs, 1), slice.first_met(highs, 2)),
                        placed.rows[row]);
        }
    }
}

/// The boxes as they are, if there is no placement; else placed, in `room`.
template <Real T, std::size_t Width>
HWY_INLINE const BoxLanes<T, Width>& in_world(const Placement<T>* placement, const BoxLanes<T, Width>& lanes,
                                              BoxLanes<T, Width>& room) {
    if (placement == nullptr) return lanes;
    place(*placement, lanes, room);
    return room;
}

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
