#include "scene/instances/data.hpp"

#include <numeric>

#include "base/errors.hpp"
#include "mesh/shapes/kernels.hpp"

namespace boxen::detail {
namespace {

/// One of the six bounds, signed so that more is farther out.
template <Real T>
T extent_of(const Box<T>& box, int side) noexcept {
    return side < 3 ? -box.min[side] : box.max[side - 3];
}

/// Calls raise(place) for each item below whose box reaches beyond `best`, which that call may raise.
template <Real T, class Raise>
void search_outward(BvhView<T> bvh, const Node<T>& node, const Placement<T>& placement, int side, const T& best,
                    const Raise& raise) noexcept {
    std::pair<T, unsigned> order[node_width];
    for (unsigned lane = 0; lane < node_width; ++lane)
        order[lane] = {has_bit(node.used(), lane) ? extent_of(placement(node.boxes.get(lane)), side) : -inf<T>(), lane};
    for (auto* next = order; (next = std::max_element(order, std::end(order)))->first > best; next->first = -inf<T>()) {
        if (node.is_branch(next->second)) {
            search_outward(bvh, bvh.child(node, next->second), placement, side, best, raise);
        } else {
            raise(bvh.place(node, next->second));
        }
    }
}

template <Real T>
void raise_to_extent(PlacedMesh<T> mesh, int side, T& best) noexcept {
    search_outward(mesh.own.bvh, mesh.own.bvh.root(), *mesh.placement, side, best,
                   [&](Place place) { best = maximum(best, extent_of(hull(mesh.triangle_at(place)), side)); });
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
        frame_ = LocalFrame<T>(placement_, own);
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
    Box<T> box;
    const Node<T>& root = view_.bvh.root();
    for (unsigned lanes = root.used(); lanes != 0;) box = spanning(box, placement_(root.boxes.get(take_lowest(lanes))));
    return box;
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
                       [&](Place place) { raise_to_extent(instances[bvh.item_at(place)].placed(), side, best); });
    });
}

template <Real T>
void SceneData<T>::for_instances_near(const Shape<T>& shape, Meter& meter, FunctionRef<bool(Index)> f) const {
    const auto take = [&](Leaf<T> leaf, unsigned lanes) {
        while (lanes != 0) {
            if (!f(leaf.item(take_lowest(lanes)))) return false;
        }
        return true;
    };
    kernels<MeshShapeKernels, T>().visit(tree.view(), nullptr, shape, take, meter);
}

template class Instance<float>;
template class Instance<double>;
template struct SceneData<float>;
template struct SceneData<double>;

}  // namespace boxen::detail
