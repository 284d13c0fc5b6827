#pragma once

// The core's slow paths for triangles, which one unit compiles for all.

#include "boxen/core/detail/triangle_pairs.hpp"
#include "boxen/core/triangle_line.hpp"

namespace boxen::detail::inline BOXEN_ABI {

extern template struct ExactPiercing<float>;
extern template struct ExactPiercing<double>;
extern template struct TrianglePairs<float>;
extern template struct TrianglePairs<double>;

}  // namespace boxen::detail::inline BOXEN_ABI
