// The lane filter for an ordinary line against turned boxes.

#if defined(BOXEN_MESH_RAYS_LINE_TURNED) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_MESH_RAYS_LINE_TURNED
#undef BOXEN_MESH_RAYS_LINE_TURNED
#else
#define BOXEN_MESH_RAYS_LINE_TURNED
#endif

#include "mesh/rays/timed_triangles-inl.hpp"
#include "mesh/storage/turned_lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

// Along an axis A of a box with centre c, the line is at t s - p, where s = A . d and p = A . (c - o). Let R be the sum
// of the sizes of the components of c - o, and H that of the halves. Where the line passes a point of the box within w
// on each axis, |t| |d| <= R + H + 1.8 w.
//
// Rounding. p errs by 4.01 u R. s errs by 4.01 u |d|, and by u |d| more where it is raised to that size, so that no
// axis is parallel. The half is widened in two sums, and the inverse, its product and the last sum round once each: 5 u
// (R + H). With the width, the slab is wide enough if its half grows by 16 u (R + H) + 2 w. Range. A half is at least
// root_of_tiny and the rest is of Ordinary size, so no time overflows, and each is moved by far more than an underflow.
/// Of the lanes, those that the line may meet by the horizon. It raises their keys to the entry.
template <Real T, class LineRows>
HWY_INLINE unsigned meet_turned(const TurnedLanes<T>& boxes, const LineRows& line, T width, T horizon, unsigned lanes,
                                T* keys) {
    const hn::CappedTag<T, node_width> tag;
    unsigned met = 0;
    for (std::size_t first = 0; first < node_width; first += hn::Lanes(tag)) {
        const auto load = [&](const T* row) BOXEN_LANE_LAMBDA { return hn::LoadU(tag, row + first); };
        const auto way = [&](unsigned k)
                             BOXEN_LANE_LAMBDA { return hn::Sub(load(boxes.centers[k]), line(origin_row + k)); };
        const auto x = way(0), y = way(1), z = way(2);
        const auto reach = hn::Add(hn::Add(hn::Add(hn::Abs(x), hn::Abs(y)), hn::Add(hn::Abs(z), load(boxes.halves[0]))),
                                   hn::Add(load(boxes.halves[1]), load(boxes.halves[2])));
        const auto blur = hn::MulAdd(reach, hn::Set(tag, 16 * roundoff<T>), hn::Set(tag, 2 * width));
        const auto slowest = hn::Mul(line(length_row), hn::Set(tag, roundoff<T>));
        auto entry = line(start_row), exit = hn::Set(tag, horizon);
        BOXEN_UNROLL
        for (unsigned k = 0; k < 3; ++k) {
            const auto along = [&](auto vx, auto vy, auto vz) BOXEN_LANE_LAMBDA {
                const auto& axis = boxes.axes[k];
                return hn::MulAdd(load(axis[2]), vz, hn::MulAdd(load(axis[1]), vy, hn::Mul(load(axis[0]), vx)));
            };
            const auto speed = along(line(direction_row), line(direction_row + 1), line(direction_row + 2));
            const auto inverse = hn::Div(hn::Set(tag, 1), hn::Max(hn::Abs(speed), slowest));
            const auto middle = hn::Mul(along(x, y, z), hn::CopySignToAbs(inverse, speed));
            const auto half = hn::Add(load(boxes.halves[k]), blur);
            entry = hn::Max(entry, hn::NegMulAdd(half, inverse, middle));
            exit = hn::Min(exit, hn::MulAdd(half, inverse, middle));
        }
        met |= bits_of(tag, hn::Le(entry, exit)) << first;
        hn::StoreU(hn::Max(entry, load(keys)), tag, keys + first);
    }
    return lanes & met;
}

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
