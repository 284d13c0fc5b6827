// Rays against the triangles of a tree.

#include "mesh/ray_triangle.hpp"
#include "mesh/triangle_rows.hpp"
#include "simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/mesh_rays.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "simd/edge_filter-inl.hpp"
#include "simd/line_filter-inl.hpp"
#include "simd/near_first-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {
namespace {

/// The first hit so far.
template <Real T>
struct Search {
    const Node<T>* nodes;
    const TriangleRows<T>* triangles;
    const Line<T>& query;
    ItemHit<T> best = no_hit<T>;
    const TriangleRows<T>* best_rows = nullptr;
    unsigned best_lane = 0;

    /// True if one of the lanes gives a new best. A lane that is `spanned` and surely pierced gives a hit with no time.
    HWY_INLINE bool offer(const Node<T>& node, unsigned lanes, unsigned spanned) {
        const TriangleRows<T>& rows = triangles[&node - nodes];
        const Line<T>& line = opaque(query);
        const auto [maybe, sure] = EdgeFilter<T>(line).verdicts(rows);
        if ((lanes & sure & spanned) != 0) {
            best.index = 0;
            return true;
        }
        bool is_better = false;
        for (lanes &= maybe; lanes != 0;) {
            const unsigned lane = take_lowest(lanes);
            if (HWY_UNLIKELY((sure >> lane & 1) == 0) && !ExactPiercing<T>::pierces(line, opaque(rows).get(lane)))
                continue;
            ItemHit<T> hit{node.child[lane]};
            if (!piercing_time(line, rows.get(lane), hit.t) || !EarlierHit{}(hit, best)) continue;
            best = hit;
            best_rows = &rows;
            best_lane = lane;
            is_better = true;
        }
        return is_better;
    }
};

template <Real T, class F>
struct TriangleVisitor : AlongLine<T, F> {
    Search<T>& search;

    /// The children of a small subtree mostly hold triangles.
    HWY_INLINE void expect(const Node<T>& node, unsigned lane) const {
        if (node.count <= 256) prefetch(search.triangles[node.child[lane]]);
    }
};

template <Real T, class F>
struct FirstHitVisitor : TriangleVisitor<T, F> {
    HWY_INLINE bool take(const Node<T>& node, unsigned lanes, const T* /*keys*/) {
        if (!this->search.offer(node, lanes, 0)) return true;
        // Another triangle may report this t though it truly lies a little farther.
        const T t = this->search.best.t;
        this->end_at(t * (t < 0 ? 1 - 2 * time_tolerance<T> : 1 + 2 * time_tolerance<T>));
        return true;
    }
};

/// Starts with the branch that the line leaves last. On the benchmark's meshes that finds a hit soonest.
template <Real T, class F>
struct AnyHitVisitor : TriangleVisitor<T, F> {
    static constexpr bool has_signed_keys = true;

    HWY_INLINE unsigned reach(const Node<T>& node, T* keys) const {
        return lane_bits(node.boxes, [&](auto slice) BOXEN_LANE_LAMBDA {
            const auto reached = this->filter.maybe(slice);
            slice.store(hn::Neg(this->filter.last(slice)), keys);
            return reached;
        });
    }

    HWY_INLINE bool take(const Node<T>& node, unsigned lanes, const T* /*keys*/) {
        // A triangle is within its box, so it is pierced in range if the line's passage through that box is.
        const auto spans = [&](auto slice) BOXEN_LANE_LAMBDA { return this->filter.spans(slice); };
        return !this->search.offer(node, lanes, lane_bits(node.boxes, spans));
    }
};

template <template <class, class> class Visitor, Real T>
HWY_INLINE void cast(Search<T>& search) {
    Habit& habit = own_habit();
    with_filter<T>(search.query, [&]<class F>(F& filter) BOXEN_LANE_LAMBDA {
        Visitor<T, F> visitor{{AlongLine<T, F>(filter), search}};
        traverse_near_first(search.nodes, visitor, habit);
    });
}

template <Real T>
std::optional<MeshHit<T>> first_hit(const Node<T>* nodes, const TriangleRows<T>* triangles, const Line<T>& line) {
    Search<T> search{nodes, triangles, line};
    cast<FirstHitVisitor>(search);
    if (!is_hit(search.best)) return std::nullopt;
    return mesh_hit(line, search.best_rows->get(search.best_lane), search.best);
}

template <Real T>
bool any_hit(const Node<T>* nodes, const TriangleRows<T>* triangles, const Line<T>& line) {
    Search<T> search{nodes, triangles, line};
    cast<AnyHitVisitor>(search);
    return is_hit(search.best);
}

template <Real T>
constexpr MeshKernels<T> kernels_for{first_hit<T>, any_hit<T>};

BOXEN_KERNEL_TABLE(MeshKernels)

}  // namespace
}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
BOXEN_EXPORT_KERNELS(MeshKernels)
#endif
