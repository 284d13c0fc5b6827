#include "boxen/bodies.hpp"

#include "base/batch.hpp"
#include "mesh/storage/probe.hpp"
#include "mesh/storage/turned_boxes.hpp"
#include "scene/bodies/configuration.hpp"

namespace boxen {
namespace detail {
namespace {

/// With its longest axis first, and its thinnest last.
template <Real T>
TurnedBox<T> longest_first(TurnedBox<T> box) noexcept {
    for (const int k : {0, 1, 0}) {
        if (box.halves[k] >= box.halves[k + 1]) continue;
        std::swap(box.halves[k], box.halves[k + 1]);
        std::swap(box.axes[k], box.axes[k + 1]);
    }
    return box;
}

template <Real T>
void require_poses(const BodiesData<T>& data, const char* call, std::span<const Mat4<T>> poses, std::size_t count) {
    const std::size_t size = data.bodies.size();
    require_length(call, count * size, "poses, one for each body and result", poses.size());
    for (std::size_t configuration = 0; configuration < count; ++configuration) {
        for (std::size_t body = 0; body < size; ++body) {
            if (const char* const fault = data.bodies[body].fault_of(poses[configuration * size + body]))
                refuse<std::invalid_argument>("the pose of body " + std::to_string(body) + " in configuration " +
                                              std::to_string(configuration) + fault);
        }
    }
}

/// results[i] = answer(configuration i).
template <Real T, class Result, class Answer>
void ask_each(const std::shared_ptr<const BodiesData<T>>& held, const char* call, std::span<const Mat4<T>> poses,
              std::span<Result> results, const Execution& execution, const Answer& answer) {
    const BodiesData<T>& data = held ? *held : blank<BodiesData<T>>();
    require_poses(data, call, poses, results.size());
    const auto answer_piece = [&](std::size_t begin, std::size_t end, Meter& meter) {
        for (Configuration<T> configuration(data, meter); begin < end; ++begin) {
            configuration.pose(poses.subspan(begin * data.bodies.size(), data.bodies.size()));
            results[begin] = answer(configuration);
        }
    };
    const auto job = [&](Executor executor) {
        executor.for_pieces(results.size(), results.size() / 256 + 16, 1, [&](std::size_t begin, std::size_t end) {
            run_metered(executor, [&](Meter& meter) { answer_piece(begin, end, meter); });
        });
    };
    Executor::run(execution, job, results.size() <= 16);
}

}  // namespace

template <Real T>
PreparedBody<T>::PreparedBody(const MeshOrConvex<T>& given, std::size_t index, const Execution& execution)
    : body(given) {
    if (body.convex() != nullptr) {
        convex = &data_of(*body.convex());
        if (!convex->is_valid())
            refuse<std::invalid_argument>("body " + std::to_string(index) +
                                          " is empty, is not finite or has a negative radius");
        bounds = convex->half_axes ? body.convex()->bounds() : bounds_of(body.convex()->points());
        box = longest_first(unturned(bounds));
        sample = narrow<T>(convex->points[0]);
        return;
    }
    mesh = &data_of(*body.mesh());
    bounds = body.mesh()->bounds();
    if (bounds.is_empty()) return;
    solid = &solid_of(*mesh, execution);
    const auto volume = [](const TurnedBox<T>& own) {
        return widen(own.halves.x) * widen(own.halves.y) * widen(own.halves.z);
    };
    box = unturned(bounds);
    if (mesh->view.is_ordinary && volume(turned_box_of(*mesh)) < volume(box)) box = turned_box_of(*mesh);
    box = longest_first(box);
    sample = mesh->view.triangle_at(0).a;
}

template <Real T>
const char* PreparedBody<T>::fault_of(const Mat4<T>& pose) const noexcept {
    if (!is_valid(pose)) return " is not finite";
    if (!pose.is_affine()) return " is not affine: its last row is not 0, 0, 0, 1. Is it transposed?";
    if (radius() != 0 && !is_rigid(pose)) return " scales or shears it, but it has a radius";
    if (bounds.is_empty()) return nullptr;
    const Placement<T> placement(pose);
    const T reach =
        maximum(narrow<T>(longest_coordinate(widen(bounds.min))), narrow<T>(longest_coordinate(widen(bounds.max))));
    if (placement.stretch * reach + placement.shift < largest<T> / 2) return nullptr;
    const Box<T> placed = placement(bounds);
    return is_valid(placed.min) && is_valid(placed.max) ? nullptr : " takes it beyond the largest number";
}

}  // namespace detail

template <Real T>
void Bodies<T>::hold(std::span<const MeshOrConvex<T>> shapes, const std::vector<Pair>* pairs,
                     const Execution& execution) {
    constexpr std::size_t most_to_list = 48;
    auto data = std::make_shared<detail::BodiesData<T>>();
    if (pairs != nullptr) {
        for (const auto& [a, b] : *pairs) {
            detail::require_index(std::max(a, b), shapes.size());
            if (a == b) detail::refuse<std::invalid_argument>("body " + std::to_string(a) + " is paired with itself");
        }
        data->pairs = *pairs;
    } else if (shapes.size() <= most_to_list) {
        data->pairs.emplace();
        for (Index a = 0; a < shapes.size(); ++a) {
            for (Index b = a + 1; b < shapes.size(); ++b) data->pairs->emplace_back(a, b);
        }
    }
    const auto share = [&](std::size_t i) { return static_cast<double>(i) / static_cast<double>(shapes.size()); };
    for (std::size_t i = 0; i < shapes.size(); ++i)
        data->bodies.emplace_back(shapes[i], i, detail::part_of(execution, share(i), share(i + 1)));
    data_ = std::move(data);
}

template <Real T>
std::size_t Bodies<T>::size() const noexcept {
    return data_ ? data_->bodies.size() : 0;
}

template <Real T>
void Bodies<T>::collides(std::span<const Mat4<T>> poses, std::span<bool> results, const Execution& execution) const {
    detail::ask_each(data_, "collides", poses, results, execution,
                     [](detail::Configuration<T>& own) { return own.collides(); });
}

template <Real T>
void Bodies<T>::separations(std::span<const Mat4<T>> poses, std::span<std::optional<BodySeparation<T>>> results,
                            const Execution& execution, T max_distance) const {
    if (detail::is_nan(max_distance)) detail::refuse<std::invalid_argument>("max_distance must be a number");
    detail::ask_each(data_, "separations", poses, results, execution,
                     [&](detail::Configuration<T>& own) { return own.nearest(max_distance); });
}

template struct detail::PreparedBody<float>;
template struct detail::PreparedBody<double>;
template class Bodies<float>;
template class Bodies<double>;

}  // namespace boxen
