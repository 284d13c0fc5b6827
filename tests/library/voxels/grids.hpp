#pragma once

// The parts of a random grid.

#include "library/harness.hpp"

namespace boxen::test {

using Counts = std::array<std::size_t, 3>;

/// A box that a grid can be laid over.
template <class T>
Box<T> bounded_box(Generator<T>& generator) {
    for (;;) {
        const Box<T> box = generator.box();
        if (!box.is_empty() && box.is_bounded()) return box;
    }
}

template <class T>
Counts random_counts(Generator<T>& generator, int most) {
    Counts counts;
    for (std::size_t& count : counts) count = static_cast<std::size_t>(generator.integer(1, most));
    return counts;
}

}  // namespace boxen::test
