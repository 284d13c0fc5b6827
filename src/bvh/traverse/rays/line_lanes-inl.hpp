// Ordinary lines in vector lanes, and what a test of them with bounded times gives. For wide targets.

#if defined(BOXEN_BVH_TRAVERSE_RAYS_LINE_LANES) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_BVH_TRAVERSE_RAYS_LINE_LANES
#undef BOXEN_BVH_TRAVERSE_RAYS_LINE_LANES
#else
#define BOXEN_BVH_TRAVERSE_RAYS_LINE_LANES
#endif

#include "bvh/traverse/rays/line_lanes.hpp"
#include "bvh/traverse/slice-inl.hpp"
#include "bvh/traverse/xyz-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

#if BOXEN_WIDE_TARGET

/// The rays' own numbers, into the rows.
template <Real T>
HWY_INLINE void transpose_rays(const Ray<T>* rays, LineLanes<T>& lanes, std::size_t first) {
    static_assert(sizeof(Ray<T>) == 8 * sizeof(T));
    const hn::ScalableTag<T> tag;
    const auto* const numbers = reinterpret_cast<const T*>(rays + first);
    hn::Vec<decltype(tag)> low[4];
    hn::Vec<decltype(tag)> high[4];
    hn::LoadInterleaved4(tag, numbers, low[0], low[1], low[2], low[3]);
    hn::LoadInterleaved4(tag, numbers + 4 * hn::Lanes(tag), high[0], high[1], high[2], high[3]);
    T* const rows[8] = {lanes.origin[0],    lanes.origin[1],    lanes.origin[2], lanes.direction[0],
                        lanes.direction[1], lanes.direction[2], lanes.t_min,     lanes.t_max};
    BOXEN_UNROLL
    for (std::size_t i = 0; i < 4; ++i) {
        hn::Store(hn::ConcatEven(tag, high[i], low[i]), tag, rows[i] + first);
        hn::Store(hn::ConcatOdd(tag, high[i], low[i]), tag, rows[i + 4] + first);
    }
}

/// Works out the other rows of one vector of lines.
template <Real T>
HWY_INLINE void prepare_lines(LineLanes<T>& lanes, std::size_t first) {
    const hn::ScalableTag<T> tag;
    const auto splat = [&](T value) BOXEN_LANE_LAMBDA { return hn::Set(tag, value); };
    const auto zero = hn::Zero(tag);
    const auto is_ordinary_size = [&](auto size) BOXEN_LANE_LAMBDA {
        return hn::And(hn::Le(size, splat(Ordinary<T>::large)),
                       hn::Or(hn::Ge(size, splat(Ordinary<T>::least)), hn::Eq(size, zero)));
    };
    const auto t_min = hn::Load(tag, lanes.t_min + first);
    const hn::RebindToSigned<decltype(tag)> integers;
    auto is_ordinary = hn::AndNot(hn::RebindMask(tag, hn::Lt(hn::BitCast(integers, t_min), hn::Zero(integers))),
                                  hn::Le(t_min, minimum(splat(largest<T> / 2), hn::Load(tag, lanes.t_max + first))));
    auto length = zero;
    auto falling = zero;
    BOXEN_UNROLL
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const auto speed = hn::Add(hn::Load(tag, lanes.direction[axis] + first), zero);
        const auto offset = hn::Abs(hn::Load(tag, lanes.origin[axis] + first));
        is_ordinary = hn::And(is_ordinary, hn::And(is_ordinary_size(hn::Abs(speed)), is_ordinary_size(offset)));
        hn::Store(hn::Div(splat(1), speed), tag, lanes.inverse[axis] + first);
        length = hn::Max(length, hn::Abs(speed));
        falling = hn::Add(falling, hn::IfThenElseZero(hn::Lt(speed, zero), splat(static_cast<T>(1 << axis))));
    }
    is_ordinary = hn::And(is_ordinary, hn::Ge(length, splat(Ordinary<T>::small)));
    hn::Store(length, tag, lanes.length + first);
    hn::Store(hn::IfThenElse(is_ordinary, falling, splat(LineLanes<T>::not_ordinary)), tag, lanes.falling + first);
}

/// Fills the lanes up to `end`, a multiple of the vector. Those beyond the lines are not ordinary.
template <Real T>
HWY_NOINLINE void load_lines(Lines<T> lines, std::size_t end, LineLanes<T>& lanes) {
    BOXEN_ASSERT(lines.size() <= end && end <= chunk_length);
    constexpr std::size_t step = hn::MaxLanes(hn::ScalableTag<T>{});
    lanes.are_segments = lines.rays == nullptr;
    std::size_t i = 0;
    for (; lines.rays != nullptr && i + step <= lines.size(); i += step) transpose_rays(lines.rays, lanes, i);
    for (; i < end; ++i) {
        const Line<T> line = i < lines.size() ? lines[i] : Line<T>{};
        BOXEN_UNROLL
        for (std::size_t axis = 0; axis < 3; ++axis) {
            lanes.origin[axis][i] = line.origin[axis];
            lanes.head[axis][i] = line.head[axis];
            // A difference that is flushed to zero must not pass for a parallel axis.
            const T speed = line.head[axis] - line.tail[axis];
            lanes.direction[axis][i] = speed == 0 && line.head[axis] != line.tail[axis] ? tiny<T> : speed;
        }
        lanes.t_min[i] = line.t_min;
        lanes.t_max[i] = line.t_max;
    }
    for (i = 0; i < end; i += step) prepare_lines(lanes, i);
}

template <class V>
HWY_INLINE V longest_component(const Xyz<V>& v) {
    return hn::Max(hn::Max(hn::Abs(v.x), hn::Abs(v.y)), hn::Abs(v.z));
}

/// A line in each lane, or one in all.
template <class V>
struct LineVectors {
    Xyz<V> origin;
    Xyz<V> direction;
    Xyz<V> inverse;
    V t_min;
    V t_max;
    V length;
};

/// read(row) gives the vector of a row.
template <Real T, class Read>
HWY_INLINE auto line_vectors(const LineLanes<T>& lanes, const Read& read) {
    const auto three = [&](const auto& rows) BOXEN_LANE_LAMBDA {
        return xyz_of([&](unsigned axis) BOXEN_LANE_LAMBDA { return read(rows[axis]); });
    };
    return LineVectors<decltype(read(lanes.t_min))>{three(lanes.origin), three(lanes.direction), three(lanes.inverse),
                                                    read(lanes.t_min),   read(lanes.t_max),      read(lanes.length)};
}

/// What a filter says of lines against items, and between which times it would report a hit.
template <class V>
struct TimedVerdicts {
    using Mask = hn::Mask<hn::DFromV<V>>;

    Mask maybe;
    /// As the leaves' own screen means it.
    Mask sure;
    /// Of those, lanes that are hits if `high` is below t_max.
    Mask is_hit_unless_late;
    V low;
    V high;
};

#endif

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
