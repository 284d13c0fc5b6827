#include "mesh/storage/data.hpp"

#include <numeric>

#include "base/errors.hpp"
#include "bvh/build/expected_cost.hpp"
#include "bvh/ordinary.hpp"
#include "mesh/solid/patches.hpp"
#include "mesh/solid/skin.hpp"
#include "mesh/storage/leaves.hpp"
#include "mesh/storage/turned_boxes.hpp"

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

/// By the share of the root's cross-section that each lane covers. It is only a hint, so any numbers will do.
template <Real T>
std::array<double, 3> axis_costs(const Nodes<T>& nodes) {
    if (nodes.empty()) return {};
    const auto [low, high] = nodes[0].boxes.bounds();
    const Vec3<T> scale{1 / (high.x - low.x), 1 / (high.y - low.y), 1 / (high.z - low.z)};
    T sums[3][node_width] = {};
    for (const Node<T>& node : nodes) {
        BOXEN_LANEWISE
        for (unsigned lane = 0; lane < node_width; ++lane) {
            const auto share = [&](unsigned k) {
                return maximum(minimum((node.boxes.rows[k + 3][lane] - node.boxes.rows[k][lane]) * scale[k], T{1}),
                               T{0});
            };
            sums[0][lane] += share(1) * share(2);
            sums[1][lane] += share(2) * share(0);
            sums[2][lane] += share(0) * share(1);
        }
    }
    const auto total = [&](int axis) { return std::accumulate(std::begin(sums[axis]), std::end(sums[axis]), 1.0); };
    return {total(0), total(1), total(2)};
}

}  // namespace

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
    Executor::run(execution, [&](Executor executor) { build({faces->corners, vertices}, executor); });
    for (const Index vertex : faces->unused) unused_vertices.push_back(vertices[vertex]);
    make_view();
}

template <Real T>
MeshData<T>::MeshData(std::span<const Vec3<T>> vertices, const MeshData& source, const Execution& execution)
    : faces(source.faces), spare_(source.spare_) {
    require_length("refitted", faces ? faces->vertex_count : 0, "vertices", vertices.size());
    if (!faces) return;
    Executor::run(execution, [&](Executor executor) {
        const IndexedTriangles<T> triangles{faces->corners, vertices};
        if (!refit(triangles, source, executor)) build(triangles, executor);
    });
    for (const Index vertex : faces->unused) unused_vertices.push_back(vertices[vertex]);
    is_refitted_ = true;
    make_view();
}

template <Real T>
void MeshData<T>::make_view() noexcept {
    const BvhView<T> bvh(nodes);
    view = {bvh, leaves.data(), turned.empty() ? nullptr : turned.data(), Ordinary<T>::holds(bvh.bounds())};
}

template <Real T>
void MeshData<T>::build(IndexedTriangles<T> triangles, Executor executor) {
    drop_arrays();
    invalid.clear();
    Buffer<Place> places;
    LeafSummaries<T> summaries = make_leaves(triangles, leaves, places, executor);
    nodes = build_tree<T>(summaries.bounds, {Sample::large}, executor);
    for (auto next = places.begin(); (next = std::find(next, places.end(), nowhere)) != places.end(); ++next) {
        const auto index = static_cast<Index>(next - places.begin());
        invalid.emplace_back(index, triangles[index]);
    }
    make_view();
    auto sizes = relative_sizes(nodes.size(), [&](std::size_t i) {
        Node<T>& node = nodes[i];
        node.lowest = nowhere;
        for (unsigned lanes = node.used(); lanes != 0;) {
            const unsigned lane = take_lowest(lanes);
            const Index child = node.child[lane];
            node.lowest = std::min(node.lowest, node.is_branch(lane) ? nodes[child].lowest : summaries.lowest[child]);
        }
        return node.boxes.bounds();
    });
    if (view.is_ordinary) turned = choose_turned_lanes<T>(nodes, leaves.data(), executor);
    layout = std::make_shared<Layout>(Layout{std::move(places), std::move(sizes), axis_costs(nodes)});
}

/// False if a triangle has become valid or stopped being so, or if the tree would be slow.
template <Real T>
bool MeshData<T>::refit(IndexedTriangles<T> triangles, const MeshData& source, Executor executor) {
    layout = source.layout;
    invalid = source.invalid;
    for (auto& [index, triangle] : invalid) {
        triangle = triangles[index];
        if (is_valid(triangle)) return false;
    }
    spare_->lend(*this);
    if (nodes.size() != source.nodes.size() || leaves.size() != source.leaves.size()) drop_arrays();
    nodes.resize(source.nodes.size());
    leaves.resize(source.leaves.size());
    Items<T> leaf_bounds(leaves.size());
    std::atomic<bool> are_valid = true;
    executor.for_pieces(leaves.size(), 4096, [&](std::size_t begin, std::size_t end) {
        if (!kernels<MeshLeafKernels, T>().move(triangles, std::span(source.leaves).subspan(begin, end - begin),
                                                &leaves[begin], &leaf_bounds[begin]))
            are_valid = false;
    });
    if (!are_valid || nodes.empty()) return are_valid;

    std::vector<Box<T>> node_bounds(nodes.size());
    const std::vector<float> sizes = relative_sizes(nodes.size(), [&](std::size_t i) {
        Node<T>& node = nodes[i];
        node.link_as(source.nodes[i]);
        node.boxes.clear();
        for (unsigned lanes = node.used(); lanes != 0;) {
            const unsigned lane = take_lowest(lanes);
            const Box<T> box =
                node.is_branch(lane) ? node_bounds[node.child[lane]] : leaf_bounds[node.child[lane]].box();
            node.boxes.set(lane, box);
            node_bounds[i] = spanning(node_bounds[i], box);
        }
        return node_bounds[i];
    });
    ExpectedCost cost(nodes[0].count);
    for (std::size_t i = 0; i < nodes.size(); ++i) cost.add_node(nodes[i].count, layout->built_sizes[i], sizes[i]);
    // A mere turn can double the cost of any tree, and a build takes as long as ten refits.
    if (!cost.stays_within(4) || (!source.turned.empty() && !Ordinary<T>::holds(node_bounds[0]))) return false;
    turned = refit_turned_lanes<T>(nodes, leaves.data(), source.turned.size(), executor);
    return true;
}

template <Real T>
std::size_t MeshData<T>::memory_bytes() const noexcept {
    if (!faces) return 0;
    const auto bytes_made = [](const auto& once) { return once.peek() != nullptr ? once.peek()->memory_bytes() : 0; };
    return bytes_held(nodes) + bytes_held(leaves) + bytes_held(turned) + bytes_held(invalid) +
           bytes_held(unused_vertices) + bytes_held(faces->unused) + bytes_held(faces->corners) +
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
