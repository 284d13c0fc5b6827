#include "mesh/shapes/leaves.hpp"

#include "mesh/storage/exact_stages.hpp"

namespace boxen::detail {
namespace {

template <Real T, class S>
bool is_found_by(const Triangle<T>& triangle, const S& shape) noexcept {
    if constexpr (std::same_as<S, Box<T>>) {
        return boxen::contains(shape, triangle.a) || intersects(shape, triangle);
    } else if constexpr (std::same_as<S, Line<T>>) {
        return ExactPiercing<T>::pierces(shape, triangle) && ExactPiercing<T>::time(shape, triangle, std::nullopt);
    } else if constexpr (requires { boxen::intersects(triangle, shape); }) {
        return boxen::intersects(triangle, shape);
    } else {
        return false;
    }
}

}  // namespace

template <Real T>
void visit_triangles(PlacedMesh<T> mesh, const Shape<T>& shape, IndexSink sink, Meter& meter) {
    const auto take = [&](Leaf<T> leaf, unsigned lanes) {
        meter.add_exact_tests(std::popcount(lanes));
        Index found[node_width];
        std::size_t count = 0;
        const auto test_all = [&](const auto& which) {
            while (lanes != 0) {
                const unsigned lane = take_lowest(lanes);
                if (is_found_by(mesh.triangle_at(mesh.own.bvh.place(leaf, lane)), which))
                    found[count++] = leaf.item(lane);
            }
        };
        std::visit(test_all, shape);
        return count == 0 || sink({found, count});
    };
    kernels<MeshShapeKernels, T>().visit(mesh.own.bvh, mesh.placement, shape, take, meter);
}

template void visit_triangles(PlacedMesh<float>, const Shape<float>&, IndexSink, Meter&);
template void visit_triangles(PlacedMesh<double>, const Shape<double>&, IndexSink, Meter&);

}  // namespace boxen::detail
