#pragma once

// Each step down a tree waits some thirty cycles for the test before it. Where a query takes the path of the last ones,
// as a camera's rays do, the processor can guess that path and run ahead. Where it does not, wrong guesses cost more
// than they save. A Coherence tracks which case a run of queries is in. No answer depends on it.

#include "base/opaque.hpp"
#include "bvh/view.hpp"

namespace boxen::detail {

class Coherence {
public:
    /// True if about a quarter of the recent walks ended where the one before did.
    [[nodiscard]] BOXEN_HOT bool is_high() const noexcept { return level_ >= full / 4; }

    BOXEN_HOT void note(Index end) noexcept {
        level_ += (end == last_end_ ? full / memory : 0) - level_ / memory;
        last_end_ = end;
    }

private:
    static constexpr unsigned memory = 32;  // walks
    static constexpr unsigned full = 1 << 16;

    Index last_end_ = 0;
    unsigned level_ = 0;
};

/// What a public call for one query passes to its walk. A batch has its own, but a caller's loop has no other place to
/// keep one than its thread.
BOXEN_HOT Coherence& coherence_of_single_calls() noexcept {
    static constinit thread_local Coherence coherence;
    return coherence;
}

/// The child in a lane, reached by a jump, so that what follows need not wait for the lane.
template <Real T>
BOXEN_HOT Index predicted_child(const Node<T>& node, unsigned lane) noexcept {
    static_assert(node_width == 8);
    // clang-format off
    switch (lane) {
        case 0: return opaque<0>(node).child[0];
        case 1: return opaque<1>(node).child[1];
        case 2: return opaque<2>(node).child[2];
        case 3: return opaque<3>(node).child[3];
        case 4: return opaque<4>(node).child[4];
        case 5: return opaque<5>(node).child[5];
        case 6: return opaque<6>(node).child[6];
        default: return opaque<7>(node).child[7];
    }
    // clang-format on
}

}  // namespace boxen::detail
