#include "base/executor.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <thread>

#include "base/team.hpp"

namespace boxen::detail {

struct Executor::Call {
    /// Unwinds the other parts after one has thrown.
    struct Stopped {};

    const Execution& execution;
    Team* team = nullptr;  // null with one thread
    std::thread::id caller = std::this_thread::get_id();
    std::atomic<bool> has_failed = false;
    std::exception_ptr failure = nullptr;

    [[nodiscard]] bool polls_here() const noexcept {
        return execution.poll != nullptr && std::this_thread::get_id() == caller;
    }

    void run_part(Job part) noexcept {
        if (has_failed.load(std::memory_order_relaxed)) return;
        try {
            part();
        } catch (...) {
            if (!has_failed.exchange(true)) failure = std::current_exception();
        }
    }

    void stop_if_failed() const {
        if (has_failed.load(std::memory_order_relaxed)) throw Stopped{};
    }
};

void Executor::run(const Execution& execution, FunctionRef<void(Executor)> job) {
    Call call{execution};
    const unsigned cores = execution.threads == 1 ? 1 : core_count();
    if (cores == 1) return job(Executor(&call));
    Team team(execution.threads == 0 ? cores : std::min(execution.threads, cores));
    call.team = &team;
    call.run_part([&] { job(Executor(&call)); });
    if (call.failure) std::rethrow_exception(call.failure);
}

bool Executor::is_alone() const noexcept {
    return call_ == nullptr || call_->team == nullptr;
}

void Executor::checkpoint() const {
    if (call_ == nullptr) return;
    call_->stop_if_failed();
    if (call_->polls_here()) (*call_->execution.poll)();
}

void Executor::both(Job first, Job second) const {
    for_pieces(2, 1, [&](std::size_t i, std::size_t /*end*/) { i == 0 ? first() : second(); });
}

void Executor::for_pieces(std::size_t count, std::size_t grain, RangeJob job) const {
    const std::size_t pieces = piece_count(count, grain);
    const auto run_piece = [&](std::size_t piece) {
        checkpoint();
        job(piece * grain, std::min(count, (piece + 1) * grain));
    };
    if (is_alone() || pieces < 2) {
        for (std::size_t piece = 0; piece < pieces; ++piece) run_piece(piece);
        return;
    }
    // Only the caller's thread can learn of a cancellation, so it polls also while it waits for the others.
    call_->team->share(
        pieces, [&](std::size_t piece) { call_->run_part([&] { run_piece(piece); }); },
        [&] { call_->run_part([&] { checkpoint(); }); });
    call_->stop_if_failed();
}

void Executor::record(const WalkCounts& counts) const noexcept {
    if (call_ == nullptr || call_->execution.counts == nullptr) return;
    std::atomic_ref(call_->execution.counts->nodes) += counts.nodes;
    std::atomic_ref(call_->execution.counts->exact_tests) += counts.exact_tests;
}

}  // namespace boxen::detail
