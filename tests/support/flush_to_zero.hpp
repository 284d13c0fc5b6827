#pragma once

#include <cstdint>

namespace boxen::test {

/// While it lives, and if `enabled`, this thread treats subnormal inputs and results as zero, as a program linked
/// with -ffast-math does.
class FlushToZero {
public:
    explicit FlushToZero(bool enabled = true);
    ~FlushToZero();
    FlushToZero(const FlushToZero&) = delete;
    FlushToZero& operator=(const FlushToZero&) = delete;

private:
    std::uint64_t saved_;
};

}  // namespace boxen::test
