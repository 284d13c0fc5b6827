#include "convex/data.hpp"

#include "base/bits.hpp"
#include "bvh/placement.hpp"

namespace boxen::detail {

template <class OffsetAt>
void ConvexData::fill(std::size_t count, double extent, const OffsetAt& offset_at) {
    unit = unit_for(extent);
    corner_count = count;
    blocks.resize((count + PointBlock::width - 1) / PointBlock::width);
    const double scale = 1 / unit;
    Vec3d own;
    for (std::size_t i = 0; i < blocks.size() * PointBlock::width; ++i) {
        if (i < count) own = offset_at(i) * scale;
        auto& rows = blocks[i / PointBlock::width].rows;
        for (unsigned axis = 0; axis < 3; ++axis) rows[axis][i % PointBlock::width] = own[axis];
    }
}

void ConvexData::round_points() {
    half_axes.reset();
    if (!(radius >= 0) ||
        !std::all_of(points.begin(), points.end(), [](const Vec3d& point) { return boxen::is_valid(point); }))
        points.clear();
    if (points.empty()) return;
    Vec3d low = points[0], high = low;
    for (const Vec3d& point : points) {
        for (int axis = 0; axis < 3; ++axis) {
            low[axis] = minimum(low[axis], point[axis]);
            high[axis] = maximum(high[axis], point[axis]);
        }
    }
    anchor = (low * shrink + high * shrink) / 2;
    const double extent =
        maximum(longest_coordinate(high * shrink - anchor), longest_coordinate(low * shrink - anchor));
    fill(points.size(), extent, [&](std::size_t i) { return points[i] * shrink - anchor; });
}

template <Real T>
void ConvexData::set(std::span<const Vec3<T>> corners, double its_radius) {
    points.resize(corners.size());
    std::transform(corners.begin(), corners.end(), points.begin(), [](const Vec3<T>& point) { return widen(point); });
    radius = its_radius;
    round_points();
}

void ConvexData::set(const OrientedBoxd& box) {
    points.assign(boxen::is_valid(box) ? 1 : 0, box.center);
    half_axes = box.half_axes;
    radius = 0;
    if (points.empty()) return;
    anchor = box.center * shrink;
    const Vec3d a = box.half_axes[0] * shrink, b = box.half_axes[1] * shrink, c = box.half_axes[2] * shrink;
    const auto reach = [&](int axis) { return absolute(a[axis]) + absolute(b[axis]) + absolute(c[axis]); };
    fill(8, longest_coordinate({reach(0), reach(1), reach(2)}), [&](std::size_t i) {
        return (has_bit(static_cast<unsigned>(i), 2) ? a : -a) + (has_bit(static_cast<unsigned>(i), 1) ? b : -b) +
               (i % 2 != 0 ? c : -c);
    });
}

template <Real T>
void ConvexData::set_image(const ConvexData& shape, const Mat4<T>& matrix) {
    if (shape.half_axes && shape.is_valid())
        return set(widen(oriented_image<OrientedBox<T>>(shape.points[0], *shape.half_axes, matrix)));
    const Placement<T> placement(matrix);
    points.resize(shape.points.size());
    for (std::size_t i = 0; i < points.size(); ++i) points[i] = widen(placement(narrow<T>(shape.points[i])));
    radius = shape.radius;
    round_points();
}

Boxd ConvexData::bounds() const noexcept {
    if (!is_valid()) return {};
    if (half_axes) return bounds_of(OrientedBoxd{points[0], *half_axes});
    const Boxd core = bounds_of(points);
    return radius == 0 ? core : bounds_of(Capsuled{core.min, core.max, radius});
}

template void ConvexData::set(std::span<const Vec3f>, double);
template void ConvexData::set(std::span<const Vec3d>, double);
template void ConvexData::set_image(const ConvexData&, const Mat4f&);
template void ConvexData::set_image(const ConvexData&, const Mat4d&);

}  // namespace boxen::detail
