// The lane filter for the usual line: forward, oblique, and of ordinary size. It costs what an inexact slab test does,
// one multiply-add a bound, because all its margins are folded into the constants.

#if defined(BOXEN_BVH_TRAVERSE_RAYS_FUSED_SLABS) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_BVH_TRAVERSE_RAYS_FUSED_SLABS
#undef BOXEN_BVH_TRAVERSE_RAYS_FUSED_SLABS
#else
#define BOXEN_BVH_TRAVERSE_RAYS_FUSED_SLABS
#endif

#include "bvh/traverse/rays/local_line-inl.hpp"
#include "bvh/traverse/slice-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

// The line reaches a bound b at t = (b - o) / d. Let p = o / d as computed. An entry is estimated as b scale + shift,
// with
//     scale = (1 - 16 u) / d,    shift = -p (1 - 16 u) - pad,    pad = 8 u |p| + 8 tiny,
// and an exit with the signs of 16 u and pad reversed.
//
// Rounding. The direction, its inverse and the scale are rounded once each, and the product and sum at most twice, so
// the estimate is t (1 - 16 u) to within 5.01 u |t|. What does not shrink with t comes from p, the scale, the shift and
// an unfused product: under 6 u |p|. So for t >= 0 an entry lies in [t (1 - 22 u) - 2 pad, t (1 - 10 u)], which is even
// below the t that is reported for it, and an exit in [t, t (1 + 22 u) + 2 pad]. An entry with t < 0 stays below
// t_min >= 0. An exit with t < 0 stays below 2 pad.
// Underflow adds `tiny` in each of five steps at most, and once more in a reported t.
// Overflow. The inverse is normal and p a harmless addend, so an estimate overflows only if t (1 -+ 16 u) does, which
// keeps the order of entries and exits. No lane is ever NaN.
template <Real T>
struct FusedSlabs {
    static constexpr T margin = 16 * roundoff<T>;
    static constexpr bool has_signed_keys = false;
    /// An axis a lane. It is never taken from a vector's type, which on SVE does not know that it is capped.
    static constexpr hn::CappedTag<T, 4> tag{};

    T in_scale[4];
    T in_shift[4];
    T out_scale[4];
    T out_shift[4];
    T pad[4];
    unsigned falling = 0;  // a set of axes
    T t_min;               // neither is -0
    T t_max;
    T full_t_max;  // before any end_at
    bool is_usable;

    HWY_INLINE explicit FusedSlabs(const Line<T>& line, AxisLanes<T>* rounded = nullptr)
        : t_min(line.t_min + 0), t_max(line.t_max + 0), full_t_max(line.t_max) {
        const auto splat = [&](T value) BOXEN_LANE_LAMBDA { return hn::Set(tag, value); };
        unsigned ordinary = 0;
        for (std::size_t axis = 0; axis < 3; axis += hn::Lanes(tag)) {
            // One wide load from the line would wait until the stores that made it have retired.
            const auto lanes_of = [&](const Vec3<T>& v) BOXEN_LANE_LAMBDA {
                return hn::IfThenElse(hn::FirstN(tag, axis == 0 ? 1 : 0), splat(v.x),
                                      hn::IfThenElse(hn::FirstN(tag, 2 - axis), splat(v.y), splat(v.z)));
            };
            const auto origin = lanes_of(line.origin), speed = hn::Sub(lanes_of(line.head), lanes_of(line.tail));
            ordinary |= set_axes(axis, origin, origin, speed);
            if (rounded != nullptr) rounded->set(axis, origin, speed);
        }
        falling &= 7;
        is_usable = (ordinary & 7) == 7 && t_min >= 0 && t_min <= t_max;
    }

    /// For the boxes of a placed mesh, in its own space. `maybe` passes those with a triangle that the line hits in the
    /// world, and `key` is not above the time of that. Nothing is sure.
    HWY_INLINE FusedSlabs(const Line<T>& line, const LocalFrame<T>& frame, AxisLanes<T>& local)
        : t_min(line.t_min + 0), t_max(line.t_max + 0), full_t_max(line.t_max) {
        const Vec3<T> from = line.origin - frame.offset, heading = line.head - line.tail;
        unsigned ordinary = 0;
        for (std::size_t axis = 0; axis < 3; axis += hn::Lanes(tag)) {
            hn::Vec<hn::CappedTag<T, 4>> origin, width, speed;
            widen_locally([&](int row) BOXEN_LANE_LAMBDA { return hn::LoadU(tag, frame.rows[row] + axis); },
                          [&](int k) BOXEN_LANE_LAMBDA { return hn::Set(tag, from[k]); },
                          [&](int k) BOXEN_LANE_LAMBDA { return hn::Set(tag, heading[k]); }, origin, width, speed);
            ordinary |= set_axes(axis, hn::Add(origin, width), hn::Sub(origin, width), speed);
            local.set(axis, origin, speed);
            hn::StoreU(hn::Abs(width), tag, local.widths + axis);
        }
        falling &= 7;
        const T length = absolute(heading.x) + absolute(heading.y) + absolute(heading.z);
        is_usable =
            (ordinary & 7) == 7 && t_min >= 0 && t_min <= t_max && length >= Ordinary<T>::small && frame.is_usable;
    }

    // An axis on which the line is slower than s = 2^-30 of its fastest, or 2^-60 in double, counts as rising at s. Let
    // `longest` be twice the time by which it has left the bounds. Where the line is within a slab at t, it would by
    // then have entered at s too, and would have left at most 2 t before. So the exits are put off by twice `longest`,
    // which covers its rounding, and widens a box by at most u / 16 of the bounds' distance from the line's origin.
    /// Makes it usable for a forward line that is parallel to an axis, if it can. Nothing is then sure.
    HWY_NOINLINE void admit_parallel(const Line<T>& line, const Box<T>& bounds) {
        T origin[4] = {}, speed[4] = {1, 1, 1, 1}, fastest = 0, farthest = 0;
        for (int axis = 0; axis < 3; ++axis) {
            origin[axis] = line.origin[axis];
            speed[axis] = line.head[axis] - line.tail[axis];
            fastest = maximum(absolute(speed[axis]), fastest);
            farthest = maximum(farthest, maximum(bounds.max[axis] - origin[axis], origin[axis] - bounds.min[axis]));
        }
        const T slowest = fastest * static_cast<T>(std::same_as<T, float> ? 0x1p-30 : 0x1p-60);
        const T longest = (farthest + Ordinary<T>::small) / fastest * 2;
        unsigned slow = 0, ordinary = falling = 0;
        for (unsigned axis = 0; axis < 3; ++axis) {
            if (absolute(speed[axis]) < slowest) speed[axis] = slowest, slow |= 1U << axis;
        }
        for (std::size_t axis = 0; axis < 3; axis += hn::Lanes(tag)) {
            const auto from = hn::LoadU(tag, origin + axis);
            ordinary |= set_axes(axis, from, from, hn::LoadU(tag, speed + axis));
        }
        while (slow != 0) out_shift[take_lowest(slow)] += 2 * longest;
        falling &= 7;
        is_usable = (ordinary & 7) == 7 && t_min >= 0 && t_min <= t_max && fastest >= Ordinary<T>::small &&
                    longest < harmless_addend<T> / 4;
    }

    /// From `axis` on, one a lane. Gives the set of those that are of ordinary size.
    template <class V>
    HWY_INLINE unsigned set_axes(std::size_t axis, V in_origin, V out_origin, V speed) {
        const auto splat = [&](T value) BOXEN_LANE_LAMBDA { return hn::Set(tag, value); };
        const V inverse = hn::Div(splat(1), speed);
        const V p = hn::Mul(in_origin, inverse), q = hn::Mul(out_origin, inverse);
        const auto pad_of = [&](V x) BOXEN_LANE_LAMBDA {
            return hn::MulAdd(hn::Abs(x), splat(8 * roundoff<T>), splat(8 * tiny<T>));
        };
        hn::StoreU(pad_of(p), tag, pad + axis);
        hn::StoreU(hn::Mul(inverse, splat(1 - margin)), tag, in_scale + axis);
        hn::StoreU(hn::Mul(inverse, splat(1 + margin)), tag, out_scale + axis);
        hn::StoreU(hn::MulSub(p, splat(margin - 1), pad_of(p)), tag, in_shift + axis);
        hn::StoreU(hn::NegMulAdd(q, splat(1 + margin), pad_of(q)), tag, out_shift + axis);
        falling |= bits_of(tag, hn::Lt(speed, splat(0))) << axis;
        // A NaN or an infinity anywhere reaches this sum.
        const V size =
            hn::Add(hn::Add(hn::Abs(speed), hn::Abs(inverse)), hn::Add(hn::Add(hn::Abs(p), hn::Abs(q)), splat(t_min)));
        return bits_of(tag, hn::Lt(size, splat(harmless_addend<T> / 2))) << axis;
    }

    template <class Boxes>
    [[nodiscard]] HWY_INLINE auto in(Boxes boxes, std::size_t axis) const {
        return hn::MulAdd(boxes.first_met(falling, axis), boxes.splat(in_scale[axis]), boxes.splat(in_shift[axis]));
    }

    template <class Boxes>
    [[nodiscard]] HWY_INLINE auto out(Boxes boxes, std::size_t axis) const {
        return hn::MulAdd(boxes.first_met(falling ^ 7, axis), boxes.splat(out_scale[axis]),
                          boxes.splat(out_shift[axis]));
    }

    template <class Boxes>
    [[nodiscard]] HWY_INLINE auto key(Boxes boxes) const {
        return maximum_if_positive(maximum_if_positive(in(boxes, 0), in(boxes, 1)),
                                   maximum_if_positive(in(boxes, 2), boxes.splat(t_min)));
    }

    template <class Boxes>
    [[nodiscard]] HWY_INLINE auto last(Boxes boxes) const {
        return minimum_if_positive(minimum_if_positive(out(boxes, 0), out(boxes, 1)),
                                   minimum_if_positive(out(boxes, 2), boxes.splat(t_max)));
    }

    template <class Boxes>
    [[nodiscard]] HWY_INLINE auto maybe(Boxes boxes) const {
        return hn::Le(key(boxes), last(boxes));
    }

    /// Takes the pad and both margins back, so it is at least t_min and the entry's time, true or reported.
    template <class Boxes>
    [[nodiscard]] HWY_INLINE auto late_in(Boxes boxes, std::size_t axis) const {
        const auto padded = hn::Max(hn::Add(in(boxes, axis), boxes.splat(3 * pad[axis])), boxes.splat(t_min));
        return hn::Mul(padded, boxes.splat(1 + 4 * margin));
    }

    template <class Boxes>
    [[nodiscard]] HWY_INLINE auto late_key(Boxes boxes) const {
        return hn::Max(hn::Max(late_in(boxes, 0), late_in(boxes, 1)), late_in(boxes, 2));
    }

    /// Each entry is compared with the other axes' exits, so flat boxes pass too.
    template <class Boxes>
    [[nodiscard]] HWY_INLINE auto sure(Boxes boxes) const {
        const auto early_out = [&](std::size_t axis)
                                   BOXEN_LANE_LAMBDA { return hn::Sub(out(boxes, axis), boxes.splat(3 * pad[axis])); };
        const auto in_time = [&](std::size_t axis, std::size_t second, std::size_t third) BOXEN_LANE_LAMBDA {
            return hn::Lt(late_in(boxes, axis),
                          hn::Min(hn::Min(early_out(second), early_out(third)), boxes.splat(full_t_max)));
        };
        return hn::And(hn::And(in_time(0, 1, 2), in_time(1, 2, 0)), in_time(2, 0, 1));
    }

    /// Shortens the line, and gives the highest key of a box that could report an entrance at t or before.
    HWY_INLINE T end_at(T t) { return t_max = minimum(t_max, absolute(t)); }

    /// About the lowest key of a box that reports an entrance at t or after.
    [[nodiscard]] HWY_INLINE T key_below(T t) const { return t * (1 - 2 * margin) - 2 * (pad[0] + pad[1] + pad[2]); }
};

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
