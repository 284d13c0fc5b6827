#pragma once

#include "base/executor.hpp"

namespace boxen::detail {

/// Counts the work of one thread, and makes a checkpoint after every little of it, however it is spread over queries.
class Meter {
public:
    Meter() noexcept = default;
    explicit Meter(Executor executor) noexcept : executor_(executor) {}

    BOXEN_HOT void add_nodes(std::size_t count) {
        nodes_ += static_cast<std::int64_t>(count);
        if (nodes_ >= next_checkpoint_) [[unlikely]] {
            checkpoint();
        }
    }

    /// They bring the next checkpoint nearer, but make none.
    BOXEN_HOT void add_exact_tests(int count) noexcept {
        exact_tests_ += count;
        next_checkpoint_ -= count;
    }

    /// Other work, in steps that take about as long as a node.
    BOXEN_HOT void add_steps(std::size_t count) {
        next_checkpoint_ -= static_cast<std::int64_t>(count);
        add_nodes(0);
    }

    /// For a call on this thread in the midst of the work. It is cancelled with it, and must not outlive the meter.
    [[nodiscard]] Execution nested() {
        return {1, [this](double /*done*/) { checkpoint(); }};
    }

    [[nodiscard]] WalkCounts counts() const noexcept {
        return {static_cast<std::uint64_t>(nodes_), static_cast<std::uint64_t>(exact_tests_)};
    }

private:
    static constexpr std::int64_t steps_between_checkpoints = 2048;

    void checkpoint() {
        next_checkpoint_ = nodes_ + steps_between_checkpoints;
        executor_.checkpoint();
    }

    Executor executor_;
    std::int64_t nodes_ = 0;
    std::int64_t exact_tests_ = 0;
    std::int64_t next_checkpoint_ = steps_between_checkpoints;
};

/// Runs job(meter), and records what it counted.
template <class MeteredJob>
void run_metered(Executor executor, const MeteredJob& job) {
    Meter meter(executor);
    job(meter);
    executor.record(meter.counts());
}

}  // namespace boxen::detail
