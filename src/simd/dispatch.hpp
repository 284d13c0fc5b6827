#pragma once

#include <hwy/targets.h>

namespace boxen::detail {

/// boxen's own choice of instruction set. Highway's global one belongs to the program, and is left alone.
const hwy::ChosenTarget& chosen_target();

}  // namespace boxen::detail

/// The chosen target's version of a function given to HWY_EXPORT.
#if (HWY_TARGETS & (HWY_TARGETS - 1)) == 0
#define BOXEN_DISPATCH(function) (static_cast<void>(chosen_target()), HWY_STATIC_DISPATCH(function))
#else
#define BOXEN_DISPATCH(function) HWY_DISPATCH_TABLE(function)[chosen_target().GetIndex()]
#endif
