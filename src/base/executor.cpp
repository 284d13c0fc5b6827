#include "base/executor.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <thread>

#include "base/team.hpp"
#include "boxen/exact/floats.hpp"

namespace boxen::detail {

struct Executor::Call {
    /// Unwinds the other parts after one has thrown.
    struct Stopped {};

    const Execution& execution;
    Team* team = nullptr;  // null with one thread
    std::thread::id caller = std::this_thread::get_id();
    std::atomic<bool> has_failed = false;
    std::exception_ptr failure = nullptr;
    std::atomic<std::uint32_t> done = 0;  // in parts of the whole

    static constexpr double whole = 1 << 30;

    [[nodiscard]] bool polls_here() const noexcept { return execution.poll && std::this_thread::get_id() == caller; }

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

void Executor::run(const Execution& execution, FunctionRef<void(Executor)> job, bool is_small) {
    Call call{execution};
    const unsigned cores = execution.threads == 1 || is_small ? 1 : core_count();
    if (cores == 1) return job(Executor(&call));
    Team team(execution.threads == 0 ? cores : std::min(execution.threads, cores));
    call.team = &team;
    call.run_part([&] { job(Executor(&call)); });
    if (call.failure) std::rethrow_exception(call.failure);
}

bool Executor::is_alone() const noexcept {
    return call_ == nullptr || call_->team == nullptr;
}

bool Executor::is_polled() const noexcept {
    return call_ != nullptr && call_->execution.poll;
}

void Executor::checkpoint() const {
    if (call_ == nullptr) return;
    call_->stop_if_failed();
    if (call_->polls_here()) call_->execution.poll(minimum(call_->done.load() / Call::whole, 1.0));
}

void Executor::advance(double share) const noexcept {
    if (share > 0 && is_polled()) call_->done += static_cast<std::uint32_t>(share * Call::whole);
}

void Executor::both(Job first, Job second) const {
    for_pieces(2, 1, [&](std::size_t i, std::size_t /*end*/) { i == 0 ? first() : second(); });
}

void Executor::for_pieces(std::size_t count, std::size_t grain, double share, RangeJob job) const {
    const std::size_t pieces = piece_count(count, grain);
    const auto run_piece = [&](std::size_t piece) {
        checkpoint();
        const std::size_t begin = piece * grain, end = std::min(count, begin + grain);
        job(begin, end);
        advance(share * static_cast<double>(end - begin) / static_cast<double>(count));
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
    if (call_ == nullptr || call_->execution.counts_ == nullptr) return;
    std::atomic_ref(call_->execution.counts_->nodes) += counts.nodes;
    std::atomic_ref(call_->execution.counts_->exact_tests) += counts.exact_tests;
}

Execution Executor::without_poll(const Execution& execution) noexcept {
    Execution bare(execution.threads);
    bare.counts_ = execution.counts_;
    return bare;
}

Execution part_of(const Execution& whole, double from, double to) {
    Execution part = Executor::without_poll(whole);
    if (whole.poll) part.poll = [&whole, from, to](double done) { whole.poll(minimum(from + (to - from) * done, to)); };
    return part;
}

}  // namespace boxen::detail
