#include "scene/clashes/probe.hpp"

#include "mesh/nearest/kernels.hpp"
#include "mesh/shapes/leaves.hpp"
#include "mesh/storage/scale.hpp"
#include "scene/clashes/rough_foot.hpp"

namespace boxen::detail {

// A sample is a blend of corners in double, which errs by under 8 u of the reach on each axis, and is then narrowed.
template <Real T>
Gauge Gauge::of(const Part<T>& a, const Part<T>& b, double tolerance) noexcept {
    const double reach = maximum(a.reach, b.reach), least = default_tolerance(a, b);
    const double scale = unit_scale(Boxd{{}, {reach, 0, 0}});
    return {{scale, least * scale / 2},
            minimum(maximum(tolerance, least) * scale, 8.0),
            (2 * roundoff<T> + 14 * roundoff<double>)*reach * scale};
}

template <Real T>
Sounding Probe<T>::nearest(const Vec3d& point) const {
    const Vec3<T> asked = gauge_.in_world<T>(point);
    const auto [distance, index] = kernels<MeshPointKernels, T>().nearest_triangle(boundary, asked, meter_);
    if (index >= faces_.size()) return {point, point, 0, {point, point, point}};
    const Triangled t = gauge_.scaled(boundary.in_world(faces_.triangle(index)));
    const Vec3d from = gauge_.scaled(asked);
    return {from, rough_foot(t, from), minimum(distance, largest<double>) * gauge_.hairline.scale, t};
}

template <Real T>
bool are_duplicates(const Part<T>& a, const Part<T>& b, const Gauge& gauge, Meter& meter) {
    const Boxd of_a = gauge.scaled(a.bounds), of_b = gauge.scaled(b.bounds);
    for (const Vec3d& way : {of_a.min - of_b.min, of_a.max - of_b.max}) {
        if (maximum(maximum(absolute(way.x), absolute(way.y)), absolute(way.z)) > gauge.tolerance) return false;
    }
    if (&a.instance.walked() == &b.instance.walked() && a.instance.matrix() == b.instance.matrix()) return true;
    const Probe<T> probes[2] = {{a, gauge, meter}, {b, gauge, meter}};
    bool is_near = true;
    for (std::size_t side = 0; side < 2 && is_near; ++side) {
        const Probe<T>& other = probes[1 - side];
        const auto witness_at = [&](const Vec3d& point) -> std::optional<Witness> {
            if (!is_near) return std::nullopt;
            const Sounding found = other.nearest(point);
            is_near = found.depth <= gauge.tolerance + gauge.error;
            if (!is_near) return std::nullopt;
            return Witness{found.triangle, found.depth, 1.5 * gauge.tolerance + gauge.error};
        };
        for_triangles_near<T>(probes[side].boundary, probes[side].part.bounds, meter, [&](const Triangle<T>& t, Index) {
            const auto [p, q, r] = gauge.scaled(t);
            if (is_near) cover_polygon(std::array{p, q, r}, other.most_samples(), witness_at);
        });
    }
    return is_near;
}

template Gauge Gauge::of(const Part<float>&, const Part<float>&, double) noexcept;
template Gauge Gauge::of(const Part<double>&, const Part<double>&, double) noexcept;
template class Probe<float>;
template class Probe<double>;
template bool are_duplicates(const Part<float>&, const Part<float>&, const Gauge&, Meter&);
template bool are_duplicates(const Part<double>&, const Part<double>&, const Gauge&, Meter&);

}  // namespace boxen::detail
