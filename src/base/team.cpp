#include "base/team.hpp"

#include <atomic>
#include <chrono>
#include <exception>

#ifdef __linux__
#include <sched.h>
#endif

namespace boxen::detail {

unsigned core_count() noexcept {
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof(allowed), &allowed) == 0) return static_cast<unsigned>(CPU_COUNT(&allowed));
#endif
    const unsigned cores = std::thread::hardware_concurrency();
    return cores == 0 ? 1 : cores;
}

/// Lies on the stack of the thread that shares it, which stays until it has no helper.
struct Team::Loop {
    std::size_t count;
    FunctionRef<void(std::size_t)> step;
    Loop* older;
    std::atomic<std::size_t> taken = 0;
    std::size_t helpers = 0;

    void take_steps() noexcept {
        for (std::size_t i = taken++; i < count; i = taken++) step(i);
    }
};

Team::~Team() {
    {
        const Lock lock(mutex_);
        is_over_ = true;
    }
    changed_.notify_all();
    for (std::thread& thread : threads_) thread.join();
}

void Team::share(std::size_t count, FunctionRef<void(std::size_t)> step, FunctionRef<void()> idle) noexcept {
    Lock lock(mutex_);
    Loop loop{count, step, newest_};
    newest_ = &loop;
    if (count > waiting_ + 1) start_threads(count - waiting_ - 1);
    lock.unlock();
    changed_.notify_all();
    loop.take_steps();

    lock.lock();
    Loop** link = &newest_;
    while (*link != &loop) link = &(*link)->older;
    *link = loop.older;
    while (loop.helpers > 0) {
        if (help(lock)) continue;
        ++waiting_;
        changed_.wait_for(lock, std::chrono::milliseconds(1));
        --waiting_;
        lock.unlock();
        idle();
        lock.lock();
    }
}

void Team::start_threads(std::size_t wanted) noexcept {
    try {
        for (; wanted > 0 && threads_.size() + 1 < size_; --wanted) threads_.emplace_back([this] { work(); });
    } catch (const std::exception&) {
        size_ = threads_.size() + 1;  // the system has no more to give, and the work needs none
    }
}

/// Joins the oldest loop that has steps left, since that holds the largest pieces of work. False if there is none.
bool Team::help(Lock& lock) noexcept {
    Loop* oldest = nullptr;
    for (Loop* loop = newest_; loop != nullptr; loop = loop->older) {
        if (loop->taken < loop->count) oldest = loop;
    }
    if (oldest == nullptr) return false;
    ++oldest->helpers;
    lock.unlock();
    oldest->take_steps();
    lock.lock();
    if (--oldest->helpers == 0) changed_.notify_all();
    return true;
}

void Team::work() noexcept {
    Lock lock(mutex_);
    while (!is_over_) {
        if (help(lock)) continue;
        ++waiting_;
        changed_.wait(lock);
        --waiting_;
    }
}

}  // namespace boxen::detail
