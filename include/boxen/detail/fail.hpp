#pragma once

#include <cstdio>
#include <cstdlib>
#include <stdexcept>

#include "boxen/detail/config.hpp"

namespace boxen::detail::inline BOXEN_ABI {

#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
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
