#pragma once

#include <bit>
#include <string>

#include "core/comparison/answers.hpp"
#include "support/generator.hpp"

// Holds the core's answers against the oracle and the documented laws. With Limits::no_subnormals the core runs with
// flush-to-zero on, and a reported number may then be off by a few least normal numbers.
namespace boxen::test {

/// A hard query of any kind, aimed at the box.
template <template <class> class Query, class T>
Query<T> draw(Generator<T>& generator, const Box<T>& box) {
    if constexpr (std::is_same_v<Query<T>, Edit<T>>) {
        return {generator.displacement(box, box)};
    } else if constexpr (std::is_same_v<Query<T>, Move<T>>) {
        const Box<T> obstacle = generator.box(box);
        return {generator.displacement(box, obstacle), obstacle};
    } else if constexpr (std::is_same_v<Query<T>, Mat4<T>>) {
        return std::bit_cast<Mat4<T>>(generator.matrix(box));
    } else {
        return generator.template shape<Query>(box);
    }
}

/// Empty if every answer for this box and query is right; else names the first wrong one, with the input.
template <class T, template <class> class Query>
std::string disagreement(const Box<T>& box, const Query<T>& query, Limits limits = {});

/// The first disagreement on `cases` seeded inputs of each family.
template <class T, template <class> class Query>
std::string first_disagreement(int cases, Limits limits = {}, std::uint64_t seed = 1);

}  // namespace boxen::test
