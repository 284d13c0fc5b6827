#include "boxes/filters/slab_set.hpp"

namespace boxen::detail {

template <Real T>
SlabSet<T, 3, 3> slabs_of(const OrientedBox<T>& box) noexcept {
    if (!is_valid(box)) return {};
    const Vec3<T> reach{reach_above(box, 0), reach_above(box, 1), reach_above(box, 2)};
    SlabSet<T, 3, 3> slabs(bounds_around(box.center, box.center, reach), box.center);
    const auto reach_along = [wide = widen(box)](const Vec3d& normal) {
        const auto& [a, b, c] = wide.half_axes;
        return absolute(dot(normal, a)) + absolute(dot(normal, b)) + absolute(dot(normal, c));
    };
    const Edges<T> edges = edges_of(box);
    slabs.fit_edges(edges, reach_along);
    int k = 0;
    for (Slab<T>& slab : slabs.of_faces) {
        slabs.fit(slab, {&edges, &edges, k, next_axis(k)}, reach_along);
        ++k;
    }
    return slabs;
}

template <Real T>
SlabSet<T, 1, 0> slabs_of(const Capsule<T>& capsule) noexcept {
    if (!is_valid(capsule)) return {};
    SlabSet<T, 1, 0> slabs(bounds_around(capsule), capsule.a);
    slabs.fit_edges({{capsule.b, {}, {}}, {capsule.a, {}, {}}},
                    [&](const Vec3d& normal) { return widen(capsule.radius) * length(normal); });
    return slabs;
}

template SlabSet<float, 3, 3> slabs_of(const OrientedBox<float>&) noexcept;
template SlabSet<double, 3, 3> slabs_of(const OrientedBox<double>&) noexcept;
template SlabSet<float, 1, 0> slabs_of(const Capsule<float>&) noexcept;
template SlabSet<double, 1, 0> slabs_of(const Capsule<double>&) noexcept;

}  // namespace boxen::detail
