#pragma once

#include <cstdint>

#include "boxen/detail/function_ref.hpp"

namespace boxen::detail {

/// The work of a batch, by which tests judge a tree and its filters without a clock.
struct WalkCounts {
    std::uint64_t nodes = 0;        ///< visited
    std::uint64_t exact_tests = 0;  ///< lanes that no vector filter could decide
};

/// How a long call is to run.
struct Execution {
    /// The most to use; 0 means all cores.
    unsigned threads = 1;
    /// Called on the caller's thread after every little work. It may throw, which ends the call and changes nothing.
    const FunctionRef<void()>* poll = nullptr;
    /// Is added to.
    WalkCounts* counts = nullptr;
};

}  // namespace boxen::detail
