#include "bvh/dynamic/neighbor.hpp"

#include "bvh/build/split.hpp"
#include "simd/prefetch.hpp"

// Branch and bound (Bittner, Hapala and Havran, "Fast Insertion-Based Optimization of Bounding Volume Hierarchies",
// 2013). Going only down the branch that grows least would get lost wherever branches overlap, and widen them further.

namespace boxen::detail {
namespace {

/// With a little for length, so that boxes on one line have an area too.
template <Real T>
BOXEN_HOT T padded_area(T x, T y, T z) noexcept {
    const T sum = x + y + z;
    return x * (y + z) + y * z + sum * sum * T{0x1p-12F};
}

/// The area of each lane, before and after it takes in a box. Those of unused lanes mean nothing.
template <Real T>
struct Areas {
    T before[node_width];
    T after[node_width];

    BOXEN_HOT Areas(const Node<T>& node, const Box<T>& box, const Vec3<T>& weights) noexcept {
        BOXEN_LANEWISE
        for (unsigned lane = 0; lane < node_width; ++lane) {
            T own[3];
            T both[3];
            BOXEN_UNROLL
            for (std::size_t axis = 0; axis < 3; ++axis) {
                const T low = node.boxes.rows[axis][lane];
                const T high = node.boxes.rows[axis + 3][lane];
                own[axis] = (high - low) * weights[axis];
                both[axis] = (maximum(high, box.max[axis]) - minimum(low, box.min[axis])) * weights[axis];
            }
            before[lane] = padded_area(own[0], own[1], own[2]);
            after[lane] = padded_area(both[0], both[1], both[2]);
        }
    }
};

}  // namespace

template <Real T>
Place cheapest_neighbor(BvhView<T> bvh, const Box<T>& box, const Units<T>& units) noexcept {
    // A neighbour costs the growth of the nodes above it, and a share of the area that it and the box have together.
    const T share = 0.25F;
    const Vec3<T>& weights = units.weights;
    const T own_area = padded_area((box.max.x - box.min.x) * weights.x, (box.max.y - box.min.y) * weights.y,
                                   (box.max.z - box.min.z) * weights.z);
    struct Branch {
        T growth;
        Index node;
    };
    constexpr unsigned most_visits = 32;
    Branch pending[(most_visits + max_depth) * node_width];
    Branch* end = pending;
    Place best = nowhere;
    T least = inf<T>();
    Branch branch{0, 0};
    for (unsigned visits = 1;; ++visits) {
        const Node<T>& node = bvh.node(branch.node);
        const Areas<T> areas(node, box, weights);
        Branch* const first = end;
        for (unsigned lanes = node.used(); lanes != 0;) {
            const unsigned lane = take_lowest(lanes);
            // A branch that is smaller than the box is a neighbour. One whose area is NaN, being unbounded, is entered.
            if (node.is_branch(lane) && !(areas.before[lane] < own_area)) {
                const T growth = minimum(branch.growth + (areas.after[lane] - areas.before[lane]), largest<T>);
                if (!(growth < least)) continue;
                *end++ = {growth, node.child[lane]};
                prefetch(bvh.child(node, lane));
                if (end - first > 1 && end[-2].growth < growth) std::swap(end[-2], end[-1]);
            } else if (const T cost = minimum(branch.growth + share * areas.after[lane], largest<T>); cost < least) {
                least = cost;
                best = place_of(branch.node, lane);
            }
        }
        if (best != nowhere) {  // From the first leaf on, the branch that has grown least is next.
            end = std::remove_if(pending, end, [&](Branch other) { return other.growth + share * own_area >= least; });
            if (end == pending || visits >= most_visits) return best;
            const auto by_growth = [](Branch a, Branch b) { return a.growth < b.growth; };
            std::iter_swap(end - 1, std::min_element(pending, end, by_growth));
        }
        branch = *--end;
    }
}

template <Real T>
Place shallow_neighbor(BvhView<T> bvh) noexcept {
    // The lightest of eight branches has at most an eighth of the items.
    const Node<T>* node = &bvh.root();
    while (node->branches == (1U << node_width) - 1) {
        const auto by_count = [&](Index a, Index b) { return bvh.node(a).count < bvh.node(b).count; };
        node = &bvh.node(*std::min_element(std::begin(node->child), std::end(node->child), by_count));
    }
    return bvh.place(*node, static_cast<unsigned>(std::countr_zero(node->items != 0 ? node->items : node->branches)));
}

template Place cheapest_neighbor(BvhView<float>, const Box<float>&, const Units<float>&) noexcept;
template Place cheapest_neighbor(BvhView<double>, const Box<double>&, const Units<double>&) noexcept;
template Place shallow_neighbor(BvhView<float>) noexcept;
template Place shallow_neighbor(BvhView<double>) noexcept;

}  // namespace boxen::detail
