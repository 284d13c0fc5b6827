#pragma once

#include <optional>
#include <vector>

#include "base/once.hpp"
#include "boxen/convex.hpp"
#include "convex/kernels.hpp"

namespace boxen::detail {

/// A convex shape of either type of number. Its core is the shape without its radius. Setting one anew reuses its
/// memory.
struct ConvexData {
    // As it was given, for exact signs.
    std::vector<Vec3d> points;                      // none if it is not valid
    std::optional<std::array<Vec3d, 3>> half_axes;  // of an oriented box, whose one point is its centre
    double radius = 0;

    /// The rounded form holds lengths times this, so that no sum of them overflows.
    static constexpr double shrink = 0.125;

    // Rounded: each corner of the core is (anchor + unit * corner(i)) / shrink, to 3 u of the unit on each axis.
    Vec3d anchor;
    double unit = 0;  // a power of two, so that no coordinate of a corner is 2 or more in size
    std::size_t corner_count = 0;
    std::vector<PointBlock> blocks;  // the last corner fills the last one

    template <Real T>
    void set(std::span<const Vec3<T>> corners, double its_radius);
    template <Real T>
    void set(const Triangle<T>& t) {
        set<T>(std::array{t.a, t.b, t.c}, 0);
    }
    void set(const OrientedBoxd& box);
    /// As transformed() has it, for an affine matrix.
    template <Real T>
    void set_image(const ConvexData& shape, const Mat4<T>& matrix);

    [[nodiscard]] bool is_valid() const noexcept { return !points.empty(); }
    /// The smallest box around it.
    [[nodiscard]] Boxd bounds() const noexcept;

    [[nodiscard]] BOXEN_HOT Vec3d corner(std::size_t i) const noexcept {
        const auto& rows = blocks[i / PointBlock::width].rows;
        return {rows[0][i % PointBlock::width], rows[1][i % PointBlock::width], rows[2][i % PointBlock::width]};
    }

    /// Those of an oriented box are rounded.
    [[nodiscard]] Vec3d corner_in_world(std::size_t i) const noexcept {
        return half_axes ? (anchor + corner(i) * unit) / shrink : points[i];
    }

    /// The corner that lies farthest along a direction.
    [[nodiscard]] BOXEN_HOT std::size_t farthest(const Vec3d& direction) const {
        if (corner_count > 3) return kernels<ConvexKernels, double>().farthest(blocks.data(), blocks.size(), direction);
        const double first = dot(direction, corner(0)), second = dot(direction, corner(1));
        return dot(direction, corner(2)) > maximum(first, second) ? 2 : std::size_t{second > first};
    }

private:
    void round_points();
    template <class OffsetAt>
    void fill(std::size_t count, double extent, const OffsetAt& offset_at);
};

/// The greatest power of two that is not above a size, but at least 2^-1000.
inline double unit_for(double size) noexcept {
    return from_bits<double>(to_bits(maximum(size, 0x1p-1000)) & infinity_bits<double>);
}

inline double longest_coordinate(const Vec3d& v) noexcept {
    return maximum(absolute(v.x), maximum(absolute(v.y), absolute(v.z)));
}

/// True if it keeps lengths, to three digits, as a shape with a radius needs.
template <Real T>
bool is_rigid(const Mat4<T>& matrix) noexcept {
    const auto column = [&](int k) { return widen(Vec3<T>{matrix(0, k), matrix(1, k), matrix(2, k)}); };
    const auto fits = [&](int k) {
        return absolute(dot(column(k), column(k)) - 1) < 0x1p-9 &&
               absolute(dot(column(k), column(next_axis(k)))) < 0x1p-9;
    };
    return fits(0) && fits(1) && fits(2);
}

template <Real T>
const ConvexData& data_of(const Convex<T>& convex) noexcept {
    return convex.data_ ? *convex.data_ : blank<ConvexData>();
}

}  // namespace boxen::detail
