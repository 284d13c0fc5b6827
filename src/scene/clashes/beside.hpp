#pragma once

#include "scene/clashes/part.hpp"

namespace boxen::detail {

/// True if both closed parts hold some point beside the edge from t.a to t.b: a point that is moved from it by an
/// infinitesimal towards t.c, and by a far smaller one to either side. The triangle has an area.
template <Real T>
bool overlap_beside(const Part<T>& own, const Part<T>& other, const Triangle<T>& t, Meter& meter);

}  // namespace boxen::detail
