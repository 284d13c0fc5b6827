// The leaves of a Mesh for walks along a line.

// Included once for each Highway target.
#if defined(BOXEN_MESH_LEAVES) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_MESH_LEAVES
#undef BOXEN_MESH_LEAVES
#else
#define BOXEN_MESH_LEAVES
#endif

#include <hwy/highway.h>

#include "filters/line_triangles-inl.hpp"
#include "mesh/ray_triangle.hpp"
#include "mesh/view.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

template <Real T, class F>
struct TriangleHits {
    MeshView<T> mesh;
    const F& filter;
    const Line<T>& line;
    Meter& meter;

    /// `sure` lanes are pierced by the endless line.
    [[nodiscard]] HWY_INLINE Verdicts screen(const Node<T>& node, unsigned lanes) const {
        const Verdicts verdicts = LineTriangleFilter<T>(opaque(line)).verdicts(mesh.triangles_of(node));
        return {lanes & verdicts.maybe, verdicts.sure};
    }

    [[nodiscard]] HWY_INLINE std::optional<T> evaluate(const Node<T>& node, unsigned lane, bool is_sure) const {
        const TriangleLanes<T>& triangles = mesh.triangles_of(node);
        if (HWY_UNLIKELY(!is_sure)) {
            meter.add_exact_tests(1);
            if (!ExactPiercing<T>::pierces(line, opaque(triangles).get(lane))) return std::nullopt;
        }
        T t = 0;
        if (!piercing_time(opaque(line), triangles.get(lane), t)) return std::nullopt;
        return t;
    }

    /// A triangle may report this t though it truly lies a little farther.
    [[nodiscard]] HWY_INLINE static T farthest(T t) {
        return t * (t < 0 ? 1 - 2 * time_tolerance<T> : 1 + 2 * time_tolerance<T>);
    }

    /// A triangle is within its box, so it is pierced in range if the line's passage through that box is.
    [[nodiscard]] HWY_INLINE unsigned surely_match(const Node<T>& node, unsigned lanes) const {
        return lanes & lane_bits(node.boxes, [&](auto slice) BOXEN_LANE_LAMBDA { return filter.spans(slice); });
    }

    /// The children of a small subtree mostly hold triangles.
    HWY_INLINE void prefetch_below(const Node<T>& node, unsigned lane) const {
        if (node.count <= 256) prefetch(mesh.triangles[node.child[lane]]);
    }
};

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
