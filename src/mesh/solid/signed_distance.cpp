// From outside, the nearest face is on the boundary. From inside it nearly always is, which one inside test just beyond
// it shows. Only if that fails is the skin made and searched.

#include "mesh/solid/signed_distance.hpp"

#include "base/batch.hpp"
#include "boxen/core/triangle_distance.hpp"
#include "mesh/nearest/kernels.hpp"
#include "mesh/solid/skin.hpp"

namespace boxen::detail {
namespace {

/// True if two balls that hold no face overlap. A point and its distance each have a far smaller error than the margin.
template <Real T>
bool are_linked(const Vec3<T>& p, T p_distance, const Vec3<T>& q, T q_distance) noexcept {
    const Vec3d way = widen(p) - widen(q);
    const double reach = (widen(absolute(p_distance)) + widen(absolute(q_distance))) * (1 - 0x1p-10);
    return minimum(absolute(p_distance), absolute(q_distance)) > 1024 * root_of_tiny<T> && reach < 0x1p100 &&
           dot(way, way) < reach * reach;
}

}  // namespace

template <Real T>
SignedDistances<T>::SignedDistances(const MeshData<T>& mesh, Inside rule, std::size_t point_count,
                                    const Execution& execution)
    : mesh_(mesh), test_(mesh, rule, point_count, part_of(execution, 0, 0.3)) {
    if (rule != Inside::solid || mesh.size() == 0) return;
    solid_ = mesh.solid.peek();
    // Threads would each make their own. And it spares the inside tests, which pays once they outnumber the faces.
    if (mesh.skin.peek() == nullptr &&
        ((execution.threads != 1 && point_count > least_piece) || mesh.exposure_tests > 8 * mesh.size()))
        skin_of(mesh, part_of(execution, 0.3, 1));
}

template <Real T>
void SignedDistances<T>::measure(std::span<const Vec3<T>> points, std::span<T> distances, Meter& meter) const {
    constexpr std::size_t few = 4;  // so that a single call clears little
    const auto through = [&](std::span<Found> room) {
        for (std::size_t first = 0; first < points.size(); first += room.size()) {
            const std::size_t count = std::min(room.size(), points.size() - first);
            measure_handful(points.subspan(first, count), room.first(count), meter);
            for (std::size_t i = 0; i < count; ++i) distances[first + i] = room[i] ? room[i]->distance : inf<T>();
        }
    };
    if (points.size() <= few) {
        Found room[few];
        return through(room);
    }
    Found room[handful];
    through(room);
}

template <Real T>
void SignedDistances<T>::measure(std::span<const Vec3<T>> points, std::span<Found> found, Meter& meter) const {
    for (std::size_t first = 0; first < points.size(); first += handful) {
        const std::size_t count = std::min(handful, points.size() - first);
        measure_handful(points.subspan(first, count), found.subspan(first, count), meter);
    }
}

template <Real T>
void SignedDistances<T>::measure_handful(std::span<const Vec3<T>> points, std::span<Found> found, Meter& meter) const {
    kernels<MeshPointKernels, T>().nearest_each(mesh_.view, points, inf<T>(), found, meter);
    bool is_inside[handful];
    Found* buried[handful];
    std::size_t buried_count = 0;
    for (std::size_t i = 0; i < points.size(); ++i) {
        is_inside[i] = false;
        if (!found[i]) continue;
        // Where the answer changes only at faces, a neighbour's serves.
        const bool follows = i > 0 && found[i - 1] && test_.changes_only_at_faces() &&
                             are_linked(points[i], found[i]->distance, points[i - 1], found[i - 1]->distance);
        is_inside[i] = follows ? is_inside[i - 1] : test_.contains(points[i], meter);
        if (is_inside[i] && solid_ != nullptr && !is_exposed(*found[i], points[i], meter))
            buried[buried_count++] = &found[i];
    }
    if (buried_count != 0) {
        Vec3<T> deep[handful];
        for (std::size_t i = 0; i < buried_count; ++i)
            deep[i] = points[static_cast<std::size_t>(buried[i] - found.data())];
        measure_to_skin({deep, buried_count}, {buried, buried_count}, meter);
    }
    for (std::size_t i = 0; i < points.size(); ++i) {
        if (is_inside[i]) found[i]->distance = 0 - found[i]->distance;
    }
}

/// Replaces the nearest points of faces.
template <Real T>
void SignedDistances<T>::measure_to_skin(std::span<const Vec3<T>> points, std::span<Found* const> found,
                                         Meter& meter) const {
    const Skin<T>& skin = skin_of(mesh_, meter.nested());
    const Hairline hairline = solid_->hairline;
    Found pieces[handful];
    kernels<MeshPointKernels, T>().nearest_each(data_of(skin.pieces).view, points, inf<T>(), {pieces, points.size()},
                                                meter);
    for (std::size_t i = 0; i < points.size(); ++i) {
        const Found& piece = pieces[i];
        // The pieces have rounded corners, so the face knows better where both all but agree.
        if (!piece || piece->distance <= (*found[i])->distance || piece->distance * hairline.scale <= hairline.width)
            continue;
        const Index face = skin.face_of[piece->index];
        const Approach<T> approach(mesh_.triangle(face), piece->point);
        const SurfacePoint<T> on_face = approach.nearest(approach.distance());
        *found[i] = {face, piece->distance, on_face.u, on_face.v, piece->point};
    }
}

/// True if the solid ends within a hairline beyond the nearest point.
template <Real T>
bool SignedDistances<T>::is_exposed(const MeshPoint<T>& nearest, const Vec3<T>& point, Meter& meter) const {
    // Where the skin has all of that face, a search of it would find nothing farther.
    const Skin<T>* const skin = mesh_.skin.peek();
    if (skin != nullptr && (skin->is_whole[nearest.index] || skin->pieces.empty())) return true;
    if (skin == nullptr) mesh_.exposure_tests.fetch_add(1, std::memory_order_relaxed);
    const double scale = solid_->hairline.scale, width = solid_->hairline.width;
    const Vec3d foot = widen(nearest.point) * scale;
    const auto is_outside = [&](const Vec3d& step) {
        return !test_.surely_contains(narrow<T>((foot + step) / scale), meter);
    };
    const Vec3d way = foot - widen(point) * scale;
    if (const double size = square_root(dot(way, way)); size > 4 * width) return is_outside(way * (width / size));
    const Vec3d step = Facet<T>(mesh_.triangle(nearest.index), solid_->hairline).normal * width;
    return is_outside(step) || is_outside(-step);
}

template class SignedDistances<float>;
template class SignedDistances<double>;

}  // namespace boxen::detail
