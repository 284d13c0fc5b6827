#pragma once

#include "boxen/core.hpp"
#include "boxen/results.hpp"

namespace boxen::detail {

/// For a box that the line meets.
template <Real T>
BOXEN_HOT BoxHit<T> hit_on(Index index, const Box<T>& box, const Line<T>& line) noexcept {
    const Hit<T> hit = entry_hit(box, line);
    return {index, hit.t, hit.point, hit.normal};
}

}  // namespace boxen::detail
