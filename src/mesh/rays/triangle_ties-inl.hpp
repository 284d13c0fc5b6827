// A second vector stage for a line against triangles, where it runs through or just beside vertices and edges, or in
// their plane. For wide targets.

#if defined(BOXEN_MESH_RAYS_TRIANGLE_TIES) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_MESH_RAYS_TRIANGLE_TIES
#undef BOXEN_MESH_RAYS_TRIANGLE_TIES
#else
#define BOXEN_MESH_RAYS_TRIANGLE_TIES
#endif

#include "bvh/traverse/slice-inl.hpp"
#include "bvh/traverse/xyz-inl.hpp"
#include "mesh/storage/triangle_lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

#if BOXEN_WIDE_TARGET

// A value in double, with the sum of what its roundings lost. A sum's loss is found by Knuth's two-sum, and a product's
// by a fused multiply-add, both exactly, as the library is compiled to fuse nothing else. `size` is the same sum with
// every term positive, so it is 0 just if nothing was lost. The true value is value + lost to within K u size, to first
// order in u = 2^-53:
//   a difference of inputs  has K = 0;
//   a - b                   rounds two sums of losses: K = max(Ka, Kb) + 2;
//   a * b                   rounds three times:        K = Ka + Kb + 3.
// An edge's value below has K = 15, and 32 covers the rest.
// Inputs are 0 or between 2^-200 and 2^200, so as in detail/unrounded.hpp no step of degree 4 overflows or underflows.
template <class V>
struct Compensated {
    V value;
    V lost;
    V size;
};

template <class V>
HWY_INLINE Compensated<V> compensated_difference(V a, V b) {
    const V value = a - b;
    const V taken = a - value;
    const V lost = (a - (value + taken)) + (taken - b);
    return {value, lost, hn::Abs(lost)};
}

template <class V>
HWY_INLINE Compensated<V> operator-(const Compensated<V>& a, const Compensated<V>& b) {
    Compensated<V> plain = compensated_difference(a.value, b.value);
    return {plain.value, plain.lost + (a.lost - b.lost), plain.size + (a.size + b.size)};
}

template <class V>
HWY_INLINE Compensated<V> operator*(const Compensated<V>& a, const Compensated<V>& b) {
    const V value = a.value * b.value;
    const V lost = hn::MulSub(a.value, b.value, value);
    return {value, hn::MulAdd(a.lost, b.value + b.lost, hn::MulAdd(a.value, b.lost, lost)),
            hn::MulAdd(a.size, hn::Abs(b.value) + b.size, hn::MulAdd(hn::Abs(a.value), b.size, hn::Abs(lost)))};
}

// Space is sheared so that the line becomes the axis k along which it is longest (Woop, Benthin and Wald, "Watertight
// Ray/Triangle Intersection", 2013). A vertex v then lies at x = (v - o)_i d_k - (v - o)_k d_i, and y likewise, and an
// edge's value is a multiple of x1 y2 - y1 x2.
/// The verdicts on a set of lanes, for a valid line.
template <Real T>
HWY_NOINLINE Verdicts resolve_ties(const Line<T>& line, const TriangleLanes<T>& triangles, unsigned lanes) {
    const hn::CappedTag<double, triangle_width> tag;
    using V = hn::Vec<decltype(tag)>;
    using Number = Compensated<V>;
    const V zero = hn::Zero(tag);
    auto is_admitted = hn::Eq(zero, zero);
    const auto admitted = [&](V x) BOXEN_LANE_LAMBDA {
        if constexpr (std::same_as<T, double>) {
            const V size = hn::Abs(x);
            is_admitted = hn::And(hn::And(is_admitted, hn::Le(size, constant<V>(0x1p200))),
                                  hn::Or(hn::Ge(size, constant<V>(0x1p-200)), hn::Eq(size, zero)));
        }
        return x;
    };
    const auto speed = [&](int axis) { return absolute(double{line.head[axis]} - line.tail[axis]); };
    const int longer = speed(1) > speed(0) ? 1 : 0;
    const int k = speed(2) > speed(longer) ? 2 : longer;
    const int axes[3] = {next_axis(k), next_axis(next_axis(k)), k};
    const auto across = [&](const Vec3<T>& v) BOXEN_LANE_LAMBDA {
        return xyz_of([&](unsigned i) BOXEN_LANE_LAMBDA { return admitted(constant<V>(v[axes[i]])); });
    };
    const auto minus = [](V a, V b) BOXEN_LANE_LAMBDA { return compensated_difference(a, b); };
    Xyz<V> origin = across(line.origin);
    Xyz<Number> direction = on_each_axis(minus, across(line.head), across(line.tail));
    const auto is_line_admitted = is_admitted;

    Verdicts result{lanes, 0};
    for (std::size_t first = 0; first < triangle_width; first += hn::Lanes(tag)) {
        if ((lanes >> first & ((1U << hn::Lanes(tag)) - 1)) == 0) continue;
        is_admitted = is_line_admitted;
        const auto project = [&](unsigned vertex) BOXEN_LANE_LAMBDA {
            const auto load = [&](unsigned i) BOXEN_LANE_LAMBDA {
                const T* const row = triangles.rows[axes[i]][vertex] + first;
                return admitted(converted<double>(hn::LoadU(hn::Rebind<T, decltype(tag)>{}, row)));
            };
            Xyz<Number> offset = on_each_axis(minus, xyz_of(load), origin);
            // Where a line is aimed at the vertex exactly, the products are equal, but may well have lost something.
            const auto same = [](const Number& a, const Number& b) BOXEN_LANE_LAMBDA {
                return hn::And(hn::Eq(a.value, b.value), hn::Eq(a.lost, b.lost));
            };
            const auto is_aim =
                hn::And(hn::And(same(offset.x, direction.x), same(offset.y, direction.y)), same(offset.z, direction.z));
            const auto unless_aim = [&](const Number& x) BOXEN_LANE_LAMBDA {
                return Number{x.value, hn::IfThenZeroElse(is_aim, x.lost), hn::IfThenZeroElse(is_aim, x.size)};
            };
            return std::array{unless_aim(offset.x * direction.z - offset.z * direction.x),
                              unless_aim(offset.y * direction.z - offset.z * direction.y)};
        };
        auto a = project(0), b = project(1), c = project(2);
        auto are_known = is_admitted;
        auto has_positive = hn::FirstN(tag, 0);
        auto has_negative = has_positive;
        const auto add_edge = [&](const auto& p, const auto& q) BOXEN_LANE_LAMBDA {
            Number edge = p[0] * q[1] - p[1] * q[0];
            const V scaled = (edge.value + edge.lost) * constant<V>(1 / (32 * roundoff<double>));
            const auto is_positive = hn::Gt(scaled, edge.size);
            const auto is_negative = hn::Gt(hn::Neg(scaled), edge.size);
            has_positive = hn::Or(has_positive, is_positive);
            has_negative = hn::Or(has_negative, is_negative);
            are_known = hn::And(are_known, hn::Or(hn::Or(is_positive, is_negative), hn::Eq(edge.size, zero)));
        };
        add_edge(a, b);
        add_edge(b, c);
        add_edge(c, a);
        const auto pierces = hn::And(are_known, hn::Xor(has_positive, has_negative));
        const auto misses =
            hn::Or(hn::AndNot(pierces, are_known), hn::And(is_admitted, hn::And(has_positive, has_negative)));
        result.maybe &= ~(bits_of(tag, misses) << first);
        result.sure |= bits_of(tag, pierces) << first;
    }
    return {result.maybe, result.sure & lanes};
}

#endif

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
