#pragma once

// Each step down a tree waits some thirty cycles for the test before it. Where a query goes the way of the last ones,
// as a camera's rays do, the processor can guess that way and run ahead. Where it does not, wrong guesses cost more
// than they save. So each thread tracks which case it is in. No answer depends on it.

#include "simd/opaque.hpp"
#include "tree/node.hpp"

namespace boxen::detail {

class Habit {
public:
    /// True if about a quarter of the recent walks ended where the one before did.
    [[nodiscard]] BOXEN_HOT bool is_strong() const noexcept { return strength_ >= full / 4; }

    BOXEN_HOT void note(const void* end) noexcept {
        const auto address = reinterpret_cast<std::uintptr_t>(end);
        strength_ += (address == last_end_ ? full / memory : 0) - strength_ / memory;
        last_end_ = address;
    }

private:
    static constexpr unsigned memory = 32;  // walks
    static constexpr unsigned full = 1 << 16;

    std::uintptr_t last_end_ = 0;
    unsigned strength_ = 0;
};

/// This thread's.
BOXEN_HOT Habit& own_habit() noexcept {
    static constinit thread_local Habit habit;
    return opaque(habit);
}

/// The node in a lane by way of a jump, so that what follows need not wait for the lane.
template <Real T>
BOXEN_HOT const Node<T>& guessed_child(const Node<T>* nodes, const Node<T>& node, unsigned lane) noexcept {
    static_assert(node_width == 8);
    // clang-format off
    switch (lane) {
        case 0: return opaque<0>(nodes[node.child[0]]);
        case 1: return opaque<1>(nodes[node.child[1]]);
        case 2: return opaque<2>(nodes[node.child[2]]);
        case 3: return opaque<3>(nodes[node.child[3]]);
        case 4: return opaque<4>(nodes[node.child[4]]);
        case 5: return opaque<5>(nodes[node.child[5]]);
        case 6: return opaque<6>(nodes[node.child[6]]);
        default: return opaque<7>(nodes[node.child[7]]);
    }
    // clang-format on
}

}  // namespace boxen::detail
