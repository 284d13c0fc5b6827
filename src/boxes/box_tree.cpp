#include "boxen/box_tree.hpp"

#include "boxen/detail/long_calls.hpp"
#include "boxes/shared_verbs.hpp"
#include "bvh/dynamic_bvh.hpp"
#include "walks/sorted_pairs.hpp"

namespace boxen {
namespace detail {

template <Real T>
class TreeStore : public DynamicBvh<T> {
public:
    using DynamicBvh<T>::DynamicBvh;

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

    static constexpr bool visits_in_order = false;
};

template class BoxContainer<float, TreeStore<float>>;
template class BoxContainer<double, TreeStore<double>>;

std::string first_broken_invariant(const BoxTree<float>& tree) {
    return tree.store().first_broken_invariant();
}

std::string first_broken_invariant(const BoxTree<double>& tree) {
    return tree.store().first_broken_invariant();
}

template <Real T>
BoxTree<T> TreeCalls<T>::build(std::span<const Box<T>> boxes, const Execution& execution) {
    require_within_limit(boxes.size());
    Tree tree;
    tree.build(boxes, execution);
    return tree;
}

template <Real T>
void TreeCalls<T>::refit(Tree& tree, std::span<const Box<T>> boxes, const Execution& execution) {
    tree.refit_boxes(boxes, execution);
}

template <Real T>
void TreeCalls<T>::first_hits(const Tree& tree, Lines<T> lines, std::span<std::optional<BoxHit<T>>> hits,
                              const Execution& execution) {
    answer_each("first_hits", lines, hits, execution, [&](Lines<T> some, auto results, Meter& meter) {
        kernels<TreeRayKernels, T>().first_hits(tree.store().view(), some, results, meter);
    });
}

template <Real T>
void TreeCalls<T>::any_hits(const Tree& tree, Lines<T> lines, std::span<bool> hits, const Execution& execution) {
    answer_each("any_hits", lines, hits, execution, [&](Lines<T> some, auto results, Meter& meter) {
        kernels<TreeRayKernels, T>().any_hits(tree.store().view(), some, results, meter);
    });
}

template <Real T>
Lists<BoxHit<T>> TreeCalls<T>::all_hits_each(const Tree& tree, Lines<T> lines, const Execution& execution) {
    const auto write = [&](std::size_t begin, std::size_t end, auto& writer, Meter& meter) {
        const TreeStore<T>& store = tree.store();
        kernels<TreeRayKernels, T>().all_hits_each(store.view(), store.places(), lines.subspan(begin, end - begin),
                                                   writer, meter);
    };
    return list_each<BoxHit<T>>(lines.size(), execution, write);
}

template <Real T>
Lists<Index> TreeCalls<T>::find_each(const Tree& tree, std::size_t count, ShapeAt<T> shape_at,
                                     const Execution& execution) {
    return list_each<Index>(count, execution, [&](std::size_t begin, std::size_t end, auto& writer, Meter& meter) {
        kernels<TreeKernels, T>().find_each(tree.store().view(), tree.size(), shape_at, begin, end, writer, meter);
    });
}

template <Real T>
Lists<Neighbor<T>> TreeCalls<T>::nearest_each(const Tree& tree, std::span<const Vec3<T>> points, std::size_t k,
                                              const Execution& execution) {
    const auto write = [&](std::size_t begin, std::size_t end, auto& writer, Meter& meter) {
        kernels<TreeKernels, T>().nearest_each(tree.store().view(), points.subspan(begin, end - begin), k, writer,
                                               meter);
    };
    return list_each<Neighbor<T>>(points.size(), execution, write);
}

template <Real T>
std::vector<IndexPair> TreeCalls<T>::pairs(const Tree& tree, const Tree* other, const Execution& execution) {
    const auto side = [](const Tree& which) { return PairSide<T>{which.store().view(), which.size()}; };
    const auto run = kernels<TreeKernels, T>().pairs;
    return sorted_pairs<T>(side(tree), side(other != nullptr ? *other : tree), other == nullptr, run, execution);
}

template struct TreeCalls<float>;
template struct TreeCalls<double>;

}  // namespace detail

template <Real T>
std::vector<Neighbor<T>> BoxTree<T>::nearest(const Vec3<T>& point, std::size_t k) const {
    std::vector<Neighbor<T>> found;
    nearest(point, k, found);
    return found;
}

template <Real T>
void BoxTree<T>::nearest(const Vec3<T>& point, std::size_t k, std::vector<Neighbor<T>>& out) const {
    using namespace detail;
    out.clear();
    Meter meter;
    kernels<TreeKernels, T>().nearest(this->store().view(), point, k, out, meter, coherence_of_single_calls());
}

template <Real T>
Lists<Neighbor<T>> BoxTree<T>::nearest_to_points(std::span<const Vec3<T>> points, std::size_t k,
                                                 unsigned threads) const {
    return detail::TreeCalls<T>::nearest_each(*this, points, k, {threads});
}

template <Real T>
Lists<Index> BoxTree<T>::find_indexed(std::size_t count, detail::ShapeAt<T> shape_at, unsigned threads) const {
    return detail::TreeCalls<T>::find_each(*this, count, shape_at, {threads});
}

template <Real T>
void BoxTree<T>::first_hits(std::span<const Ray<T>> rays, std::span<std::optional<BoxHit<T>>> hits,
                            unsigned threads) const {
    detail::TreeCalls<T>::first_hits(*this, rays, hits, {threads});
}

template <Real T>
void BoxTree<T>::first_hits(std::span<const Segment<T>> segments, std::span<std::optional<BoxHit<T>>> hits,
                            unsigned threads) const {
    detail::TreeCalls<T>::first_hits(*this, segments, hits, {threads});
}

template <Real T>
void BoxTree<T>::any_hits(std::span<const Ray<T>> rays, std::span<bool> hits, unsigned threads) const {
    detail::TreeCalls<T>::any_hits(*this, rays, hits, {threads});
}

template <Real T>
void BoxTree<T>::any_hits(std::span<const Segment<T>> segments, std::span<bool> hits, unsigned threads) const {
    detail::TreeCalls<T>::any_hits(*this, segments, hits, {threads});
}

template <Real T>
Lists<BoxHit<T>> BoxTree<T>::all_hits_each(std::span<const Ray<T>> rays, unsigned threads) const {
    return detail::TreeCalls<T>::all_hits_each(*this, rays, {threads});
}

template <Real T>
Lists<BoxHit<T>> BoxTree<T>::all_hits_each(std::span<const Segment<T>> segments, unsigned threads) const {
    return detail::TreeCalls<T>::all_hits_each(*this, segments, {threads});
}

template <Real T>
std::vector<std::pair<Index, Index>> BoxTree<T>::pairs(unsigned threads) const {
    return detail::TreeCalls<T>::pairs(*this, nullptr, {threads});
}

template <Real T>
std::vector<std::pair<Index, Index>> BoxTree<T>::pairs(const BoxTree& other, unsigned threads) const {
    return detail::TreeCalls<T>::pairs(*this, &other, {threads});
}

template <Real T>
void BoxTree<T>::visit_pairs(const BoxTree* other, detail::PairSink sink) const {
    using namespace detail;
    const PairSearch<T> search{this->store().view(), (other != nullptr ? other : this)->store().view(),
                               other == nullptr, sink};
    const PairTask whole = PairTask::whole(other == nullptr);
    Meter meter;
    kernels<TreeKernels, T>().pairs(search, {&whole, 1}, meter);
}

template class BoxTree<float>;
template class BoxTree<double>;

}  // namespace boxen
