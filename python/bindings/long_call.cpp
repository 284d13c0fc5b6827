#include "long_call.hpp"

#include <nanobind/nanobind.h>

#include <chrono>
#include <thread>
#include <utility>

#include "boxen/detail/interrupt.hpp"

namespace boxen::python {
namespace {

using Clock = std::chrono::steady_clock;

// Taking the GIL from a busy thread costs 5 ms.
constexpr auto time_between_checks = std::chrono::milliseconds(100);

/// Unwinds the library while the Python exception waits in the thread's state.
struct SignalRaised {};

class ReleasedGil {
public:
    ReleasedGil() noexcept
        : outer_(std::exchange(current, this)), outer_check_(detail::set_interrupt_check(&check_signals)) {}
    ReleasedGil(const ReleasedGil&) = delete;
    ReleasedGil& operator=(const ReleasedGil&) = delete;

    ~ReleasedGil() {
        detail::set_interrupt_check(outer_check_);
        current = outer_;
        acquire();
    }

    void check() {
        if (Clock::now() < next_check_) return;
        acquire();
        const detail::InterruptCheck own_check = detail::set_interrupt_check(nullptr);  // a handler may call boxen
        const bool raised = PyErr_CheckSignals() != 0;
        detail::set_interrupt_check(own_check);
        state_ = PyEval_SaveThread();
        next_check_ = raised ? Clock::time_point::max() : Clock::now() + time_between_checks;
        if (raised) throw SignalRaised{};
    }

    static inline thread_local ReleasedGil* current = nullptr;

private:
    // Before 3.14, an exiting Python ends a daemon thread here by unwinding it, which would abort the process. The
    // thread waits for the exit instead, as it does in later versions.
    void acquire() noexcept {
        try {
            PyEval_RestoreThread(state_);
        } catch (...) {
            for (;;) std::this_thread::sleep_for(std::chrono::hours(1));
        }
    }

    ReleasedGil* outer_;
    detail::InterruptCheck outer_check_;
    PyThreadState* state_ = PyEval_SaveThread();
    Clock::time_point next_check_ = Clock::now() + time_between_checks;
};

}  // namespace

void run_long(detail::FunctionRef<void()> work) {
    try {
        const ReleasedGil released;
        work();
    } catch (const SignalRaised&) {
        throw nanobind::python_error();
    }
}

void check_signals() {
    if (ReleasedGil::current != nullptr) ReleasedGil::current->check();
}

}  // namespace boxen::python
