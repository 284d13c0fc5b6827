// The usual case of surface_hit in float, with x, y and z in the lanes of one vector. Its steps and bits are those of
// HitNumbers, but one coarse bound stands for the three fine ones. For wide targets.

#if defined(BOXEN_MESH_RAYS_ONE_HIT) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_MESH_RAYS_ONE_HIT
#undef BOXEN_MESH_RAYS_ONE_HIT
#else
#define BOXEN_MESH_RAYS_ONE_HIT
#endif

#include "mesh/rays/hit_numbers-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

#if BOXEN_WIDE_TARGET

// Let L, S and D be the sums of the components' sizes of both edges, of a - o and of the direction. The magnitude of
// the height is at most L^2 S, and those of the speed and both shares sum to at most L (L + S) D. No K + 1 is above 11,
// so each error is within a quarter of 2^-23 of its value if that is at least 2^-24 of the magnitude; 5 / 16 of that
// are spare for rounding. The normal is then sharp too, since it is no shorter than the speed over D.
/// For a line that hits the triangle. False if it is not the usual case, and then it writes nothing.
HWY_INLINE bool report_usual_hit(const Line<float>& line, const Trianglef& triangle, MeshHitf& hit) {
    const hn::FixedTag<float, 4> floats;
    const hn::FixedTag<double, 4> tag;
    using V = hn::Vec<decltype(tag)>;
    const auto lanes_of = [&](const Vec3f& v) BOXEN_LANE_LAMBDA {
        return hn::InterleaveLower(hn::InterleaveLower(hn::Set(floats, v.x), hn::Set(floats, v.z)),
                                   hn::Set(floats, v.y));
    };
    const auto wide = [&](auto v) BOXEN_LANE_LAMBDA { return hn::PromoteTo(tag, v); };
    alignas(32) static constexpr std::int64_t next_lanes[4] = {1, 2, 0, 3};
    const auto next = [&](V v)
                          BOXEN_LANE_LAMBDA { return hn::TableLookupLanes(v, hn::SetTableIndices(tag, next_lanes)); };
    const auto cross = [&](V p, V q) BOXEN_LANE_LAMBDA { return next(p * next(q) - next(p) * q); };
    // (x + y) + z of each.
    const auto sums = [&](V p, V q, V r, V s) BOXEN_LANE_LAMBDA {
        const V xz = hn::InterleaveLower(p, q), other_xz = hn::InterleaveLower(r, s);
        const V y = hn::ConcatLowerLower(tag, hn::InterleaveUpper(tag, r, s), hn::InterleaveUpper(tag, p, q));
        return (hn::ConcatLowerLower(tag, other_xz, xz) + y) + hn::ConcatUpperUpper(tag, other_xz, xz);
    };
    const auto own_a = lanes_of(triangle.a), own_b = lanes_of(triangle.b), own_c = lanes_of(triangle.c);
    const V a = wide(own_a), b = wide(own_b), c = wide(own_c), ab = b - a, ac = c - a;
    const V to_a = a - wide(lanes_of(line.origin)), direction = wide(lanes_of(line.head)) - wide(lanes_of(line.tail));
    const V normal = cross(ab, ac), moment = cross(direction, to_a);
    const V products = sums(normal * to_a, moment * ac, moment * ab, normal * direction);
    alignas(32) double values[4], sizes[4], ratios[4];
    hn::Store(products, tag, values);
    hn::Store(sums(normal * normal, hn::Abs(ab) + hn::Abs(ac), hn::Abs(to_a), hn::Abs(direction)), tag, sizes);
    const double height = values[0], speed = values[3], margin = 0x1p-24 * sizes[1];
    if (HWY_UNLIKELY(!(margin * sizes[1] * sizes[2] <= absolute(height)) ||
                     !(margin * (sizes[1] + sizes[2]) * sizes[3] <= absolute(speed))))
        return false;

    const V zero = hn::Zero(tag);
    hn::Store(hn::OddEven(zero - products, products) / hn::Set(tag, speed), tag, ratios);
    const double u = minimum(maximum(ratios[1], 0.0), 1.0), v = minimum(maximum(ratios[2], 0.0), 1 - u);
    const V point = (a * hn::Set(tag, 1 - u - v) + b * hn::Set(tag, u)) + c * hn::Set(tag, v);
    alignas(16) float vectors[2][4];
    hn::Store(clamp(hn::DemoteTo(floats, point), minimum(own_a, minimum(own_b, own_c)),
                    maximum(own_a, maximum(own_b, own_c))),
              floats, vectors[0]);
    hn::Store(hn::DemoteTo(floats, normal / hn::Set(tag, square_root(sizes[0])) + zero), floats, vectors[1]);
    float t = static_cast<float>(ratios[0]);
    if (HWY_UNLIKELY(std::popcount(bits_of(tag, hn::Ne(direction, zero)) & 7) == 1))
        t = maximum(t, least_time(line, hull(triangle)));
    hit.t = clamp(t, line.t_min, line.t_max) + 0;
    hit.u = static_cast<float>(u);
    hit.v = minimum(static_cast<float>(v), 1 - hit.u);
    hit.point = {vectors[0][0], vectors[0][1], vectors[0][2]};
    hit.normal = {vectors[1][0], vectors[1][1], vectors[1][2]};
    return true;
}

#endif

template <Real T>
HWY_NOINLINE MeshHit<T> report_any_hit(const Line<T>& line, Triangle<T> triangle, Index index) {
    const std::optional<T> t = piercing_time(line, triangle);
    BOXEN_ASSERT(t.has_value());
    return mesh_hit(line, triangle, {*t, index});
}

/// For a line that hits the triangle.
template <Real T>
HWY_INLINE MeshHit<T> report_hit(const Line<T>& line, const Triangle<T>& triangle, Index index) {
#if BOXEN_WIDE_TARGET
    if constexpr (std::same_as<T, float>) {
        if (MeshHitf hit{index, 0, 0, 0, {}, {}}; HWY_LIKELY(report_usual_hit(line, triangle, hit))) return hit;
    }
#endif
    return report_any_hit(line, triangle, index);
}

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
