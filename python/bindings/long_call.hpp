#pragma once

#include <optional>
#include <type_traits>

#include "boxen/detail/function_ref.hpp"
#include "boxen/execution.hpp"

namespace boxen::python {

/// Runs work that touches no Python object, with the GIL released. The Execution's poll gives signal handlers their
/// turn, and one that raises, as that of Ctrl-C does, ends the work.
void run_long(unsigned threads, detail::FunctionRef<void(const Execution&)> work);

/// run_long for work with a result.
template <class Work>
auto long_call(unsigned threads, const Work& work) {
    std::optional<std::invoke_result_t<Work, const Execution&>> result;
    run_long(threads, [&](const Execution& execution) { result.emplace(work(execution)); });
    return std::move(*result);
}

/// The same for work that is one pass over memory.
template <class Work>
auto without_gil(const Work& work) {
    return long_call(1, [&](const Execution& /*execution*/) { return work(); });
}

/// Calls f(i) for each i below `count`, with a poll now and then.
template <class F>
void for_each_index(std::size_t count, const Execution& execution, const F& f) {
    constexpr std::size_t chunk = 1 << 16;
    for (std::size_t first = 0; first < count; first += chunk) {
        execution.poll(0);
        for (std::size_t i = first; i < count && i < first + chunk; ++i) f(i);
    }
}

}  // namespace boxen::python
