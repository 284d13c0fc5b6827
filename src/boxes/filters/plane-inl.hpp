// Lane filters for planes and frusta.

#if defined(BOXEN_BOXES_FILTERS_PLANE) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_BOXES_FILTERS_PLANE
#undef BOXEN_BOXES_FILTERS_PLANE
#else
#define BOXEN_BOXES_FILTERS_PLANE
#endif

#include "boxes/filters/half_space-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

template <Real T>
struct Filter<T, Plane<T>> : HalfSpaces<T, false, 2> {
    bool is_void;

    HWY_INLINE explicit Filter(const Plane<T>& plane) : is_void(!is_valid(plane)) {
        this->add(HalfSpace<T, false>::side_of(plane, 1));
        this->add(HalfSpace<T, false>::side_of(plane, -1));
    }

    [[nodiscard]] HWY_INLINE bool meets_nothing() const { return is_void; }
};

// A quick stage comes before the six half-spaces, with one bound for all. Each plane is divided by its normal's longest
// component, so the normal's 1-norm is at most 3. Let M be the box's largest coordinate in size, and v a plane's value.
// The division, a product and three sums err by under 5.01 u (3 M + |offset|), and |offset| <= |v| + 3 M, so the sign
// is sure if |v| > 32 u M. Underflow adds 7 tiny and 3 tiny M. The bound overflows for M > largest / 8, which means
// unsure; below that, only the offset can bring a value to overflow, and then it has the offset's sign.
template <Real T>
struct Filter<T, Culling<T>> {
    static constexpr bool is_dense = true;

    HalfSpaces<T, false, 6> halves;
    Plane<T> scaled[6];
    bool is_void;

    HWY_INLINE explicit Filter(const Culling<T>& culling) : is_void(!is_valid(culling.frustum)) {
        for (const Plane<T>& plane : culling.frustum.planes) {
            const Vec3<T>& n = plane.normal;
            const T longest = maximum(absolute(n.x), maximum(absolute(n.y), absolute(n.z)));
            scaled[halves.added] = longest > 0 ? Plane<T>{n / longest, plane.offset / longest}
                                               : Plane<T>{{}, plane.offset < 0 ? -inf<T>() : inf<T>()};
            halves.add(HalfSpace<T, false>::side_of(plane, 1));
        }
    }

    [[nodiscard]] HWY_INLINE bool meets_nothing() const { return is_void; }

    template <class Boxes>
    [[nodiscard]] HWY_INLINE auto maybe(Boxes boxes) const {
        const auto reaches = is_quickly(boxes, 1);
        const auto is_known = hn::Or(hn::Or(reaches, is_quickly(boxes, -1)), hn::Gt(boxes.min(0), boxes.max(0)));
        if (HWY_LIKELY(hn::AllTrue(typename Boxes::Tag{}, is_known))) return reaches;
        return halves.maybe(boxes);
    }

    template <class Boxes>
    [[nodiscard]] HWY_INLINE auto sure(Boxes boxes) const {
        return hn::Or(is_quickly(boxes, 1), halves.sure(boxes));
    }

    /// Lanes whose box surely reaches every plane (`side` = 1), or is surely behind one (`side` = -1).
    template <class Boxes>
    [[nodiscard]] HWY_INLINE auto is_quickly(Boxes boxes, int side) const {
        auto least = boxes.splat(inf<T>());
        BOXEN_UNROLL
        for (std::size_t i = 0; i < 6; ++i) {
            auto value = boxes.splat(scaled[i].offset);
            BOXEN_UNROLL
            for (std::size_t axis = 0; axis < 3; ++axis) {
                value = hn::MulAdd(boxes.splat(scaled[i].normal[axis]), boxes.row(halves.each[i].row[axis]), value);
            }
            least = hn::Min(least, value);
        }
        const auto low = hn::Min(hn::Min(boxes.min(0), boxes.min(1)), boxes.min(2));
        const auto high = hn::Max(hn::Max(boxes.max(0), boxes.max(1)), boxes.max(2));
        const auto size = hn::Mul(hn::Abs(hn::Max(hn::Neg(low), high)), boxes.splat(8));
        const auto error = hn::MulAdd(size, boxes.splat(4 * roundoff<T>), boxes.splat(8 * tiny<T>));
        return hn::Gt(side > 0 ? least : hn::Neg(least), error);
    }
};

/// A box that reaches every plane meets the frustum if no more than one plane cuts it.
template <Real T>
struct Filter<T, Frustum<T>> : Filter<T, Culling<T>> {
    static constexpr bool is_dense = false;

    HalfSpaces<T, false, 6> outsides;

    HWY_INLINE explicit Filter(const Frustum<T>& frustum) : Filter<T, Culling<T>>({frustum}) {
        for (const Plane<T>& plane : frustum.planes) outsides.add(HalfSpace<T, false>::side_of(plane, -1));
    }

    template <class Boxes>
    [[nodiscard]] HWY_INLINE auto sure(Boxes boxes) const {
        auto cut_once = boxes.no_lane();
        auto cut_twice = boxes.no_lane();
        for (const auto& outside : outsides.each) {
            const auto is_cut = hn::Not(outside.is_surely(boxes, -1));
            cut_twice = hn::Or(cut_twice, hn::And(cut_once, is_cut));
            cut_once = hn::Or(cut_once, is_cut);
        }
        return hn::AndNot(cut_twice, Filter<T, Culling<T>>::sure(boxes));
    }
};

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
