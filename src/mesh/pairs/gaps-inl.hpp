// Lower bounds on the distance from a box or triangle of one placed mesh to those of another. Along any direction, the
// gap between the shadows of two shapes is such a bound. None is NaN or negative.

#if defined(BOXEN_MESH_PAIRS_GAPS) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_MESH_PAIRS_GAPS
#undef BOXEN_MESH_PAIRS_GAPS
#else
#define BOXEN_MESH_PAIRS_GAPS
#endif

#include "bvh/traverse/placed-inl.hpp"
#include "mesh/storage/probe.hpp"
#include "mesh/storage/triangle_lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

template <Real T, class V>
HWY_INLINE V dot_with(const Vec3<T>& v, V x, V y, V z) {
    const hn::DFromV<V> tag;
    return hn::MulAdd(hn::Set(tag, v.z), z, hn::MulAdd(hn::Set(tag, v.y), y, hn::Mul(hn::Set(tag, v.x), x)));
}

/// At least the true length, less 3 u of it, however its squares underflow.
template <class V>
HWY_INLINE V length_above(V x, V y, V z) {
    const V floor = hn::Set(hn::DFromV<V>{}, 8 * tiny<hn::TFromV<V>>);
    return hn::Sqrt(hn::MulAdd(z, z, hn::MulAdd(y, y, hn::MulAdd(x, x, floor))));
}

/// For two meshes, whose turned_size and offset_size add up to `reach`.
///
/// On each axis, rounding moves a vertex by 4 u of its mesh's reach, and a box's centre, half axes and the way between
/// centres by 7 u more: under 20 u of the sum in all directions. The shadows, the length and the quotient add under 30
/// u. Underflow adds 30 tiny at most to a numerator, whose divisor is above 2.8 sqrt(tiny). Within Ordinary sizes only
/// the length of a normal can overflow, which makes its bound 0. A turned probe may reach farther than its mesh, so
/// that is allowed for apart.
template <Real T>
HWY_INLINE T gap_slack(double reach) {
    return reach < Ordinary<T>::large ? static_cast<T>(64 * roundoff<T> * reach) + 16 * root_of_tiny<T> : inf<T>();
}

/// `own` holds the boxes in their mesh's space, and `placed` in the world.
template <Real T, std::size_t Width>
HWY_INLINE void bound_gaps(const GapProbe<T>& probe, const BoxLanes<T, Width>& own, const BoxLanes<T, Width>& placed,
                           const Placement<T>& placement, T slack, T* gaps) {
    const typename Slice<T, Width>::Tag tag;
    using V = hn::Vec<decltype(tag)>;
    const auto splat = [&](T value) BOXEN_LANE_LAMBDA { return hn::Set(tag, value); };
    for (std::size_t lane = 0; lane < Width; lane += hn::Lanes(tag)) {
        const Slice<T, Width> local{own, lane}, world{placed, lane};
        const auto square = [&](unsigned axis) BOXEN_LANE_LAMBDA {
            const V gap = maximum(hn::Sub(world.min(axis), splat(probe.bounds.max[axis])),
                                  maximum(hn::Sub(splat(probe.bounds.min[axis]), world.max(axis)), hn::Zero(tag)));
            return hn::Mul(gap, gap);
        };
        const V squared = hn::Min(hn::Add(hn::Add(square(0), square(1)), square(2)), splat(largest<T>));
        V gap =
            maximum(hn::MulSub(hn::Sqrt(squared), splat(1 - 8 * roundoff<T>), splat(root_of_tiny<T>)), hn::Zero(tag));

        const auto middle = [&](unsigned k)
                                BOXEN_LANE_LAMBDA { return hn::Mul(hn::Add(local.min(k), local.max(k)), splat(0.5)); };
        const auto way = [&](unsigned axis) BOXEN_LANE_LAMBDA {
            return hn::Sub(placed_coordinates(placement.matrix, axis, middle(0), middle(1), middle(2)),
                           splat(probe.center[axis]));
        };
        const V x = way(0), y = way(1), z = way(2);
        const auto add_bound = [&](V dx, V dy, V dz) BOXEN_LANE_LAMBDA {
            const auto shadow = [&](unsigned k) BOXEN_LANE_LAMBDA {
                const V half = hn::Mul(hn::Sub(local.max(k), local.min(k)), splat(0.5));
                const auto arm = [&](int axis)
                                     BOXEN_LANE_LAMBDA { return hn::Mul(splat(placement.matrix(axis, k)), half); };
                return hn::Abs(hn::MulAdd(arm(2), dz, hn::MulAdd(arm(1), dy, hn::Mul(arm(0), dx))));
            };
            const V a = dot_with(probe.arms[0], dx, dy, dz), b = dot_with(probe.arms[1], dx, dy, dz),
                    c = dot_with(probe.arms[2], dx, dy, dz);
            const V probe_shadow =
                probe.is_triangle ? hn::Max(hn::Max(a, b), c) : hn::Add(hn::Add(hn::Abs(a), hn::Abs(b)), hn::Abs(c));
            const V shadows = hn::Add(hn::Add(shadow(0), shadow(1)), hn::Add(shadow(2), probe_shadow));
            const V between = hn::Sub(hn::MulAdd(z, dz, hn::MulAdd(y, dy, hn::Mul(x, dx))), shadows);
            // Centres and halves overflow only near the largest number, where the bound is not wanted.
            const V bound =
                hn::Sub(hn::Div(between, length_above(dx, dy, dz)), splat(slack + 32 * roundoff<T> * probe.reach));
            gap = maximum(hn::IfThenElseZero(hn::Lt(bound, splat(largest<T>)), bound), gap);
        };
        add_bound(x, y, z);
        if (probe.is_triangle) {
            const V side = hn::And(dot_with(probe.normals[0], x, y, z), hn::SignBit(tag));
            add_bound(hn::Xor(splat(probe.normals[0].x), side), hn::Xor(splat(probe.normals[0].y), side),
                      hn::Xor(splat(probe.normals[0].z), side));
        }
        local.store(gap, gaps);
    }
}

/// How far each triangle reaches along a vector of at most unit length, from a point within the meshes' reach. That
/// errs by under 15 u of the reach, so gap_slack covers two of them and the vector's length.
template <Real T>
HWY_INLINE void reaches_along(const TriangleLanes<T>& triangles, const Vec3<T>& from, const Vec3<T>& way, T* reaches) {
    const hn::CappedTag<T, triangle_width> tag;
    for (std::size_t lane = 0; lane < triangle_width; lane += hn::Lanes(tag)) {
        const auto height = [&](int i) BOXEN_LANE_LAMBDA {
            const auto at = [&](int axis) BOXEN_LANE_LAMBDA {
                return hn::Sub(hn::LoadU(tag, triangles.rows[axis][i] + lane), hn::Set(tag, from[axis]));
            };
            return dot_with(way, at(0), at(1), at(2));
        };
        hn::StoreU(hn::Max(hn::Max(height(0), height(1)), height(2)), tag, reaches + lane);
    }
}

/// Tries the way between centres, both normals, and a hint.
///
/// With S the largest coordinate of any corner as seen from the triangle's first, each shadow errs by under 7 u S, and
/// their difference, the length and the quotient by under 21 u S. Underflow and overflow are as for gap_slack.
template <Real T>
HWY_INLINE void bound_gaps(const Triangle<T>& triangle, const TriangleLanes<T>& others, const Vec3<T>& hint, T* gaps) {
    const hn::CappedTag<T, triangle_width> tag;
    using V = hn::Vec<decltype(tag)>;
    const auto splat = [&](T value) BOXEN_LANE_LAMBDA { return hn::Set(tag, value); };
    const Vec3<T> e = triangle.b - triangle.a, f = triangle.c - triangle.a, normal = cross(e, f);
    for (std::size_t lane = 0; lane < triangle_width; lane += hn::Lanes(tag)) {
        const auto at = [&](int i, int axis) BOXEN_LANE_LAMBDA {
            return hn::Sub(hn::LoadU(tag, others.rows[axis][i] + lane), splat(triangle.a[axis]));
        };
        V gap = hn::Zero(tag);
        const auto add_bound = [&](V x, V y, V z) BOXEN_LANE_LAMBDA {
            const auto height = [&](int i) BOXEN_LANE_LAMBDA {
                return hn::MulAdd(at(i, 2), z, hn::MulAdd(at(i, 1), y, hn::Mul(at(i, 0), x)));
            };
            const V a = height(0), b = height(1), c = height(2), p = dot_with(e, x, y, z), q = dot_with(f, x, y, z);
            const V above = hn::Sub(hn::Min(hn::Min(a, b), c), hn::Max(hn::Max(p, q), hn::Zero(tag)));
            const V below = hn::Sub(hn::Min(hn::Min(p, q), hn::Zero(tag)), hn::Max(hn::Max(a, b), c));
            gap = maximum(hn::Div(hn::Max(above, below), length_above(x, y, z)), gap);
        };
        const auto way = [&](int axis) BOXEN_LANE_LAMBDA {
            return hn::Sub(hn::Add(hn::Add(at(0, axis), at(1, axis)), at(2, axis)), splat(e[axis] + f[axis]));
        };
        const auto edge = [&](int i, int axis) BOXEN_LANE_LAMBDA { return hn::Sub(at(i, axis), at(0, axis)); };
        const auto across = [&](int i, int k) BOXEN_LANE_LAMBDA {
            return hn::NegMulAdd(edge(1, k), edge(2, i), hn::Mul(edge(1, i), edge(2, k)));
        };
        add_bound(way(0), way(1), way(2));
        add_bound(across(1, 2), across(2, 0), across(0, 1));
        add_bound(splat(normal.x), splat(normal.y), splat(normal.z));
        add_bound(splat(hint.x), splat(hint.y), splat(hint.z));
        V size = hn::Zero(tag);
        BOXEN_UNROLL
        for (int axis = 0; axis < 3; ++axis) {
            size = hn::Max(hn::Max(hn::Max(hn::Abs(at(0, axis)), hn::Abs(at(1, axis))), hn::Abs(at(2, axis))),
                           hn::Max(size, splat(maximum(absolute(e[axis]), absolute(f[axis])))));
        }
        gap = maximum(hn::Sub(gap, hn::MulAdd(size, splat(40 * roundoff<T>), splat(16 * root_of_tiny<T>))),
                      hn::Zero(tag));
        hn::StoreU(hn::IfThenElseZero(hn::Lt(size, splat(Ordinary<T>::large)), gap), tag, gaps + lane);
    }
}

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
