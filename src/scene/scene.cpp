#include "boxen/scene.hpp"

#include <unordered_set>

#include "boxen/detail/long_calls.hpp"
#include "mesh/leaving.hpp"
#include "scene/kernels.hpp"

namespace boxen {

template <Real T>
Scene<T>::Scene() noexcept = default;

template <Real T>
Scene<T>::Scene(const Scene& other) : data_(std::make_unique<detail::SceneData<T>>(other.data())) {}

template <Real T>
Scene<T>::Scene(Scene&& other) noexcept = default;

template <Real T>
Scene<T>& Scene<T>::operator=(const Scene& other) {
    if (this != &other) data_ = std::make_unique<detail::SceneData<T>>(other.data());
    return *this;
}

template <Real T>
Scene<T>& Scene<T>::operator=(Scene&& other) noexcept = default;

template <Real T>
Scene<T>::~Scene() = default;

template <Real T>
const detail::SceneData<T>& Scene<T>::data() const noexcept {
    return data_ ? *data_ : detail::blank<detail::SceneData<T>>();
}

template <Real T>
Index Scene<T>::insert(const Mesh<T>& mesh, const Mat4<T>& matrix) {
    detail::Instance<T> instance(mesh, matrix);
    if (!data_) data_ = std::make_unique<detail::SceneData<T>>();
    auto& [instances, tree, removed] = *data_;
    if (removed.empty()) {
        detail::require_within_limit(size() + 1);
        removed.raise_limit_to(size() + 1);
        if (instances.size() == instances.capacity()) instances.reserve(2 * size() + 1);
        tree.append(instance.rough_bounds());
        instances.push_back(std::move(instance));
        return static_cast<Index>(size() - 1);
    }
    const Index index = removed.lowest();
    tree.set(index, instance.rough_bounds());
    instances[index] = std::move(instance);
    removed.remove(index);
    return index;
}

template <Real T>
void Scene<T>::update(std::size_t instance, const Mat4<T>& matrix) {
    detail::Instance<T> moved(data().at(instance).mesh(), matrix);
    data_->tree.set(static_cast<Index>(instance), moved.rough_bounds());
    data_->instances[instance] = std::move(moved);
}

template <Real T>
void Scene<T>::remove(std::size_t instance) {
    static_cast<void>(data().at(instance));
    data_->tree.set(static_cast<Index>(instance), Box<T>{});
    data_->instances[instance] = {};
    data_->removed.add(instance);
}

template <Real T>
std::size_t Scene<T>::size() const noexcept {
    return data().instances.size();
}

template <Real T>
std::size_t Scene<T>::memory_bytes() const {
    std::size_t bytes =
        detail::bytes_held(data().instances) + data().tree.memory_bytes() + data().removed.memory_bytes();
    std::unordered_set<const detail::MeshData<T>*> counted;
    for (const detail::Instance<T>& instance : data().instances) {
        for (const auto* mesh : {&detail::MeshCalls<T>::data(instance.mesh()), &instance.walked()})
            bytes += counted.insert(mesh).second ? mesh->memory_bytes() : 0;
    }
    return bytes;
}

template <Real T>
bool Scene<T>::is_removed(std::size_t instance) const {
    detail::require_index(instance, size());
    return data().removed.has(instance);
}

template <Real T>
Mesh<T> Scene<T>::mesh(std::size_t instance) const {
    return data().at(instance).mesh();
}

template <Real T>
Mat4<T> Scene<T>::matrix(std::size_t instance) const {
    return data().at(instance).matrix();
}

template <Real T>
Triangle<T> Scene<T>::triangle(std::size_t instance, std::size_t index) const {
    detail::require_index(index, data().at(instance).mesh().size());
    return data().instances[instance].triangle(static_cast<Index>(index));
}

template <Real T>
Box<T> Scene<T>::bounds() const noexcept {
    return data().bounds();
}

template <Real T>
Box<T> Scene<T>::bounds(std::size_t instance) const {
    return data().at(instance).bounds();
}

template <Real T>
std::optional<SceneHit<T>> Scene<T>::first_hit(const detail::LineQuery<T>& line) const {
    detail::Meter meter;
    return detail::kernels<detail::SceneRayKernels, T>().first_hit(data(), line.line, nullptr, meter);
}

template <Real T>
std::optional<SceneHit<T>> Scene<T>::first_kept_hit(const detail::Line<T>& line, detail::SceneHitTest<T> keep) const {
    detail::Meter meter;
    return detail::kernels<detail::SceneRayKernels, T>().first_hit(data(), line, &keep, meter);
}

template <Real T>
bool Scene<T>::any(const detail::LineQuery<T>& line) const {
    detail::Meter meter;
    return detail::kernels<detail::SceneRayKernels, T>().any_hit(data(), line.line, nullptr, meter);
}

template <Real T>
bool Scene<T>::any_kept_hit(const detail::Line<T>& line, detail::SceneHitTest<T> keep) const {
    detail::Meter meter;
    return detail::kernels<detail::SceneRayKernels, T>().any_hit(data(), line, &keep, meter);
}

template <Real T>
std::vector<SceneHit<T>> Scene<T>::all_hits(const detail::LineQuery<T>& line) const {
    std::vector<SceneHit<T>> hits;
    detail::Meter meter;
    detail::append_hits(data(), line.line, detail::Listed::all_hits, hits, meter);
    return hits;
}

template <Real T>
std::vector<SceneHit<T>> Scene<T>::crossings(const detail::LineQuery<T>& line) const {
    std::vector<SceneHit<T>> hits;
    detail::Meter meter;
    detail::append_hits(data(), line.line, detail::Listed::crossings, hits, meter);
    return hits;
}

template <Real T>
Ray<T> Scene<T>::ray_from(std::size_t instance, std::size_t index, const Vec3<T>& point,
                          const Vec3<T>& direction) const {
    return {detail::origin_leaving(triangle(instance, index), point, direction), direction};
}

template <Real T>
void Scene<T>::first_hits(std::span<const Ray<T>> rays, std::span<std::optional<SceneHit<T>>> hits,
                          unsigned threads) const {
    detail::SceneCalls<T>::first_hits(*this, rays, hits, {threads});
}

template <Real T>
void Scene<T>::any_hits(std::span<const Ray<T>> rays, std::span<bool> hits, unsigned threads) const {
    detail::SceneCalls<T>::any_hits(*this, rays, hits, {threads});
}

template <Real T>
Lists<SceneHit<T>> Scene<T>::all_hits_each(std::span<const Ray<T>> rays, unsigned threads) const {
    return detail::SceneCalls<T>::all_hits_each(*this, rays, detail::Listed::all_hits, {threads});
}

template <Real T>
void Scene<T>::first_hits(std::span<const Segment<T>> segments, std::span<std::optional<SceneHit<T>>> hits,
                          unsigned threads) const {
    detail::SceneCalls<T>::first_hits(*this, segments, hits, {threads});
}

template <Real T>
void Scene<T>::any_hits(std::span<const Segment<T>> segments, std::span<bool> hits, unsigned threads) const {
    detail::SceneCalls<T>::any_hits(*this, segments, hits, {threads});
}

template <Real T>
Lists<SceneHit<T>> Scene<T>::all_hits_each(std::span<const Segment<T>> segments, unsigned threads) const {
    return detail::SceneCalls<T>::all_hits_each(*this, segments, detail::Listed::all_hits, {threads});
}

template <Real T>
std::optional<ScenePoint<T>> Scene<T>::nearest(const Vec3<T>& point, T max_distance) const {
    std::optional<ScenePoint<T>> found;
    nearest_each({&point, 1}, {&found, 1}, 1, max_distance);
    return found;
}

template <Real T>
void Scene<T>::nearest_each(std::span<const Vec3<T>> points, std::span<std::optional<ScenePoint<T>>> found,
                            unsigned threads, T max_distance) const {
    detail::SceneCalls<T>::nearest_each(*this, points, found, max_distance, {threads});
}

template <Real T>
std::optional<SceneContact<T>> Scene<T>::sweep(const Capsule<T>& capsule, const Vec3<T>& displacement) const {
    return detail::SceneCalls<T>::sweep(*this, capsule, displacement, {});
}

template <Real T>
std::vector<Index> Scene<T>::find(const detail::Query<T>& shape) const {
    std::vector<Index> found;
    find(shape, found);
    return found;
}

template <Real T>
void Scene<T>::find(const detail::Query<T>& shape, std::vector<Index>& out) const {
    detail::SceneCalls<T>::find(*this, shape, out, {});
}

template <Real T>
void Scene<T>::visit(const detail::Query<T>& shape, detail::IndexSink sink) const {
    detail::SceneCalls<T>::visit(*this, shape, sink, {});
}

template <Real T>
std::size_t Scene<T>::count(const detail::Query<T>& shape) const {
    std::size_t total = 0;
    for_each(shape, [&](Index /*instance*/) { ++total; });
    return total;
}

template <Real T>
bool Scene<T>::meets(const detail::Query<T>& shape) const {
    bool is_found = false;
    for_each(shape, [&](Index /*instance*/) {
        is_found = true;
        return false;
    });
    return is_found;
}

template <Real T>
bool Scene<T>::intersects(std::size_t a, std::size_t b) const {
    return detail::SceneCalls<T>::intersects(*this, a, b, {});
}

template <Real T>
std::vector<std::pair<Index, Index>> Scene<T>::pairs(std::size_t a, std::size_t b, unsigned threads) const {
    return detail::SceneCalls<T>::pairs(*this, a, b, {threads});
}

template <Real T>
std::optional<Gap<T>> Scene<T>::closest_points(std::size_t a, std::size_t b, T max_distance) const {
    return detail::SceneCalls<T>::closest_points(*this, a, b, max_distance, {});
}

template <Real T>
std::vector<Clash<T>> Scene<T>::clashes(T clearance, unsigned threads) const {
    return detail::SceneCalls<T>::clashes(*this, clearance, {threads});
}

template class Scene<float>;
template class Scene<double>;

}  // namespace boxen
