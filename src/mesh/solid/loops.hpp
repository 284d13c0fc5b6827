#pragma once

#include "base/meter.hpp"
#include "mesh/solid/edges.hpp"

namespace boxen::detail {

/// Calls take(corners) for polygons of 3 to `most` corners whose edges sum to the unmatched ones. Long cycles are cut
/// by chords, each of which is then used once each way.
template <Real T>
void for_each_loop(UnmatchedEdges<T> unmatched, std::size_t most, Meter& meter,
                   FunctionRef<void(std::span<const Vec3<T>>)> take);

}  // namespace boxen::detail
