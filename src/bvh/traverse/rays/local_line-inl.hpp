// Lines in a mesh's own space, widened as local_frame.hpp derives.

#if defined(BOXEN_BVH_TRAVERSE_RAYS_LOCAL_LINE) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_BVH_TRAVERSE_RAYS_LOCAL_LINE
#undef BOXEN_BVH_TRAVERSE_RAYS_LOCAL_LINE
#else
#define BOXEN_BVH_TRAVERSE_RAYS_LOCAL_LINE
#endif

#include "bvh/traverse/rays/local_frame.hpp"
#include "simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

/// A line with an axis in each lane. The fourth is 0 or repeats one.
template <Real T>
struct AxisLanes {
    T origin[4];
    T direction[4];
    /// Only in a mesh's own space: where the true line meets a placed triangle, this one passes the mesh's own point at
    /// the same time, within these.
    T widths[4];

    template <class V>
    HWY_INLINE void set(std::size_t axis, V its_origin, V its_direction) {
        hn::StoreU(its_origin, hn::CappedTag<T, 4>{}, origin + axis);
        hn::StoreU(its_direction, hn::CappedTag<T, 4>{}, direction + axis);
    }
};

/// The lanes are lines or axes: read(row) gives a row of the frame. from(k) gives a component of o - c, and heading(k)
/// one of d. A box is entered no sooner than from origin + width, and left no later than from origin - width.
/// A direction that overflows to NaN may be dropped by Max. Its rounding is then so large that set_axes refuses it.
template <class V, class Read, class From, class Heading>
HWY_INLINE void widen_locally(const Read& read, const From& from, const Heading& heading, V& origin, V& width,
                              V& speed) {
    using T = hn::TFromV<V>;
    const auto turned = [&](const auto& part) BOXEN_LANE_LAMBDA {
        return hn::MulAdd(read(2), part(2), hn::MulAdd(read(1), part(1), hn::Mul(read(0), part(0))));
    };
    const auto rounding_of = [&](const auto& part) BOXEN_LANE_LAMBDA {
        return hn::Mul(hn::Max(hn::Max(hn::Abs(part(0)), hn::Abs(part(1))), hn::Abs(part(2))),
                       read(LocalFrame<T>::least_speed));
    };
    origin = turned(from);
    const V direction = turned(heading);
    width = hn::CopySignToAbs(hn::MulAdd(rounding_of(from), hn::Set(hn::DFromV<V>{}, 12), read(LocalFrame<T>::slack)),
                              direction);
    speed = hn::CopySignToAbs(hn::Max(hn::Abs(direction), rounding_of(heading)), direction);
}

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
