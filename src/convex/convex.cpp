#include "boxen/convex.hpp"

#include <numbers>

#include "base/batch.hpp"
#include "convex/mesh_search.hpp"
#include "convex/separation.hpp"
#include "mesh/storage/data.hpp"

namespace boxen {

template <Real T>
void Convex<T>::hold(std::span<const Vec3<T>> points, T radius) {
    auto data = std::make_shared<detail::ConvexData>();
    data->set(points, detail::widen(radius));
    data_ = std::move(data);
}

template <Real T>
void Convex<T>::hold(const Box<T>& box) {
    if (box.is_empty()) return;
    if (!box.is_bounded()) detail::refuse<std::domain_error>("a convex shape cannot be an unbounded box");
    hold(box.corners(), 0);
}

template <Real T>
void Convex<T>::hold(const OrientedBox<T>& box) {
    auto data = std::make_shared<detail::ConvexData>();
    data->set(detail::widen(box));
    data_ = std::move(data);
}

// A corner is rounded to T once, by under 2 u of its largest coordinate, and the steps before that err by under 16 u in
// double. So the prism is made that much wider and, unless its ends stay on an axis's planes, longer.
template <Real T>
Convex<T> Convex<T>::cylinder(const Vec3<T>& a, const Vec3<T>& b, T radius, std::size_t sides) {
    using namespace detail;
    if (sides < 3 || sides > 10'000) refuse<std::invalid_argument>("a cylinder needs from 3 to 10,000 sides");
    if (a == b) refuse<std::invalid_argument>("a cylinder needs ends that differ");
    if (!is_valid(Capsule<T>{a, b, radius})) return {};
    if (!is_finite(radius)) return Capsule<T>{a, b, radius};
    const Vec3d axis = unit_vector_of<T>([&](auto n) { return vector_term(n, b, a); }, 0x1p-48);
    const Vec3d u = normalized(cross(axis, absolute(axis.x) < 0.75 ? Vec3d{1, 0, 0} : Vec3d{0, 1, 0})),
                v = cross(axis, u);
    const double size = maximum(longest_coordinate(widen(a)), longest_coordinate(widen(b))) + 2 * widen(radius);
    const double margin = (2 * widen(roundoff<T>) + 64 * roundoff<double>)*size + widen(tiny<T>);
    const double step = 2 * std::numbers::pi / static_cast<double>(sides),
                 reach = (widen(radius) + margin) / std::cos(step / 2);
    const Vec3d beyond = int{a.x != b.x} + int{a.y != b.y} + int{a.z != b.z} == 1 ? Vec3d{} : axis * margin;
    std::vector<Vec3<T>> corners;
    for (std::size_t i = 0; i < sides; ++i) {
        const double angle = step * (static_cast<double>(i) + 0.5);
        const Vec3d spoke = (u * std::cos(angle) + v * std::sin(angle)) * reach;
        corners.insert(corners.end(), {narrow<T>(widen(a) + (spoke - beyond)), narrow<T>(widen(b) + (spoke + beyond))});
    }
    return Convex(corners);
}

template <Real T>
std::vector<Vec3<T>> Convex<T>::points() const {
    const detail::ConvexData& data = detail::data_of(*this);
    std::vector<Vec3<T>> points(data.is_valid() ? data.corner_count : 0);
    for (std::size_t i = 0; i < points.size(); ++i) points[i] = detail::narrow<T>(data.corner_in_world(i));
    return points;
}

template <Real T>
T Convex<T>::radius() const noexcept {
    return detail::narrow<T>(detail::data_of(*this).radius);
}

template <Real T>
Box<T> Convex<T>::bounds() const noexcept {
    return Box<T>::from(detail::data_of(*this).bounds());
}

namespace detail {

template <Real T>
bool ConvexQueries<T>::is_valid(const Convex<T>& convex) noexcept {
    return data_of(convex).is_valid();
}

template <Real T>
bool ConvexQueries<T>::meet(const Convex<T>& a, const Convex<T>& b) {
    return is_valid(a) && is_valid(b) && convex_shapes_meet(data_of(a), data_of(b));
}

// Cut off at the largest numbers, the box keeps its point that is nearest to a hull of points.
template <Real T>
bool ConvexQueries<T>::meet(const Box<T>& box, const Convex<T>& convex) {
    const ConvexData& data = data_of(convex);
    if (box.is_empty() || !data.is_valid()) return false;
    if (data.half_axes) return boxen::intersects(Boxd::from(box), OrientedBoxd{data.points[0], *data.half_axes});
    ConvexData corners;
    corners.set<double>(hull_of(box).points, 0);
    return convex_shapes_meet(corners, data);
}

template <Real T>
bool ConvexQueries<T>::meet(const Mesh<T>& mesh, const Convex<T>& convex, const Execution& execution) {
    bool is_met = false;
    run_alone(execution, [&](Meter& meter) {
        is_met = is_valid(convex) && ConvexSearch<T>(meter).any_meeting({data_of(mesh).view}, data_of(convex));
    });
    return is_met;
}

template <Real T>
Separation<T> ConvexQueries<T>::separate(const Convex<T>& a, const Convex<T>& b) {
    if (!is_valid(a) || !is_valid(b)) return {inf<T>(), {}, {}, {}};
    return narrowed<T>(separation_between(data_of(a), data_of(b)));
}

template <Real T>
void ConvexQueries<T>::separate_each(std::span<const Convex<T>> a, std::span<const Convex<T>> b,
                                     std::span<Separation<T>> results, const Execution& execution) {
    require_length("separation_each", a.size(), "second shapes", b.size());
    answer_each("separation_each", a, results, execution,
                [&](std::span<const Convex<T>> some, std::span<Separation<T>> own, Meter& meter) {
                    const Convex<T>* const others = b.data() + (some.data() - a.data());
                    for (std::size_t i = 0; i < some.size(); ++i) {
                        meter.add_steps(16 + (data_of(some[i]).corner_count + data_of(others[i]).corner_count) / 4);
                        own[i] = separate(some[i], others[i]);
                    }
                });
}

template <Real T>
Convex<T> ConvexQueries<T>::image(const Convex<T>& convex, const Mat4<T>& matrix) {
    const ConvexData& data = data_of(convex);
    if (!data.is_valid() || !boxen::is_valid(matrix)) return {};
    if (!matrix.is_affine()) refuse<std::invalid_argument>("a convex shape needs an affine matrix");
    if (data.radius != 0 && !is_rigid(matrix))
        refuse<std::invalid_argument>("a shape with a radius cannot be scaled or sheared");
    if (data.half_axes) return oriented_image<OrientedBox<T>>(data.points[0], *data.half_axes, matrix);
    std::vector<Vec3<T>> points = convex.points();
    for (Vec3<T>& point : points) point = transformed(point, matrix);
    return Convex<T>(points, convex.radius());
}

template struct ConvexQueries<float>;
template struct ConvexQueries<double>;

}  // namespace detail

template class Convex<float>;
template class Convex<double>;

}  // namespace boxen
