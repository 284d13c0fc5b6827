#pragma once

namespace boxen::detail {

/// Called between the pieces of a long build or batch. It may throw, which ends that call and changes nothing.
using InterruptCheck = void (*)();

/// Sets the check of this thread, null at first, and returns the old one. The Python package stops at Ctrl-C with it.
InterruptCheck set_interrupt_check(InterruptCheck check) noexcept;

}  // namespace boxen::detail
