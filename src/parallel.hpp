#pragma once

// The only door to oneTBB. With one thread, or without oneTBB, everything runs on the caller's.

#include <cstddef>

#include "boxen/detail/function_ref.hpp"

namespace boxen::detail {

using Job = FunctionRef<void()>;
using RangeJob = FunctionRef<void(std::size_t, std::size_t)>;

/// Runs this thread's InterruptCheck, which may throw. Team does so before each piece of work.
void allow_interrupt();

/// The threads of one call.
class Team {
public:
    /// Runs job(team) with at most `threads` threads; 0 means all cores.
    static void run(unsigned threads, FunctionRef<void(Team)> job);

    void both(Job first, Job second) const;

    /// Calls job(begin, end) for each piece of [0, count). Pieces start at multiples of `grain`, and are that long but
    /// for the last.
    void for_pieces(std::size_t count, std::size_t grain, RangeJob job) const;

private:
    explicit Team(bool is_alone) noexcept : is_alone_(is_alone) {}

    bool is_alone_;
};

inline std::size_t piece_count(std::size_t count, std::size_t grain) noexcept {
    return (count + grain - 1) / grain;
}

/// Team::for_pieces with a team of its own.
inline void for_pieces(unsigned threads, std::size_t count, std::size_t grain, RangeJob job) {
    Team::run(count > grain ? threads : 1, [&](Team team) { team.for_pieces(count, grain, job); });
}

}  // namespace boxen::detail
