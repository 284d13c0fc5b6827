#pragma once

// Asks for memory that will soon be read.

#include <hwy/cache_control.h>

#include <cstddef>

#include "boxen/exact/config.hpp"

namespace boxen::detail {

template <std::size_t Count, class Object>
BOXEN_HOT void prefetch_span(const Object* objects) {
    BOXEN_UNROLL
    for (std::size_t offset = 0; offset < Count * sizeof(Object); offset += 64) {
        hwy::Prefetch(reinterpret_cast<const char*>(objects) + offset);
    }
}

template <class Object>
BOXEN_HOT void prefetch(const Object& object) {
    prefetch_span<1>(&object);
}

}  // namespace boxen::detail
