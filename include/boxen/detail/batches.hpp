#pragma once

#include <optional>

#include "boxen/detail/query.hpp"
#include "boxen/execution.hpp"

namespace boxen::detail {

/// Which hits of a line are listed.
enum class Listed { all_hits, crossings };

/// The batches that containers, meshes and scenes share. Lengths that differ throw std::invalid_argument.
template <Real T, class Owner, class Hit>
class Batches {
public:
    using Rays = std::span<const Ray<T>>;
    using Segments = std::span<const Segment<T>>;

    /// hits[i] = first_hit(rays[i]).
    void first_hits(Rays rays, std::span<std::optional<Hit>> hits, const Execution& execution = {}) const;
    void first_hits(Segments segments, std::span<std::optional<Hit>> hits, const Execution& execution = {}) const;

    /// hits[i] = any(rays[i]).
    void any_hits(Rays rays, std::span<bool> hits, const Execution& execution = {}) const;
    void any_hits(Segments segments, std::span<bool> hits, const Execution& execution = {}) const;

    /// all_hits(ray) for each ray.
    [[nodiscard]] BOXEN_INLINE Lists<Hit> all_hits_each(Rays rays, const Execution& execution = {}) const {
        return list_hits(rays, Listed::all_hits, execution);
    }
    [[nodiscard]] BOXEN_INLINE Lists<Hit> all_hits_each(Segments segments, const Execution& execution = {}) const {
        return list_hits(segments, Listed::all_hits, execution);
    }

    /// find(shape) for each shape of a range that can be indexed.
    template <ShapeRange<T> Shapes>
    [[nodiscard]] BOXEN_INLINE Lists<Index> find_each(const Shapes& shapes, const Execution& execution = {}) const {
        const auto shape_at = [&](std::size_t i) { return Query<T>(shapes[i]); };
        return find_indexed(static_cast<std::size_t>(std::size(shapes)), shape_at, execution);
    }

protected:
    [[nodiscard]] Lists<Hit> list_hits(Lines<T> lines, Listed listed, const Execution& execution) const;

private:
    template <class Result>
    void cast(Lines<T> lines, std::span<Result> hits, const Execution& execution) const;
    [[nodiscard]] Lists<Index> find_indexed(std::size_t count, ShapeAt<T> shape_at, const Execution& execution) const;
};

}  // namespace boxen::detail
