#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <utility>

#include "boxen/exact/config.hpp"

namespace boxen {

namespace detail {

class Executor;

/// The work of a call, by which tests judge a tree and its filters without a clock.
struct WalkCounts {
    std::uint64_t nodes = 0;        ///< visited
    std::uint64_t exact_tests = 0;  ///< lanes that no vector filter could decide
};

}  // namespace detail

/// How a long call runs: a count of threads, `{threads, poll}`, or nothing for this thread alone. No answer depends on
/// it.
class Execution {
public:
    /// The most threads to use; 0 means all cores.
    unsigned threads = 1;
    /// If set, it is called on the caller's thread after every little work, with the share done so far: from 0 to 1,
    /// and never less than before. A short call may end before the first. To cancel, throw: the exception comes out of
    /// the call, which then has changed no container, mesh or scene.
    std::function<void(double)> poll;

    BOXEN_INLINE Execution() noexcept = default;
    template <std::convertible_to<unsigned> Count>
    BOXEN_INLINE Execution(const Count& most_threads) : threads(static_cast<unsigned>(most_threads)) {}
    template <std::convertible_to<unsigned> Count>
    BOXEN_INLINE Execution(const Count& most_threads, std::function<void(double)> on_progress)
        : threads(static_cast<unsigned>(most_threads)), poll(std::move(on_progress)) {}

    // Spelt out to carry the tag: the library copies and destroys these too.
    BOXEN_INLINE Execution(const Execution&) = default;
    BOXEN_INLINE Execution& operator=(const Execution&) = default;
    BOXEN_INLINE ~Execution() = default;

protected:
    detail::WalkCounts* counts_ = nullptr;  // is added to

private:
    friend detail::Executor;
};

namespace detail {

/// For an argument after a distance. Were it an Execution, a count there would fit the other order just as well.
template <class How>
concept ExecutionLike = std::convertible_to<const How&, Execution> && !std::floating_point<How>;

}  // namespace detail

}  // namespace boxen
