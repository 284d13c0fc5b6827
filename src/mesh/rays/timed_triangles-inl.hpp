// Ordinary lines against triangles of Ordinary size, with bounds on the times. For wide targets.

#if defined(BOXEN_MESH_RAYS_TIMED_TRIANGLES) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_MESH_RAYS_TIMED_TRIANGLES
#undef BOXEN_MESH_RAYS_TIMED_TRIANGLES
#else
#define BOXEN_MESH_RAYS_TIMED_TRIANGLES
#endif

#include "bvh/traverse/rays/line_lanes-inl.hpp"
#include "mesh/storage/triangle_lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

#if BOXEN_WIDE_TARGET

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

/// What the filter needs of a triangle, for any line whose origin is within `distance` of vertex a on every axis.
template <class V>
struct TriangleTerms {
    Xyz<V> a;
    Xyz<V> e;
    Xyz<V> f;
    Xyz<V> normal;
    V distance;    // S
    V edge_error;  // error / D
    V time_error;  // 16 u E F
};

template <class V>
HWY_INLINE Xyz<V> fused_cross(const Xyz<V>& p, const Xyz<V>& q) {
    return {hn::MulSub(p.y, q.z, p.z * q.y), hn::MulSub(p.z, q.x, p.x * q.z), hn::MulSub(p.x, q.y, p.y * q.x)};
}

template <class V>
HWY_INLINE V fused_dot(const Xyz<V>& p, const Xyz<V>& q) {
    return hn::MulAdd(p.z, q.z, hn::MulAdd(p.y, q.y, p.x * q.x));
}

/// distance_to(a) gives the distance. Lanes are those of `tag`, from `first` on.
template <Real T, class Tag, class DistanceTo>
HWY_INLINE auto triangle_terms(Tag tag, const TriangleLanes<T>& triangles, std::size_t first,
                               const DistanceTo& distance_to) {
    using V = hn::Vec<Tag>;
    const auto vertex = [&](unsigned i) BOXEN_LANE_LAMBDA {
        return xyz_of([&](unsigned axis) BOXEN_LANE_LAMBDA { return hn::LoadU(tag, triangles.rows[axis][i] + first); });
    };
    const V small = hn::Set(tag, Ordinary<T>::small);
    const auto sum_of_sizes = [&](const Xyz<V>& v)
                                  BOXEN_LANE_LAMBDA { return (hn::Abs(v.x) + hn::Abs(v.y)) + (hn::Abs(v.z) + small); };
    Xyz<V> a = vertex(0), e = vertex(1) - a, f = vertex(2) - a;
    const V distance = distance_to(a) + small;
    const V e_size = sum_of_sizes(e), f_size = sum_of_sizes(f), both = e_size + f_size;
    return TriangleTerms<V>{a,
                            e,
                            f,
                            fused_cross(e, f),
                            distance,
                            both * constant<V>(21 * roundoff<T>) * hn::MulAdd(both, constant<V>(0.125), distance),
                            e_size * f_size * constant<V>(16 * roundoff<T>)};
}

/// `sure` lanes are pierced by the endless line. A reported time is within `tolerance` of the true one, relatively.
template <class V>
HWY_INLINE TimedVerdicts<V> timed_verdicts(const TriangleTerms<V>& triangles, const LineVectors<V>& lines,
                                           double tolerance) {
    Xyz<V> to_a = triangles.a - lines.origin;
    Xyz<V> moment = fused_cross(to_a, lines.direction);
    const V u = fused_dot(moment, triangles.f);
    const V minus_v = fused_dot(moment, triangles.e);
    const V speed = fused_dot(triangles.normal, lines.direction);
    const V w = speed - u + minus_v;
    // Above the error, all three surely agree in sign; below minus the error, two surely differ.
    const V agreement = hn::Max(hn::Min(hn::Min(u, w), hn::Neg(minus_v)), hn::Min(hn::Neg(hn::Max(u, w)), minus_v));
    const V edge_error = triangles.edge_error * lines.length;
    const auto sure = hn::Gt(agreement, edge_error);

    const V reciprocal = constant<V>(1) / speed;
    const V t = fused_dot(triangles.normal, to_a) * reciprocal;
    const V error =
        hn::MulAdd(hn::MulAdd(hn::Abs(t), lines.length, triangles.distance), triangles.time_error * hn::Abs(reciprocal),
                   hn::MulAdd(hn::Abs(t), constant<V>(2 * tolerance), constant<V>(4 * tiny<hn::TFromV<V>>)));
    const V low = hn::IfThenElse(sure, t - error, lines.t_min);
    const V high = t + error;
    const auto maybe = hn::AndNot(hn::And(sure, hn::Lt(high, lines.t_min)), hn::Ge(agreement, hn::Neg(edge_error)));
    return {maybe, sure, hn::Gt(low, lines.t_min), low, high};
}

#endif

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
