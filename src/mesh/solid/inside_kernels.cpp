// The two parts of a winding number, and the triangles that may cut a face.

#include "mesh/solid/kernels.hpp"
#include "simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mesh/solid/inside_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "boxes/filters/box-inl.hpp"
#include "mesh/solid/axis_triangles-inl.hpp"
#include "mesh/solid/boundary_sum-inl.hpp"
#include "mesh/storage/walks-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {
namespace {

template <Real T>
Passages passages(const WeightedMesh<T>& mesh, const Vec3<T>& point, AxisRay ray, Meter& meter) {
    Passages result;
    const auto take = [&](const TriangleLeaf<T>& leaf, unsigned lanes) BOXEN_LANE_LAMBDA {
        TriangleLanes<T> room;
        const TriangleLanes<T>& triangles = in_world<T>(mesh.placement, leaf, room);
        const AxisCrossings crossings = axis_crossings(triangles, point, ray.axis);
        unsigned crossed = lanes & (ray.rises ? crossings.above : crossings.below);
        const unsigned leaving = ray.rises ? crossings.upward : ~crossings.upward;
        if (mesh.weights == nullptr) {
            result.count += std::popcount(crossed & leaving) - std::popcount(crossed & ~leaving);
        } else {
            while (crossed != 0) {
                const unsigned lane = take_lowest(crossed);
                result.count += mesh.weights[leaf.item(lane)] * (has_bit(leaving, lane) ? 1 : -1);
            }
        }
        for (unsigned unsure = lanes & crossings.unsure; HWY_UNLIKELY(unsure != 0);) {
            const unsigned lane = take_lowest(unsure);
            meter.add_exact_tests(1);
            add_passage(point, ray, triangles.get(lane), mesh.weight_of(leaf.item(lane)), result);
        }
        return true;
    };
    const Box<T> path = ray.path_from(point);
    walk_triangles<T>(mesh, Filter<T, Box<T>>(path), &path, meter, take);
    return result;
}

// A triangle passes by if its corners are all above the plane or all beneath it. So does one that reaches over some
// side by no more than rounding, as neighbours do. Rounding. A distance has three terms, each with the roundings of the
// vector, a difference, a product and two sums. So it errs by 5 u of their sizes, and by as much again where the caller
// works it out. Nothing is fused, so that every target keeps the same lanes. Overflow gives NaN, which keeps the lane.
template <Real T>
void triangles_across(MeshView<T> mesh, const RaisedTriangle<T>& raised, std::vector<Place>& found, Meter& meter) {
    const hn::CappedTag<T, triangle_width> tag;
    const auto take = [&](const TriangleLeaf<T>& leaf, unsigned lanes) BOXEN_LANE_LAMBDA {
        for (std::size_t lane = 0; lane < triangle_width; lane += hn::Lanes(tag)) {
            // Drops the lanes whose corners all lie short of the level, and if `is_plane` those that all lie beyond it.
            const auto drop = [&](const Vec3<T>& origin, const Vec3<T>& way, T level, bool is_plane) BOXEN_LANE_LAMBDA {
                unsigned above = is_plane ? ~0U : 0, beneath = ~0U;
                BOXEN_UNROLL
                for (unsigned corner = 0; corner < 3; ++corner) {
                    const auto term = [&](int axis) BOXEN_LANE_LAMBDA {
                        const auto at = hn::LoadU(tag, leaf.rows[axis][corner] + lane);
                        return hn::Mul(hn::Sub(at, hn::Set(tag, origin[axis])), hn::Set(tag, way[axis]));
                    };
                    const auto x = term(0), y = term(1), z = term(2);
                    const auto distance = hn::Sub(hn::Add(hn::Add(x, y), z), hn::Set(tag, level));
                    const auto sizes = hn::Add(hn::Add(hn::Abs(x), hn::Abs(y)), hn::Abs(z));
                    const auto error =
                        hn::Add(hn::Mul(sizes, hn::Set(tag, 11 * roundoff<T>)), hn::Set(tag, 8 * tiny<T>));
                    above &= bits_of(tag, hn::Gt(distance, error));
                    beneath &= bits_of(
                        tag, hn::Lt(is_plane ? hn::Add(distance, error) : hn::Sub(distance, error), hn::Zero(tag)));
                }
                lanes &= ~((above | beneath) << lane);
            };
            const auto& [a, b, c] = raised.triangle;
            drop(a, raised.normal, raised.height, true);
            if (lanes == 0) break;
            drop(a, raised.inward[0], 0, false);
            drop(b, raised.inward[1], 0, false);
            drop(c, raised.inward[2], 0, false);
        }
        while (lanes != 0) found.push_back(mesh.place(leaf, take_lowest(lanes)));
        return true;
    };
    // The sums are rounded by less than the height.
    const Box<T> bounds = hull(raised.triangle);
    const Vec3<T> margin = Vec3<T>{2, 2, 2} * raised.height;
    walk_triangles<T>({mesh}, Filter<T, Box<T>>({bounds.min - margin, bounds.max + margin}), nullptr, meter, take);
}

template <Real T>
constexpr MeshInsideKernels<T> kernels_for{passages<T>, boundary_share<T>, rough_boundary_share<T>,
                                           triangles_across<T>};

BOXEN_KERNEL_TABLE(MeshInsideKernels)

}  // namespace
}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
BOXEN_EXPORT_KERNELS(MeshInsideKernels)
#endif
