#pragma once

#include <concepts>
#include <type_traits>

#include "boxen/exact/config.hpp"

namespace boxen::detail {

/// Carries a function object into the compiled library without allocating. The object must outlive it.
template <class Signature>
class FunctionRef;

template <class Result, class... Args>
class FunctionRef<Result(Args...)> {
public:
    template <std::invocable<Args...> F>
    BOXEN_INLINE FunctionRef(const F& f) noexcept
        : object_(&f),
          call_([](const void* object, Args... args) -> Result { return (*static_cast<const F*>(object))(args...); }) {}

    BOXEN_INLINE Result operator()(Args... args) const { return call_(object_, args...); }

private:
    const void* object_;
    Result (*call_)(const void*, Args...);
};

inline namespace BOXEN_ABI {

/// Calls a visitor, which may return false to stop, or nothing.
template <class F, class... Args>
bool goes_on(F& f, Args... args) {
    if constexpr (std::is_void_v<decltype(f(args...))>) {
        f(args...);
        return true;
    } else {
        static_assert(std::same_as<std::remove_cvref_t<decltype(f(args...))>, bool>,
                      "boxen: a visitor returns nothing, or a bool that is false to stop");
        return f(args...);
    }
}

}  // namespace BOXEN_ABI
}  // namespace boxen::detail
