#include "scene/instances/solids.hpp"

#include <unordered_set>

namespace boxen::detail {

template <Real T>
InsideTest<T> inside_test_of(const Instance<T>& instance, const Execution& execution) {
    const Solid<T>& solid = solid_of(instance.walked(), execution);
    const WeightedMesh<T> mesh = solid.weighted(instance.placed());
    if (!solid.boundary)
        return {instance.walked(), mesh, nullptr, solid.bounds.is_empty() ? Box<T>{} : (*mesh.placement)(solid.bounds)};
    const auto& [boundary, bounds] = instance.open_solid.get([&] {
        UnmatchedEdges<T> edges = solid.open_edges;
        for (Vec3<T>& point : edges.points) point = (*mesh.placement)(point);
        return typename Instance<T>::OpenSolid{Boundary<T>(std::move(edges), execution), instance.bounds()};
    });
    return {instance.walked(), mesh, &boundary, bounds};
}

template <Real T>
bool scene_contains(const SceneData<T>& scene, const Vec3<T>& point, Meter& meter) {
    bool is_held = false;
    if (!is_valid(point)) return false;
    scene.for_instances_near(Box<T>{point, point}, meter, [&](Index instance) {
        is_held = inside_test_of(scene.instances[instance], meter.nested()).contains(point, meter);
        return !is_held;
    });
    return is_held;
}

template <Real T>
void prepare_solids(const SceneData<T>& scene, std::span<const Index> instances, const Execution& execution) {
    std::vector<const MeshData<T>*> meshes;
    std::unordered_set<const MeshData<T>*> listed;
    for (const Index instance : instances) {
        const MeshData<T>& mesh = scene.instances[instance].walked();
        if (mesh.solid.peek() == nullptr && listed.insert(&mesh).second) meshes.push_back(&mesh);
    }
    Executor::run(execution, [&](Executor executor) {
        const auto for_each = [&](const auto& items, const auto& prepare) {
            executor.for_pieces(items.size(), items.size() / 1024 + 1, 0.5, [&](std::size_t begin, std::size_t end) {
                for (Meter meter(executor); begin < end; ++begin) prepare(items[begin], meter.nested());
            });
        };
        for_each(meshes, [](const MeshData<T>* mesh, const Execution& nested) { solid_of(*mesh, nested); });
        for_each(instances, [&](Index i, const Execution& nested) { inside_test_of(scene.instances[i], nested); });
    });
}

template InsideTest<float> inside_test_of(const Instance<float>&, const Execution&);
template InsideTest<double> inside_test_of(const Instance<double>&, const Execution&);
template bool scene_contains(const SceneData<float>&, const Vec3f&, Meter&);
template bool scene_contains(const SceneData<double>&, const Vec3d&, Meter&);
template void prepare_solids(const SceneData<float>&, std::span<const Index>, const Execution&);
template void prepare_solids(const SceneData<double>&, std::span<const Index>, const Execution&);

}  // namespace boxen::detail
