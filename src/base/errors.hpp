#pragma once

#include <stdexcept>
#include <string>

#include "boxen/exact/fail.hpp"

namespace boxen::detail {

template <class Error>
[[noreturn]] void refuse(const std::string& reason) {
    fail<Error>(("boxen: " + reason).c_str());
}

inline void require_index(std::size_t index, std::size_t size) {
    if (index >= size) {
        refuse<std::out_of_range>("index " + std::to_string(index) + " is out of range for size " +
                                  std::to_string(size));
    }
}

inline void require_length(const char* call, std::size_t needed, const char* unit, std::size_t given) {
    if (given != needed) {
        refuse<std::invalid_argument>(std::string(call) + " needs " + std::to_string(needed) + " " + unit + ", not " +
                                      std::to_string(given));
    }
}

}  // namespace boxen::detail
