#include "long_call.hpp"

#include <nanobind/nanobind.h>

#include <chrono>
#include <thread>

namespace boxen::python {
namespace {

using Clock = std::chrono::steady_clock;

// Taking the GIL from a busy thread costs 5 ms.
constexpr auto time_between_checks = std::chrono::milliseconds(100);

/// Unwinds the library while the Python exception waits in the thread's state.
struct SignalRaised {};

class ReleasedGil {
public:
    ReleasedGil() noexcept = default;
    ReleasedGil(const ReleasedGil&) = delete;
    ReleasedGil& operator=(const ReleasedGil&) = delete;
    ~ReleasedGil() { acquire(); }

    void check_signals() {
        if (Clock::now() < next_check_) return;
        acquire();
        const bool raised = PyErr_CheckSignals() != 0;
        state_ = PyEval_SaveThread();
        next_check_ = raised ? Clock::time_point::max() : Clock::now() + time_between_checks;
        if (raised) throw SignalRaised{};
    }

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

    PyThreadState* state_ = PyEval_SaveThread();
    Clock::time_point next_check_ = Clock::now() + time_between_checks;
};

}  // namespace

void run_long(unsigned threads, detail::FunctionRef<void(const Execution&)> work) {
    try {
        ReleasedGil released;
        work({threads, [&](double /*done*/) { released.check_signals(); }});
    } catch (const SignalRaised&) {
        throw nanobind::python_error();
    }
}

}  // namespace boxen::python
