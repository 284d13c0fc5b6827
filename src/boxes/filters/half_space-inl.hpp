// Whether boxes reach into a half-space: the part that planes, frusta and triangles share.

#if defined(BOXEN_BOXES_FILTERS_HALF_SPACE) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_BOXES_FILTERS_HALF_SPACE
#undef BOXEN_BOXES_FILTERS_HALF_SPACE
#else
#define BOXEN_BOXES_FILTERS_HALF_SPACE
#endif

#include "boxes/filters/filter-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

// The greatest value of dot(normal, p - anchor) + offset over a box is at the corner that `row` picks by exact signs.
//
// Rounding. Each normal component is within 5 u weight of the true one. The difference, the product and three sums add
// 5 u at most, fused or not, so the error is under 10.01 u size, with size = sum of weight |p - anchor|, plus |offset|.
// The margin of 16 u also covers the rounding of the size.
// Underflow adds `tiny` in each of six steps, and a flushed difference tiny * weight: `floor` adds 16 of each.
// Overflow. The size is summed in the same order from terms no smaller, so it overflows if the value does. An infinite
// or NaN size, as with an unbounded box, fails both comparisons, which means unsure.
template <Real T, bool IsAnchored>
struct HalfSpace {
    static constexpr T margin = 16 * roundoff<T>;

    Vec3<T> normal;
    Vec3<T> weight;
    Vec3<T> anchor;
    T offset = 0;
    T floor = 0;
    unsigned row[3] = {};

    HalfSpace() = default;

    HWY_INLINE HalfSpace(const Vec3<T>& rounded, const Vec3<T>& weights, const int (&signs)[3], const Vec3<T>& origin,
                         T constant)
        : normal(rounded), weight(weights), anchor(origin), offset(constant) {
        floor = absolute(offset) + tiny<T> / roundoff<T> * (IsAnchored ? 1 + weight.x + weight.y + weight.z : 1);
        for (unsigned axis = 0; axis < 3; ++axis) row[axis] = signs[axis] > 0 ? axis + 3 : axis;
    }

    /// The positive side of a plane (`side` = 1), or the negative (`side` = -1).
    HWY_INLINE static HalfSpace side_of(const Plane<T>& plane, T side) {
        const Vec3<T> n = plane.normal * side;
        return {n, {absolute(n.x), absolute(n.y), absolute(n.z)}, {n.x > 0, n.y > 0, n.z > 0}, {}, plane.offset * side};
    }

    /// Lanes whose box is surely all outside (`side` = -1), or surely reaches in (`side` = 1).
    template <class Boxes>
    [[nodiscard]] HWY_INLINE auto is_surely(Boxes boxes, int side) const {
        auto value = boxes.splat(offset);
        auto size = boxes.splat(floor);
        BOXEN_UNROLL
        for (unsigned axis = 0; axis < 3; ++axis) {
            auto p = boxes.row(row[axis]);
            if constexpr (IsAnchored) p = hn::Sub(p, boxes.splat(anchor[axis]));
            value = hn::MulAdd(boxes.splat(normal[axis]), p, value);
            size = hn::MulAdd(boxes.splat(weight[axis]), hn::Abs(p), size);
        }
        const auto error = hn::Mul(size, boxes.splat(margin));
        return hn::Gt(side > 0 ? value : hn::Neg(value), error);
    }
};

/// Half-spaces that a box must all reach.
template <Real T, bool IsAnchored, unsigned Capacity>
struct HalfSpaces {
    HalfSpace<T, IsAnchored> each[Capacity];
    unsigned added = 0;

    HWY_INLINE void add(const HalfSpace<T, IsAnchored>& half) { each[added++] = half; }
    /// Only a triangle leaves some out; for the others the loops below are unrolled.
    [[nodiscard]] HWY_INLINE unsigned count() const { return IsAnchored ? added : Capacity; }

    template <class Boxes>
    [[nodiscard]] HWY_INLINE auto maybe(Boxes boxes) const {
        auto misses = hn::Gt(boxes.min(0), boxes.max(0));
        for (unsigned i = 0; i < count(); ++i) misses = hn::Or(misses, each[i].is_surely(boxes, -1));
        return hn::Not(misses);
    }

    template <class Boxes>
    [[nodiscard]] HWY_INLINE auto sure(Boxes boxes) const {
        auto hits = hn::Not(boxes.no_lane());
        for (unsigned i = 0; i < count(); ++i) hits = hn::And(hits, each[i].is_surely(boxes, 1));
        return hits;
    }
};

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
