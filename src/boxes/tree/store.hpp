#pragma once

#include "boxes/store_queries.hpp"
#include "bvh/dynamic/dynamic_bvh.hpp"

namespace boxen::detail {

/// The boxes of a BoxTree, and the walks that answer its queries.
template <Real T>
class TreeStore : public DynamicBvh<T> {
public:
    using DynamicBvh<T>::DynamicBvh;

    static constexpr bool visits_in_order = false;

    [[nodiscard]] const TreeStore& as_tree(const Execution& /*execution*/) const noexcept { return *this; }

    void visit(const Shape<T>& shape, Meter& meter, IndexSink sink) const {
        kernels<TreeKernels, T>().visit(this->view(), shape, sink, meter);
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

    void nearest(const NearestQuery<T>& query, std::vector<Neighbor<T>>& out, Meter& meter) const {
        kernels<TreeKernels, T>().nearest(this->view(), query, out, meter, coherence_of_single_calls());
    }

    void append_hits(const Line<T>& line, Listed /*all*/, std::vector<BoxHit<T>>& hits, Meter& meter) const {
        append_entrances(*this, line, hits, meter);
    }

    void cast(Lines<T> lines, std::span<std::optional<BoxHit<T>>> hits, Meter& meter) const {
        kernels<TreeRayKernels, T>().first_hits(this->view(), lines, hits, meter);
    }

    void cast(Lines<T> lines, std::span<bool> hits, Meter& meter) const {
        kernels<TreeRayKernels, T>().any_hits(this->view(), lines, hits, meter);
    }

    /// Within this tree, if there is no other.
    [[nodiscard]] std::vector<IndexPair> pairs(const TreeStore* other, Touching touching,
                                               const Execution& execution) const;
    void visit_pairs(const TreeStore* other, PairSink sink) const;
};

}  // namespace boxen::detail
