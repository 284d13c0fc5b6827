#include "boxen/scene.hpp"

#include <unordered_set>

#include "base/errors.hpp"
#include "bvh/traverse/point_order.hpp"
#include "mesh/pairs/mesh_pairs.hpp"
#include "mesh/rays/leaving.hpp"
#include "mesh/shapes/leaves.hpp"
#include "mesh/storage/exact_stages.hpp"
#include "scene/clashes/clashes.hpp"
#include "scene/instances/solids.hpp"

namespace boxen {
namespace detail {
namespace {

template <Real T>
MeshPair<T> pair_in(const Scene<T>& scene, std::size_t a, std::size_t b) {
    return {data_of(scene).at(a).placed(), data_of(scene).at(b).placed()};
}

}  // namespace
}  // namespace detail

template <Real T>
Scene<T>::Scene() noexcept = default;

template <Real T>
Scene<T>::Scene(const Scene& other) : data_(std::make_unique<detail::SceneData<T>>(detail::data_of(other))) {}

template <Real T>
Scene<T>::Scene(Scene&& other) noexcept = default;

template <Real T>
Scene<T>& Scene<T>::operator=(const Scene& other) {
    if (this != &other) data_ = std::make_unique<detail::SceneData<T>>(detail::data_of(other));
    return *this;
}

template <Real T>
Scene<T>& Scene<T>::operator=(Scene&& other) noexcept = default;

template <Real T>
Scene<T>::~Scene() = default;

template <Real T>
Index Scene<T>::insert(const Mesh<T>& mesh, const Mat4<T>& matrix) {
    detail::Instance<T> instance(mesh, matrix);
    if (!data_) data_ = std::make_unique<detail::SceneData<T>>();
    auto& [instances, tree, removed, may_have_mirrored] = *data_;
    may_have_mirrored |= instance.handedness() < 0;
    if (removed.empty()) {
        detail::require_within_limit(size() + 1);
        removed.raise_limit_to(size() + 1);
        if (instances.size() == instances.capacity()) instances.reserve(2 * size() + 1);
        tree.append(instance.loose_bounds());
        instances.push_back(std::move(instance));
        return static_cast<Index>(size() - 1);
    }
    const Index index = removed.lowest();
    tree.set(index, instance.loose_bounds());
    instances[index] = std::move(instance);
    removed.remove(index);
    return index;
}

template <Real T>
void Scene<T>::update(std::size_t instance, const Mat4<T>& matrix) {
    detail::Instance<T> moved(detail::data_of(*this).at(instance).mesh(), matrix);
    data_->tree.set(static_cast<Index>(instance), moved.loose_bounds());
    data_->may_have_mirrored |= moved.handedness() < 0;
    data_->instances[instance] = std::move(moved);
}

template <Real T>
void Scene<T>::remove(std::size_t instance) {
    static_cast<void>(detail::data_of(*this).at(instance));
    data_->tree.set(static_cast<Index>(instance), Box<T>{});
    data_->instances[instance] = {};
    data_->removed.add(instance);
}

template <Real T>
std::size_t Scene<T>::size() const noexcept {
    return detail::data_of(*this).instances.size();
}

template <Real T>
std::size_t Scene<T>::memory_bytes() const {
    std::size_t bytes = detail::bytes_held(detail::data_of(*this).instances) +
                        detail::data_of(*this).tree.memory_bytes() + detail::data_of(*this).removed.memory_bytes();
    std::unordered_set<const detail::MeshData<T>*> counted;
    for (const detail::Instance<T>& instance : detail::data_of(*this).instances) {
        for (const auto* mesh : {&detail::data_of(instance.mesh()), &instance.walked()})
            bytes += counted.insert(mesh).second ? mesh->memory_bytes() : 0;
        if (const auto* const open = instance.open_solid.peek()) bytes += open->boundary.memory_bytes();
    }
    return bytes;
}

template <Real T>
bool Scene<T>::is_removed(std::size_t instance) const {
    detail::require_index(instance, size());
    return detail::data_of(*this).removed.has(instance);
}

template <Real T>
Mesh<T> Scene<T>::mesh(std::size_t instance) const {
    return detail::data_of(*this).at(instance).mesh();
}

template <Real T>
Mat4<T> Scene<T>::matrix(std::size_t instance) const {
    return detail::data_of(*this).at(instance).matrix();
}

template <Real T>
Triangle<T> Scene<T>::triangle(std::size_t instance, std::size_t index) const {
    detail::require_index(index, detail::data_of(*this).at(instance).mesh().size());
    return detail::data_of(*this).instances[instance].triangle(static_cast<Index>(index));
}

template <Real T>
Box<T> Scene<T>::bounds() const noexcept {
    return detail::data_of(*this).bounds();
}

template <Real T>
Box<T> Scene<T>::bounds(std::size_t instance) const {
    return detail::data_of(*this).at(instance).bounds();
}

template <Real T>
Ray<T> Scene<T>::ray_from(std::size_t instance, std::size_t index, const Vec3<T>& point,
                          const Vec3<T>& direction) const {
    const detail::SceneData<T>& scene = detail::data_of(*this);
    const auto triangles_near = [&](const Box<T>& box, detail::TakeTriangle<T> take) {
        detail::Meter meter;
        scene.for_instances_near(box, meter, [&](Index near) {
            detail::for_triangles_near<T>(scene.instances[near].placed(), box, meter, take);
            return true;
        });
    };
    return {detail::origin_in_view<T>(triangle(instance, index), point, direction, triangles_near), direction};
}

template <Real T>
bool Scene<T>::contains(const Vec3<T>& point) const {
    detail::Meter meter;
    return detail::scene_contains(detail::data_of(*this), point, meter);
}

template <Real T>
void Scene<T>::contains_each(std::span<const Vec3<T>> points, std::span<bool> inside,
                             const Execution& execution) const {
    const detail::SceneData<T>& scene = detail::data_of(*this);
    detail::require_length("contains_each", points.size(), "places for its results", inside.size());
    // Threads would each prepare their own.
    if (execution.threads != 1 && points.size() > detail::least_piece) {
        Box<T> region;
        for (const Vec3<T>& point : points) region.merge(point);
        std::vector<Index> near;
        detail::Meter meter;
        scene.for_instances_near(region, meter, [&](Index instance) {
            near.push_back(instance);
            return true;
        });
        detail::prepare_solids<T>(scene, near, detail::part_of(execution, 0, 0.1));
    }
    detail::answer_along_curve("contains_each", points, inside, scene.tree.view().bounds(),
                               detail::part_of(execution, 0.1, 1),
                               [&](std::span<const Vec3<T>> some, std::span<bool> results, detail::Meter& meter) {
                                   for (std::size_t i = 0; i < some.size(); ++i)
                                       results[i] = detail::scene_contains(scene, some[i], meter);
                               });
}

template <Real T>
bool Scene<T>::collides(std::size_t a, std::size_t b, const Execution& execution) const {
    return detail::solids_meet(detail::data_of(*this).at(a), detail::data_of(*this).at(b), execution);
}

template <Real T>
bool Scene<T>::intersects(std::size_t a, std::size_t b, const Execution& execution) const {
    return detail::MeshPairs<T>::any(detail::pair_in(*this, a, b), execution);
}

template <Real T>
std::vector<detail::IndexPair> Scene<T>::pairs(std::size_t a, std::size_t b, const Execution& execution) const {
    const std::size_t index_end = std::max(mesh(a).size(), mesh(b).size());
    return detail::MeshPairs<T>::sorted(detail::pair_in(*this, a, b), false, index_end, execution);
}

template <Real T>
std::optional<Gap<T>> Scene<T>::closest_points(std::size_t a, std::size_t b, T max_distance,
                                               const Execution& execution) const {
    return detail::MeshPairs<T>::nearest(detail::pair_in(*this, a, b), max_distance, execution);
}

template <Real T>
std::vector<Clash<T>> Scene<T>::clashes(T clearance, const Execution& execution) const {
    return clashes(ClashOptions<T>{clearance}, execution);
}

template <Real T>
std::vector<Clash<T>> Scene<T>::clashes(const ClashOptions<T>& options, const Execution& execution) const {
    if (!(options.clearance >= 0)) detail::refuse<std::invalid_argument>("a clearance must be 0 or more");
    if (!(options.tolerance.value_or(0) >= 0)) detail::refuse<std::invalid_argument>("a tolerance must be 0 or more");
    return detail::find_clashes(detail::data_of(*this), options, execution);
}

template class Scene<float>;
template class Scene<double>;

}  // namespace boxen
