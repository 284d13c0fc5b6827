#pragma once

// What comes after a lane filter. It is compiled once for all targets.

#include "base/meter.hpp"
#include "boxen/detail/query.hpp"
#include "bvh/box_lanes.hpp"

namespace boxen::detail {

template <Real T, std::size_t Width, class S>
BOXEN_OUTLINED unsigned scalar_misses(const BoxLanes<T, Width>& boxes, const S& shape, unsigned lanes) noexcept;

/// Those of the lanes that fail the scalar test.
template <Real T, std::size_t Width, class S>
BOXEN_HOT unsigned scalar_misses(const BoxLanes<T, Width>& boxes, const S& shape, unsigned lanes,
                                 Meter& meter) noexcept {
    meter.add_exact_tests(std::popcount(lanes));
    return scalar_misses(boxes, shape, lanes);
}

}  // namespace boxen::detail
