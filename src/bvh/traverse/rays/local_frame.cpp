#include "bvh/traverse/rays/local_frame.hpp"

namespace boxen::detail {

template <Real T>
LocalFrame<T>::LocalFrame(const Placement<T>& placement, const Box<T>& bounds) noexcept {
    constexpr double u = roundoff<T>;
    constexpr double worst_condition = std::same_as<T, float> ? 0x1p12 : 0x1p36;
    const Mat4<T>& m = placement.matrix;
    const auto column = [&](int k) { return widen(Vec3<T>{m(0, k), m(1, k), m(2, k)}); };
    const auto sum_of_sizes = [](const Vec3d& v) { return absolute(v.x) + absolute(v.y) + absolute(v.z); };
    const double scale = 1 / dot(cross(column(0), column(1)), column(2));
    const double fixed_part = u * (18 * placement.turned_size(bounds) + 2 * placement.offset_size());
    offset = Vec3<T>{m(0, 3), m(1, 3), m(2, 3)};
    for (int axis = 0; axis < 3; ++axis) {
        const int next = next_axis(axis);
        const Vec3d row = widen(narrow<T>(cross(column(next), column(next_axis(next))) * scale));
        const double size = sum_of_sizes(row);
        double residual = 0;
        double moved = 0;
        for (int k = 0; k < 3; ++k) {
            const double entry = absolute(dot(row, column(k)) - (k == axis ? 1 : 0));
            residual += entry;
            moved += entry * widen(maximum(-bounds.min[k], bounds.max[k]));
            rows[k][axis] = static_cast<T>(row[k]);
            if (!(size * sum_of_sizes(column(k)) < worst_condition)) return;
        }
        rows[least_speed][axis] = narrow<T>(u * size);
        rows[slack][axis] = narrow<T>(size * fixed_part + 1.1 * moved + 16 * widen(tiny<T>));
        if (!(residual < 1.0 / 16 && size > 0x1p-30 && size < 0x1p30 && rows[slack][axis] < Ordinary<T>::large)) return;
    }
    is_usable = true;
}

template struct LocalFrame<float>;
template struct LocalFrame<double>;

}  // namespace boxen::detail
