#include "scene/instances/data.hpp"

#include <numeric>

#include "base/errors.hpp"
#include "mesh/shapes/kernels.hpp"

namespace boxen::detail {
namespace {

/// Calls raise(lane, extent) for each lane whose placed box reaches beyond `best`, which that call may raise. An extent
/// is one of the six bounds, signed so that more is farther out.
template <Real T, class Raise>
void search_outward(const Node<T>& node, const Placement<T>& placement, int side, const T& best,
                    const Raise& raise) noexcept {
    const unsigned highs = placement.negatives[side % 3] ^ (side < 3 ? 0 : 7);
    const auto row = [&](unsigned k) { return node.boxes.rows[k + 3 * (highs >> k & 1)]; };
    const T *const x = row(0), *const y = row(1), *const z = row(2), sign = side < 3 ? -1 : 1;
    T extents[node_width];
    BOXEN_LANEWISE
    for (unsigned lane = 0; lane < node_width; ++lane)
        extents[lane] = sign * placement.coordinate(side % 3, x[lane], y[lane], z[lane]);
    for (unsigned lanes = node.used(); lanes != 0;) {
        unsigned left = lanes, outmost = take_lowest(left);
        while (left != 0) {
            const unsigned lane = take_lowest(left);
            outmost = extents[lane] > extents[outmost] ? lane : outmost;
        }
        if (extents[outmost] <= best) return;
        raise(outmost, extents[outmost]);
        lanes ^= 1U << outmost;
    }
}

/// The same down to the items, with raise(item).
template <Real T, class Raise>
void search_outward(BvhView<T> bvh, const Node<T>& node, const Placement<T>& placement, int side, const T& best,
                    const Raise& raise) noexcept {
    search_outward(node, placement, side, best, [&](unsigned lane, T /*extent*/) {
        node.is_branch(lane) ? search_outward(bvh, bvh.child(node, lane), placement, side, best, raise)
                             : raise(Leaf<T>(node).item(lane));
    });
}

template <Real T>
void raise_to_extent(PlacedMesh<T> mesh, int side, T& best) noexcept {
    search_outward(mesh.own.bvh, mesh.own.bvh.root(), *mesh.placement, side, best, [&](Index leaf) {
        const auto& [x, y, z] = mesh.own.leaves[leaf].rows;
        for (unsigned n = 0; n < 3 * triangle_width; ++n) {
            const unsigned i = n / triangle_width, lane = n - i * triangle_width;
            const T at = mesh.placement->coordinate(side % 3, x[i][lane], y[i][lane], z[i][lane]);
            best = maximum(best, side < 3 ? -at : at);
        }
    });
}

/// From raise(side, best).
template <Real T, class Raise>
Box<T> box_of_extents(const Raise& raise) noexcept {
    T extents[6];
    for (int side = 0; side < 6; ++side) raise(side, extents[side] = -inf<T>());
    if (extents[0] == -inf<T>()) return {};
    return {{-extents[0], -extents[1], -extents[2]}, {extents[3], extents[4], extents[5]}};
}

}  // namespace

template <Real T>
Instance<T>::Instance(const Mesh<T>& mesh, const Mat4<T>& matrix) : placement_(matrix), mesh_(mesh) {
    if (!is_valid(matrix)) refuse<std::invalid_argument>("an instance needs a matrix that is finite");
    if (!matrix.is_affine())
        refuse<std::invalid_argument>(
            "an instance needs an affine matrix, whose last row is 0, 0, 0, 1; is it transposed?");
    const auto row = [&](int i) { return Vec3<T>{matrix(i, 0), matrix(i, 1), matrix(i, 2)}; };
    const Vec3<T> zero;
    handedness_ = detail::handedness(Arrow{row(0), zero}, Arrow{row(1), zero}, Arrow{row(2), zero});
    const Box<T> own = mesh.bounds();
    if (own.is_empty()) return;
    if (const Box<T> placed = placement_(own); is_valid(placed.min) && is_valid(placed.max)) {
        if (Ordinary<T>::holds(own) && Ordinary<T>::holds(placed)) frame_ = LocalFrame<T>(placement_, own);
    } else {
        std::vector<Vec3<T>> vertices;
        for (Index index = 0; index < mesh.size(); ++index) {
            const auto [a, b, c] = triangle(index);
            vertices.insert(vertices.end(), {a, b, c});
        }
        std::vector<Index> corners(vertices.size());
        std::iota(corners.begin(), corners.end(), 0);
        baked_ = std::make_shared<Baked>(Baked{Mesh<T>(vertices, corners), matrix});
        placement_ = {};
    }
    view_ = walked().view;
}

template <Real T>
const MeshData<T>& Instance<T>::walked() const noexcept {
    return data_of(baked_ ? baked_->mesh : mesh_);
}

template <Real T>
Box<T> Instance<T>::loose_bounds() const noexcept {
    const BvhView<T> bvh = view_.bvh;
    return box_of_extents<T>([&](int side, T& best) {
        search_outward(bvh.root(), placement_, side, best, [&](unsigned lane, T extent) {
            if (!bvh.root().is_branch(lane)) {
                best = extent;
            } else {
                search_outward(bvh.child(bvh.root(), lane), placement_, side, best,
                               [&](unsigned /*lane*/, T own) { best = own; });
            }
        });
    });
}

template <Real T>
Box<T> Instance<T>::bounds() const noexcept {
    return box_of_extents<T>([&](int side, T& best) { raise_to_extent(placed(), side, best); });
}

template <Real T>
const Instance<T>& SceneData<T>::at(std::size_t instance) const {
    require_index(instance, instances.size());
    if (removed.has(instance)) refuse<std::out_of_range>("instance " + std::to_string(instance) + " was removed");
    return instances[instance];
}

template <Real T>
Box<T> SceneData<T>::bounds() const noexcept {
    const BvhView<T> bvh = tree.view();
    return box_of_extents<T>([&](int side, T& best) {
        search_outward(bvh, bvh.root(), {}, side, best,
                       [&](Index instance) { raise_to_extent(instances[instance].placed(), side, best); });
    });
}

template <Real T>
void SceneData<T>::for_instances_near(const Shape<T>& shape, Meter& meter, FunctionRef<bool(Index)> f) const {
    kernels<MeshShapeKernels, T>().visit_items(tree.view(), shape, f, meter);
}

template class Instance<float>;
template class Instance<double>;
template struct SceneData<float>;
template struct SceneData<double>;

}  // namespace boxen::detail
