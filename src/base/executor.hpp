#pragma once

#include <cstddef>

#include "boxen/detail/execution.hpp"

namespace boxen::detail {

using Job = FunctionRef<void()>;
using RangeJob = FunctionRef<void(std::size_t, std::size_t)>;

/// The threads of one call, and its cancellation.
class Executor {
public:
    /// This thread alone, never cancelled.
    Executor() noexcept = default;

    /// Runs job(executor). If a part of it throws, the others stop at their next checkpoint, and the first exception
    /// comes out here.
    static void run(const Execution& execution, FunctionRef<void(Executor)> job);

    [[nodiscard]] bool is_alone() const noexcept;

    /// Throws if the call is to end. Each part of the two calls below begins with one.
    void checkpoint() const;

    void both(Job first, Job second) const;

    /// Calls job(begin, end) for each piece of [0, count). Pieces start at multiples of `grain`, and are that long but
    /// for the last.
    void for_pieces(std::size_t count, std::size_t grain, RangeJob job) const;

    /// Adds to the counts of the Execution, from any thread.
    void record(const WalkCounts& counts) const noexcept;

private:
    struct Call;

    explicit Executor(Call* call) noexcept : call_(call) {}

    Call* call_ = nullptr;
};

inline std::size_t piece_count(std::size_t count, std::size_t grain) noexcept {
    return (count + grain - 1) / grain;
}

}  // namespace boxen::detail
