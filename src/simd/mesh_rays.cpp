// Rays against the triangles of a tree.

#include <algorithm>

#include "mesh/ray_triangle.hpp"
#include "mesh/triangle_rows.hpp"
#include "simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/mesh_rays.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "simd/traverse-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {
namespace {

// The filter of pierces(), for all the triangles of a node. Space is sheared so that the line becomes the axis along
// which it is longest (Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection", 2013). A vertex v then lies at
// x = (v - o)_i - s (v - o)_k, where s = d_i / d_k, and y likewise, and an edge's value is a multiple of x1 y2 - y1 x2.
//
// Let M be the largest |x| or |y| of a triangle, and Z its largest |(v - o)_k|.
// Coordinates. |s| <= 1, with an error under 4.01 u, a flushed d_i included, as |d_k| >= tiny / u. With two
// differences, a product and a sum, fused or not, x errs by under e = 8 u (M + Z) + 8 tiny. Edges. Two products inherit
// 2 e M + e^2 each, and three roundings add 4 u M^2 + 3 tiny: under 5 e (M + e) + 4 tiny. Overflow. The bound is
// multiplied by u last, so it overflows before a value does. If it is infinite or NaN, both comparisons fail, which
// means unsure; if it is finite, so is every value.
template <Real T>
class EdgeFilter {
public:
    struct Verdicts {
        unsigned maybe;
        unsigned sure;
    };

    HWY_INLINE explicit EdgeFilter(const Line<T>& line) {
        const T way[3] = {line.head.x - line.tail.x, line.head.y - line.tail.y, line.head.z - line.tail.z};
        const T origin[3] = {line.origin.x, line.origin.y, line.origin.z};
        const T longest = greater(absolute(way[0]), greater(absolute(way[1]), absolute(way[2])));
        const unsigned k = unsigned{absolute(way[0]) != longest} << unsigned{absolute(way[1]) != longest};
        axes_[0] = 0b00'10'01 >> 2 * k & 3;
        axes_[1] = 0b01'00'10 >> 2 * k & 3;
        axes_[2] = k;
        const T lead = longest >= floor && longest <= largest<T> ? way[k] : not_a_number<T>();
        for (std::size_t i = 0; i < 3; ++i) origin_[i] = origin[axes_[i]];
        for (std::size_t i = 0; i < 2; ++i) shear_[i] = way[axes_[i]] / lead;
    }

    [[nodiscard]] HWY_INLINE Verdicts verdicts(const TriangleRows<const T>& rows) const {
        const hn::CappedTag<T, node_width> tag;
        const auto splat = [&](T value) BOXEN_LANE_LAMBDA { return hn::Set(tag, value); };
        const auto most = [](auto a, auto b, auto c)
                              BOXEN_LANE_LAMBDA { return hn::Max(hn::Max(hn::Abs(a), hn::Abs(b)), hn::Abs(c)); };
        Verdicts result{};
        for (std::size_t lane = 0; lane < node_width; lane += hn::Lanes(tag)) {
            const auto offset = [&](unsigned vertex, std::size_t i) BOXEN_LANE_LAMBDA {
                return hn::Sub(hn::LoadU(tag, rows.row(axes_[i], vertex) + lane), splat(origin_[i]));
            };
            const auto sheared = [&](unsigned vertex, std::size_t i) BOXEN_LANE_LAMBDA {
                return hn::NegMulAdd(splat(shear_[i]), offset(vertex, 2), offset(vertex, i));
            };
            const auto ax = sheared(0, 0), bx = sheared(1, 0), cx = sheared(2, 0);
            const auto ay = sheared(0, 1), by = sheared(1, 1), cy = sheared(2, 1);
            const auto ab = hn::NegMulAdd(ay, bx, hn::Mul(ax, by));
            const auto bc = hn::NegMulAdd(by, cx, hn::Mul(bx, cy));
            const auto ca = hn::NegMulAdd(cy, ax, hn::Mul(cx, ay));
            const auto spread = hn::Max(most(ax, bx, cx), most(ay, by, cy));
            const auto size = hn::Add(spread, hn::Add(most(offset(0, 2), offset(1, 2), offset(2, 2)), splat(floor)));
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

template <Real T>
struct Search {
    const T* coordinates;
    const Line<T>& line;
    ItemHit<T> best = no_hit<T>;
    const Node<T>* best_node = nullptr;
    unsigned best_lane = 0;

    /// True if one of the lanes gives a new best. A lane that is `spanned` and surely pierced gives a hit with no time.
    /// Out of line, which leaves the registers to the walk.
    HWY_NOINLINE bool offer(const Node<T>& node, unsigned lanes, unsigned spanned) {
        const TriangleRows<const T> rows(node, coordinates);
        const auto [maybe, sure] = EdgeFilter<T>(line).verdicts(rows);
        if ((lanes & sure & spanned) != 0) {
            best.index = 0;
            return true;
        }
        bool is_better = false;
        for (lanes &= maybe; lanes != 0;) {
            const unsigned lane = take_lowest(lanes);
            const Triangle<T> candidate = rows.get(lane);
            if (HWY_UNLIKELY((sure >> lane & 1) == 0) && !ExactPiercing<T>::pierces(line, rows.get(lane))) continue;
            ItemHit<T> hit{node.child[lane]};
            if (!piercing_time(line, candidate, hit.t) || !EarlierHit{}(hit, best)) continue;
            best = hit;
            best_node = &node;
            best_lane = lane;
            is_better = true;
        }
        return is_better;
    }
};

template <Real T, class F, bool StopsAtAny>
struct TriangleVisitor : AlongLine<T, F> {
    static constexpr bool is_ordered = !StopsAtAny;

    Search<T>& search;

    HWY_INLINE bool take(const Node<T>& node, unsigned lanes, const T* /*keys*/) {
        if constexpr (StopsAtAny) {
            // A triangle is within its box, so it is pierced in range if the line's passage through that box is.
            const auto spans = [&](auto slice) BOXEN_LANE_LAMBDA { return this->filter.spans(slice); };
            return !search.offer(node, lanes, lane_bits(node.boxes, spans));
        } else {
            if (!search.offer(node, lanes, 0)) return true;
            // Another triangle may report this t though it truly lies a little farther.
            const T t = search.best.t;
            this->end_at(t * (t < 0 ? 1 - 2 * time_tolerance<T> : 1 + 2 * time_tolerance<T>));
            return true;
        }
    }
};

template <Real T, bool StopsAtAny>
HWY_INLINE void cast(const Node<T>* nodes, Search<T>& search) {
    with_filter<T>(search.line, [&]<class F>(F& filter) BOXEN_LANE_LAMBDA {
        TriangleVisitor<T, F, StopsAtAny> visitor{{filter}, search};
        traverse(nodes, 0, visitor);
    });
}

template <Real T>
std::optional<MeshHit<T>> first_hit(const Node<T>* nodes, const T* coordinates, const Line<T>& line) {
    Search<T> search{coordinates, line};
    cast<T, false>(nodes, search);
    if (!is_hit(search.best)) return std::nullopt;
    return mesh_hit(line, TriangleRows<const T>(*search.best_node, coordinates).get(search.best_lane), search.best);
}

template <Real T>
bool any_hit(const Node<T>* nodes, const T* coordinates, const Line<T>& line) {
    Search<T> search{coordinates, line};
    cast<T, true>(nodes, search);
    return is_hit(search.best);
}

template <Real T>
constexpr MeshKernels<T> kernels_for{first_hit<T>, any_hit<T>};

BOXEN_KERNEL_TABLE(MeshKernels)

}  // namespace
}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
BOXEN_EXPORT_KERNELS(MeshKernels)
#endif
