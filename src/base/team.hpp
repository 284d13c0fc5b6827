#pragma once

#include <condition_variable>
#include <cstddef>
#include <mutex>
#include <thread>
#include <vector>

#include "boxen/detail/function_ref.hpp"

namespace boxen::detail {

/// The number of cores that this process may run on.
unsigned core_count() noexcept;

/// The threads of one call. They start as there is work for them, and end with the Team. Since no thread or lock is
/// shared between calls, a forked child depends on nothing that its parent's threads were doing.
class Team {
public:
    /// `size` counts the thread that makes the team.
    explicit Team(unsigned size) noexcept : size_(size) {}
    Team(const Team&) = delete;
    Team& operator=(const Team&) = delete;
    ~Team();

    /// Calls step(i) once for each i below `count`, on this thread and any that are free. A step may call `share`
    /// again. While this thread waits for others, it helps with their loops, and calls idle() every millisecond.
    /// Neither function may throw.
    void share(std::size_t count, FunctionRef<void(std::size_t)> step, FunctionRef<void()> idle) noexcept;

private:
    struct Loop;
    using Lock = std::unique_lock<std::mutex>;

    // These need the lock.
    void start_threads(std::size_t wanted) noexcept;
    bool help(Lock& lock) noexcept;

    void work() noexcept;

    std::mutex mutex_;
    std::condition_variable changed_;
    std::vector<std::thread> threads_;
    Loop* newest_ = nullptr;
    std::size_t size_;
    std::size_t waiting_ = 0;
    bool is_over_ = false;
};

}  // namespace boxen::detail
