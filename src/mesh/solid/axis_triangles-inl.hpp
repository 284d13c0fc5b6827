// The lane filter for the line through a point along an axis, against triangles.

#if defined(BOXEN_MESH_SOLID_AXIS_TRIANGLES) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_MESH_SOLID_AXIS_TRIANGLES
#undef BOXEN_MESH_SOLID_AXIS_TRIANGLES
#else
#define BOXEN_MESH_SOLID_AXIS_TRIANGLES
#endif

#include "mesh/storage/triangle_lanes.hpp"
#include "simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

/// Sets of lanes. Those in none are surely missed.
struct AxisCrossings {
    unsigned above;   // surely crossed, at a higher coordinate than the point's
    unsigned below;   // or at a lower one
    unsigned upward;  // of both, those whose normal points up the axis
    unsigned unsure;
};

// With the point as origin and the axis as z, an edge has the value x1 y2 - y1 x2. The line crosses a triangle whose
// three values agree in sign, at a height with that sign times the sign of the sum of each value times the z opposite.
//
// Let X, Y and Z be the largest |x|, |y| and |z|, each raised by tiny / u so that a flushed difference errs by u of it.
// Edges. Each product errs by 3 u X Y, and their difference by 2 u X Y: under e = 10 u X Y + 4 tiny.
// Height. Each term inherits e Z and adds 4 u X Y Z, and two sums add 10 u X Y Z: under 6 e Z + 8 tiny.
// Overflow. The bounds are multiplied by u last, so they overflow before a value does, and then the lane is unsure.
template <Real T>
HWY_INLINE AxisCrossings axis_crossings(const TriangleLanes<T>& triangles, const Vec3<T>& point, int axis) {
    constexpr T floor = tiny<T> / roundoff<T>;
    const hn::CappedTag<T, triangle_width> tag;
    const auto splat = [&](T value) BOXEN_LANE_LAMBDA { return hn::Set(tag, value); };
    const auto largest_of = [&](auto a, auto b, auto c) BOXEN_LANE_LAMBDA {
        return hn::Add(hn::Max(hn::Max(hn::Abs(a), hn::Abs(b)), hn::Abs(c)), splat(floor));
    };
    const T origin[3] = {point.x, point.y, point.z};
    const int i = next_axis(axis);
    const int j = next_axis(i);
    AxisCrossings result{};
    for (std::size_t lane = 0; lane < triangle_width; lane += hn::Lanes(tag)) {
        const auto offset = [&](unsigned vertex, int along) BOXEN_LANE_LAMBDA {
            return hn::Sub(hn::LoadU(tag, triangles.rows[along][vertex] + lane), splat(origin[along]));
        };
        const auto ax = offset(0, i), bx = offset(1, i), cx = offset(2, i);
        const auto ay = offset(0, j), by = offset(1, j), cy = offset(2, j);
        const auto az = offset(0, axis), bz = offset(1, axis), cz = offset(2, axis);
        const auto ab = hn::NegMulAdd(ay, bx, hn::Mul(ax, by));
        const auto bc = hn::NegMulAdd(by, cx, hn::Mul(bx, cy));
        const auto ca = hn::NegMulAdd(cy, ax, hn::Mul(cx, ay));
        const auto size =
            hn::MulAdd(hn::Mul(largest_of(ax, bx, cx), largest_of(ay, by, cy)), splat(10), splat(4 * floor));
        const auto error = hn::Mul(size, splat(roundoff<T>));
        const auto high = hn::Max(hn::Max(ab, bc), ca);
        const auto minus_low = hn::Neg(hn::Min(hn::Min(ab, bc), ca));
        const auto disagreement = hn::Min(high, minus_low);
        const auto height = hn::MulAdd(ab, cz, hn::MulAdd(bc, az, hn::Mul(ca, bz)));
        const auto height_error = hn::MulAdd(hn::Mul(hn::Mul(size, largest_of(az, bz, cz)), splat(6)),
                                             splat(roundoff<T>), splat(8 * tiny<T>));

        const unsigned missed = bits_of(tag, hn::Gt(disagreement, error));
        const unsigned crossed =
            bits_of(tag, hn::And(hn::Gt(hn::Neg(disagreement), error), hn::Gt(hn::Abs(height), height_error)));
        const unsigned upward = bits_of(tag, hn::Gt(high, hn::Zero(tag)));
        const unsigned below = upward ^ bits_of(tag, hn::Gt(height, hn::Zero(tag)));
        result.above |= (crossed & ~below) << lane;
        result.below |= (crossed & below) << lane;
        result.upward |= upward << lane;
        result.unsure |= (~(missed | crossed) & ((1U << hn::Lanes(tag)) - 1)) << lane;
    }
    return result;
}

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
