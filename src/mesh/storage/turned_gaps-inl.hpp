// Lower bounds on the distance from a probe to the turned boxes of a placed mesh. Along any direction, the gap between
// the shadows of two shapes is such a bound. Nothing is fused, so every target prunes alike.

#if defined(BOXEN_MESH_STORAGE_TURNED_GAPS) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_MESH_STORAGE_TURNED_GAPS
#undef BOXEN_MESH_STORAGE_TURNED_GAPS
#else
#define BOXEN_MESH_STORAGE_TURNED_GAPS
#endif

#include "bvh/traverse/keys-inl.hpp"
#include "bvh/traverse/placed-inl.hpp"
#include "mesh/storage/probe.hpp"
#include "mesh/storage/view.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

/// Which directions are tried.
enum class Across {
    nearest_point,  // from the probe's centre to the nearest point of the box, which is all that a point needs
    thin_ways       // also those in which either is thin, and the one square to both their lengths
};

// A lane's reach is that of a GapProbe made of it: placing a vertex errs by 4 u of that on each axis, and the centre
// and the arms by 8 u more. Let R be the sum of both reaches. The way between the centres adds u R, so the shapes are
// off by under 23 u R in any direction. Each projection has a product, two sums and at most a factor, on vectors whose
// sizes sum to under 3.5 R; with the sums of the shadows, the length and the quotient that is under 41 u R. Range. A
// direction's square is raised by 8 tiny, so its length is over 2 root_of_tiny. An underflow then adds under 16
// root_of_tiny, or under 2 root_of_tiny for each unit of the halves that multiply it. If anything overflows, the bound
// is 0, NaN or infinite, and none of those counts.
/// Writes a bound for each lane, which is neither NaN nor negative.
template <Across Ways, Real T>
HWY_NOINLINE void bound_turned_gaps(const GapProbe<T>& probe, const TurnedLanes<T>& boxes,
                                    const Placement<T>& placement, T* gaps) {
    const hn::CappedTag<T, node_width> tag;
    using V = hn::Vec<decltype(tag)>;
    const auto splat = [&](T value) BOXEN_LANE_LAMBDA { return hn::Set(tag, value); };
    const auto dot = [](V ax, V ay, V az, V bx, V by, V bz) BOXEN_LANE_LAMBDA {
        return hn::Add(hn::Add(hn::Mul(ax, bx), hn::Mul(ay, by)), hn::Mul(az, bz));
    };
    const auto along = [&](const Vec3<T>& v, V x, V y, V z)
                           BOXEN_LANE_LAMBDA { return dot(splat(v.x), splat(v.y), splat(v.z), x, y, z); };
    for (std::size_t first = 0; first < node_width; first += hn::Lanes(tag)) {
        const auto load = [&](const T* row) BOXEN_LANE_LAMBDA { return hn::LoadU(tag, row + first); };
        alignas(64) T axes[3][3][node_width];
        BOXEN_UNROLL
        for (unsigned k = 0; k < 3; ++k) {
            BOXEN_UNROLL
            for (int i = 0; i < 3; ++i) {
                const Vec3<T> row{placement.matrix(i, 0), placement.matrix(i, 1), placement.matrix(i, 2)};
                hn::StoreU(along(row, load(boxes.axes[k][0]), load(boxes.axes[k][1]), load(boxes.axes[k][2])), tag,
                           axes[k][i] + first);
            }
        }
        const auto on_axis = [&](unsigned k, V x, V y, V z) BOXEN_LANE_LAMBDA {
            return dot(load(axes[k][0]), load(axes[k][1]), load(axes[k][2]), x, y, z);
        };
        const V cx = load(boxes.centers[0]), cy = load(boxes.centers[1]), cz = load(boxes.centers[2]);
        const auto way = [&](unsigned i) BOXEN_LANE_LAMBDA {
            return hn::Sub(placed_coordinates(placement.matrix, i, cx, cy, cz), splat(probe.center[i]));
        };
        const V wx = way(0), wy = way(1), wz = way(2);
        V gap = hn::Zero(tag);
        // The direction leads to the box.
        const auto try_way = [&](V x, V y, V z) BOXEN_LANE_LAMBDA {
            const auto shadow = [&](unsigned k) BOXEN_LANE_LAMBDA {
                return hn::Mul(hn::Abs(on_axis(k, x, y, z)), load(boxes.halves[k]));
            };
            V shadows = hn::Add(hn::Add(shadow(0), shadow(1)), shadow(2));
            if constexpr (Ways == Across::thin_ways) {
                const V a = along(probe.arms[0], x, y, z), b = along(probe.arms[1], x, y, z),
                        c = along(probe.arms[2], x, y, z);
                shadows = hn::Add(shadows, probe.is_triangle ? hn::Max(hn::Max(a, b), c)
                                                             : hn::Add(hn::Add(hn::Abs(a), hn::Abs(b)), hn::Abs(c)));
            }
            const V bound = hn::Div(hn::Sub(dot(wx, wy, wz, x, y, z), shadows),
                                    hn::Sqrt(hn::Add(dot(x, y, z, x, y, z), splat(8 * tiny<T>))));
            gap = hn::Max(gap, hn::IfThenElseZero(hn::Lt(bound, splat(largest<T>)), bound));
        };
        const auto excess = [&](unsigned k) BOXEN_LANE_LAMBDA {
            const V share =
                hn::Div(on_axis(k, wx, wy, wz), on_axis(k, load(axes[k][0]), load(axes[k][1]), load(axes[k][2])));
            return hn::CopySignToAbs(maximum(hn::Sub(hn::Abs(share), load(boxes.halves[k])), hn::Zero(tag)), share);
        };
        const V p = excess(0), q = excess(1), r = excess(2);
        const auto outward = [&](unsigned i) BOXEN_LANE_LAMBDA {
            return dot(load(axes[0][i]), load(axes[1][i]), load(axes[2][i]), p, q, r);
        };
        try_way(outward(0), outward(1), outward(2));
        if constexpr (Ways == Across::thin_ways) {
            const auto try_line = [&](V x, V y, V z) BOXEN_LANE_LAMBDA {
                const V side = hn::And(dot(wx, wy, wz, x, y, z), hn::SignBit(tag));
                try_way(hn::Xor(x, side), hn::Xor(y, side), hn::Xor(z, side));
            };
            const auto square = [&](int i, int k) BOXEN_LANE_LAMBDA {
                return hn::Sub(hn::Mul(splat(probe.longest[i]), load(axes[0][k])),
                               hn::Mul(splat(probe.longest[k]), load(axes[0][i])));
            };
            try_line(square(1, 2), square(2, 0), square(0, 1));
            for (unsigned k = 1; k < 3; ++k) try_line(load(axes[k][0]), load(axes[k][1]), load(axes[k][2]));
            for (const Vec3<T>& normal : probe.normals) {
                if (normal != Vec3<T>{}) try_line(splat(normal.x), splat(normal.y), splat(normal.z));
            }
        }
        const V size = hn::Add(hn::Add(hn::Max(hn::Max(hn::Abs(cx), hn::Abs(cy)), hn::Abs(cz)), load(boxes.halves[0])),
                               hn::Add(load(boxes.halves[1]), load(boxes.halves[2])));
        const V reach = hn::Add(hn::Mul(hn::Add(size, splat(least_probed_size<T>)), splat(placement.stretch)),
                                splat(placement.shift + probe.reach));
        const V underflows = hn::Mul(hn::Add(size, splat(8)), splat(2 * root_of_tiny<T>));
        gap = hn::Sub(gap, hn::Add(hn::Mul(reach, splat(66 * roundoff<T>)), underflows));
        hn::StoreU(
            hn::IfThenElseZero(hn::And(hn::Lt(reach, splat(Ordinary<T>::large)), hn::Gt(gap, hn::Zero(tag))), gap), tag,
            gaps + first);
    }
}

/// The same for any node, whose boxes count as turned if it has no others.
template <Real T>
HWY_NOINLINE void bound_turned_gaps(const GapProbe<T>& probe, const PlacedMesh<T>& mesh, const Node<T>& node, T* gaps) {
    TurnedLanes<T> room;
    for (unsigned lane = 0; node.turned == nowhere && lane < node_width; ++lane)
        room.set(lane, unturned(node.boxes.get(lane)));
    bound_turned_gaps<Across::thin_ways>(probe, node.turned == nowhere ? room : mesh.own.turned[node.turned],
                                         mesh.placement_or_identity(), gaps);
}

/// The lanes that may meet the probe.
template <Real T>
HWY_INLINE unsigned lanes_near(const GapProbe<T>& probe, const PlacedMesh<T>& mesh, const Node<T>& node) {
    T gaps[node_width];
    bound_turned_gaps(probe, mesh, node, gaps);
    return lanes_up_to(gaps, T{0});
}

template <Real T>
HWY_INLINE GapProbe<T> probe_of(const PlacedMesh<T>& mesh, const Node<T>& node, unsigned lane) {
    const Box<T> box = node.boxes.get(lane);
    if (node.turned != nowhere)
        return GapProbe<T>::of(box, mesh.own.turned[node.turned].get(lane), mesh.placement_or_identity());
    return GapProbe<T>::of(box, mesh.placement_or_identity());
}

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
