#pragma once

#include <atomic>
#include <memory>

namespace boxen::detail {

/// A value that is made when it is first wanted. Threads that race each make one and keep the first, so none waits, and
/// a forked child finds no lock held.
template <class Value>
class Once {
public:
    Once() noexcept = default;
    /// A copy makes its own.
    Once(const Once& /*other*/) noexcept {}
    Once& operator=(const Once& other) noexcept {
        if (this != &other && peek() != nullptr) delete value_.exchange(nullptr);
        return *this;
    }
    ~Once() { delete value_.load(); }

    /// Null until it is made.
    [[nodiscard]] const Value* peek() const noexcept { return value_.load(std::memory_order_acquire); }

    /// make() gives a Value.
    template <class Make>
    const Value& get(const Make& make) const {
        const Value* known = peek();
        if (known != nullptr) return *known;
        std::unique_ptr<const Value> made(new const Value(make()));
        return value_.compare_exchange_strong(known, made.get()) ? *made.release() : *known;
    }

private:
    mutable std::atomic<const Value*> value_ = nullptr;
};

template <class Value>
const Value& blank() noexcept;

template <class Value>
inline const Value* const blank_at_start = &blank<Value>();

/// A default Value that all may share. A static is made under a lock, which a forked child could find held, so this
/// one is made as the program starts.
template <class Value>
const Value& blank() noexcept {
    static_cast<void>(blank_at_start<Value>);
    static const Value value{};
    return value;
}

}  // namespace boxen::detail
