#pragma once

#include <optional>
#include <type_traits>

#include "boxen/detail/function_ref.hpp"

namespace boxen::python {

/// Runs work that touches no Python object, with the GIL released. Signal handlers still run now and then, and one
/// that raises, as that of Ctrl-C does, ends the work.
void run_long(detail::FunctionRef<void()> work);

/// Gives signal handlers their turn, inside run_long. The library's own loops call it too.
void check_signals();

/// run_long for work with a result.
template <class Work>
auto long_call(const Work& work) {
    std::optional<std::invoke_result_t<Work>> result;
    run_long([&] { result.emplace(work()); });
    return std::move(*result);
}

}  // namespace boxen::python
