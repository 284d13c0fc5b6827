#include <cstring>
#include <numeric>

#include "base/errors.hpp"
#include "bvh/build/build.hpp"
#include "bvh/build/expected_cost.hpp"
#include "mesh/solid/patches.hpp"
#include "mesh/solid/skin.hpp"
#include "mesh/storage/data.hpp"
#include "simd/prefetch.hpp"

namespace boxen::detail {
namespace {

/// The size of each node's bounds, as a share of the root's. bounds_at(node) is asked for children first.
template <class BoundsAt>
std::vector<float> relative_sizes(std::size_t node_count, const BoundsAt& bounds_at) {
    std::vector<double> sizes(node_count);
    for (std::size_t node = node_count; node-- > 0;) sizes[node] = Units<double>{}.size_of(Boxd::from(bounds_at(node)));
    std::vector<float> shares(node_count);
    for (std::size_t node = 0; node < node_count; ++node) shares[node] = static_cast<float>(sizes[node] / sizes[0]);
    return shares;
}

/// By the share of the root's cross-section that each node covers. It is only a hint, so any numbers will do.
template <Real T>
std::array<double, 3> axis_costs(const Nodes<T>& nodes) {
    std::array<double, 3> costs{};
    if (nodes.empty()) return costs;
    const Vec3d whole = Boxd::from(nodes[0].boxes.bounds()).size();
    for (const Node<T>& node : nodes) {
        const Vec3d size = Boxd::from(node.boxes.bounds()).size();
        const auto share = [&](int axis) { return minimum(size[axis] / whole[axis], 1.0); };
        costs[0] += share(1) * share(2);
        costs[1] += share(2) * share(0);
        costs[2] += share(0) * share(1);
    }
    return costs;
}

/// Fills a node's triangles, gives its item lanes their bounds, and empties the others. False if one is not valid.
template <Real T>
BOXEN_HOT bool move_triangles(Node<T>& node, TriangleLanes<T>& triangles, const Faces& faces,
                              std::span<const Vec3<T>> vertices) noexcept {
    // Items fill the low lanes. The others repeat the last, which spares a branch that nothing predicts.
    const auto last = static_cast<unsigned>(std::bit_width(node.items)) - 1;
    TriangleLanes<T> moved;
    for (unsigned lane = 0; lane < node_width; ++lane)
        moved.set(lane, faces.triangle(node.child[std::min(lane, last)], vertices));
    triangles = moved;

    // From `7 - last` on, these raise the lower bound of each lane without an item to infinity.
    static constexpr auto floors = [] {
        std::array<T, 2 * node_width> row{};
        for (unsigned i = 0; i < row.size(); ++i) row[i] = i < node_width ? -stored_infinity<T> : stored_infinity<T>;
        return row;
    }();
    const T* const floor = floors.data() + (node_width - 1 - last);
    T nan_if_invalid[node_width] = {};
    BOXEN_UNROLL
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const auto& [a, b, c] = moved.rows[axis];
        BOXEN_LANEWISE
        for (unsigned lane = 0; lane < node_width; ++lane) {
            node.boxes.rows[axis][lane] = maximum(minimum(minimum(a[lane], b[lane]), c[lane]), floor[lane]);
            node.boxes.rows[axis + 3][lane] = minimum(maximum(maximum(a[lane], b[lane]), c[lane]), -floor[lane]);
            nan_if_invalid[lane] += a[lane] * 0 + b[lane] * 0 + c[lane] * 0;
        }
    }
    return std::reduce(std::begin(nan_if_invalid), std::end(nan_if_invalid)) == 0;
}

}  // namespace

Faces::Faces(std::span<const std::byte> bytes, std::size_t vertices) : vertex_count(vertices) {
    if (bytes.size() % sizeof corners[0] != 0) {
        refuse<std::invalid_argument>("a mesh needs three indices a face, but got " +
                                      std::to_string(bytes.size() / sizeof(Index)) + " indices");
    }
    corners.resize(bytes.size() / sizeof corners[0]);
    for (std::size_t i = 0; i < corners.size(); ++i) {
        std::array<Index, 3>& face = corners[i];
        std::memcpy(face.data(), bytes.data() + i * sizeof face, sizeof face);
        if (std::max({face[0], face[1], face[2]}) >= vertex_count) {
            refuse<std::out_of_range>("face " + std::to_string(i) + " has a vertex index out of range for " +
                                      std::to_string(vertex_count) + " vertices");
        }
    }
}

Faces::~Faces() = default;

template <Real T>
MeshData<T>::MeshData() noexcept = default;

template <Real T>
MeshData<T>::~MeshData() {
    if (is_refitted_) spare_->offer(*this);
}

template <Real T>
MeshData<T>::MeshData(std::span<const Vec3<T>> vertices, std::shared_ptr<const Faces> its_faces,
                      const Execution& execution)
    : faces(std::move(its_faces)), spare_(std::make_shared<SpareArrays<T>>()) {
    Executor::run(execution, [&](Executor executor) { build(vertices, executor); });
    view = {BvhView<T>(nodes), triangles.data()};
}

template <Real T>
MeshData<T>::MeshData(std::span<const Vec3<T>> vertices, const MeshData& source, const Execution& execution)
    : faces(source.faces), spare_(source.spare_) {
    require_length("refitted", faces ? faces->vertex_count : 0, "vertices", vertices.size());
    if (!faces) return;
    Executor::run(execution, [&](Executor executor) {
        if (!refit(vertices, source, executor)) build(vertices, executor);
    });
    is_refitted_ = true;
    view = {BvhView<T>(nodes), triangles.data()};
}

template <Real T>
void MeshData<T>::build(std::span<const Vec3<T>> vertices, Executor executor) {
    drop_arrays();
    invalid.clear();
    {
        const auto bounds_at = [&](std::size_t i) { return bounds_of(faces->triangle(i, vertices)); };
        Items<T> items = make_items<T>(size(), bounds_at, executor);
        nodes = build_tree<T>(items, {Sample::large}, executor);
    }
    std::vector<Place> places(size(), nowhere);
    triangles.resize(nodes.size());
    for_each_lane<T>(nodes, executor, [&](Index node, unsigned lane) {
        if (nodes[node].is_branch(lane)) return;
        const Index index = nodes[node].child[lane];
        places[index] = place_of(node, lane);
        if (lane == 0) triangles[node] = {};
        triangles[node].set(lane, faces->triangle(index, vertices));
    });
    for (Index index = 0; index < size(); ++index) {
        if (places[index] == nowhere) invalid.emplace_back(index, faces->triangle(index, vertices));
    }
    auto sizes = relative_sizes(nodes.size(), [&](std::size_t node) { return nodes[node].boxes.bounds(); });
    layout = std::make_shared<Layout>(Layout{std::move(places), std::move(sizes), axis_costs(nodes)});
}

/// False if a triangle has become valid or stopped being so, or if the tree would be slow.
template <Real T>
bool MeshData<T>::refit(std::span<const Vec3<T>> vertices, const MeshData& source, Executor executor) {
    layout = source.layout;
    invalid = source.invalid;
    for (auto& [index, triangle] : invalid) {
        triangle = faces->triangle(index, vertices);
        if (is_valid(triangle)) return false;
    }
    spare_->lend(*this);
    if (nodes.size() != source.nodes.size()) drop_arrays();
    nodes.resize(source.nodes.size());
    triangles.resize(nodes.size());
    // So that the passes after the first need not fetch the leaves again.
    struct Summary {
        Box<T> bounds;
        Index count;
        bool is_leaf;
    };
    Buffer<Summary> summaries(nodes.size());
    std::atomic<bool> are_valid = true;
    executor.for_pieces(nodes.size(), 1024, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            // A node leads to faces, and those to vertices, all scattered in memory. Each is asked for in its turn.
            // Every child is below the number of faces, be it a face, a node or unused.
            if (i + 12 < nodes.size()) {
                prefetch(source.nodes[i + 12].child);
                for (const Index child : source.nodes[i + 6].child) prefetch(faces->corners[child]);
                for (const Index child : source.nodes[i + 2].child) {
                    for (const Index corner : faces->corners[child]) prefetch(vertices[corner]);
                }
                prefetch(nodes[i + 2]);
                prefetch(triangles[i + 2]);
            }
            Node<T>& node = nodes[i];
            node.link_as(source.nodes[i]);
            if (node.items == 0) {
                node.boxes.clear();
            } else if (!move_triangles(node, triangles[i], *faces, vertices)) {
                are_valid = false;
            }
            summaries[i] = {node.boxes.bounds(), node.count, node.branches == 0};
        }
    });
    if (!are_valid || nodes.empty()) return are_valid;

    const std::vector<float> sizes = relative_sizes(nodes.size(), [&](std::size_t i) {
        Node<T>& node = nodes[i];
        if (summaries[i].is_leaf) return summaries[i].bounds;
        for (unsigned lanes = node.branches; lanes != 0;) {
            const unsigned lane = take_lowest(lanes);
            node.boxes.set(lane, summaries[node.child[lane]].bounds);
        }
        return summaries[i].bounds = node.boxes.bounds();
    });
    ExpectedCost cost(nodes[0].count);
    for (std::size_t i = 0; i < nodes.size(); ++i) cost.add_node(summaries[i].count, layout->built_sizes[i], sizes[i]);
    // A mere turn can double the cost of any tree, and a build takes as long as thirty refits.
    return cost.stays_within(4);
}

template <Real T>
std::size_t MeshData<T>::memory_bytes() const noexcept {
    if (!faces) return 0;
    const auto bytes_made = [](const auto& once) { return once.peek() != nullptr ? once.peek()->memory_bytes() : 0; };
    return bytes_held(nodes) + bytes_held(triangles) + bytes_held(invalid) + bytes_held(faces->corners) +
           bytes_held(layout->places) + bytes_held(layout->built_sizes) + bytes_made(faces->patches) +
           bytes_made(boundary) + bytes_made(solid) + bytes_made(skin);
}

template <Real T>
Triangle<T> MeshData<T>::triangle(Index index) const noexcept {
    if (const Place place = layout->places[index]; place != nowhere) return view.triangle_at(place);
    return std::partition_point(invalid.begin(), invalid.end(), [&](const auto& other) { return other.first < index; })
        ->second;
}

template struct MeshData<float>;
template struct MeshData<double>;

}  // namespace boxen::detail
