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

/// A box around the shape, if it is of a bounded kind.
template <Real T>
std::optional<Box<T>> region_of(const Shape<T>& shape) noexcept {
    const auto bounds = []<class S>(const S& which) -> std::optional<Box<T>> {
        if constexpr (std::same_as<S, Box<T>>) {
            return which;
        } else if constexpr (requires {
                                 { bounds_of(which) } -> std::same_as<Box<T>>;
                             }) {
            return bounds_of(which);
        } else {
            return std::nullopt;
        }
    };
    return std::visit(bounds, shape);
}

}  // namespace

template <Real T>
void visit_triangles(PlacedMesh<T> mesh, const Shape<T>& shape, IndexSink sink, Meter& meter) {
    const auto take = [&](const TriangleLeaf<T>& leaf, unsigned lanes) {
        meter.add_exact_tests(std::popcount(lanes));
        Index found[node_width];
        std::size_t count = 0;
        const auto test_all = [&](const auto& which) {
            while (lanes != 0) {
                const unsigned lane = take_lowest(lanes);
                if (is_found_by(mesh.in_world(leaf.get(lane)), which)) found[count++] = leaf.item(lane);
            }
        };
        std::visit(test_all, shape);
        return count == 0 || sink({found, count});
    };
    const std::optional<Box<T>> region = mesh.own.turned != nullptr ? region_of(shape) : std::nullopt;
    kernels<MeshShapeKernels, T>().visit(mesh, shape, region ? &*region : nullptr, take, meter);
}

template void visit_triangles(PlacedMesh<float>, const Shape<float>&, IndexSink, Meter&);
template void visit_triangles(PlacedMesh<double>, const Shape<double>&, IndexSink, Meter&);

}  // namespace boxen::detail
