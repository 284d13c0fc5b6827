#pragma once

#include "boxes/kernels.hpp"
#include "bvh/dynamic/dynamic_bvh.hpp"

namespace boxen::detail {

/// The boxes of a BoxTree, and the walks that answer its queries.
template <Real T>
class TreeStore : public DynamicBvh<T> {
public:
    using DynamicBvh<T>::DynamicBvh;

    static constexpr bool visits_in_order = false;

    [[nodiscard]] const TreeStore& as_tree(const Execution& /*execution*/) const noexcept { return *this; }

    void visit(const Shape<T>& shape, IndexSink sink) const {
        kernels<TreeKernels, T>().visit(this->view(), shape, sink);
    }

    void collect(const Line<T>& line, Closest<T>& closest) const {
        Meter meter;
        kernels<TreeRayKernels, T>().collect(this->view(), line, closest, meter, coherence_of_single_calls());
    }

    [[nodiscard]] std::optional<BoxHit<T>> first_hit(const Line<T>& line) const {
        Meter meter;
        return kernels<TreeRayKernels, T>().first_hit(this->view(), line, meter, coherence_of_single_calls());
    }

    void sweep(const Swept<T>& swept, ImpactTime<T> time_of) const {
        Meter meter;
        kernels<TreeKernels, T>().sweep(this->view(), swept, time_of, meter, coherence_of_single_calls());
    }

    void nearest(const NearestQuery<T>& query, std::vector<Neighbor<T>>& out) const {
        Meter meter;
        kernels<TreeKernels, T>().nearest(this->view(), query, out, meter, coherence_of_single_calls());
    }

    void first_hits(Lines<T> lines, std::span<std::optional<BoxHit<T>>> hits, const Execution& execution) const;
    void any_hits(Lines<T> lines, std::span<bool> hits, const Execution& execution) const;
    [[nodiscard]] Lists<BoxHit<T>> all_hits_each(Lines<T> lines, const Execution& execution) const;
    [[nodiscard]] Lists<Index> find_each(std::size_t count, ShapeAt<T> shape_at, const Execution& execution) const;
    [[nodiscard]] Lists<Neighbor<T>> nearest_each(std::span<const Vec3<T>> points, std::size_t k,
                                                  const Execution& execution) const;

    /// Within this tree, if there is no other.
    [[nodiscard]] std::vector<IndexPair> pairs(const TreeStore* other, Touching touching,
                                               const Execution& execution) const;
    void visit_pairs(const TreeStore* other, PairSink sink) const;
};

}  // namespace boxen::detail
