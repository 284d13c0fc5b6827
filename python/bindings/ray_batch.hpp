#pragma once

#include <algorithm>
#include <limits>

#include "arrays.hpp"
#include "boxen/core/ray.hpp"
#include "boxen/results.hpp"
#include "long_call.hpp"

namespace boxen::python {

/// Origins, directions, t_min and t_max, each with one item or one for every ray.
template <Real T>
using RayColumns = std::array<Array<const T>, 4>;

/// t, point and normal, and for a mesh also u and v.
template <Real T>
using HitColumns = std::vector<Array<T>>;

/// Calls::first_hits from columns to columns. A miss is false, -1, an infinite t, and NaN elsewhere.
template <class Calls, class Hit, Real T, class Target>
void cast_rays(const Target& target, const RayColumns<T>& in, const Array<bool>& hit_array,
               const Array<std::int64_t>& index_array, const HitColumns<T>& out, unsigned threads) {
    constexpr bool has_uv = std::same_as<Hit, MeshHit<T>>;
    constexpr T nan = std::numeric_limits<T>::quiet_NaN();
    const std::size_t count = hit_array.size();
    const Broadcast<Vec3<T>> origin(in[0], count), direction(in[1], count);
    const Broadcast<T> t_min(in[2], count), t_max(in[3], count);
    const auto is_hit = items_of<bool>(hit_array);
    const auto index = items_of<std::int64_t>(index_array, count);
    const auto t = items_of<T>(out.at(0), count);
    const auto point = items_of<Vec3<T>>(out.at(1), count), normal = items_of<Vec3<T>>(out.at(2), count);
    const auto u = has_uv ? items_of<T>(out.at(3), count) : t, v = has_uv ? items_of<T>(out.at(4), count) : t;

    Hit miss{.t = std::numeric_limits<T>::infinity(), .point = {nan, nan, nan}, .normal = {nan, nan, nan}};
    if constexpr (has_uv) miss.u = miss.v = nan;

    run_long(threads, [&](const Execution& execution) {
        // A block stays in the cache between packing and unpacking. Threads need larger ones to be worth waking.
        const std::size_t block = std::min<std::size_t>(count, threads == 1 ? 1024 : 16384);
        std::vector<Ray<T>> rays(block);
        std::vector<std::optional<Hit>> hits(block);
        for (std::size_t start = 0; start < count; start += block) {
            const std::size_t size = std::min(block, count - start);
            for (std::size_t i = start; i < start + size; ++i) {
                rays[i - start] = {origin[i], direction[i], t_min[i], t_max[i]};
            }
            Calls::first_hits(target, std::span<const Ray<T>>(rays).first(size), std::span(hits).first(size),
                              execution);
            for (std::size_t i = start; i < start + size; ++i) {
                const std::optional<Hit>& found = hits[i - start];
                const Hit& hit = found ? *found : miss;
                is_hit[i] = found.has_value();
                index[i] = std::int64_t{hit.index} - std::int64_t{!found.has_value()};
                t[i] = hit.t;
                point[i] = hit.point;
                normal[i] = hit.normal;
                if constexpr (has_uv) {
                    u[i] = hit.u;
                    v[i] = hit.v;
                }
            }
        }
    });
}

}  // namespace boxen::python
