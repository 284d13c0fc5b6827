#pragma once

#include <cstddef>

#include "boxen/detail/function_ref.hpp"
#include "boxen/execution.hpp"

namespace boxen::detail {

using Job = FunctionRef<void()>;
using RangeJob = FunctionRef<void(std::size_t, std::size_t)>;

/// The threads of one call, and its cancellation.
class Executor {
public:
    /// This thread alone, never cancelled.
    Executor() noexcept = default;

    /// Runs job(executor). If a part of it throws, the others stop at their next checkpoint, and the first exception
    /// comes out here. A small job gets no second thread.
    static void run(const Execution& execution, FunctionRef<void(Executor)> job, bool is_small = false);
    static void run_alone(const Execution& execution, FunctionRef<void(Executor)> job) { run(execution, job, true); }

    [[nodiscard]] bool is_alone() const noexcept;
    [[nodiscard]] bool is_polled() const noexcept;

    /// Throws if the call is to end. Each part of the two calls below begins with one.
    void checkpoint() const;

    void both(Job first, Job second) const;

    /// Calls job(begin, end) for each piece of [0, count). Pieces start at multiples of `grain`, and are that long but
    /// for the last. Together they are that `share` of the call, or none of it.
    void for_pieces(std::size_t count, std::size_t grain, double share, RangeJob job) const;
    void for_pieces(std::size_t count, std::size_t grain, RangeJob job) const { for_pieces(count, grain, 0, job); }

    /// Adds to the share of the call that is done, from any thread.
    void advance(double share) const noexcept;

    /// Adds to the counts of the Execution, from any thread.
    void record(const WalkCounts& counts) const noexcept;

    static Execution without_poll(const Execution& execution) noexcept;

private:
    struct Call;

    explicit Executor(Call* call) noexcept : call_(call) {}

    Call* call_ = nullptr;
};

/// For one step of a longer call, which takes it from one share to another. It must not outlive the whole.
Execution part_of(const Execution& whole, double from, double to);

inline std::size_t piece_count(std::size_t count, std::size_t grain) noexcept {
    return (count + grain - 1) / grain;
}

}  // namespace boxen::detail
