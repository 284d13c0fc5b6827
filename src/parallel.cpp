#include "parallel.hpp"

#include <algorithm>
#include <utility>

#include "boxen/detail/interrupt.hpp"

#if BOXEN_USES_TBB
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_invoke.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>
#endif

namespace boxen::detail {

namespace {

thread_local InterruptCheck interrupt_check = nullptr;

#if BOXEN_USES_TBB
/// After one job throws, oneTBB lets running loops go on, and lets nested ones return with pieces skipped. This unwinds
/// them instead. The caller sees only the first exception.
void stop_if_cancelled() {
    struct Cancelled {};
    if (tbb::is_current_task_group_canceling()) throw Cancelled{};
}

thread_local bool is_in_shared_piece = false;

/// While one lives, allow_interrupt on this thread also ends a piece whose call was cancelled on another.
class SharedPiece {
public:
    SharedPiece() noexcept = default;
    SharedPiece(const SharedPiece&) = delete;
    SharedPiece& operator=(const SharedPiece&) = delete;
    ~SharedPiece() { is_in_shared_piece = outer_; }

private:
    bool outer_ = std::exchange(is_in_shared_piece, true);
};
#endif

}  // namespace

InterruptCheck set_interrupt_check(InterruptCheck check) noexcept {
    return std::exchange(interrupt_check, check);
}

void allow_interrupt() {
#if BOXEN_USES_TBB
    if (is_in_shared_piece) stop_if_cancelled();
#endif
    if (interrupt_check != nullptr) interrupt_check();
}

void Team::run([[maybe_unused]] unsigned threads, FunctionRef<void(Team)> job) {
#if BOXEN_USES_TBB
    if (threads != 1) {
        const auto cores = static_cast<unsigned>(tbb::info::default_concurrency());
        tbb::task_arena arena(static_cast<int>(threads == 0 ? cores : std::min(threads, cores)));
        // A group of its own, so that a caller's cancelled oneTBB work cannot cut this call short.
        tbb::task_group_context isolated(tbb::task_group_context::isolated);
        tbb::task_group group(isolated);
        return arena.execute([&] { group.run_and_wait([&] { job(Team(false)); }); });
    }
#endif
    job(Team(true));
}

void Team::both(Job first, Job second) const {
    allow_interrupt();
#if BOXEN_USES_TBB
    if (!is_alone_) {
        tbb::parallel_invoke(first, second);
        return stop_if_cancelled();
    }
#endif
    first();
    second();
}

void Team::for_pieces(std::size_t count, std::size_t grain, RangeJob job) const {
    const std::size_t pieces = piece_count(count, grain);
    const auto run_piece = [&](std::size_t piece) {
        allow_interrupt();
        job(piece * grain, std::min(count, (piece + 1) * grain));
    };
#if BOXEN_USES_TBB
    if (!is_alone_) {
        tbb::parallel_for(std::size_t{0}, pieces, [&](std::size_t piece) {
            const SharedPiece shared;
            run_piece(piece);
        });
        return stop_if_cancelled();
    }
#endif
    for (std::size_t piece = 0; piece < pieces; ++piece) run_piece(piece);
}

}  // namespace boxen::detail
