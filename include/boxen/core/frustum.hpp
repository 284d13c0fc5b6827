#pragma once

#include "boxen/core/mat4.hpp"
#include "boxen/core/plane.hpp"

namespace boxen {

/// The range of z / w that a clip matrix keeps: Direct3D, Vulkan and Metal use the first, OpenGL the second.
enum class Depth { zero_to_one, minus_one_to_one };

/// Any six half-spaces, each of the points with dot(normal, p) + offset >= 0: left, right, bottom, top, near and far.
/// A zero normal with offset >= 0 holds everywhere, as an infinite far plane does.
template <Real T>
struct Frustum {
    std::array<Plane<T>, 6> planes;

    /// The volume that a view-projection matrix keeps. Reversed depth and an infinite far plane work as they are.
    [[nodiscard]] BOXEN_INLINE static constexpr Frustum from_matrix(const Mat4<T>& clip_from_world,
                                                                    Depth depth) noexcept {
        Frustum frustum;
        for (std::size_t i = 0; i < 6; ++i) {
            const auto entry = [&](int column) {
                const T own = clip_from_world(i / 2, column);
                const T w = clip_from_world(3, column);
                return i % 2 == 1 ? w - own : i == 4 && depth == Depth::zero_to_one ? own : w + own;
            };
            frustum.planes[i] = {{entry(0), entry(1), entry(2)}, entry(3)};
        }
        return frustum;
    }

    /// What a right-handed camera at `eye` sees. `aspect` is width over height, and `z_far` may be infinite.
    /// Throws std::invalid_argument for a camera that cannot be.
    [[nodiscard]] BOXEN_INLINE BOXEN_HOST_DEVICE static Frustum perspective(const Vec3<T>& eye, const Vec3<T>& target,
                                                                            const Vec3<T>& up, T fov_y_radians,
                                                                            T aspect, T z_near, T z_far) {
        const auto require = [](bool holds, const char* message) {
            if (!holds) detail::fail<std::invalid_argument>(message);
        };
        require(is_valid(eye) && is_valid(target) && is_valid(up), "boxen: eye, target and up must be finite");
        require(fov_y_radians > 0 && fov_y_radians < static_cast<T>(3.141592653589793),
                "boxen: fov_y_radians must lie between 0 and pi");
        require(aspect > 0 && detail::is_finite(aspect), "boxen: aspect must be positive and finite");
        require(z_near >= 0 && z_near <= z_far && detail::is_finite(z_near), "boxen: 0 <= z_near <= z_far must hold");
        const Vec3d from = Vec3d::from(eye);
        const Vec3d sight = Vec3d::from(target) - from;
        const Vec3d ahead = normalized(sight);
        const Vec3d right = normalized(cross(ahead, Vec3d::from(up)));
        require(right != Vec3d{}, "boxen: target must differ from eye, and up must not lie along the view");
        const Vec3d upward = cross(right, ahead);
        const double half_height = ::tan(double{fov_y_radians} / 2);
        const double half_width = half_height * double{aspect};
        const auto plane = [&](const Vec3d& inward, T margin) {
            const Vec3<T> normal = detail::pin_each(Vec3<T>::from(normalized(inward)));
            return Plane<T>{normal, static_cast<T>(double{margin} - detail::rounded_dot(Vec3d::from(normal), from))};
        };
        return {{plane(ahead * half_width + right, 0), plane(ahead * half_width - right, 0),
                 plane(ahead * half_height + upward, 0), plane(ahead * half_height - upward, 0), plane(ahead, -z_near),
                 detail::is_finite(z_far) ? plane(-ahead, z_far) : Plane<T>{{}, 1}}};
    }

    BOXEN_INLINE constexpr bool operator==(const Frustum&) const = default;
};

using Frustumf = Frustum<float>;
using Frustumd = Frustum<double>;

inline namespace BOXEN_ABI {

/// True if every plane is valid. Any other frustum meets nothing.
template <Real T>
[[nodiscard]] constexpr bool is_valid(const Frustum<T>& frustum) noexcept {
    bool valid = true;
    for (const Plane<T>& plane : frustum.planes) valid = valid && is_valid(plane);
    return valid;
}

}  // namespace BOXEN_ABI
}  // namespace boxen
