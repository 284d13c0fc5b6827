#pragma once

// Batches, over its owner's with_searches(count, execution, f). That calls f(searches, the rest of the execution) with
// what is best for so many queries: something with size(), cast, append_hits and visit, which run on one thread.

#include "base/batch.hpp"
#include "base/radix_sort.hpp"
#include "boxen/detail/batches.hpp"
#include "bvh/traverse/collectors.hpp"

namespace boxen::detail {

template <Real T, class Owner, class Hit>
template <class Result>
void Batches<T, Owner, Hit>::cast(Lines<T> lines, std::span<Result> hits, const Execution& execution) const {
    const char* const call = std::same_as<Result, bool> ? "any_hits" : "first_hits";
    require_length(call, lines.size(), "places for its results", hits.size());
    static_cast<const Owner&>(*this).with_searches(
        lines.size(), execution, [&](const auto& searches, const Execution& rest) {
            answer_each(call, lines, hits, rest,
                        [&](Lines<T> some, auto own, Meter& meter) { searches.cast(some, own, meter); });
        });
}

template <Real T, class Owner, class Hit>
void Batches<T, Owner, Hit>::first_hits(Rays rays, std::span<std::optional<Hit>> hits,
                                        const Execution& execution) const {
    cast(rays, hits, execution);
}

template <Real T, class Owner, class Hit>
void Batches<T, Owner, Hit>::first_hits(Segments segments, std::span<std::optional<Hit>> hits,
                                        const Execution& execution) const {
    cast(segments, hits, execution);
}

template <Real T, class Owner, class Hit>
void Batches<T, Owner, Hit>::any_hits(Rays rays, std::span<bool> hits, const Execution& execution) const {
    cast(rays, hits, execution);
}

template <Real T, class Owner, class Hit>
void Batches<T, Owner, Hit>::any_hits(Segments segments, std::span<bool> hits, const Execution& execution) const {
    cast(segments, hits, execution);
}

template <Real T, class Owner, class Hit>
Lists<Hit> Batches<T, Owner, Hit>::list_hits(Lines<T> lines, Listed listed, const Execution& execution) const {
    const auto list = [&](const auto& searches, const Execution& rest) {
        return list_each<Hit>(lines.size(), rest, [&](std::size_t i, std::vector<Hit>& hits, Meter& meter) {
            searches.append_hits(lines[i], listed, hits, meter);
        });
    };
    return static_cast<const Owner&>(*this).with_searches(lines.size(), execution, list);
}

template <Real T, class Owner, class Hit>
Lists<Index> Batches<T, Owner, Hit>::find_indexed(std::size_t count, ShapeAt<T> shape_at,
                                                  const Execution& execution) const {
    const auto list = [&](const auto& searches, const Execution& rest) {
        return list_each<Index>(count, rest, [&](std::size_t i, std::vector<Index>& found, Meter& meter) {
            const std::size_t start = found.size();
            searches.visit(shape_at(i).shape, meter, AppendTo{found});
            sort_indices(std::span(found).subspan(start), searches.size());
        });
    };
    return static_cast<const Owner&>(*this).with_searches(count, execution, list);
}

}  // namespace boxen::detail
