// The lane filter for a line against triangles.

#if defined(BOXEN_MESH_RAYS_LINE_TRIANGLES) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_MESH_RAYS_LINE_TRIANGLES
#undef BOXEN_MESH_RAYS_LINE_TRIANGLES
#else
#define BOXEN_MESH_RAYS_LINE_TRIANGLES
#endif

#include "bvh/traverse/slice-inl.hpp"
#include "mesh/storage/triangle_lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

// The filter of pierces(), for triangles side by side. Space is sheared so that the line becomes the axis along
// which it is longest (Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection", 2013). A vertex v then lies at
// x = (v - o)_i - s (v - o)_k, where s = d_i / d_k, and y likewise, and an edge's value is a multiple of x1 y2 - y1 x2.
//
// Let M be the largest |x| or |y| of a triangle, and Z its largest |(v - o)_k|.
// Coordinates. |s| <= 1, with an error under 4.01 u, a flushed d_i included, as |d_k| >= tiny / u. With two
// differences, a product and a sum, fused or not, x errs by under e = 8 u (M + Z) + 8 tiny.
// Edges. Two products inherit 2 e M + e^2 each, and three roundings add 4 u M^2 + 3 tiny: under 5 e (M + e) + 4 tiny.
// Overflow. The bound is multiplied by u last, so it overflows before a value does. If it is infinite or NaN, both
// comparisons fail, which means unsure; if it is finite, so is every value.
template <Real T>
class LineTriangleFilter {
public:
    HWY_INLINE explicit LineTriangleFilter(const Line<T>& line) {
        const T direction[3] = {line.head.x - line.tail.x, line.head.y - line.tail.y, line.head.z - line.tail.z};
        const T origin[3] = {line.origin.x, line.origin.y, line.origin.z};
        const T longest = maximum(absolute(direction[0]), maximum(absolute(direction[1]), absolute(direction[2])));
        const unsigned k = unsigned{absolute(direction[0]) != longest} << unsigned{absolute(direction[1]) != longest};
        axes_[0] = 0b00'10'01 >> 2 * k & 3;
        axes_[1] = 0b01'00'10 >> 2 * k & 3;
        axes_[2] = k;
        const T lead = longest >= floor && longest <= largest<T> ? direction[k] : not_a_number<T>();
        for (std::size_t i = 0; i < 3; ++i) origin_[i] = origin[axes_[i]];
        for (std::size_t i = 0; i < 2; ++i) shear_[i] = direction[axes_[i]] / lead;
    }

    [[nodiscard]] HWY_INLINE Verdicts verdicts(const TriangleLanes<T>& triangles) const {
        const hn::CappedTag<T, triangle_width> tag;
        const auto splat = [&](T value) BOXEN_LANE_LAMBDA { return hn::Set(tag, value); };
        const auto largest_of = [](auto a, auto b, auto c)
                                    BOXEN_LANE_LAMBDA { return hn::Max(hn::Max(hn::Abs(a), hn::Abs(b)), hn::Abs(c)); };
        Verdicts result{};
        for (std::size_t lane = 0; lane < triangle_width; lane += hn::Lanes(tag)) {
            const auto offset = [&](unsigned vertex, std::size_t i) BOXEN_LANE_LAMBDA {
                return hn::Sub(hn::LoadU(tag, triangles.rows[axes_[i]][vertex] + lane), splat(origin_[i]));
            };
            const auto sheared = [&](unsigned vertex, std::size_t i) BOXEN_LANE_LAMBDA {
                return hn::NegMulAdd(splat(shear_[i]), offset(vertex, 2), offset(vertex, i));
            };
            const auto ax = sheared(0, 0), bx = sheared(1, 0), cx = sheared(2, 0);
            const auto ay = sheared(0, 1), by = sheared(1, 1), cy = sheared(2, 1);
            const auto ab = hn::NegMulAdd(ay, bx, hn::Mul(ax, by));
            const auto bc = hn::NegMulAdd(by, cx, hn::Mul(bx, cy));
            const auto ca = hn::NegMulAdd(cy, ax, hn::Mul(cx, ay));
            const auto spread = hn::Max(largest_of(ax, bx, cx), largest_of(ay, by, cy));
            const auto size =
                hn::Add(spread, hn::Add(largest_of(offset(0, 2), offset(1, 2), offset(2, 2)), splat(floor)));
            const auto product = hn::Mul(hn::Mul(size, splat(40)), hn::MulAdd(size, splat(8 * roundoff<T>), spread));
            const auto error = hn::MulAdd(product, splat(roundoff<T>), splat(4 * tiny<T>));
            const auto high = hn::Max(hn::Max(ab, bc), ca);
            const auto minus_low = hn::Neg(hn::Min(hn::Min(ab, bc), ca));
            // Above the error, two values surely differ in sign; below minus the error, all three surely agree.
            const auto disagreement = hn::Min(high, minus_low);
            result.maybe |= bits_of(tag, hn::Not(hn::Gt(disagreement, error))) << lane;
            result.sure |= bits_of(tag, hn::Gt(hn::Neg(disagreement), error)) << lane;
        }
        return result;
    }

private:
    static constexpr T floor = tiny<T> / roundoff<T>;

    unsigned axes_[3];  // i, j, k
    T origin_[3];
    T shear_[2];
};

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
