#include "mesh/storage/contents.hpp"

#include "base/batch.hpp"
#include "boxen/core/detail/face_measures.hpp"

namespace boxen::detail {
namespace {

/// Number i of the stream that Steele, Lea and Flood's SplitMix64 gives for a seed, from 0 up to 1.
double uniform_at(std::uint64_t seed, std::uint64_t i) noexcept {
    std::uint64_t bits = seed + (i + 1) * 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return static_cast<double>((bits ^ bits >> 31) >> 11) * 0x1p-53;
}

/// The sum of the areas up to each face, on a scale at which none overflows.
template <Real T>
std::vector<double> running_areas(const MeshData<T>& mesh, Meter& meter) {
    const Box<T> bounds = mesh.view.bvh.bounds();
    const double size = bounds.is_empty() ? 1 : length(widen(bounds.max) / 4 - widen(bounds.min) / 4);
    const double scale = 1 / maximum(size, tiny<double>);
    std::vector<double> sums(mesh.size());
    double sum = 0;
    for (Index face = 0; face < sums.size(); ++face) {
        meter.add_steps(1);
        const Triangle<T> t = mesh.triangle(face);
        const auto to = [&](const Vec3<T>& corner) { return (widen(corner) / 2 - widen(t.a) / 2) * scale; };
        sums[face] = sum += is_valid(t) ? length(cross(to(t.b), to(t.c))) : 0;
    }
    return sums;
}

template <Real T, class Measure>
auto measure_faces(const MeshData<T>& mesh, const Measure& measure) {
    std::vector<decltype(measure(Triangle<T>{}))> measures(mesh.size());
    for (Index face = 0; face < measures.size(); ++face) measures[face] = measure(mesh.triangle(face));
    return measures;
}

}  // namespace

template <Real T>
std::vector<std::array<Index, 3>> Quads<T>::split(std::span<const Vec3<T>> vertices,
                                                  std::span<const std::array<Index, 4>> quads) {
    require_within_limit(2 * quads.size());
    std::vector<std::array<Index, 3>> faces;
    faces.reserve(2 * quads.size());
    for (const auto& [a, b, c, d] : quads) {
        if (std::max({a, b, c, d}) >= vertices.size()) refuse_vertex_index(faces.size() / 2, vertices.size());
        if (holds_diagonal(vertices[a], vertices[b], vertices[c], vertices[d]) ||
            !holds_diagonal(vertices[b], vertices[c], vertices[d], vertices[a])) {
            faces.insert(faces.end(), {{a, b, c}, {a, c, d}});
        } else {
            faces.insert(faces.end(), {{b, c, d}, {b, d, a}});
        }
    }
    return faces;
}

template <Real T>
std::vector<Vec3<T>> MeshContents<T>::vertices() const {
    if (!data.faces) return {};
    std::vector<Vec3<T>> all(data.faces->vertex_count);
    for (std::size_t i = 0; i < data.unused_vertices.size(); ++i) all[data.faces->unused[i]] = data.unused_vertices[i];
    for (Index face = 0; face < data.size(); ++face) {
        const Triangle<T> t = data.triangle(face);
        const auto [a, b, c] = data.faces->corners[face];
        all[a] = t.a, all[b] = t.b, all[c] = t.c;
    }
    return all;
}

template <Real T>
std::vector<Vec3<T>> MeshContents<T>::normals() const {
    return measure_faces(data, unit_normal_of<T>);
}

template <Real T>
std::vector<T> MeshContents<T>::areas() const {
    return measure_faces(data, area_of_face<T>);
}

template <Real T>
Samples<T> MeshContents<T>::sample(std::size_t count, std::uint64_t seed, const Execution& execution) const {
    require_within_limit(count);
    if (count == 0) return {};
    std::vector<double> sums;
    run_alone(part_of(execution, 0, 0.2), [&](Meter& meter) { sums = running_areas(data, meter); });
    if (sums.empty() || sums.back() == 0) refuse<std::domain_error>("a mesh with no area has no points to sample");
    Samples<T> samples{std::vector<Vec3<T>>(count), std::vector<Index>(count)};
    // So that the streams of seeds that are near lie far apart.
    const std::uint64_t stream = seed ^ to_bits(uniform_at(seed, 0)) * 0xD1B54A32D192ED03;
    const auto draw = [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            const auto uniform = [&](unsigned k) { return uniform_at(stream, 3 * std::uint64_t{i} + k); };
            const double area = minimum(uniform(0) * sums.back(), step(sums.back(), false));
            samples.indices[i] = static_cast<Index>(std::upper_bound(sums.begin(), sums.end(), area) - sums.begin());
            const Triangle<T> t = data.triangle(samples.indices[i]);
            double u = uniform(1), v = uniform(2);
            if (u + v > 1) u = 1 - u, v = 1 - v;
            const Vec3d a = widen(t.a) / 2;
            samples.points[i] =
                clamp(narrow<T>((a + ((widen(t.b) / 2 - a) * u + (widen(t.c) / 2 - a) * v)) * 2), hull(t));
        }
    };
    Executor::run(part_of(execution, 0.2, 1), [&](Executor executor) { executor.for_pieces(count, 16384, 1, draw); });
    return samples;
}

template struct Quads<float>;
template struct Quads<double>;
template struct MeshContents<float>;
template struct MeshContents<double>;

}  // namespace boxen::detail
