#include "mesh/storage/turned_boxes.hpp"

#include <numeric>

#include "base/sample.hpp"

namespace boxen::detail {
namespace {

/// The second moments of some points about their mean, scaled to a trace of 1. It only shapes a box.
class Covariance {
public:
    template <Real T>
    Covariance(const TriangleLeaf<T>* leaves, std::span<const Index> members) noexcept {
        const Vec3d anchor = widen(leaves[members[0]].get(0).a);
        Vec3d sum;
        double count = 0;
        for_sampled_indices(members.size(), members.size() / 8 + 1, [&](std::size_t i) {
            const TriangleLeaf<T>& leaf = leaves[members[i]];
            for (unsigned lanes = leaf.used(); lanes != 0; count += 3) {
                const auto [a, b, c] = leaf.get(take_lowest(lanes));
                for (const Vec3d& p : {widen(a) - anchor, widen(b) - anchor, widen(c) - anchor}) {
                    sum += p;
                    for (std::size_t k = 0; k < 3; ++k) rows_[k] += p * p[k];
                }
            }
        });
        for (std::size_t k = 0; k < 3; ++k) rows_[k] -= sum * (sum[k] / count);
        rescale();
    }

    /// Square to each other and of unit length to a few roundings, whatever the moments are.
    [[nodiscard]] std::array<Vec3d, 3> principal_axes() const noexcept {
        Covariance power = *this;
        for (int step = 0; step < 5; ++step) power.square();
        const auto& [x, y, z] = power.rows_;
        const Vec3d longest = x.x >= maximum(y.y, z.z) ? x : y.y >= z.z ? y : z;
        const Vec3d u = unit_or(longest, {1, 0, 0});
        const Vec3d v = normalized(cross(u, absolute(u.x) < 0.5 ? Vec3d{1, 0, 0} : Vec3d{0, 1, 0})), w = cross(u, v);
        // The greater eigenvector of what is left in the plane of v and w.
        const double excess = (dot(v, times(v)) - dot(w, times(w))) / 2, mixed = dot(v, times(w));
        const double root = square_root(excess * excess + mixed * mixed);
        const Vec3d second =
            unit_or(excess >= 0 ? v * (root + excess) + w * mixed : v * mixed + w * (root - excess), v);
        return {u, second, cross(u, second)};
    }

private:
    static Vec3d unit_or(const Vec3d& v, const Vec3d& other) noexcept {
        const double squared = dot(v, v);
        return squared > 0x1p-200 && squared < 0x1p200 ? v / square_root(squared) : other;
    }

    [[nodiscard]] Vec3d times(const Vec3d& v) const noexcept {
        return {dot(rows_[0], v), dot(rows_[1], v), dot(rows_[2], v)};
    }

    void square() noexcept {
        rows_ = {times(rows_[0]), times(rows_[1]), times(rows_[2])};
        rescale();
    }

    void rescale() noexcept {
        const double scale = 1 / (rows_[0].x + rows_[1].y + rows_[2].z);
        for (Vec3d& row : rows_) row *= scale;
    }

    std::array<Vec3d, 3> rows_;
};

// Let R be the sum of the box's edges, which bounds the distance of any vertex from the anchor, itself a vertex.
// The axes' dot products are within 19 u of those of an exact frame. A coordinate along an axis has a difference, a
// product and two sums, and errs by under 4.01 u R; the middle of two by 1 u R more. The centre sums three such steps
// along rounded axes, so it is off by under 27 u R and 1.8 u of its own largest coordinate. Either promise of a
// TurnedBox then takes the axes for square, which costs 19 u R. In all that is under 64 u R + 2 u |center|.
template <Real T>
TurnedBox<T> fit_turned_box(const TriangleLeaf<T>* leaves, std::span<const Index> members) noexcept {
    const std::array<Vec3d, 3> axes = Covariance(leaves, members).principal_axes();
    const Vec3<T> anchor = leaves[members[0]].get(0).a;
    TurnedBox<T> box{{}, {narrow<T>(axes[0]), narrow<T>(axes[1]), narrow<T>(axes[2])}, {}};
    BoxLanes<T, triangle_width> ranges{};
    for (const Index member : members) {
        const auto& [x, y, z] = leaves[member].rows;
        for (unsigned n = 0; n < 9; ++n) {
            const unsigned k = n / 3, i = n % 3;
            const Vec3<T> axis = box.axes[k];
            BOXEN_LANEWISE
            for (unsigned lane = 0; lane < triangle_width; ++lane) {
                const T along = (x[i][lane] - anchor.x) * axis.x + (y[i][lane] - anchor.y) * axis.y +
                                (z[i][lane] - anchor.z) * axis.z;
                ranges.rows[k][lane] = minimum(along, ranges.rows[k][lane]);
                ranges.rows[k + 3][lane] = maximum(along, ranges.rows[k + 3][lane]);
            }
        }
    }
    const auto [low, high] = ranges.bounds();
    const Vec3<T> middle = (low + high) / 2, edges = high - low;
    box.center = anchor + (box.axes[0] * middle.x + box.axes[1] * middle.y + box.axes[2] * middle.z);
    const T place = maximum(absolute(box.center.x), maximum(absolute(box.center.y), absolute(box.center.z)));
    const T margin = roundoff<T> * (66 * (edges.x + edges.y + edges.z) + 2 * place) + root_of_tiny<T>;
    box.halves = edges / 2 + Vec3<T>{margin, margin, margin};
    return box;
}

template <Real T>
void append_leaves(BvhView<T> bvh, const Node<T>& node, unsigned lane, std::vector<Index>& members) {
    bvh.all_below(node, lane, [&](Index leaf) {
        members.push_back(leaf);
        return true;
    });
}

/// `members` is room to work in.
template <Real T>
TurnedLanes<T> fit_turned_lanes(BvhView<T> bvh, const TriangleLeaf<T>* leaves, const Node<T>& node,
                                std::vector<Index>& members) {
    TurnedLanes<T> turned{};
    for (unsigned lanes = node.used(); lanes != 0; members.clear()) {
        const unsigned lane = take_lowest(lanes);
        append_leaves(bvh, node, lane, members);
        turned.set(lane, fit_turned_box(leaves, members));
    }
    return turned;
}

template <Real T>
T half_area(const Vec3<T>& edges) noexcept {
    return edges.x * (edges.y + edges.z) + edges.y * edges.z;
}

/// A line through a node meets its lanes as often as their areas say.
template <Real T>
T area_of_lanes(const Node<T>& node) noexcept {
    T sum = 0;
    for (unsigned lanes = node.used(); lanes != 0;) {
        const auto [low, high] = node.boxes.get(take_lowest(lanes));
        sum += half_area(high - low);
    }
    return sum;
}

/// The nodes where a line meets many lanes, and their children.
template <Real T>
std::vector<Index> crowded_nodes(std::span<const Node<T>> nodes) {
    constexpr T most_lanes_met = 4;
    std::vector<Index> found;
    std::vector<bool> is_under_crowded(nodes.size());
    for (Index i = 0; i < nodes.size(); ++i) {
        const auto [low, high] = nodes[i].boxes.bounds();
        const bool is_crowded = area_of_lanes(nodes[i]) > most_lanes_met * half_area(high - low);
        if (is_crowded || is_under_crowded[i]) found.push_back(i);
        for (unsigned lanes = is_crowded ? nodes[i].branches : 0; lanes != 0;)
            is_under_crowded[nodes[i].child[take_lowest(lanes)]] = true;
    }
    return found;
}

/// Calls f(i, members) for each i below the count.
template <class F>
void for_each_with_room(std::size_t count, Executor executor, const F& f) {
    executor.for_pieces(count, 16, [&](std::size_t begin, std::size_t end) {
        std::vector<Index> members;
        for (std::size_t i = begin; i < end; ++i) f(i, members);
    });
}

}  // namespace

template <Real T>
const TurnedBox<T>& turned_box_of(const MeshData<T>& mesh) {
    return mesh.turned_box.get([&] {
        std::vector<Index> members(mesh.leaves.size());
        std::iota(members.begin(), members.end(), 0);
        return fit_turned_box(mesh.leaves.data(), members);
    });
}

template <Real T>
Buffer<TurnedLanes<T>> choose_turned_lanes(std::span<Node<T>> nodes, const TriangleLeaf<T>* leaves, Executor executor) {
    const std::vector<Index> crowded = crowded_nodes<T>(nodes);
    Buffer<TurnedLanes<T>> turned(crowded.size());
    for_each_with_room(crowded.size(), executor, [&](std::size_t i, std::vector<Index>& members) {
        turned[i] = fit_turned_lanes(BvhView<T>(nodes), leaves, nodes[crowded[i]], members);
    });
    Index kept = 0;
    for (std::size_t i = 0; i < crowded.size(); ++i) {
        T area = 0;
        for (unsigned lane = 0; lane < node_width; ++lane) area += half_area(turned[i].get(lane).halves * 2);
        if (!(2 * area < area_of_lanes(nodes[crowded[i]]))) continue;
        nodes[crowded[i]].turned = kept;
        turned[kept++] = turned[i];
    }
    return {turned.begin(), turned.begin() + kept};
}

template <Real T>
Buffer<TurnedLanes<T>> refit_turned_lanes(std::span<const Node<T>> nodes, const TriangleLeaf<T>* leaves,
                                          std::size_t count, Executor executor) {
    Buffer<TurnedLanes<T>> turned(count);
    for_each_with_room(count != 0 ? nodes.size() : 0, executor, [&](std::size_t i, std::vector<Index>& members) {
        if (nodes[i].turned != nowhere)
            turned[nodes[i].turned] = fit_turned_lanes(BvhView<T>(nodes), leaves, nodes[i], members);
    });
    return turned;
}

template const TurnedBox<float>& turned_box_of(const MeshData<float>&);
template const TurnedBox<double>& turned_box_of(const MeshData<double>&);
template Buffer<TurnedLanes<float>> choose_turned_lanes(std::span<Node<float>>, const TriangleLeaf<float>*, Executor);
template Buffer<TurnedLanes<double>> choose_turned_lanes(std::span<Node<double>>, const TriangleLeaf<double>*,
                                                         Executor);
template Buffer<TurnedLanes<float>> refit_turned_lanes(std::span<const Node<float>>, const TriangleLeaf<float>*,
                                                       std::size_t, Executor);
template Buffer<TurnedLanes<double>> refit_turned_lanes(std::span<const Node<double>>, const TriangleLeaf<double>*,
                                                        std::size_t, Executor);

}  // namespace boxen::detail
