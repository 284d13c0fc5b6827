#include "mesh/storage/exact_stages.hpp"

namespace boxen::detail::inline BOXEN_ABI {

template struct ExactPiercing<float>;
template struct ExactPiercing<double>;
template struct TrianglePairs<float>;
template struct TrianglePairs<double>;

}  // namespace boxen::detail::inline BOXEN_ABI
