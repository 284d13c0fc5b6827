// The common volume of two boxes. For oriented ones it is summed over the part of each face that is in the other box.

#include <algorithm>

#include "support/rational.hpp"

namespace boxen::oracle {
namespace {

struct Solid {
    std::vector<std::vector<Point>> faces;  // counter-clockwise from outside
    std::vector<HalfSpace> halves;          // in the same order
    Rational volume;

    Solid(const Point& center, std::array<Point, 3> axes)
        : volume(8 * inner_product(outer_product(axes[0], axes[1]), axes[2])) {
        if (volume < 0) std::swap(axes[0], axes[1]);
        volume = abs(volume);
        for (std::size_t k = 0; k < 6; ++k) {
            const Point middle = along(center, axes[k % 3], k < 3 ? 1 : -1);
            const Point& u = axes[(k < 3 ? k + 1 : k + 2) % 3];
            const Point& v = axes[(k < 3 ? k + 2 : k + 1) % 3];
            const auto corner = [&](int i, int j) { return along(along(middle, u, i), v, j); };
            faces.push_back({corner(-1, -1), corner(1, -1), corner(1, 1), corner(-1, 1)});
            halves.push_back({outer_product(v, u), inner_product(outer_product(u, v), middle)});
        }
    }

    /// What the faces add to the common volume. With `skips_shared`, one that lies in a face of the other adds nothing.
    [[nodiscard]] Rational volume_within(const Solid& other, bool skips_shared) const {
        Rational sum;
        for (std::size_t k = 0; k < 6; ++k) {
            const auto is_shared = [&](const HalfSpace& half) {
                return inner_product(half.normal, halves[k].normal) > 0 &&
                       std::all_of(faces[k].begin(), faces[k].end(),
                                   [&](const Point& p) { return half.height(p) == 0; });
            };
            if (skips_shared && std::any_of(other.halves.begin(), other.halves.end(), is_shared)) continue;
            const std::vector<Point> part = clipped(faces[k], other.halves);
            for (std::size_t i = 2; i < part.size(); ++i)
                sum += inner_product(outer_product(part[0], part[i - 1]), part[i]);
        }
        return sum / 6;
    }
};

template <class T>
Solid solid_of(const OrientedBox<T>& box) {
    return {rational(box.center), {rational(box.half_axes[0]), rational(box.half_axes[1]), rational(box.half_axes[2])}};
}

/// The volume of the first, of the second, and of both.
using Volumes = std::array<Rational, 3>;

template <class T>
Volumes volumes_of(const OrientedBox<T>& a, const OrientedBox<T>& b) {
    const Solid first = solid_of(a), second = solid_of(b);
    if (first.volume == 0 || second.volume == 0) return {};
    return {first.volume, second.volume, first.volume_within(second, false) + second.volume_within(first, true)};
}

template <class T>
Volumes volumes_of(const Box<T>& a, const Box<T>& b) {
    for (const Vec3<T>& corner : {a.min, a.max, b.min, b.max}) {
        if (!oracle::is_valid(corner)) return {};
    }
    const Block first = rational(a), second = rational(b);
    Volumes volumes{1, 1, 1};
    for (std::size_t k = 0; k < 3; ++k) {
        volumes[0] *= first.high[k] - first.low[k];
        volumes[1] *= second.high[k] - second.low[k];
        volumes[2] *= std::clamp(first.high[k], second.low[k], second.high[k]) -
                      std::clamp(first.low[k], second.low[k], second.high[k]);
    }
    return volumes;
}

}  // namespace

template <class T, template <class> class Shape>
Exact<T> iou(const Shape<T>& a, const Shape<T>& b) {
    if (!oracle::is_valid(a) || !oracle::is_valid(b)) return {};
    const auto [first, second, common] = volumes_of(a, b);
    return common == 0 ? Exact<T>{} : rounded<T>(Rational(common / (first + second - common)));
}

template Exact<float> iou(const Box<float>&, const Box<float>&);
template Exact<double> iou(const Box<double>&, const Box<double>&);
template Exact<float> iou(const OrientedBox<float>&, const OrientedBox<float>&);
template Exact<double> iou(const OrientedBox<double>&, const OrientedBox<double>&);

}  // namespace boxen::oracle
