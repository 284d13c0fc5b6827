// The lane filter for ordinary lines against triangles of Ordinary size, with bounds on the times.

#if defined(BOXEN_MESH_RAYS_TIMED_TRIANGLES) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_MESH_RAYS_TIMED_TRIANGLES
#undef BOXEN_MESH_RAYS_TIMED_TRIANGLES
#else
#define BOXEN_MESH_RAYS_TIMED_TRIANGLES
#endif

#include "boxen/core/line.hpp"
#include "boxen/exact/rounding.hpp"
#include "bvh/traverse/rays/fused_slabs-inl.hpp"
#include "mesh/storage/triangle_lanes.hpp"
#include "simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

// With e = b - a, f = c - a, n = e x f and s = a - o (Möller and Trumbore, 1997), the three edges have the values
//     U = (s x d) . f,    V = -(s x d) . e,    W = n . d - U - V,
// and the line meets the plane at t = n . s / n . d. It pierces the triangle if the three agree in sign.
//
// Let S bound the largest component of s, D be that of d, E and F the sums of the components' sizes of e and f, and
// L = E + F. Each of S, E and F is raised by Ordinary::small, and D is at least that.
// Rounding. A triple product is six terms. Each passes through three rounded inputs and five more roundings at most,
// fused or not, so it errs by under 8.01 u of the sum of their sizes. That sum is at most 2 S D F for U, 2 S D E for V,
// D E F for n . d and S E F for n . s. W rounds twice more, and E F <= L^2 / 4. So each edge errs by under
//     error = 21 u D L (S + L / 8),
// of which 0.9 is spare for the rounding of the bound itself.
// Times. Where all edges are sure, |n . d| > 2.9 error, so it is known within a third. The quotient then errs by under
// 12.02 u E F (S + |t| D) / |n . d|. As D E F >= |n . d|, raising that to 16 u also covers three more roundings of t.
// Underflow. A step that underflows errs by `tiny`, which later steps multiply by at most two of S, D and L. Every
// bound holds u times the same factors and the rest of three, each at least `small`: 64 times as much, for the under
// 30 steps. A time may also underflow, here and in its report: 4 tiny.
// Overflow. Factors are below 12 large, so their products are finite and have normal reciprocals. In a sure lane, |t|
// is below L / (240 u D), which is finite too. The times of other lanes are not used.
// Width. Moving the origin by w on each axis changes an edge by at most 2 w D L. So with w / 10 u added to S, `maybe`
// also holds where the line passes within w of the triangle. If that overflows, or D is infinite, every lane is unsure.

/// The rows in which filters read a line: three each of its origin and direction, its D, and its start.
enum LineRow : unsigned { origin_row = 0, direction_row = 3, length_row = 6, start_row, line_row_count };

/// What the filter needs of eight triangles, for any line whose origin is within S of vertex a on every axis.
template <Real T>
struct TriangleTerms {
    enum Row : unsigned { a = 0, e = 3, f = 6, normal = 9, distance = 12, edge_error, time_error, row_count };

    alignas(64) T rows[row_count][triangle_width];  // the errors are error / D, and 16 u E F

    /// One vector of them. distance_to(a) gives S, where a(axis) is that vertex.
    template <class DistanceTo>
    HWY_INLINE void fill(const TriangleLanes<T>& triangles, std::size_t first, const DistanceTo& distance_to) {
        const hn::CappedTag<T, triangle_width> tag;
        const auto splat = [&](T value) BOXEN_LANE_LAMBDA { return hn::Set(tag, value); };
        const auto put = [&](unsigned row, auto values)
                             BOXEN_LANE_LAMBDA { hn::Store(values, tag, rows[row] + first); };
        const auto get = [&](unsigned row) BOXEN_LANE_LAMBDA { return hn::Load(tag, rows[row] + first); };
        BOXEN_UNROLL
        for (unsigned k = 0; k < 3; ++k) {
            put(a + k, hn::LoadU(tag, triangles.rows[k][0] + first));
            put(e + k, hn::Sub(hn::LoadU(tag, triangles.rows[k][1] + first), get(a + k)));
            put(f + k, hn::Sub(hn::LoadU(tag, triangles.rows[k][2] + first), get(a + k)));
        }
        BOXEN_UNROLL
        for (unsigned k = 0; k < 3; ++k) {
            const unsigned i = (k + 1) % 3, j = (k + 2) % 3;
            put(normal + k, hn::NegMulAdd(get(e + j), get(f + i), hn::Mul(get(e + i), get(f + j))));
        }
        const auto size_of = [&](unsigned row) BOXEN_LANE_LAMBDA {
            return hn::Add(hn::Add(hn::Abs(get(row)), hn::Abs(get(row + 1))),
                           hn::Add(hn::Abs(get(row + 2)), splat(Ordinary<T>::small)));
        };
        const auto e_size = size_of(e), f_size = size_of(f), both = hn::Add(e_size, f_size);
        put(distance, distance_to(get));
        put(edge_error, hn::Mul(hn::Mul(both, splat(21 * roundoff<T>)), hn::MulAdd(both, splat(0.125), get(distance))));
        put(time_error, hn::Mul(hn::Mul(e_size, f_size), splat(16 * roundoff<T>)));
    }
};

/// The S of a vertex and an origin, given by axis. `more` is at least Ordinary::small.
template <class Vertex, class Origin, class V>
HWY_INLINE V distance_between(const Vertex& vertex, const Origin& origin, V more) {
    const auto on = [&](unsigned axis) BOXEN_LANE_LAMBDA { return hn::Abs(hn::Sub(vertex(axis), origin(axis))); };
    return hn::Add(hn::Max(hn::Max(on(0), on(1)), on(2)), more);
}

/// term(row) and line(row) give vectors. If go_on(maybe) after the edges, it calls f with the members of TimedVerdicts.
/// `sure` lanes are pierced by the endless line.
template <Real T, class Term, class LineRows, class GoOn, class F>
HWY_INLINE void test_triangles(const Term& term, const LineRows& line, const GoOn& go_on, const F& f) {
    using Rows = TriangleTerms<T>;
    using V = decltype(line(0U));
    const auto splat = [](T value) BOXEN_LANE_LAMBDA { return hn::Set(hn::DFromV<V>{}, value); };
    const auto dot = [&](unsigned row, V x, V y, V z) BOXEN_LANE_LAMBDA {
        return hn::MulAdd(term(row + 2), z, hn::MulAdd(term(row + 1), y, hn::Mul(term(row), x)));
    };
    const auto to_a = [&](unsigned k) BOXEN_LANE_LAMBDA { return hn::Sub(term(Rows::a + k), line(origin_row + k)); };
    const V sx = to_a(0), sy = to_a(1), sz = to_a(2);
    const V dx = line(direction_row), dy = line(direction_row + 1), dz = line(direction_row + 2);
    const V mx = hn::NegMulAdd(sz, dy, hn::Mul(sy, dz)), my = hn::NegMulAdd(sx, dz, hn::Mul(sz, dx)),
            mz = hn::NegMulAdd(sy, dx, hn::Mul(sx, dy));
    const V u = dot(Rows::f, mx, my, mz), minus_v = dot(Rows::e, mx, my, mz), speed = dot(Rows::normal, dx, dy, dz);
    const V w = hn::Add(hn::Sub(speed, u), minus_v), v = hn::Neg(minus_v);
    // Below minus the error, all three surely agree in sign; above the error, two surely differ.
    const V disagreement = hn::Min(hn::Max(hn::Max(u, v), w), hn::Neg(hn::Min(hn::Min(u, v), w)));
    const V edge_error = hn::Mul(term(Rows::edge_error), line(length_row));
    const auto may_pierce = hn::Not(hn::Gt(disagreement, edge_error));
    if (!go_on(may_pierce)) return;

    const auto sure = hn::Gt(hn::Neg(disagreement), edge_error);
    const V reciprocal = hn::Div(splat(1), speed);
    const V t = hn::Mul(dot(Rows::normal, sx, sy, sz), reciprocal);
    const V error = hn::MulAdd(hn::MulAdd(hn::Abs(t), line(length_row), term(Rows::distance)),
                               hn::Mul(term(Rows::time_error), hn::Abs(reciprocal)),
                               hn::MulAdd(hn::Abs(t), splat(2 * time_tolerance<T>), splat(4 * tiny<T>)));
    const V t_min = line(start_row), low = hn::IfThenElse(sure, hn::Sub(t, error), t_min), high = hn::Add(t, error);
    f(hn::AndNot(hn::And(sure, hn::Lt(high, t_min)), may_pierce), sure, hn::Gt(low, t_min), low, high);
}

/// One line as the filters read it, and its slabs. In a mesh's own space, it has a width.
template <Real T, bool IsLocal = false>
class FilteredLine {
    AxisLanes<T> lanes_;

public:
    FusedSlabs<T> slabs;

    /// Against triangles that are of Ordinary size, or else it leaves every lane unsure.
    HWY_INLINE FilteredLine(const Line<T>& line, bool are_ordinary) : slabs(line, &lanes_) { measure(are_ordinary); }

    HWY_INLINE FilteredLine(const Line<T>& line, const LocalFrame<T>& frame) : slabs(line, frame, lanes_) {
        width_ = maximum(lanes_.widths[0], maximum(lanes_.widths[1], lanes_.widths[2]));
        measure(true);
    }

    [[nodiscard]] HWY_INLINE auto operator()(unsigned row) const {
        return hn::Set(hn::CappedTag<T, triangle_width>{}, row < direction_row ? lanes_.origin[row]
                                                           : row < length_row  ? lanes_.direction[row - direction_row]
                                                           : row == length_row ? length_
                                                                               : slabs.t_min);
    }

    [[nodiscard]] HWY_INLINE bool is_ordinary() const { return length_ <= Ordinary<T>::large; }
    [[nodiscard]] HWY_INLINE T width() const { return IsLocal ? width_ : 0; }

    /// test_triangles for each vector of them, with its first lane as a first argument of both functions.
    template <class GoOn, class F>
    HWY_INLINE void test(const TriangleLanes<T>& triangles, const GoOn& go_on, const F& f) const {
        const hn::CappedTag<T, triangle_width> tag;
        for (std::size_t first = 0; first < triangle_width; first += hn::Lanes(tag)) {
            TriangleTerms<T> terms;
            terms.fill(triangles, first, [&](const auto& a) BOXEN_LANE_LAMBDA {
                return distance_between(a, *this,
                                        hn::Set(tag, IsLocal ? width_ * (1 / (10 * roundoff<T>)) + Ordinary<T>::small
                                                             : Ordinary<T>::small));
            });
            test_triangles<T>([&](unsigned row) BOXEN_LANE_LAMBDA { return hn::Load(tag, terms.rows[row] + first); },
                              *this, [&](auto maybe) BOXEN_LANE_LAMBDA { return go_on(first, bits_of(tag, maybe)); },
                              [&](auto... verdicts) BOXEN_LANE_LAMBDA { f(first, verdicts...); });
        }
    }

private:
    HWY_INLINE void measure(bool are_ordinary) {
        const hn::CappedTag<T, 4> tag;
        auto longest = hn::Zero(tag);
        for (std::size_t axis = 0; axis < 3; axis += hn::Lanes(tag)) {
            const auto speed = hn::Abs(hn::LoadU(tag, lanes_.direction + axis)),
                       large = hn::Set(tag, Ordinary<T>::large);
            longest = axis == 0 ? speed : hn::Max(longest, speed);
            are_ordinary &=
                hn::AllTrue(tag, hn::Le(hn::Add(speed, hn::Abs(hn::LoadU(tag, lanes_.origin + axis))), large));
        }
        length_ = hn::GetLane(hn::MaxOfLanes(tag, longest));
        if (HWY_UNLIKELY(!are_ordinary || length_ < Ordinary<T>::small)) length_ = inf<T>();
    }

    T length_;
    T width_;
};

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
