#pragma once

#include <cstdio>
#include <cstdlib>

/// Checks an invariant where BOXEN_ASSERTIONS is on, as it is with the tests. Elsewhere it is compiled but not run.
#define BOXEN_ASSERT(condition) \
    (!BOXEN_ASSERTIONS || (condition) ? void() : ::boxen::detail::assertion_failed(#condition, __FILE__, __LINE__))

namespace boxen::detail {

[[noreturn]] inline void assertion_failed(const char* condition, const char* file, int line) noexcept {
    std::fprintf(stderr, "%s:%d: boxen's invariant `%s` is broken\n", file, line, condition);
    std::abort();
}

}  // namespace boxen::detail
