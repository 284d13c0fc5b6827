#pragma once

// The batches of rays, from columns to columns, for a BoxTree, a Mesh and a Scene.

#include <algorithm>
#include <limits>
#include <optional>
#include <tuple>

#include "arrays.hpp"
#include "boxen/boxen.hpp"
#include "long_call.hpp"

namespace boxen::python {

/// The count of rays; then origins, directions, t_min, t_max, and the face that each leaves or -1, with its instance in
/// the high 32 bits. Each column has one item, or one for every ray.
template <Real T>
using RayArrays =
    std::tuple<std::size_t, Array<const T>, Array<const T>, Array<const T>, Array<const T>, Array<const std::int64_t>>;

template <Real T>
class RayColumns {
public:
    explicit RayColumns(const RayArrays<T>& arrays)
        : size_(std::get<0>(arrays)),
          origin_(std::get<1>(arrays), size_),
          direction_(std::get<2>(arrays), size_),
          t_min_(std::get<3>(arrays), size_),
          t_max_(std::get<4>(arrays), size_),
          leaving_(std::get<5>(arrays), size_) {}

    [[nodiscard]] std::size_t size() const noexcept { return size_; }

    template <class Target>
    [[nodiscard]] Ray<T> ray(const Target& target, std::size_t i) const {
        Ray<T> ray{origin_[i], direction_[i], t_min_[i], t_max_[i]};
        if (leaving_[i] < 0) return ray;
        [[maybe_unused]] const auto face = static_cast<Index>(leaving_[i]);
        if constexpr (std::same_as<Target, Mesh<T>>) {
            ray.origin = target.ray_from(face, ray.origin, ray.direction).origin;
        } else if constexpr (std::same_as<Target, Scene<T>>) {
            ray.origin = target.ray_from(static_cast<Index>(leaving_[i] >> 32), face, ray.origin, ray.direction).origin;
        }
        return ray;
    }

    /// A block stays in the cache between packing and unpacking. Threads need larger ones to be worth waking.
    [[nodiscard]] std::size_t block_length(const Execution& execution) const noexcept {
        return std::min<std::size_t>(size_, execution.threads == 1 ? 2048 : 32768);
    }

    /// Calls cast(first, rays) for each block.
    template <class Target, class Cast>
    void in_blocks(const Target& target, const Execution& execution, const Cast& cast) const {
        std::vector<Ray<T>> rays(block_length(execution));
        for (std::size_t first = 0; first < size_; first += rays.size()) {
            const std::size_t count = std::min(rays.size(), size_ - first);
            for (std::size_t i = 0; i < count; ++i) rays[i] = ray(target, first + i);
            cast(first, std::span<const Ray<T>>(rays).first(count));
        }
    }

private:
    std::size_t size_;
    Broadcast<Vec3<T>> origin_;
    Broadcast<Vec3<T>> direction_;
    Broadcast<T> t_min_;
    Broadcast<T> t_max_;
    Broadcast<std::int64_t> leaving_;
};

template <class Found>
concept OnInstance = requires(Found found) {
    found.instance;
};

/// hit; index, and for a scene instance; then t, point and normal, and for triangles also u and v.
template <Real T>
using HitArrays = std::tuple<Array<bool>, std::vector<Array<std::int64_t>>, std::vector<Array<T>>>;

template <Real T, class Hit>
class HitColumns {
public:
    HitColumns(const HitArrays<T>& arrays, std::size_t count)
        : is_hit_(items_of<bool>(std::get<0>(arrays), count)),
          index_(items_of<std::int64_t>(std::get<1>(arrays).at(0), count)) {
        if constexpr (OnInstance<Hit>) instance_ = items_of<std::int64_t>(std::get<1>(arrays).at(1), count);
        const std::vector<Array<T>>& reals = std::get<2>(arrays);
        t_ = items_of<T>(reals.at(0), count);
        point_ = items_of<Vec3<T>>(reals.at(1), count);
        normal_ = items_of<Vec3<T>>(reals.at(2), count);
        if constexpr (has_uv) {
            u_ = items_of<T>(reals.at(3), count);
            v_ = items_of<T>(reals.at(4), count);
        }
    }

    /// A miss is false, -1, an infinite t, and NaN elsewhere.
    void set(std::size_t i, const Hit* found) const noexcept {
        const Hit& hit = found != nullptr ? *found : miss;
        is_hit_[i] = found != nullptr;
        index_[i] = std::int64_t{hit.index} - std::int64_t{found == nullptr};
        if constexpr (OnInstance<Hit>) instance_[i] = std::int64_t{hit.instance} - std::int64_t{found == nullptr};
        t_[i] = hit.t;
        point_[i] = hit.point;
        normal_[i] = hit.normal;
        if constexpr (has_uv) {
            u_[i] = hit.u;
            v_[i] = hit.v;
        }
    }

private:
    static constexpr bool has_uv = !std::same_as<Hit, BoxHit<T>>;
    static constexpr Hit miss = [] {
        constexpr T nan = std::numeric_limits<T>::quiet_NaN();
        Hit hit{.t = std::numeric_limits<T>::infinity(), .point = {nan, nan, nan}, .normal = {nan, nan, nan}};
        if constexpr (has_uv) hit.u = hit.v = nan;
        return hit;
    }();

    std::span<bool> is_hit_;
    std::span<std::int64_t> index_;
    std::span<std::int64_t> instance_;
    std::span<T> t_;
    std::span<Vec3<T>> point_;
    std::span<Vec3<T>> normal_;
    std::span<T> u_;
    std::span<T> v_;
};

template <Real T, class Target, class Hit>
struct RayBatches {
    static void first_hits(const Target& target, const RayArrays<T>& in, const HitArrays<T>& out, unsigned threads) {
        const RayColumns<T> rays(in);
        const HitColumns<T, Hit> columns(out, rays.size());
        run_long(threads, [&](const Execution& execution) {
            std::vector<std::optional<Hit>> hits(rays.block_length(execution));
            rays.in_blocks(target, execution, [&, columns](std::size_t first, std::span<const Ray<T>> block) {
                target.first_hits(block, std::span(hits).first(block.size()), execution);
                const std::optional<Hit>* const found = hits.data();
                for (std::size_t i = 0; i < block.size(); ++i) columns.set(first + i, found[i] ? &*found[i] : nullptr);
            });
        });
    }

    static void any_hits(const Target& target, const RayArrays<T>& in, const Array<bool>& out, unsigned threads) {
        const RayColumns<T> rays(in);
        const std::span<bool> hits = items_of<bool>(out, rays.size());
        run_long(threads, [&](const Execution& execution) {
            rays.in_blocks(target, execution, [&](std::size_t first, std::span<const Ray<T>> block) {
                target.any_hits(block, hits.subspan(first, block.size()), execution);
            });
        });
    }

    /// Fills the offsets, and then the HitArrays that make_arrays(count) gives. `once` asks for crossings.
    static void all_hits_each(const Target& target, const RayArrays<T>& in, const Array<std::int64_t>& offset_array,
                              nb::handle make_arrays, unsigned threads, bool once = false) {
        const RayColumns<T> rays(in);
        const auto offsets = items_of<std::int64_t>(offset_array, rays.size() + 1);
        std::vector<std::vector<Hit>> blocks;
        offsets[0] = 0;
        run_long(threads, [&](const Execution& execution) {
            rays.in_blocks(target, execution, [&](std::size_t first, std::span<const Ray<T>> block) {
                Lists<Hit> lists = hits_of(target, block, once, execution);
                for (std::size_t i = 1; i <= block.size(); ++i)
                    offsets[first + i] = offsets[first] + static_cast<std::int64_t>(lists.offsets[i]);
                blocks.push_back(std::move(lists.items));
            });
        });
        const auto count = static_cast<std::size_t>(offsets.back());
        const auto arrays = nb::cast<HitArrays<T>>(make_arrays(count));
        const HitColumns<T, Hit> columns(arrays, count);
        run_long(1, [&](const Execution& execution) {
            std::size_t first = 0;
            for (std::vector<Hit>& block : blocks) {
                const std::vector<Hit> hits = std::move(block);
                for_each_index(hits.size(), execution,
                               [&, columns](std::size_t i) { columns.set(first + i, &hits[i]); });
                first += hits.size();
            }
        });
    }

private:
    static Lists<Hit> hits_of(const Target& target, std::span<const Ray<T>> rays, [[maybe_unused]] bool once,
                              const Execution& execution) {
        if constexpr (requires { target.crossings_each(rays); }) {
            if (once) return target.crossings_each(rays, execution);
        }
        return target.all_hits_each(rays, execution);
    }
};

}  // namespace boxen::python
