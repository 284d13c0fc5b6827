#include "boxen/bounds_batch.hpp"

#include <algorithm>

#include "boxes/kernels.hpp"

namespace boxen {
namespace {

/// Merges bounds_of_packed(numbers, count) over the view. Strided points are packed a few at a time, within the cache.
template <Real T, class BoundsOfPacked>
Box<T> bounds_of_view(const PointView<T>& points, const BoundsOfPacked& bounds_of_packed) {
    const std::size_t stride = points.stride();
    if (stride == sizeof(Vec3<T>)) return bounds_of_packed(points.data, points.count);
    constexpr std::size_t chunk = 1024;
    T packed[3 * chunk];
    Box<T> box;
    for (std::size_t first = 0; first < points.count; first += chunk) {
        const std::size_t count = std::min(chunk, points.count - first);
        const char* const bytes = reinterpret_cast<const char*>(points.data) + first * stride;
        for (std::size_t i = 0; i < count; ++i) std::memcpy(packed + 3 * i, bytes + i * stride, sizeof(Vec3<T>));
        box.merge(bounds_of_packed(packed, count));
    }
    return box;
}

template <Real T>
Box<T> bounds_of_images(const PointView<T>& points, const Mat4<T>& matrix) {
    const auto kernel = detail::kernels<detail::BoundsKernels, T>().of_images;
    return bounds_of_view(points, [&](const T* packed, std::size_t count) { return kernel(packed, count, matrix); });
}

}  // namespace

Boxf bounds_of_batch(const PointViewf& points) {
    return bounds_of_view(points, detail::kernels<detail::BoundsKernels, float>().of_points);
}

Boxd bounds_of_batch(const PointViewd& points) {
    return bounds_of_view(points, detail::kernels<detail::BoundsKernels, double>().of_points);
}

Boxf bounds_of_batch(const PointViewf& points, const Mat4f& matrix) {
    return bounds_of_images(points, matrix);
}

Boxd bounds_of_batch(const PointViewd& points, const Mat4d& matrix) {
    return bounds_of_images(points, matrix);
}

}  // namespace boxen
