#pragma once

#include <string_view>
#include <vector>

namespace boxen {

/// The instruction set in use, such as "AVX2" or "NEON": the best that the CPU has, but none better than the one that
/// BOXEN_SIMD_TARGET in the environment names. If that names no instruction set, this and every vectorised call throw
/// std::invalid_argument.
[[nodiscard]] const char* simd_target();

namespace detail {

/// For tests: the instruction sets that this build can run on this CPU, best first.
[[nodiscard]] std::vector<const char*> simd_targets();

/// For tests: sets the cap as BOXEN_SIMD_TARGET does. "" lifts it.
void use_simd_target(std::string_view name);

}  // namespace detail
}  // namespace boxen
