#include "boxen/mesh.hpp"

#include "bvh/traverse/point_order.hpp"
#include "mesh/pairs/mesh_pairs.hpp"
#include "mesh/rays/leaving.hpp"
#include "mesh/sections/sections.hpp"
#include "mesh/shapes/leaves.hpp"
#include "mesh/solid/signed_distance.hpp"
#include "mesh/solid/solid.hpp"
#include "mesh/storage/contents.hpp"
#include "mesh/storage/exact_stages.hpp"

namespace boxen {
namespace detail {
namespace {

/// Makes a Test of the mesh, and calls answer(test, points, results, meter) for each piece of a batch.
template <template <Real> class Test, Real T, class Result, class Answer>
void ask_about_inside(const char* call, const Mesh<T>& mesh, Inside rule, std::span<const Vec3<T>> points,
                      std::span<Result> results, const Execution& execution, const Answer& answer) {
    require_length(call, points.size(), "places for its results", results.size());
    const Test<T> test(data_of(mesh), rule, points.size(), part_of(execution, 0, 0.1));
    answer_along_curve(
        call, points, results, mesh.bounds(), part_of(execution, 0.1, 1),
        [&](std::span<const Vec3<T>> some, std::span<Result> own, Meter& meter) { answer(test, some, own, meter); });
}

constexpr auto measure_each = [](const auto& distances, auto points, auto results, Meter& meter) {
    distances.measure(points, results, meter);
};

template <Real T>
MeshPair<T> pair_of(const Mesh<T>& a, const Mesh<T>& b) noexcept {
    return {{data_of(a).view}, {data_of(b).view}};
}

}  // namespace
}  // namespace detail

template <Real T>
void Mesh<T>::build(std::span<const Vec3<T>> vertices, std::span<const std::byte> corners, const Execution& execution) {
    data_ = std::make_shared<detail::MeshData<T>>(vertices, std::make_shared<detail::Faces>(corners, vertices.size()),
                                                  execution);
}

template <Real T>
Mesh<T> Mesh<T>::refitted_to(std::span<const Vec3<T>> vertices, const Execution& execution) const {
    Mesh moved;
    moved.data_ = std::make_shared<detail::MeshData<T>>(vertices, detail::data_of(*this), execution);
    return moved;
}

template <Real T>
std::size_t Mesh<T>::size() const noexcept {
    return detail::data_of(*this).size();
}

template <Real T>
std::size_t Mesh<T>::memory_bytes() const noexcept {
    return detail::data_of(*this).memory_bytes();
}

template <Real T>
Triangle<T> Mesh<T>::triangle(std::size_t index) const {
    detail::require_index(index, size());
    return detail::data_of(*this).triangle(static_cast<Index>(index));
}

template <Real T>
Box<T> Mesh<T>::bounds() const noexcept {
    return detail::data_of(*this).view.bvh.bounds();
}

template <Real T>
std::vector<Vec3<T>> Mesh<T>::vertices() const {
    return detail::MeshContents<T>{detail::data_of(*this)}.vertices();
}

template <Real T>
std::vector<std::array<Index, 3>> Mesh<T>::faces() const {
    if (empty()) return {};
    return {data_->faces->corners.begin(), data_->faces->corners.end()};
}

template <Real T>
std::vector<Vec3<T>> Mesh<T>::normals() const {
    return detail::MeshContents<T>{detail::data_of(*this)}.normals();
}

template <Real T>
std::vector<T> Mesh<T>::areas() const {
    return detail::MeshContents<T>{detail::data_of(*this)}.areas();
}

template <Real T>
Samples<T> Mesh<T>::sample(std::size_t count, std::uint64_t seed, const Execution& execution) const {
    return detail::MeshContents<T>{detail::data_of(*this)}.sample(count, seed, execution);
}

template <Real T>
bool Mesh<T>::is_closed(const Execution& execution) const {
    const detail::MeshData<T>& data = detail::data_of(*this);
    if (data.closure == detail::Closure::unknown) detail::unmatched_edges(data, execution);
    return data.closure == detail::Closure::closed;
}

template <Real T>
std::vector<Segment<T>> Mesh<T>::boundary_edges(const Execution& execution) const {
    return detail::unmatched_edges(detail::data_of(*this), execution).segments_where([](const auto& edge) {
        return edge.is_open();
    });
}

template <Real T>
std::vector<Segment<T>> Mesh<T>::misoriented_edges(const Execution& execution) const {
    return detail::unmatched_edges(detail::data_of(*this), execution).segments_where([](const auto& edge) {
        return edge.excess > 1;
    });
}

template <Real T>
std::vector<Index> Mesh<T>::degenerate_triangles() const {
    std::vector<Index> found;
    for (Index index = 0; index < size(); ++index) {
        const Triangle<T> t = detail::data_of(*this).triangle(index);
        if (!is_valid(t) || !detail::TrianglePairs<T>::has_area(t)) found.push_back(index);
    }
    return found;
}

template <Real T>
std::vector<Index> Mesh<T>::duplicate_triangles() const {
    return detail::repeated_faces(detail::data_of(*this));
}

template <Real T>
std::vector<std::int8_t> Mesh<T>::mended_orientation(const Execution& execution) const {
    const detail::Solid<T>& solid = detail::solid_of(detail::data_of(*this), execution);
    std::vector<std::int8_t> signs = solid.weights;
    signs.resize(size(), solid.bounds.is_empty() ? 0 : 1);
    for (std::int8_t& sign : signs) sign = std::clamp<std::int8_t>(sign, -1, 1);
    return signs;
}

template <Real T>
std::vector<Segment<T>> Mesh<T>::spanned_edges(const Execution& execution) const {
    return detail::solid_of(detail::data_of(*this), execution).open_edges.segments_where([](const auto&) {
        return true;
    });
}

template <Real T>
Ray<T> Mesh<T>::ray_from(std::size_t index, const Vec3<T>& point, const Vec3<T>& direction) const {
    const auto triangles_near = [&](const Box<T>& box, detail::TakeTriangle<T> take) {
        detail::Meter meter;
        detail::for_triangles_near<T>({detail::data_of(*this).view}, box, meter, take);
    };
    return {detail::origin_in_view<T>(triangle(index), point, direction, triangles_near), direction};
}

template <Real T>
bool Mesh<T>::contains(const Vec3<T>& point, Inside rule) const {
    detail::Meter meter;
    return detail::InsideTest<T>(detail::data_of(*this), rule, 1, {}).contains(point, meter);
}

template <Real T>
void Mesh<T>::contains_each(std::span<const Vec3<T>> points, std::span<bool> inside, const Execution& execution,
                            Inside rule) const {
    detail::ask_about_inside<detail::InsideTest>("contains_each", *this, rule, points, inside, execution,
                                                 [](const auto& test, auto some, auto results, detail::Meter& meter) {
                                                     for (std::size_t i = 0; i < some.size(); ++i)
                                                         results[i] = test.contains(some[i], meter);
                                                 });
}

template <Real T>
double Mesh<T>::winding_number(const Vec3<T>& point) const {
    detail::Meter meter;
    return detail::InsideTest<T>(detail::data_of(*this), Inside::winding, 1, {}).winding_number(point, meter);
}

template <Real T>
void Mesh<T>::winding_numbers(std::span<const Vec3<T>> points, std::span<double> numbers,
                              const Execution& execution) const {
    detail::ask_about_inside<detail::InsideTest>("winding_numbers", *this, Inside::winding, points, numbers, execution,
                                                 [](const auto& test, auto some, auto results, detail::Meter& meter) {
                                                     for (std::size_t i = 0; i < some.size(); ++i)
                                                         results[i] = test.winding_number(some[i], meter);
                                                 });
}

template <Real T>
T Mesh<T>::signed_distance(const Vec3<T>& point, Inside rule) const {
    T distance = 0;
    signed_distances({&point, 1}, {&distance, 1}, rule);
    return distance;
}

template <Real T>
void Mesh<T>::signed_distances(std::span<const Vec3<T>> points, std::span<T> distances, const Execution& execution,
                               Inside rule) const {
    detail::ask_about_inside<detail::SignedDistances>("signed_distances", *this, rule, points, distances, execution,
                                                      detail::measure_each);
}

template <Real T>
std::optional<MeshPoint<T>> Mesh<T>::signed_nearest(const Vec3<T>& point, Inside rule) const {
    std::optional<MeshPoint<T>> found;
    signed_nearest_each({&point, 1}, {&found, 1}, rule);
    return found;
}

template <Real T>
void Mesh<T>::signed_nearest_each(std::span<const Vec3<T>> points, std::span<std::optional<MeshPoint<T>>> found,
                                  const Execution& execution, Inside rule) const {
    detail::ask_about_inside<detail::SignedDistances>("signed_nearest_each", *this, rule, points, found, execution,
                                                      detail::measure_each);
}

template <Real T>
bool Mesh<T>::intersects(const Mesh& other, const Execution& execution) const {
    return detail::MeshPairs<T>::any(detail::pair_of(*this, other), execution);
}

template <Real T>
std::optional<Gap<T>> Mesh<T>::closest_points(const Mesh& other, T max_distance, const Execution& execution) const {
    return detail::MeshPairs<T>::nearest(detail::pair_of(*this, other), max_distance, execution);
}

template <Real T>
std::vector<detail::IndexPair> Mesh<T>::pairs(const Mesh& other, const Execution& execution) const {
    return detail::MeshPairs<T>::sorted(detail::pair_of(*this, other), false, std::max(size(), other.size()),
                                        execution);
}

template <Real T>
std::vector<detail::IndexPair> Mesh<T>::self_intersections(const Execution& execution) const {
    return detail::MeshPairs<T>::sorted(detail::pair_of(*this, *this), true, size(), execution);
}

template <Real T>
Lists<Vec3<T>> Mesh<T>::section(const Plane<T>& plane, const Execution& execution) const {
    return std::move(sections(plane.normal, {-plane.offset}, execution)[0]);
}

template <Real T>
std::vector<Lists<Vec3<T>>> Mesh<T>::sections(const Vec3<T>& normal, std::span<const T> offsets,
                                              const Execution& execution) const {
    if (!is_valid(normal) || normal == Vec3<T>{})
        detail::refuse<std::invalid_argument>("a section needs a normal that is finite and not zero");
    if (!std::all_of(offsets.begin(), offsets.end(), [](T offset) { return detail::is_finite(offset); }))
        detail::refuse<std::invalid_argument>("a section needs an offset that is finite");
    return detail::sections_of(detail::data_of(*this), normal, offsets, execution);
}

template <Real T>
Lists<Vec3<T>> Mesh<T>::intersection_curves(const Mesh& other, const Execution& execution) const {
    return detail::curves_between(detail::data_of(*this), detail::data_of(other), execution);
}

template class Mesh<float>;
template class Mesh<double>;

}  // namespace boxen
