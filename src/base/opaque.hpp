#pragma once

#include "boxen/exact/config.hpp"

namespace boxen::detail {

/// The same object, but the compiler cannot tell. It then reads it where it is used, instead of working on it ahead of
/// time and running out of registers. It also keeps code with different tags apart.
template <unsigned Tag = 0, class Object>
BOXEN_HOT Object& opaque(Object& object) noexcept {
    Object* address = &object;
#if defined(__GNUC__)
    __asm__ volatile("" : "+r"(address) : "n"(Tag));
#endif
    return *address;
}

}  // namespace boxen::detail
