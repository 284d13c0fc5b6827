#include "scene/clashes/part.hpp"

#include "mesh/solid/skin.hpp"

namespace boxen::detail {

template <Real T>
Part<T>::Part(const Instance<T>& its_instance, const Execution& execution)
    : instance(its_instance),
      test(inside_test_of(instance, execution)),
      solid(solid_of(instance.walked(), execution)),
      bounds(instance.bounds()),
      is_closed(!solid.boundary && instance.handedness() != 0),
      reach(placing_reach(instance)) {
    const Mat4<T>& matrix = instance.placed().placement->matrix;
    const auto column = [&](int k) { return widen(Vec3<T>{matrix(0, k), matrix(1, k), matrix(2, k)}); };
    const auto unit = [](const Vec3d& v) { return v == Vec3d{} ? v : normalized(v); };
    const Vec3d low = widen(solid.bounds.min) / 2, high = widen(solid.bounds.max) / 2;
    center = column(3);
    for (int k = 0; k < 3; ++k) {
        center += column(k) * (low[k] + high[k]);
        arms[k] = column(k) * (high[k] - low[k]);
        normals[k] = unit(cross(unit(column(next_axis(k))), unit(column(next_axis(next_axis(k))))));
    }
}

template <Real T>
const MeshData<T>& Part<T>::boundary(Meter& meter) const {
    if (solid.seeds.size() < 2) return instance.walked();
    const Mesh<T>& pieces = skin_of(instance.walked(), meter.nested()).pieces;
    return pieces.empty() ? instance.walked() : data_of(pieces);
}

template <Real T>
double placing_reach(const Instance<T>& instance) noexcept {
    const PlacedMesh<T> mesh = instance.placed();
    const double reach = mesh.placement->turned_size(mesh.own.bvh.bounds()) + mesh.placement->offset_size();
    return minimum(reach, widen(largest<T>));
}

template <Real T>
double default_tolerance(const Part<T>& a, const Part<T>& b) noexcept {
    const auto half_size = [](const Box<T>& box) { return length(widen(box.max) / 2 - widen(box.min) / 2); };
    const double reach = maximum(a.reach, b.reach), size = minimum(half_size(a.bounds), half_size(b.bounds));
    return clamp(size / 128, usual_tolerance<T> / 4 * reach, usual_tolerance<T> * reach);
}

template <Real T>
Room Room::of(const Part<T>& a, const Part<T>& b) noexcept {
    Room room;
    // The middle of b's shadow from that of a's, and half the length of each.
    const auto take = [&](double way, double half_a, double half_b) {
        const double move = half_a + half_b - absolute(way);
        if (!is_finite(move)) return;
        room.gap = maximum(room.gap, -move);
        room.thickness = minimum(room.thickness, minimum(move, 2 * minimum(half_a, half_b)));
        room.reaches[0] = minimum(room.reaches[0], minimum(move, half_b));
        room.reaches[1] = minimum(room.reaches[1], minimum(move, half_a));
    };
    for (int k = 0; k < 3; ++k) {
        const auto half = [&](const Part<T>& part, double sign) {
            return widen(part.bounds.max[k]) / 2 + sign * widen(part.bounds.min[k]) / 2;
        };
        take(half(b, 1) - half(a, 1), half(a, -1), half(b, -1));
        for (const Vec3d& normal : {a.normals[k], b.normals[k]}) {
            const auto shadow = [&](const Part<T>& part) {
                return absolute(dot(normal, part.arms[0])) + absolute(dot(normal, part.arms[1])) +
                       absolute(dot(normal, part.arms[2]));
            };
            if (normal != Vec3d{}) take(dot(normal, b.center - a.center), shadow(a), shadow(b));
        }
    }
    return room;
}

template struct Part<float>;
template struct Part<double>;
template double placing_reach(const Instance<float>&) noexcept;
template double placing_reach(const Instance<double>&) noexcept;
template double default_tolerance(const Part<float>&, const Part<float>&) noexcept;
template double default_tolerance(const Part<double>&, const Part<double>&) noexcept;
template Room Room::of(const Part<float>&, const Part<float>&) noexcept;
template Room Room::of(const Part<double>&, const Part<double>&) noexcept;

}  // namespace boxen::detail
