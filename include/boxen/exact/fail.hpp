#pragma once

#include <cstdio>
#include <cstdlib>
#include <stdexcept>

#include "boxen/exact/config.hpp"

namespace boxen::detail::inline BOXEN_ABI {

#if defined(__CUDACC_RELAXED_CONSTEXPR__)
/// A kernel cannot throw, so it stops.
template <class Error>
[[noreturn]] BOXEN_HOST_DEVICE void fail([[maybe_unused]] const char* message) {
#if defined(__CUDA_ARCH__)
    __trap();
    __builtin_unreachable();
#else
    throw Error(message);
#endif
}
#elif defined(__cpp_exceptions) || defined(_CPPUNWIND)
template <class Error>
[[noreturn]] void fail(const char* message) {
    throw Error(message);
}
#else
inline namespace no_exceptions {
template <class Error>
[[noreturn]] void fail(const char* message) {
    std::fprintf(stderr, "%s\n", message);
    std::abort();
}
}  // namespace no_exceptions
#endif

}  // namespace boxen::detail::inline BOXEN_ABI
