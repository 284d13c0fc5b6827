#pragma once

#include <algorithm>
#include <chrono>
#include <memory>
#include <thread>

#include "long_call.hpp"

namespace boxen::python {

/// A container that is copied before a change if another handle shares it. A call that lets other Python code run, by
/// releasing the GIL or calling back, reads through a handle of its own, so no update can pull the container from
/// under it. It changes only while the GIL is held, so a forked child always gets it whole.
template <class Container>
class Handle {
public:
    explicit Handle(Container container) : container_(std::make_shared<Container>(std::move(container))) {}

    const Container& operator*() const noexcept { return *container_; }
    const Container* operator->() const noexcept { return container_.get(); }

    /// Needs the GIL, under which handles come and go. The caller keeps other threads from sharing this one meanwhile.
    Container& to_change() {
        if (is_shared()) wait_for_readers();
        if (is_shared()) *this = copied();
        return *container_;
    }

    void reserve(std::size_t count) {
        to_change().reserve(count);
        reserved_ = std::max(reserved_, count);
    }

    /// A copy after change(container). It needs no GIL.
    template <class Change>
    [[nodiscard]] Handle changed_by(const Change& change) const {
        Handle copy = copied();
        change(*copy.container_);
        return copy;
    }

    /// The same for a change that gives up the reserve.
    template <class Change>
    [[nodiscard]] Handle shrunk_by(const Change& change) const {
        Handle copy(*container_);
        change(*copy.container_);
        return copy;
    }

    /// True if neither has changed since they were one.
    [[nodiscard]] bool shares_with(const Handle& other) const noexcept { return container_ == other.container_; }

    /// Takes the changed copy of a handle that shared this one, unless this one has changed meanwhile.
    bool follow(const Handle& source, const Handle& changed) noexcept {
        if (!shares_with(source)) return false;
        *this = changed;
        return true;
    }

private:
    [[nodiscard]] bool is_shared() const noexcept { return container_.use_count() > 1; }

    [[nodiscard]] Handle copied() const {
        Handle copy(*container_);
        if constexpr (requires { container_->reserve(0); }) {
            if (reserved_ > 0) copy.container_->reserve(reserved_);
        }
        copy.reserved_ = reserved_;
        return copy;
    }

    // A small batch ends long before a copy would. Waiting for about as long as a copy takes at most doubles its cost.
    void wait_for_readers() const {
        using Clock = std::chrono::steady_clock;
        constexpr std::size_t bytes_a_nanosecond = 2;
        const auto end = Clock::now() + std::chrono::nanoseconds(container_->memory_bytes() / bytes_a_nanosecond);
        // A small container is copied sooner than the GIL comes back.
        if (container_->memory_bytes() < (1U << 18)) return;
        run_long(1, [&](const Execution& /*execution*/) {
            while (is_shared() && Clock::now() < end) std::this_thread::yield();
        });
    }

    std::shared_ptr<Container> container_;
    std::size_t reserved_ = 0;
};

}  // namespace boxen::python
